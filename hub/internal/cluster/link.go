package cluster

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/wait"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// Hubs talk gRPC, with JSON bodies, on the players' TCP port. This protocol in
// the TLS hello tells a hub from a player, and each end must then prove a key that
// the database lists, or the other's own.
//
// Hubs of different releases meet in a rolling update: add fields and methods,
// and rename none.
const (
	protocol = "sortie-cluster/1"
	service  = "/sortie.cluster.v1.Hub/"
)

const (
	// maxMessage holds a hub's rooms and logins at their limits, or a checkpoint.
	maxMessage = 256 << 20
	// deadPeer is how soon the calls of a hub that has vanished are dropped.
	deadPeer = 10 * time.Second
)

var errStranger = errors.New("its key is not that of a hub in this cluster")

// stream is either end of a call.
type stream interface {
	Context() context.Context
	SendMsg(message any) error
	RecvMsg(message any) error
}

type method func(stream) error

type jsonCodec struct{}

func (jsonCodec) Name() string                             { return "json" }
func (jsonCodec) Marshal(message any) ([]byte, error)      { return json.Marshal(message) }
func (jsonCodec) Unmarshal(data []byte, message any) error { return json.Unmarshal(data, message) }

// server answers over connections that are handed to it. It is its own listener.
type server struct {
	grpc   *grpc.Server
	conns  chan net.Conn
	closed chan struct{}
	close  sync.Once
}

func serve(methods map[string]method) *server {
	s := &server{conns: make(chan net.Conn), closed: make(chan struct{})}
	s.grpc = grpc.NewServer(
		grpc.ForceServerCodec(jsonCodec{}), grpc.MaxRecvMsgSize(maxMessage), grpc.WaitForHandlers(true),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: deadPeer / 2, Timeout: deadPeer / 2}),
		grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error {
			name, _ := grpc.MethodFromServerStream(call)
			answer := methods[strings.TrimPrefix(name, service)]
			if answer == nil {
				return status.Error(codes.Unimplemented, name)
			}
			return encodeError(answer(call))
		}))
	go func() { _ = s.grpc.Serve(s) }()
	return s
}

func (s *server) stop() {
	s.grpc.Stop()
	_ = s.Close()
}

func (s *server) Accept() (net.Conn, error) {
	select {
	case conn := <-s.conns:
		return conn, nil
	case <-s.closed:
		return nil, net.ErrClosed
	}
}

func (s *server) Close() error {
	s.close.Do(func() { close(s.closed) })
	return nil
}

func (s *server) Addr() net.Addr { return &net.TCPAddr{} }

// TLSFor returns the configuration for a hello that is another hub's, and
// otherwise nil. It suits [tls.Config.GetConfigForClient].
func (c *Cluster) TLSFor(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	if !slices.Contains(hello.SupportedProtos, protocol) {
		return nil, nil
	}
	config := c.tlsConfig(c.isHub)
	config.ClientAuth, config.SessionTicketsDisabled = tls.RequireAnyClientCert, true
	return config, nil
}

// Divert takes a connection whose handshake is done, if it is another hub's.
func (c *Cluster) Divert(conn *tls.Conn) bool {
	if conn.ConnectionState().NegotiatedProtocol != protocol {
		return false
	}
	select {
	case c.server.conns <- conn:
	case <-c.server.closed:
		_ = conn.Close()
	}
	return true
}

func (c *Cluster) tlsConfig(trusts func(fingerprint string) bool) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{protocol}, Certificates: []tls.Certificate{*c.self().Certificate},
		InsecureSkipVerify: true, // VerifyConnection checks the key itself.
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !trusts(proto.Fingerprint(state.PeerCertificates[0])) {
				return errStranger
			}
			return nil
		},
	}
}

func (c *Cluster) isHub(fingerprint string) bool {
	wait.Nudge(c.renewSoon) // It may have registered this very moment.
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.peers {
		if p.Fingerprint == fingerprint && !p.Stopped {
			return true
		}
	}
	return fingerprint == c.self().Fingerprint
}

// dial does not wait for the connection.
func (c *Cluster) dial(hub store.Hub) (*grpc.ClientConn, error) {
	dialer := tls.Dialer{Config: c.tlsConfig(func(fingerprint string) bool { return fingerprint == hub.Fingerprint })}
	return grpc.NewClient("passthrough:///hub",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, "tcp", hub.Address)
		}),
		grpc.WithTransportCredentials(insecure.NewCredentials()), // beneath which the dialer has put TLS
		grpc.WithDefaultCallOptions(grpc.ForceCodec(jsonCodec{}), grpc.MaxCallRecvMsgSize(maxMessage)))
}

// openOn starts a call with its first message. The call lasts until ctx ends.
func openOn(ctx context.Context, conn *grpc.ClientConn, name string, request any) (stream, error) {
	opened, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, service+name)
	if err != nil {
		return nil, decodeError(err)
	}
	call := clientStream{opened}
	return call, call.SendMsg(request)
}

// clientStream gives its caller the errors that the other hub's code returned.
type clientStream struct{ grpc.ClientStream }

func (s clientStream) RecvMsg(message any) error { return decodeError(s.ClientStream.RecvMsg(message)) }

// SendMsg leaves a stream that has ended for RecvMsg to explain.
func (s clientStream) SendMsg(message any) error {
	if err := s.ClientStream.SendMsg(message); status.Code(err) != codes.Unknown {
		return decodeError(err)
	}
	return nil
}
