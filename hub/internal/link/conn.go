package link

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// Conn is one client's connection. Its methods never block.
type Conn struct {
	server *Server
	socket net.Conn
	remote netip.AddrPort
	// ctx ends when the socket is closed.
	ctx          context.Context
	cancel       context.CancelFunc
	loginTimeout time.Duration

	// These are set before any stream is accepted.
	client  string
	guard   *guard
	session Session

	// requests is set before opened is closed.
	requests net.Conn
	opened   chan struct{}
	replying sync.Mutex // held while writing to requests

	mu         sync.Mutex
	state      state
	loginTimer *time.Timer
	events     net.Conn
	woken      bool // the session may have events
	pushing    bool // a goroutine is writing them
}

func newConn(server *Server, socket net.Conn, loginTimeout time.Duration) *Conn {
	c := &Conn{server: server, socket: socket, loginTimeout: loginTimeout, opened: make(chan struct{})}
	c.remote, _ = netip.ParseAddrPort(socket.RemoteAddr().String())
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.mu.Lock()
	defer c.mu.Unlock()
	c.beginPending()
	return c
}

// Remote returns the client's address.
func (c *Conn) Remote() netip.AddrPort { return c.remote }

// Client returns the id that the client gave itself in its hello, if any.
func (c *Conn) Client() string { return c.client }

// Close tells the client the reason, and ends the connection once the client
// has hung up or had time to. Closing at once could destroy the reason in
// flight, as TCP resets a socket that is closed with bytes unread.
func (c *Conn) Close(reason *lobby.Error) {
	if !c.move(refuse) {
		return
	}
	c.server.report(c, reason)
	go func() {
		defer time.AfterFunc(byeTimeout, c.hangUp).Stop()
		select {
		case <-c.opened:
			_ = c.reply(lobby.IDBye, 0, reason)
			<-c.ctx.Done()
		case <-c.ctx.Done():
		}
	}()
}

func (c *Conn) hangUp() {
	c.move(end)
	c.cancel()
	_ = c.socket.Close()
}

// serve runs the connection to its end. With a refusal, that is the hello.
func (c *Conn) serve(refusal *lobby.Error) {
	secure := tls.Server(c.socket, c.server.config.TLS)
	err := secure.HandshakeContext(c.ctx)
	if divert := c.server.config.Divert; err == nil && divert != nil && divert(secure) {
		c.move(end)
		c.cancel()
		return
	}
	defer c.hangUp()
	if err != nil {
		c.server.config.Log.Debug("a TLS handshake failed", "address", c.remote, "error", err)
		return
	}
	if !c.greet(secure, refusal) {
		return
	}
	config := yamux.DefaultConfig()
	config.AcceptBacklog = maxStreams
	config.EnableKeepAlive = false // the client pings, which saves a goroutine here
	config.ConnectionWriteTimeout = c.server.writeTimeout
	config.LogOutput = io.Discard
	c.guard, c.session = newGuard(secure, c.server.idleTimeout, c.Close), c.server.config.Open(c)
	streams, err := yamux.Server(&joiner{ReadWriteCloser: c.guard}, config)
	if err != nil {
		panic(err) // the configuration is constant
	}
	defer func() {
		c.hangUp()
		_ = streams.Close()
	}()
	go c.acceptStreams(streams)
	select {
	case <-c.opened:
		c.serveRequests()
	case <-streams.CloseChan():
	case <-c.ctx.Done():
	}
	c.session.Closed()
	if c.isClosing() {
		select {
		case <-streams.CloseChan():
		case <-c.ctx.Done():
		}
	}
}

// greet exchanges the first frames, and reports whether the client may stay.
func (c *Conn) greet(secure *tls.Conn, refusal *lobby.Error) bool {
	welcome := lobby.Welcome{Min: lobby.MinVersion, Max: lobby.MaxVersion, Software: c.server.config.Software}
	var hello lobby.Hello
	if err := readMessage(secure, lobby.MaxHelloFrame, &hello); err != nil {
		if !errors.As(err, &welcome.Error) {
			return false
		}
	} else if welcome.Error = refusal; refusal == nil {
		welcome.Version, welcome.Error = lobby.Negotiate(hello.Min, hello.Max, welcome.Min, welcome.Max)
	}
	payload, err := wire.Marshal(welcome)
	if err != nil || wire.WriteFrame(secure, payload) != nil {
		return false
	}
	if welcome.Error != nil {
		c.Close(welcome.Error)
		_, _ = io.CopyN(io.Discard, secure, byteBurst)
	}
	c.client = hello.Client
	return welcome.Error == nil && c.move(greeted)
}

// acceptStreams sorts the streams by kind. The guard bounds their number.
func (c *Conn) acceptStreams(streams *yamux.Session) {
	for {
		stream, err := streams.Accept()
		if err != nil {
			return
		}
		var open lobby.Open
		err = readMessage(stream, lobby.MaxHelloFrame, &open)
		switch {
		case err == nil && open.Stream == lobby.StreamEvents && c.attachEvents(stream):
			continue
		case err == nil && open.Stream == lobby.StreamReplay:
			go c.download(stream, open.Match)
			continue
		case err == nil && open.Stream == lobby.StreamRequests && c.requests == nil:
		case err == nil:
			c.Close(lobby.Errorf(lobby.CodeTooManyStreams, "the connection already has a stream for %s", open.Stream))
		default:
			c.fail(err)
		}
		if c.requests == nil { // after a fault too, so that the reason has a way out
			c.requests = stream
			close(c.opened)
		}
	}
}

func (c *Conn) serveRequests() {
	for !c.isClosing() {
		var request lobby.Envelope
		err := readMessage(c.requests, lobby.MaxClientFrame, &request)
		if err == nil && !c.isClosing() {
			err = c.reply(request.ID, request.Seq, c.session.Handle(c.ctx, request))
		}
		if err != nil {
			c.fail(err)
			return
		}
	}
}

func (c *Conn) reply(id lobby.ID, seq int64, body any) error {
	payload, err := lobby.Encode(id, seq, body)
	if err != nil {
		return err
	}
	c.replying.Lock()
	defer c.replying.Unlock()
	return c.writeFrame(c.requests, payload)
}

// fail ends the connection after an error on one of its streams.
func (c *Conn) fail(err error) {
	if reason, ok := errors.AsType[*lobby.Error](err); ok {
		c.Close(reason)
	} else if os.IsTimeout(err) {
		c.Close(lobby.Errorf(lobby.CodeTooSlow, "the client has not read what it was sent for %v", c.server.writeTimeout))
	} else if !c.isClosing() {
		c.hangUp()
	}
}

// readMessage returns a *lobby.Error if the peer broke the protocol, and
// another error if the link failed.
func readMessage(r io.Reader, limit int, message any) error {
	payload, err := wire.ReadFrame(r, limit)
	if errors.Is(err, wire.ErrFrameTooLarge) {
		return lobby.Errorf(lobby.CodeTooLarge, "%v", err)
	}
	if err != nil {
		return err
	}
	if err := wire.Unmarshal(payload, message); err != nil {
		return lobby.Errorf(lobby.CodeMalformed, "a frame is not valid: %v", err)
	}
	return nil
}

// writeFrame sets a deadline, without which yamux waits for ever on a stream
// that is not being read.
func (c *Conn) writeFrame(stream net.Conn, payload []byte) error {
	if err := stream.SetWriteDeadline(time.Now().Add(c.server.writeTimeout)); err != nil {
		return err
	}
	return wire.WriteFrame(stream, payload)
}
