// Package link is the hub's end of its clients' connections: TLS, the hello,
// yamux streams and frames, with a bound on all that a client can make the hub
// hold or wait for. It does not know what requests mean.
package link

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

const (
	idleTimeout  = 45 * time.Second // with no byte from the client, which pings every 10 s
	writeTimeout = 10 * time.Second // for the client to take one frame
	byeTimeout   = time.Second      // for the client to read why it is closed, and hang up
	acceptPause  = 100 * time.Millisecond

	// maxRefusals is the most connections that are being told that the hub is
	// busy. Further ones are closed without a word.
	maxRefusals = 64
)

// Session gives meaning to one connection's requests.
type Session interface {
	// Handle returns the body of the reply: a message, a *[lobby.Error] or nil.
	// It is called for one request at a time.
	Handle(ctx context.Context, request lobby.Envelope) any
	// NextEvent returns an encoded event, or nil if there is none until the next
	// [Conn.Wake]. No two calls overlap.
	NextEvent() []byte
	// OpenReplay returns a replay and its size, or the refusal.
	OpenReplay(ctx context.Context, matchID string) (io.ReadCloser, int64, *lobby.Error)
	// Closed follows the last call of Handle.
	Closed()
}

// Config is what a [Server] keeps for its whole life.
type Config struct {
	TLS *tls.Config
	// Software is the hub's release.
	Software string
	Log      *slog.Logger
	// Open starts the session of a connection that has passed the hello.
	Open func(*Conn) Session
	// Divert, if set, is offered each connection after its TLS handshake, and
	// reports whether it has taken it for good.
	Divert func(*tls.Conn) bool
}

// Limits bound the number of connections.
type Limits struct {
	Total int
	// PerAddress counts an IPv6 /64 as one address, and spares loopback.
	PerAddress int
	// Pending bounds those that have yet to log in, and LoginTimeout their stay.
	Pending      int
	LoginTimeout time.Duration
}

// Stats counts a server's connections.
type Stats struct {
	Open int
	// Closed counts those that the hub ended, by the code that it gave.
	Closed map[lobby.Code]uint64
}

// Server accepts clients.
type Server struct {
	config Config
	// The time limits are fields so that tests need not wait for them.
	idleTimeout, writeTimeout time.Duration

	running sync.WaitGroup
	pending atomic.Int64 // connections that have yet to log in

	mu        sync.Mutex
	limits    Limits
	conns     map[*Conn]struct{}
	byAddress map[netip.Prefix]int
	refusing  int
	closed    map[lobby.Code]uint64
}

// NewServer makes a server that accepts nobody until [Server.Serve].
func NewServer(config Config, limits Limits) *Server {
	return &Server{
		config: config, limits: limits, idleTimeout: idleTimeout, writeTimeout: writeTimeout,
		conns: map[*Conn]struct{}{}, byAddress: map[netip.Prefix]int{}, closed: map[lobby.Code]uint64{},
	}
}

// SetLimits changes the limits for connections still to come.
func (s *Server) SetLimits(limits Limits) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limits = limits
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Stats{Open: len(s.conns), Closed: maps.Clone(s.closed)}
}

// Serve accepts connections until the listener is closed.
func (s *Server) Serve(listener net.Listener) {
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // most likely out of descriptors, which passes
			s.config.Log.Error("cannot accept a connection", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		s.admit(socket)
	}
}

// Close ends every connection, giving each the reason, and waits for their
// sessions. Call it after Serve has returned.
func (s *Server) Close(reason *lobby.Error) {
	s.mu.Lock()
	conns := maps.Clone(s.conns)
	s.mu.Unlock()
	for conn := range conns {
		conn.Close(reason)
	}
	s.running.Wait()
}

func (s *Server) admit(socket net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	conn := newConn(s, socket, s.limits.LoginTimeout)
	group := AddressGroup(conn.remote.Addr())
	var refusal *lobby.Error
	switch {
	case len(s.conns)-s.refusing >= s.limits.Total:
		refusal = lobby.Errorf(lobby.CodeBusy, "the hub has as many connections as it allows; try again later")
	case int(s.pending.Load()) > s.limits.Pending:
		refusal = lobby.Errorf(lobby.CodeBusy, "too many others are logging in to the hub; try again in a moment")
	case s.byAddress[group] >= s.limits.PerAddress && !conn.remote.Addr().IsLoopback():
		refusal = lobby.Errorf(lobby.CodeBusy, "the hub allows %d connections from one address, and yours has that many", s.limits.PerAddress)
	}
	if refusal != nil {
		if s.refusing == maxRefusals {
			s.closed[lobby.CodeBusy]++
			conn.hangUp()
			return
		}
		s.refusing++
	}
	s.conns[conn] = struct{}{}
	s.byAddress[group]++
	s.running.Go(func() {
		conn.serve(refusal)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.conns, conn)
		if s.byAddress[group]--; s.byAddress[group] == 0 {
			delete(s.byAddress, group)
		}
		if refusal != nil {
			s.refusing--
		}
	})
}

// report counts and logs a connection that the hub ends.
func (s *Server) report(conn *Conn, reason *lobby.Error) {
	s.mu.Lock()
	s.closed[reason.Code]++
	s.mu.Unlock()
	if reason.Code != lobby.CodeRestarting && reason.Code != lobby.CodeShutdown && reason.Code != lobby.CodeClosed {
		s.config.Log.Info("closed a connection", "address", conn.remote, "code", reason.Code, "reason", reason.Message)
	}
}

// AddressGroup returns the addresses that one subscriber is likely to hold.
func AddressGroup(addr netip.Addr) netip.Prefix {
	group, _ := addr.Prefix(min(addr.BitLen(), 64))
	return group
}
