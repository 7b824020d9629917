package link

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hashicorp/yamux"
	"go.uber.org/goleak"

	"github.com/sortie/sortie/hub/internal/identity"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// mirror answers each request with its own body. It pushes what is put in events,
// and has a replay called "big".
type mirror struct {
	conn   *Conn
	events chan []byte
}

var bigReplay = bytes.Repeat([]byte("0123456789"), 200_000)

func (m mirror) Handle(_ context.Context, request lobby.Envelope) any {
	m.conn.LoggedIn()
	return request.Body
}

func (m mirror) NextEvent() []byte {
	select {
	case event := <-m.events:
		return event
	default:
		return nil
	}
}

func (m mirror) push(event []byte) {
	m.events <- event
	m.conn.Wake()
}

func (mirror) OpenReplay(_ context.Context, matchID string) (io.ReadCloser, int64, *lobby.Error) {
	if matchID != "big" {
		return nil, 0, lobby.Errorf(lobby.CodeNoSuchReplay, "none")
	}
	return io.NopCloser(bytes.NewReader(bigReplay)), int64(len(bigReplay)), nil
}

func (mirror) Closed() {}

type rig struct {
	*testing.T
	server *Server
	addr   string
	opened chan mirror
}

func start(t *testing.T, adjust func(*Server)) *rig {
	t.Helper()
	r := &rig{T: t, opened: make(chan mirror, 16)}
	certificate := must(identity.LoadOrMake(filepath.Join(t.TempDir(), "key.pem")))
	r.server = NewServer(Config{
		TLS: &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{*certificate}},
		Log: slog.New(slog.DiscardHandler),
		Open: func(conn *Conn) Session {
			m := mirror{conn, make(chan []byte, 16)}
			r.opened <- m
			return m
		},
	}, Limits{Total: 10, PerAddress: 1, Pending: 10, LoginTimeout: patience})
	if adjust != nil {
		adjust(r.server)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.addr = listener.Addr().String()
	served := make(chan struct{})
	go func() { defer close(served); r.server.Serve(listener) }()
	t.Cleanup(func() {
		_ = listener.Close()
		<-served
		r.server.Close(lobby.Errorf(lobby.CodeShutdown, "over"))
	})
	return r
}

func framed(payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(payload))), payload...)
}

func message(v any) []byte { return framed(must(wire.Marshal(v))) }

func header(kind byte, flags uint16, stream, length uint32) []byte {
	return must(binary.Append([]byte{0, kind}, binary.BigEndian, struct {
		Flags          uint16
		Stream, Length uint32
	}{flags, stream, length}))
}

func (r *rig) hello(first []byte) (net.Conn, lobby.Welcome) {
	r.Helper()
	conn := must(tls.Dial("tcp", r.addr, &tls.Config{InsecureSkipVerify: true}))
	r.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	must(conn.Write(first))
	var welcome lobby.Welcome
	if err := readMessage(conn, lobby.MaxHelloFrame, &welcome); err != nil {
		r.Fatal(err)
	}
	return conn, welcome
}

var goodHello = message(lobby.Hello{Protocol: lobby.Protocol, Min: 1, Max: 7})

type client struct {
	*testing.T
	raw      net.Conn
	session  *yamux.Session
	requests net.Conn
}

func (r *rig) connect() *client {
	r.Helper()
	conn, welcome := r.hello(goodHello)
	if welcome.Error != nil || welcome.Version != lobby.MaxVersion {
		r.Fatalf("welcome: %+v", welcome)
	}
	config := yamux.DefaultConfig()
	config.LogOutput = io.Discard
	c := &client{T: r.T, raw: conn, session: must(yamux.Client(conn, config))}
	r.Cleanup(func() { _ = c.session.Close() })
	c.requests = c.open(lobby.StreamRequests)
	return c
}

func (c *client) open(kind string) net.Conn {
	stream := must(c.session.Open())
	_, _ = stream.Write(message(lobby.Open{Stream: kind}))
	return stream
}

func (c *client) download(matchID string) net.Conn {
	stream, err := c.session.Open()
	if err == nil {
		_, _ = stream.Write(message(lobby.Open{Stream: lobby.StreamReplay, Match: matchID}))
	}
	return stream
}

func (c *client) works() {
	c.Helper()
	must(c.requests.Write(framed(must(lobby.Encode("echo", 7, lobby.Guest{Name: "x"})))))
	var reply lobby.Envelope
	var body lobby.Guest
	if err := readMessage(c.requests, lobby.MaxHubFrame, &reply); err != nil || reply.Seq != 7 || reply.Decode(&body) != nil {
		c.Fatalf("reply %+v, %v", reply, err)
	}
}

func (c *client) closedWith(code lobby.Code) {
	c.Helper()
	var bye lobby.Envelope
	if err := readMessage(c.requests, lobby.MaxHubFrame, &bye); err != nil || bye.ID != lobby.IDBye || bye.Error.Code != code {
		c.Fatalf("got %+v, %v; want a bye with %s", bye, err, code)
	}
	if _, err := c.requests.Read(make([]byte, 1)); err == nil {
		c.Fatal("the connection stayed open")
	}
}

func TestBadHello(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	for _, c := range []struct {
		first []byte
		code  lobby.Code
	}{
		{[]byte("GET / HTTP/1.1\r\n\r\n"), lobby.CodeTooLarge},
		{framed([]byte{0xc1}), lobby.CodeMalformed},
		{message(lobby.Hello{Protocol: "other", Min: 1, Max: 1}), lobby.CodeMalformed},
		{message(lobby.Hello{Protocol: lobby.Protocol, Min: 90, Max: 99}), lobby.CodeVersion},
	} {
		if _, welcome := r.hello(c.first); welcome.Error == nil || welcome.Error.Code != c.code {
			t.Errorf("%q: got %+v, want %s", c.first, welcome.Error, c.code)
		}
	}
	if _, err := tls.Dial("tcp", r.addr, &tls.Config{InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12}); err == nil {
		t.Error("TLS 1.2 was accepted")
	}
}

func TestBadInputClosesOnlyItsConnection(t *testing.T) {
	t.Parallel()
	onStream := func(data []byte) func(*client) { return func(c *client) { _, _ = c.requests.Write(data) } }
	beneath := func(data []byte) func(*client) { return func(c *client) { _, _ = c.raw.Write(data) } }
	for name, c := range map[string]struct {
		send func(*client)
		code lobby.Code
	}{
		"oversized":    {onStream(framed(make([]byte, lobby.MaxClientFrame+1))), lobby.CodeTooLarge},
		"4 GiB":        {onStream([]byte{0xff, 0xff, 0xff, 0xff}), lobby.CodeTooLarge},
		"empty":        {onStream(framed(nil)), lobby.CodeMalformed},
		"huge array":   {onStream(framed([]byte("\x81\xa1x\xdd\xff\xff\xff\xff"))), lobby.CodeMalformed},
		"deep":         {onStream(framed(append(bytes.Repeat([]byte{0x91}, 9000), 0))), lobby.CodeMalformed},
		"no id":        {onStream(framed([]byte{0x80})), lobby.CodeMalformed},
		"strange kind": {func(c *client) { c.open("teapot") }, lobby.CodeMalformed},
		"same kind":    {func(c *client) { c.open(lobby.StreamRequests) }, lobby.CodeTooManyStreams},
		"third stream": {func(c *client) { c.open(lobby.StreamEvents); c.open(lobby.StreamEvents) }, lobby.CodeTooManyStreams},
		"downloads": {func(c *client) {
			for range maxStreams {
				c.download("big")
			}
		}, lobby.CodeTooManyStreams},
		"not yamux":  {beneath([]byte("not yamux at all")), lobby.CodeMalformed},
		"long yamux": {beneath(header(typeData, 0, 1, 1<<30)), lobby.CodeTooLarge},
		"pings":      {beneath(bytes.Repeat(header(typePing, flagSYN, 0, 0), 1000)), lobby.CodeTooFast},
		"bytes":      {beneath(bytes.Repeat(header(typeWindowUpdate, 0, 1, 0), 200_000)), lobby.CodeTooFast},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, nil)
			bystander, culprit := r.connect(), r.connect()
			culprit.works()
			c.send(culprit)
			culprit.closedWith(c.code)
			bystander.works()
			if closed := r.server.Stats().Closed; closed[c.code] != 1 || len(closed) != 1 {
				t.Errorf("counted %v", closed)
			}
		})
	}
}

func TestTimeLimits(t *testing.T) {
	t.Parallel()
	for name, adjust := range map[string]func(*Server){
		"no login": func(s *Server) { s.limits.LoginTimeout = 2 * time.Second },
		"silence":  func(s *Server) { s.idleTimeout = 2 * time.Second },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start(t, adjust).connect().closedWith(lobby.CodeTimeout)
		})
	}
	t.Run("no TLS", func(t *testing.T) {
		t.Parallel()
		conn := must(net.Dial("tcp", start(t, func(s *Server) { s.limits.LoginTimeout = time.Millisecond }).addr))
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(patience))
		if _, err := io.ReadAll(conn); err != nil {
			t.Fatal(err)
		}
	})
}

func TestClientThatStopsReadingIsDropped(t *testing.T) {
	t.Parallel()
	r := start(t, func(s *Server) { s.writeTimeout = time.Second })
	slow := r.connect()
	slow.open(lobby.StreamEvents)
	session := <-r.opened
	for range 4 {
		session.push(make([]byte, 100<<10))
	}
	r.connect().works()
	slow.closedWith(lobby.CodeTooSlow)
}

func TestEventsWaitForTheirStream(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	c := r.connect()
	session := <-r.opened
	session.push([]byte("a"))
	session.push([]byte("b"))
	events := c.open(lobby.StreamEvents)
	got := string(must(wire.ReadFrame(events, 1))) + string(must(wire.ReadFrame(events, 1)))
	session.push([]byte("c"))
	if got += string(must(wire.ReadFrame(events, 1))); got != "abc" {
		t.Errorf("got %s", got)
	}
}

func TestDownloadsDelayNothingAndFreeTheirStreams(t *testing.T) {
	t.Parallel()
	c := start(t, nil).connect()
	for i := range 3 * maxStreams {
		matchID := []string{"big", "big", "absent"}[i%3]
		stream := c.download(matchID)
		var header lobby.Envelope
		if err := readMessage(stream, lobby.MaxClientFrame, &header); err != nil || (header.Error == nil) != (matchID == "big") {
			t.Fatalf("%s: %+v, %v", matchID, header, err)
		}
		c.works() // while the download is stalled
		if i%3 == 1 {
			_ = stream.Close()
		}
		got := must(io.ReadAll(stream))
		if whole := bytes.Equal(got, bigReplay); whole != (i%3 == 0) {
			t.Errorf("download %d got %d bytes", i, len(got))
		}
		_ = stream.Close()
	}
}

func TestLimitOnThoseNotLoggedIn(t *testing.T) {
	t.Parallel()
	r := start(t, func(s *Server) { s.limits.Pending = 1 })
	first := r.connect()
	if _, welcome := r.hello(goodHello); welcome.Error == nil || welcome.Error.Code != lobby.CodeBusy {
		t.Fatalf("the second got %+v", welcome)
	}
	first.works()
	for deadline := time.Now().Add(patience); r.server.pending.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	r.connect().works()
}

func TestConnectionLimit(t *testing.T) {
	t.Parallel()
	r := start(t, func(s *Server) { s.limits.Total = 2 })
	first := r.connect()
	r.connect().works() // loopback is spared the limit of one for each address
	if _, welcome := r.hello(goodHello); welcome.Error == nil || welcome.Error.Code != lobby.CodeBusy {
		t.Fatalf("the third got %+v", welcome)
	}
	_ = first.session.Close()
	for deadline := time.Now().Add(patience); r.server.Stats().Open > 1 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	r.connect().works()
}

// distant is one end of a pipe that claims to come from an address.
type distant struct {
	net.Conn
	from string
}

func (d distant) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(d.from))
}

func TestLimitPerAddress(t *testing.T) {
	t.Parallel()
	r := start(t, nil)
	for _, c := range []struct {
		from string
		busy bool
	}{
		{"192.0.2.1:1", false}, {"192.0.2.1:2", true}, {"192.0.2.2:1", false},
		{"[2001:db8::1]:1", false}, {"[2001:db8::2]:1", true}, {"[2001:db8:0:1::1]:1", false},
	} {
		near, far := net.Pipe()
		defer near.Close()
		r.server.admit(distant{far, c.from})
		conn := tls.Client(near, &tls.Config{InsecureSkipVerify: true})
		go func() { _, _ = conn.Write(goodHello) }()
		var welcome lobby.Welcome
		if err := readMessage(conn, lobby.MaxHelloFrame, &welcome); err != nil || (welcome.Error != nil) != c.busy {
			t.Errorf("%s: %+v, %v", c.from, welcome.Error, err)
		}
	}
}

// FuzzGuard checks that the verdict does not depend on how TCP cuts the bytes.
func FuzzGuard(f *testing.F) {
	f.Add(slices.Concat(header(typeData, flagSYN, 1, 3), []byte("abc"), header(typeData, flagSYN, 3, 0), header(1, flagSYN, 5, 0)), 5)
	f.Fuzz(func(t *testing.T, data []byte, size int) {
		if size < 1 || len(data) > pingBurst*headerSize {
			return
		}
		_, whole := newGuard(nil, 0, nil).scan(data)
		var pieces *lobby.Error
		g := newGuard(nil, 0, nil)
		for piece := range slices.Chunk(data, size) {
			if _, pieces = g.scan(piece); pieces != nil {
				break
			}
		}
		if (whole == nil) != (pieces == nil) || whole != nil && *whole != *pieces {
			t.Errorf("whole: %v; in pieces: %v", whole, pieces)
		}
	})
}
