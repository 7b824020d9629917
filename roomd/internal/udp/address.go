package udp

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// port returns the bytes of the port, which both families keep in one place.
func (s *slot) port() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s.address.Port)), 2)
}

func (s *slot) address4() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(&s.address))
}

func (s *slot) remote() netip.AddrPort {
	port := binary.BigEndian.Uint16(s.port())
	if s.address.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4(s.address4().Addr), port)
	}
	ip := netip.AddrFrom16(s.address.Addr).Unmap()
	if s.address.Scope_id != 0 {
		ip = ip.WithZone(strconv.Itoa(int(s.address.Scope_id)))
	}
	return netip.AddrPortFrom(ip, port)
}

// setRemote addresses the slot, and returns the address's length.
func (s *slot) setRemote(to netip.AddrPort, ipv6 bool) (length uint32) {
	if ip := to.Addr(); ipv6 || !ip.Is4() {
		s.address = unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: ip.As16(), Scope_id: zoneIndex(ip.Zone())}
		length = unix.SizeofSockaddrInet6
	} else {
		*s.address4() = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: ip.As4()}
		length = unix.SizeofSockaddrInet4
	}
	binary.BigEndian.PutUint16(s.port(), to.Port())
	return length
}

// zoneIndex returns the interface that a link-local address names.
func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	if named, err := net.InterfaceByName(zone); err == nil {
		return uint32(named.Index)
	}
	return 0
}

// setSource makes the slot's datagram leave from the given address, and returns
// the length of the control message that says so. A player's NAT or connected
// socket would refuse a reply from any address but the one that was dialled.
func (s *slot) setSource(from netip.Addr, ipv6 bool) int {
	h := (*unix.Cmsghdr)(unsafe.Pointer(&s.control))
	data := unsafe.Pointer(&s.controlBytes()[unix.CmsgLen(0)])
	var size int
	switch {
	case ipv6 && from.IsValid():
		h.Level, h.Type, size = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
		*(*unix.Inet6Pktinfo)(data) = unix.Inet6Pktinfo{Addr: from.As16()}
	case from.Is4():
		h.Level, h.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*(*unix.Inet4Pktinfo)(data) = unix.Inet4Pktinfo{Spec_dst: from.As4()}
	default:
		return 0
	}
	h.SetLen(unix.CmsgLen(size))
	return unix.CmsgSpace(size)
}

// ancillary is what the kernel says about a datagram.
type ancillary struct {
	local netip.Addr
	// stamp is the wall clock at its arrival, in nanoseconds.
	stamp      int64
	overflowed uint32
}

// parseControl reads control messages in place; x/sys's parser allocates.
func parseControl(control []byte) (about ancillary) {
	for len(control) > unix.CmsgLen(0) {
		h := (*unix.Cmsghdr)(unsafe.Pointer(&control[0]))
		size, data := int(h.Len)-unix.CmsgLen(0), unsafe.Pointer(&control[unix.CmsgLen(0)])
		switch {
		case h.Level == unix.SOL_SOCKET && h.Type == unix.SO_TIMESTAMPNS:
			about.stamp = (*unix.Timespec)(data).Nano()
		case h.Level == unix.SOL_SOCKET && h.Type == unix.SO_RXQ_OVFL:
			about.overflowed = *(*uint32)(data)
		case h.Level == unix.IPPROTO_IPV6 && h.Type == unix.IPV6_PKTINFO:
			about.local = netip.AddrFrom16((*unix.Inet6Pktinfo)(data).Addr).Unmap()
		case h.Level == unix.IPPROTO_IP && h.Type == unix.IP_PKTINFO:
			about.local = netip.AddrFrom4((*unix.Inet4Pktinfo)(data).Spec_dst)
		}
		control = control[min(unix.CmsgSpace(size), len(control)):]
	}
	return about
}
