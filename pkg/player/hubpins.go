package player

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sortie/sortie/protocol/lobby"
)

// Pins remembers each hub's key from the first connection to it, as SSH does.
// The zero value remembers them in memory only.
type Pins struct {
	path string

	mu   sync.Mutex
	keys map[string]string // fingerprints by host:port
}

// OpenPins returns the pins in a file, which need not exist yet. Each line is
// an address and a fingerprint, and the last line for an address counts.
func OpenPins(path string) (*Pins, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the known hubs: %w", err)
	}
	pins := &Pins{path: path, keys: map[string]string{}}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		addr, err := ParseAddress(fields[0])
		if err != nil || len(fields) != 2 {
			return nil, fmt.Errorf("%s, line %d: want an address and a fingerprint; mend or delete the line", path, i+1)
		}
		pins.keys[addr] = fields[1]
	}
	return pins, nil
}

// PinError says that a hub's key is not the expected one. To accept the new
// key, dial again with Offered as [HubOptions.Trust].
type PinError struct {
	Addr string
	// Pinned and Offered are the fingerprints of the expected and the new key.
	Pinned, Offered string
}

func (e *PinError) Error() string {
	return fmt.Sprintf("the hub at %s has the key %s, but %s was expected: it was reinstalled, or this is an impostor. "+
		"If its operator confirms the new key, accept it with --trust %[2]s", e.Addr, e.Offered, e.Pinned)
}

// verify accepts the key that trust names, or without that the pinned key, any
// key of an unknown hub, and a certificate that the system trusts.
func (p *Pins) verify(addr, trust string, chain []*x509.Certificate) error {
	offered := lobby.Fingerprint(chain[0])
	if trust != "" {
		if trust != offered {
			return &PinError{Addr: addr, Pinned: trust, Offered: offered}
		}
		return nil
	}
	p.mu.Lock()
	pinned := p.keys[addr]
	p.mu.Unlock()
	if pinned == "" || pinned == offered {
		return nil
	}
	host, _, _ := net.SplitHostPort(addr)
	system := x509.VerifyOptions{DNSName: host, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		system.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(system); err != nil {
		return &PinError{Addr: addr, Pinned: pinned, Offered: offered}
	}
	return nil
}

// remember pins a key. Keys that the system trusts are pinned as well, so that
// a self-made certificate cannot later pass as a first use.
func (p *Pins) remember(addr, fingerprint string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.keys[addr] == fingerprint {
		return nil
	}
	if p.path != "" {
		if err := p.appendLine(addr + " " + fingerprint); err != nil {
			return fmt.Errorf("saving the hub's key: %w", err)
		}
	}
	if p.keys == nil {
		p.keys = map[string]string{}
	}
	p.keys[addr] = fingerprint
	return nil
}

// appendLine never rewrites the file, so clients that share it lose no pins.
func (p *Pins) appendLine(line string) error {
	if err := os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return err
	}
	if text, err := os.ReadFile(p.path); err == nil && len(text) > 0 && text[len(text)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(p.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
