package supervisor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/control"
)

const (
	redialPause = 20 * time.Millisecond
	// bufferBytes holds a status. gRPC's default is sized for bulk transfers.
	bufferBytes = 4 << 10
)

// link is the gRPC connection to one process.
type link struct {
	control.RoomClient
	conn   *grpc.ClientConn
	socket string
	// ctx ends when the link is closed.
	ctx    context.Context
	cancel context.CancelFunc

	// Guarded by the supervisor's mu.
	latest   *control.Status
	settings roomSettings // what the process is known to have
}

// dial makes a link to process pid through its socket in dir. It does not wait.
func dial(dir, socket string, pid int) (*link, error) {
	conn, err := grpc.NewClient("passthrough:///room",
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return connect(ctx, dir, socket, pid) }),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: redialPause, Multiplier: 1, MaxDelay: redialPause},
			MinConnectTimeout: openTimeout,
		}),
		grpc.WithIdleTimeout(0), // A spare may wait for days.
		grpc.WithStaticStreamWindowSize(control.WindowBytes), grpc.WithStaticConnWindowSize(control.WindowBytes),
		grpc.WithReadBufferSize(bufferBytes), grpc.WithWriteBufferSize(bufferBytes),
	)
	if err != nil {
		return nil, fmt.Errorf("connect to the room: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &link{RoomClient: control.NewRoomClient(conn), conn: conn, socket: socket, ctx: ctx, cancel: cancel}, nil
}

// connect reaches the socket through a descriptor of its directory, since a
// socket's address holds only 107 bytes, and checks who is listening.
func connect(ctx context.Context, dir, socket string, pid int) (net.Conn, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "unix", fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socket))
	if err != nil {
		return nil, err
	}
	if err := checkPeer(conn.(*net.UnixConn), pid); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func checkPeer(conn *net.UnixConn, pid int) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var peer *unix.Ucred
	var peerErr error
	err = raw.Control(func(fd uintptr) { peer, peerErr = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err := errors.Join(err, peerErr); err != nil {
		return err
	}
	if int(peer.Pid) != pid {
		return fmt.Errorf("the socket belongs to process %d, and not to %d", peer.Pid, pid)
	}
	return nil
}

// watch delivers the room's statuses until the link is closed.
func (l *link) watch() <-chan *control.Status {
	statuses := make(chan *control.Status)
	go func() {
		for {
			l.stream(statuses)
			if !wait.Sleep(l.ctx, redialPause) {
				return
			}
		}
	}()
	return statuses
}

// stream returns when the stream breaks. Why it broke does not matter: either
// the process has ended, or the missing heartbeats will end it.
func (l *link) stream(statuses chan<- *control.Status) {
	stream, err := l.Watch(l.ctx, &control.Empty{}, grpc.WaitForReady(true))
	if err != nil {
		return
	}
	for {
		status, err := stream.Recv()
		if err != nil {
			return
		}
		select {
		case statuses <- status:
		case <-l.ctx.Done():
			return
		}
	}
}

// probe asks the room's tick loop for a status. The channel speaks once, when
// that has come.
func (l *link) probe() <-chan struct{} {
	answered := make(chan struct{}, 1)
	go func() {
		for !l.answers() {
			if !wait.Sleep(l.ctx, redialPause) {
				return
			}
		}
		answered <- struct{}{}
	}()
	return answered
}

func (l *link) answers() bool {
	ctx, cancel := context.WithCancel(l.ctx)
	defer cancel()
	stream, err := l.Watch(ctx, &control.Empty{}, grpc.WaitForReady(true))
	if err == nil {
		_, err = stream.Recv()
	}
	return err == nil
}

// close drops the connection, and leaves the process running.
func (l *link) close() {
	l.cancel()
	_ = l.conn.Close()
}
