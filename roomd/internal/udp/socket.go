// Package udp is a room's socket. It moves datagrams in batches without
// allocating, tells when each one arrived and at which local address, and wakes
// the room only when it is asked to.
package udp

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"
)

// receiveBufferBytes holds a flood between two drains. The kernel may grant
// less, and uses only what is queued.
const receiveBufferBytes = 1 << 20

// Socket is a UDP socket for one goroutine.
type Socket struct {
	fd   int
	ipv6 bool

	alarm   alarm
	in, out batch
	queued  int
	clock   arrivalClock

	// Overflowed counts datagrams that the kernel dropped for want of room, and
	// Unsent those that it would not send.
	Overflowed, Unsent uint64
}

// Listen binds a port on host or, if that is the zero address, on all addresses
// of IPv4 and of IPv6 if the machine has it. Arrival times count from epoch.
func Listen(host netip.Addr, port uint16, epoch time.Time) (*Socket, error) {
	s := &Socket{clock: arrivalClock{epoch: epoch}}
	var err error
	if host.IsValid() {
		err = s.bind(netip.AddrPortFrom(host.Unmap(), port))
	} else if err = s.bind(netip.AddrPortFrom(netip.IPv6Unspecified(), port)); err != nil && !errors.Is(err, unix.EADDRINUSE) {
		err = s.bind(netip.AddrPortFrom(netip.IPv4Unspecified(), port))
	}
	if err != nil {
		return nil, fmt.Errorf("listen on UDP port %d: %w", port, err)
	}
	if err := s.alarm.open(s.fd); err != nil {
		return nil, errors.Join(fmt.Errorf("poll UDP port %d: %w", port, err), unix.Close(s.fd))
	}
	s.in.wire()
	s.out.wire()
	return s, nil
}

func (s *Socket) bind(address netip.AddrPort) error {
	type option struct{ level, name, value int }
	options := []option{
		{unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1},
		{unix.SOL_SOCKET, unix.SO_RXQ_OVFL, 1},
		{unix.SOL_SOCKET, unix.SO_RCVBUF, receiveBufferBytes},
	}
	var family int
	var local unix.Sockaddr
	if ip, port := address.Addr(), int(address.Port()); ip.Is6() {
		family, local = unix.AF_INET6, &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: zoneIndex(ip.Zone())}
		// The second also covers IPv4 datagrams, as mapped addresses.
		options = append(options, option{unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0}, option{unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1})
	} else {
		family, local = unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
		options = append(options, option{unix.IPPROTO_IP, unix.IP_PKTINFO, 1})
	}
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	for _, o := range options {
		err = errors.Join(err, unix.SetsockoptInt(fd, o.level, o.name, o.value))
	}
	if err == nil {
		err = unix.Bind(fd, local)
	}
	if err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	s.fd, s.ipv6 = fd, family == unix.AF_INET6
	return nil
}

// Close frees the port.
func (s *Socket) Close() error {
	return errors.Join(s.alarm.close(), unix.Close(s.fd))
}
