package player

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	hubConnectTimeout = 5 * time.Second // for TCP to answer
	helloFactor       = 3               // TLS and the hello get this many times as long
	hubRequestTimeout = 20 * time.Second
	hubPingInterval   = 10 * time.Second // a ping gets as long again for its answer
)

var errHubLost = errors.New("the connection to the hub was lost")

// hubLink is one connection to a hub.
type hubLink struct {
	session     *yamux.Session
	requests    net.Conn
	addr        string
	remoteHost  string // the IP address that answered
	fingerprint string
	software    string

	done chan struct{} // closed when the link has ended, and err says why
	err  error

	mu      sync.Mutex
	seq     int64
	waiting map[int64]chan lobby.Envelope
}

// hubDialError says that TCP did not connect.
type hubDialError struct {
	addr string
	err  error
}

func (e *hubDialError) Unwrap() error { return e.err }

func (e *hubDialError) Error() string {
	cause := e.err.Error()
	if dns, ok := errors.AsType[*net.DNSError](e.err); ok {
		cause = fmt.Sprintf("the name %s was not found", dns.Name)
	} else if errors.Is(e.err, syscall.ECONNREFUSED) {
		cause = "the connection was refused, so no hub is listening there"
	} else if os.IsTimeout(e.err) {
		cause = "nothing answered in time"
	} else if system, ok := errors.AsType[*os.SyscallError](e.err); ok {
		cause = system.Err.Error()
	}
	return fmt.Sprintf("cannot reach the hub at %s: %s", e.addr, cause)
}

// dialHubLink connects as far as an open request stream.
func dialHubLink(ctx context.Context, to hubAddress, patience time.Duration, pins *Pins, client string) (*hubLink, error) {
	addr := to.addr
	tcp, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, &hubDialError{addr, err}
	}
	ctx, cancel := context.WithTimeout(ctx, helloFactor*patience)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = tcp.Close() })
	link := &hubLink{addr: addr, done: make(chan struct{}), waiting: map[int64]chan lobby.Envelope{}}
	link.remoteHost, _, _ = net.SplitHostPort(tcp.RemoteAddr().String())
	host, _, _ := net.SplitHostPort(addr)
	err = link.greet(client, tls.Client(tcp, &tls.Config{
		MinVersion:         tls.VersionTLS13,
		ServerName:         host,
		InsecureSkipVerify: true, // VerifyConnection checks the pin, then the system's roots.
		VerifyConnection: func(state tls.ConnectionState) error {
			link.fingerprint = lobby.Fingerprint(state.PeerCertificates[0])
			return pins.verify(addr, to.trust, state.PeerCertificates)
		},
	}))
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		_ = tcp.Close()
		if errors.As(err, new(*PinError)) || lobby.CodeOf(err) != "" {
			return nil, err
		}
		return nil, fmt.Errorf("%s does not answer as a Sortie hub: %w", addr, err)
	}
	go link.readReplies()
	return link, nil
}

func (l *hubLink) greet(client string, conn net.Conn) error {
	hello := lobby.Hello{Protocol: lobby.Protocol, Min: lobby.MinVersion, Max: lobby.MaxVersion, Client: client}
	if err := hubSend(conn, hello); err != nil {
		return err
	}
	var welcome lobby.Welcome
	if err := hubReceive(conn, lobby.MaxHelloFrame, &welcome); err != nil {
		return err
	}
	if _, refusal := lobby.Negotiate(hello.Min, hello.Max, welcome.Min, welcome.Max); refusal != nil {
		return refusal
	}
	if welcome.Error != nil {
		return welcome.Error
	}
	l.software = welcome.Software

	config := yamux.DefaultConfig()
	config.AcceptBacklog = 2 // also bounds the streams that a hub could open at us
	config.KeepAliveInterval = hubPingInterval
	config.ConnectionWriteTimeout = hubPingInterval
	config.LogOutput = io.Discard
	var err error
	if l.session, err = yamux.Client(conn, config); err != nil {
		return err
	}
	l.requests, err = l.open(lobby.Open{Stream: lobby.StreamRequests})
	return err
}

func (l *hubLink) open(first lobby.Open) (net.Conn, error) {
	stream, err := l.session.Open()
	if err != nil {
		return nil, err
	}
	return stream, hubSend(stream, first)
}

// readReplies hands each reply to its caller, until the link ends.
func (l *hubLink) readReplies() {
	defer close(l.done)
	defer func() { _ = l.session.Close() }()
	for {
		var reply lobby.Envelope
		if err := hubReceive(l.requests, lobby.MaxHubFrame, &reply); err != nil {
			l.err = fmt.Errorf("%w (%v)", errHubLost, err) //nolint:errorlint // Only the loss is for callers to test.
			return
		}
		if reply.ID == lobby.IDBye && reply.Error != nil {
			l.err = reply.Error
			return
		}
		l.mu.Lock()
		if caller := l.waiting[reply.Seq]; caller != nil {
			delete(l.waiting, reply.Seq)
			caller <- reply
		}
		l.mu.Unlock()
	}
}

// call makes one request. Either body may be nil.
func (l *hubLink) call(ctx context.Context, id lobby.ID, request, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, hubRequestTimeout)
	defer cancel()
	answer := make(chan lobby.Envelope, 1)
	l.mu.Lock()
	l.seq++
	seq := l.seq
	l.waiting[seq] = answer
	payload, err := lobby.Encode(id, seq, request)
	if err == nil {
		_ = l.requests.SetWriteDeadline(time.Now().Add(hubPingInterval))
		if wire.WriteFrame(l.requests, payload) != nil {
			_ = l.session.Close()
		}
	}
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiting, seq)
	}()
	if err != nil {
		return err
	}

	var envelope lobby.Envelope
	select {
	case envelope = <-answer:
	case <-ctx.Done():
		return fmt.Errorf("the hub did not answer: %w", ctx.Err())
	case <-l.done:
		if len(answer) == 0 {
			return l.err
		}
		envelope = <-answer
	}
	if envelope.Error != nil {
		return envelope.Error
	}
	if reply == nil {
		return nil
	}
	if err := envelope.Decode(reply); err != nil {
		return fmt.Errorf("the hub's answer to %q is not valid: %w", id, err)
	}
	return nil
}

// catalogue asks for the games and the rooms, in one round trip.
func (l *hubLink) catalogue(ctx context.Context) (games lobby.Games, rooms lobby.Rooms, err error) {
	listed := make(chan error)
	go func() { listed <- l.call(ctx, lobby.IDList, nil, &rooms) }()
	err = l.call(ctx, lobby.IDGames, nil, &games)
	err = cmp.Or(<-listed, err)
	return games, rooms, err
}

// roomAddress returns where to find a room. Unless the hub names a host, that
// is the very address that answered: a name may have others that do not.
func (l *hubLink) roomAddress(host string, port int) string {
	if host == "" {
		host = l.remoteHost
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}

func (l *hubLink) close() {
	_ = l.session.Close()
	<-l.done
}

func hubSend(w io.Writer, message any) error {
	payload, err := wire.Marshal(message)
	if err != nil {
		return err
	}
	return wire.WriteFrame(w, payload)
}

func hubReceive(r io.Reader, limit int, message any) error {
	payload, err := wire.ReadFrame(r, limit)
	if err != nil {
		return err
	}
	return wire.Unmarshal(payload, message)
}
