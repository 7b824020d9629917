package lobby

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/netcode"
	proto "github.com/sortie/sortie/protocol/lobby"
)

const (
	// echoLifetime is how long the hub answers probes after it was asked to.
	echoLifetime = 5 * time.Second
	// maxEchoTries is the most ports tried for the echo.
	maxEchoTries = 16
	// maxProbedRooms is the most open rooms that a client is asked to probe.
	maxProbedRooms = 3
)

// probe names ports that will answer: some open rooms', and the highest free one
// in the range, on which the hub itself listens for a moment.
func (s *session) probe(ctx context.Context, _ presence, _ none) (any, error) {
	settings := s.lobby.settings.Load()
	reply := proto.Probe{
		Host: settings.Advertise, FirstPort: settings.PublicPortBase + 1, LastPort: settings.PublicPortBase + settings.MaxRooms,
	}
	taken := map[int]bool{}
	for _, room := range s.lobby.rooms.Rooms() {
		if room.Site.HubID != "" {
			continue
		}
		taken[room.Port] = true
		if room.PID != 0 && len(reply.Ports) < maxProbedRooms {
			reply.Ports = append(reply.Ports, settings.publicPort(room.Port))
		}
	}
	var free []int
	for port := settings.PortBase + settings.MaxRooms; port > settings.PortBase && len(free) < maxEchoTries; port-- {
		if !taken[port] {
			free = append(free, port)
		}
	}
	if port, ok := s.lobby.echo.open(ctx, settings.Bind, free); ok {
		reply.Ports = append(reply.Ports, settings.publicPort(port))
	}
	if len(reply.Ports) == 0 {
		return nil, proto.Errorf(proto.CodeNoCapacity, "other programs on the hub's machine have taken the rooms' UDP ports")
	}
	return reply, nil
}

// echo is a UDP socket that answers probes as a room would. All clients share it.
type echo struct {
	mu     sync.Mutex
	socket *net.UDPConn
	port   int
}

// open keeps the echo for another lifetime, on the first of ports that it can
// have unless it is open already.
func (e *echo) open(ctx context.Context, bind netip.Addr, ports []int) (port int, ok bool) {
	host := ""
	if bind.IsValid() {
		host = bind.String()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for i := 0; e.socket == nil && i < len(ports); i++ {
		listener := net.ListenConfig{Control: reportDestination}
		if socket, err := listener.ListenPacket(ctx, "udp", net.JoinHostPort(host, strconv.Itoa(ports[i]))); err == nil {
			e.socket, e.port = socket.(*net.UDPConn), ports[i]
			go e.answer(e.socket)
		}
	}
	if e.socket == nil {
		return 0, false
	}
	_ = e.socket.SetDeadline(time.Now().Add(echoLifetime))
	return e.port, true
}

// close frees the port, and reports whether the echo had one.
func (e *echo) close() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	socket := e.socket
	e.socket = nil
	return socket != nil && socket.Close() == nil
}

func (e *echo) answer(socket *net.UDPConn) {
	datagram, destination := make([]byte, netcode.MaxDatagram), make([]byte, unix.CmsgSpace(unix.SizeofInet6Pktinfo))
	for {
		n, controlSize, _, from, err := socket.ReadMsgUDPAddrPort(datagram, destination)
		if err != nil {
			break
		}
		// Handing back the address that the probe came to makes the reply leave from it.
		if reply, ok := netcode.AnswerProbe(datagram[:n]); ok {
			_, _, _ = socket.WriteMsgUDPAddrPort(reply, destination[:controlSize], from)
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	_ = socket.Close()
	if e.socket == socket {
		e.socket = nil
	}
}

// reportDestination asks the kernel for each datagram's local address.
func reportDestination(network, _ string, socket syscall.RawConn) error {
	level, option := unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO
	if network == "udp4" {
		level, option = unix.IPPROTO_IP, unix.IP_PKTINFO
	}
	var setErr error
	err := socket.Control(func(fd uintptr) { setErr = unix.SetsockoptInt(int(fd), level, option, 1) })
	return errors.Join(err, setErr)
}
