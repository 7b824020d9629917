package player

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
)

// transport carries a room's datagrams. Any of them may be lost, so only the
// end of the transport is an error worth telling.
type transport interface {
	// read waits for a datagram. It returns 0 at the deadline or after a passing
	// fault, and net.ErrClosed after close.
	read(buffer []byte) (int, error)
	write(datagram []byte)
	// aim changes the room's address.
	aim(room netip.AddrPort)
	// setDeadline also applies to a read that is already waiting.
	setDeadline(at time.Time)
	// overhead is the size of the headers beneath each datagram.
	overhead() int
	close()
}

// udpTransport is not a connected socket, which would tie it to the local
// address that it had at first: a player may change networks in mid-match.
type udpTransport struct {
	socket *net.UDPConn
	room   atomic.Pointer[netip.AddrPort]
}

func dialUDP(ctx context.Context, addr string) (*udpTransport, error) {
	room, err := resolveRoom(ctx, addr)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp", nil) // for both families, since a room may move
	if err != nil {
		return nil, err
	}
	t := &udpTransport{socket: socket}
	t.aim(room)
	return t, nil
}

func resolveRoom(ctx context.Context, addr string) (netip.AddrPort, error) {
	host, service, err := net.SplitHostPort(addr)
	if err != nil {
		return netip.AddrPort{}, err
	}
	port, err := strconv.ParseUint(service, 10, 16)
	if err != nil {
		return netip.AddrPort{}, err
	}
	ip, err := resolve(ctx, host)
	return netip.AddrPortFrom(ip, uint16(port)), err
}

// resolve prefers IPv4, as the standard library does for UDP.
func resolve(ctx context.Context, host string) (netip.Addr, error) {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap(), nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	at := slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() })
	return ips[max(at, 0)].Unmap(), nil
}

func (t *udpTransport) read(buffer []byte) (int, error) {
	n, from, err := t.socket.ReadFromUDPAddrPort(buffer)
	if room := t.room.Load(); err != nil || from.Port() != room.Port() || from.Addr().Unmap().WithZone("") != room.Addr().WithZone("") {
		return 0, err
	}
	return n, nil
}

func (t *udpTransport) write(datagram []byte) {
	_, _ = t.socket.WriteToUDPAddrPort(datagram, *t.room.Load())
}
func (t *udpTransport) aim(room netip.AddrPort)  { t.room.Store(&room) }
func (t *udpTransport) setDeadline(at time.Time) { _ = t.socket.SetReadDeadline(at) }
func (t *udpTransport) close()                   { _ = t.socket.Close() }

func (t *udpTransport) overhead() int {
	const udp, ipv4, ipv6 = 8, 20, 40
	if t.room.Load().Addr().Is4() {
		return udp + ipv4
	}
	return udp + ipv6
}
