package player

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

func TestParseAddress(t *testing.T) {
	for given, want := range map[string]string{
		"Example.org": "example.org:4242", " host:99\r\n": "host:99", "10.0.0.1": "10.0.0.1:4242", "host:0099": "host:99",
		"::1": "[::1]:4242", "[::1]": "[::1]:4242", "[0:0::1]:7": "[::1]:7", "fe80::1%eth0": "[fe80::1%eth0]:4242",
		"2001:db8::1:4242": "[2001:db8::1:4242]:4242",
		"":                 "", ":1": "", "host:": "", "host:0": "", "host:65536": "", "a b": "", "a:b:c": "", "https://host": "", "[::1": "", "a\x1b": "",
	} {
		if got, err := ParseAddress(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func hubCertificate(t *testing.T) tls.Certificate {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{DNSNames: []string{"hub.test"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	leaf, _ := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func TestPins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "hubs")
	first, second := []*x509.Certificate{hubCertificate(t).Leaf}, []*x509.Certificate{hubCertificate(t).Leaf}
	old, fresh := lobby.Fingerprint(first[0]), lobby.Fingerprint(second[0])
	reopen := func() *Pins {
		pins, err := OpenPins(path)
		if err != nil {
			t.Fatal(err)
		}
		return pins
	}
	one, other := reopen(), reopen()
	if err := errors.Join(one.verify("a:1", "", first), one.remember("a:1", old), other.remember("b:1", fresh)); err != nil {
		t.Fatal(err)
	}
	err := reopen().verify("a:1", "", second)
	if pin, ok := errors.AsType[*PinError](err); !ok || pin.Pinned != old || pin.Offered != fresh ||
		!strings.Contains(err.Error(), old) || !strings.HasSuffix(err.Error(), "--trust "+fresh) {
		t.Errorf("a changed key: %v", err)
	}
	if reopen().verify("b:1", "", first) == nil || reopen().verify("c:1", old, second) == nil {
		t.Error("a wrong key was accepted")
	}
	if err := errors.Join(one.verify("a:1", fresh, second), one.remember("a:1", fresh), reopen().verify("a:1", "", second)); err != nil {
		t.Errorf("an accepted key: %v", err)
	}
	if err := os.WriteFile(path, []byte("\ufeff# mine\r\nA:1 x\r\nbroken"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenPins(path); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("a broken file: %v", err)
	}
}

// The system's roots are read once, so the check runs in a process of its own.
func TestSystemTrustNeedsNoPin(t *testing.T) {
	if os.Getenv("WITH_TEST_ROOT") == "" {
		root := filepath.Join(t.TempDir(), "root.pem")
		if err := os.WriteFile(root, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hubCertificate(t).Leaf.Raw}), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "WITH_TEST_ROOT=1", "SSL_CERT_FILE="+root, "SSL_CERT_DIR="+t.TempDir())
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	text, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE"))
	block, _ := pem.Decode(text)
	trusted, _ := x509.ParseCertificate(block.Bytes)
	pins := &Pins{keys: map[string]string{"hub.test:1": "old", "other.test:1": "old"}}
	if err := pins.verify("hub.test:1", "", []*x509.Certificate{trusted}); err != nil {
		t.Error(err)
	}
	if pins.verify("other.test:1", "", []*x509.Certificate{trusted}) == nil {
		t.Error("a certificate for another name was accepted")
	}
}

// hubStranger serves TLS on loopback, and answers each hello with reply.
func hubStranger(t *testing.T, reply any) string {
	t.Helper()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{hubCertificate(t)}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = hubSend(conn, reply)
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestDialNamesTheCause(t *testing.T) {
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer closed.Close()
	for addr, want := range map[string]string{
		hubStranger(t, lobby.Welcome{Min: 8, Max: 9}): "version 1 and the hub speaks versions 8 to 9: update the client",
		hubStranger(t, "hi"):                          "does not answer as a Sortie hub",
		closed.Addr().String():                        "cannot reach the hub at " + closed.Addr().String() + ": the connection was refused",
	} {
		_ = closed.Close()
		if _, err := Dial(t.Context(), addr, HubOptions{Name: "a"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if findings := Diagnose(t.Context(), addr, HubOptions{}); !strings.Contains(findings[len(findings)-1].Text, want) || findings[len(findings)-1].OK {
			t.Errorf("found %+v, want %q", findings, want)
		}
	}
}

func TestRedial(t *testing.T) {
	for name, c := range map[string]struct {
		lost, dial  error
		backAfter   time.Duration
		least, most time.Duration
		fails       bool
	}{
		"back late":   {errHubLost, io.EOF, 9 * time.Minute, 9 * time.Minute, 9*time.Minute + hubLongestRedial, false},
		"never back":  {&lobby.Error{Code: lobby.CodeShutdown}, io.EOF, time.Hour, hubRedialFor, hubRedialFor + hubLongestRedial, true},
		"replaced":    {&lobby.Error{Code: lobby.CodeReplaced}, nil, 0, 0, 0, true},
		"another key": {errHubLost, &PinError{}, time.Hour, 0, hubFirstRedial, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := hubRetry(context.Background(), c.lost, func() error {
				if time.Since(start) >= c.backAfter {
					return nil
				}
				return c.dial
			})
			if took := time.Since(start); (err != nil) != c.fails || took < c.least || took > c.most {
				t.Errorf("%s: %v after %v", name, err, took)
			}
		})
	}
}

// A hub that hears no other names none, and may be the next to go.
func TestRotaKeepsFormerHubs(t *testing.T) {
	var rota hubRota
	named := func(hosts ...string) {
		var hubs lobby.Hubs
		for _, host := range hosts {
			hubs.Hubs = append(hubs.Hubs, lobby.Hub{Host: host, Port: 1, Fingerprint: "key"})
		}
		rota.learn(hubs)
	}
	tries := func(lost, want string) {
		t.Helper()
		var got []string
		for more := true; more; more = len(rota.due) > 0 {
			got = append(got, strings.TrimSuffix(rota.next(hubAddress{lost + ":1", "key"}, hubAddress{addr: "given:1"}).addr, ":1"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("after losing %s, tried %v and not %s", lost, got, want)
		}
	}
	named("b")
	named()
	tries("a", "a given b")
	named("c")
	tries("b", "c b given a")
	for _, host := range []string{"d", "e", "f", "g"} {
		named(host)
	}
	tries("c", "g c given f e d")
}
