package udp

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/netcode"
)

const (
	batchSize = 16
	// slotBytes is more than any proper datagram, so an oversized one shows.
	slotBytes = netcode.MaxDatagram + 8
	// controlWords holds a time stamp, a drop count and a local address.
	controlWords = 16
)

// header is the kernel's struct mmsghdr.
type header struct {
	unix.Msghdr
	length uint32
}

// slot is the memory that one header points to.
type slot struct {
	vector  unix.Iovec
	control [controlWords]uint64
	address unix.RawSockaddrInet6 // or, in its first bytes, a RawSockaddrInet4
	data    [slotBytes]byte
}

func (s *slot) controlBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s.control)), unsafe.Sizeof(s.control))
}

type batch struct {
	headers [batchSize]header
	slots   [batchSize]slot
}

// wire points each header at its slot.
func (b *batch) wire() {
	for i := range b.slots {
		h, s := &b.headers[i], &b.slots[i]
		s.vector.Base = &s.data[0]
		s.vector.SetLen(slotBytes)
		h.Name, h.Iov, h.Control = (*byte)(unsafe.Pointer(&s.address)), &s.vector, &s.controlBytes()[0]
		h.SetIovlen(1)
		h.offerSpace()
	}
}

// offerSpace resets the lengths that a receive overwrites.
func (h *header) offerSpace() {
	h.Namelen = unix.SizeofSockaddrInet6
	h.SetControllen(controlWords * 8)
}

// transfer is recvmmsg or sendmmsg. The socket never blocks, so Go's scheduler
// need not hear of the call.
func (s *Socket) transfer(call uintptr, headers []header) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(s.fd), uintptr(unsafe.Pointer(&headers[0])), uintptr(len(headers)), 0, 0, 0)
	return int(n), errno
}

// Receiver takes datagrams. Their memory is reused after it returns.
type Receiver interface {
	Receive(arrived time.Duration, from netcode.Path, datagram []byte)
}

// Drain hands over the datagrams that wait, stopping after the batch that
// reaches limit, and returns how many there were.
func (s *Socket) Drain(limit int, to Receiver) int {
	total := 0
	for total < limit {
		n, errno := s.transfer(unix.SYS_RECVMMSG, s.in.headers[:])
		if errno != 0 {
			n = 0
		}
		s.clock.read(time.Now())
		for i := range n {
			h, slot := &s.in.headers[i], &s.in.slots[i]
			about := parseControl(slot.controlBytes()[:h.Controllen])
			s.Overflowed = max(s.Overflowed, uint64(about.overflowed))
			to.Receive(s.clock.arrival(about.stamp), netcode.Path{Remote: slot.remote(), Local: about.local}, slot.data[:h.length])
			h.offerSpace()
		}
		if total += n; n < batchSize {
			s.clock.emptied()
			break
		}
	}
	return total
}

// Send queues a copy of a datagram, which leaves by the next [Socket.Flush].
func (s *Socket) Send(to netcode.Path, datagram []byte) {
	if s.queued == batchSize {
		s.Flush()
	}
	h, slot := &s.out.headers[s.queued], &s.out.slots[s.queued]
	slot.vector.SetLen(copy(slot.data[:], datagram))
	h.Namelen = slot.setRemote(to.Remote, s.ipv6)
	h.SetControllen(slot.setSource(to.Local, s.ipv6))
	s.queued++
}

// Flush sends what is queued. A datagram that the kernel refuses is lost, as on
// any network, and holds up no other.
func (s *Socket) Flush() {
	for sent := 0; sent < s.queued; {
		n, errno := s.transfer(unix.SYS_SENDMMSG, s.out.headers[sent:s.queued])
		if errno != 0 {
			s.Unsent++
			n = 1
		}
		sent += n
	}
	s.queued = 0
}
