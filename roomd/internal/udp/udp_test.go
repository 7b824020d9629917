package udp

import (
	"errors"
	"net"
	"net/netip"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/netcode"
)

// echo sends back what it receives.
type echo struct {
	*Socket
	count, size int
	arrived     time.Duration
	from        netcode.Path
}

func (e *echo) Receive(arrived time.Duration, from netcode.Path, datagram []byte) {
	e.count, e.size, e.arrived, e.from = e.count+1, len(datagram), arrived, from
	e.Send(from, datagram)
}

// listen returns a socket on host, and a client connected to it at dial.
func listen(t *testing.T, host netip.Addr, dial string, epoch time.Time) (*echo, *net.UDPConn) {
	t.Helper()
	s, err := Listen(host, 0, epoch)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	name, err := unix.Getsockname(s.fd)
	must(t, err)
	to := &net.UDPAddr{IP: net.ParseIP(dial)}
	switch name := name.(type) {
	case *unix.SockaddrInet4:
		to.Port = name.Port
	case *unix.SockaddrInet6:
		to.Port = name.Port
	}
	client, err := net.DialUDP("udp", nil, to)
	must(t, err)
	t.Cleanup(func() { client.Close() })
	must(t, client.SetDeadline(time.Now().Add(20*time.Second)))
	return &echo{Socket: s}, client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func send(t *testing.T, client *net.UDPConn, count int, datagram []byte) {
	t.Helper()
	for range count {
		_, err := client.Write(datagram)
		must(t, err)
	}
}

// awaitDatagram outlasts the signals that are left over from earlier calls.
func (s *Socket) awaitDatagram() {
	for waiting := 0; waiting == 0; {
		<-s.Wake(time.Hour, true)
		waiting, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, 0)
	}
}

var loopback = netip.MustParseAddr("127.0.0.1")

func TestReplyLeavesFromTheAddressDialled(t *testing.T) {
	// The second is what a machine without IPv6 falls back on.
	for _, host := range []netip.Addr{{}, netip.IPv4Unspecified()} {
		e, client := listen(t, host, "127.0.0.2", time.Now())
		send(t, client, 1, []byte("hello"))
		e.awaitDatagram()
		e.Drain(1, e)
		e.Flush()
		n, err := client.Read(make([]byte, 16)) // A connected socket takes no other source.
		must(t, err)
		if n != 5 || e.from.Local.String() != "127.0.0.2" || e.from.Remote.String() != client.LocalAddr().String() {
			t.Errorf("on %v: %d bytes by %+v", host, n, e.from)
		}
	}
}

func TestWakeIgnoresDatagramsUnlessListening(t *testing.T) {
	epoch := time.Now()
	e, client := listen(t, loopback, "127.0.0.1", epoch)
	<-e.Wake(time.Hour, false) // A new alarm rings once.
	for range 3 {
		at := time.Since(epoch) + 20*time.Millisecond
		wake := e.Wake(at, false)
		send(t, client, 3, nil)
		if <-wake; time.Since(epoch) < at {
			t.Fatalf("woken at %v, before %v", time.Since(epoch), at)
		}
	}
	for range 3 {
		<-e.Wake(0, false) // A time that has passed rings every time.
	}
	<-e.Wake(time.Hour, true) // For the datagrams that were waiting.
	for range 3 {
		e.Drain(100, e)
		wake := e.Wake(time.Hour, true)
		send(t, client, 1, nil)
		<-wake
	}
}

func TestTakenPortIsAnError(t *testing.T) {
	_, client := listen(t, loopback, "127.0.0.1", time.Now())
	if _, err := Listen(netip.Addr{}, client.RemoteAddr().(*net.UDPAddr).AddrPort().Port(), time.Now()); !errors.Is(err, unix.EADDRINUSE) {
		t.Fatalf("got %v", err)
	}
}

func TestArrivalIsTheKernelsTime(t *testing.T) {
	epoch := time.Now()
	e, client := listen(t, loopback, "127.0.0.1", epoch)
	// The kernel turns stamping on a moment after the first socket asks for it.
	for range 100 {
		before := time.Since(epoch)
		send(t, client, 1, make([]byte, 1400))
		e.awaitDatagram()
		after := time.Since(epoch)
		time.Sleep(20 * time.Millisecond)
		e.Drain(1, e)
		if e.size <= netcode.MaxDatagram {
			t.Fatalf("an oversized datagram arrived as %d bytes", e.size)
		}
		if e.arrived > before-time.Millisecond && e.arrived < after+time.Millisecond {
			return
		}
	}
	t.Error("datagrams are stamped when they are read")
}

func TestWallClockJumps(t *testing.T) {
	const ms, wall = time.Millisecond, int64(1e18)
	for _, jump := range []time.Duration{0, time.Hour, -time.Hour} {
		var c arrivalClock
		c.set(100*ms, wall+int64(100*ms))
		c.emptied()
		c.set(150*ms, wall+int64(150*ms+jump))
		before, after, nonsense := c.arrival(wall+int64(110*ms)), c.arrival(wall+int64(140*ms+jump)), c.arrival(0)
		if before != 110*ms || after != 140*ms || nonsense != 150*ms {
			t.Errorf("across a jump of %v: %v, %v and %v", jump, before, after, nonsense)
		}
	}
}

func TestDrainIsBoundedAndOverflowIsCounted(t *testing.T) {
	e, client := listen(t, loopback, "127.0.0.1", time.Now())
	const flood = 5000
	send(t, client, flood, make([]byte, 1000))
	if n := e.Drain(2*batchSize, e); n != 2*batchSize {
		t.Fatalf("drained %d", n)
	}
	e.Drain(flood, e)
	send(t, client, 1, nil) // The count comes with the next datagram.
	e.awaitDatagram()
	e.Drain(flood, e)
	if e.Overflowed == 0 || e.count+int(e.Overflowed) != flood+1 {
		t.Errorf("%d arrived and %d overflowed", e.count, e.Overflowed)
	}
}

func TestRefusedDatagramHoldsUpNoOther(t *testing.T) {
	e, client := listen(t, loopback, "127.0.0.1", time.Now())
	e.Send(netcode.Path{Remote: netip.AddrPortFrom(loopback, 0)}, []byte("no"))
	e.Send(netcode.Path{Remote: netip.MustParseAddrPort(client.LocalAddr().String())}, []byte("yes"))
	e.Flush()
	if n, err := client.Read(make([]byte, 16)); n != 3 || e.Unsent != 1 {
		t.Errorf("read %d bytes (%v), with %d unsent", n, err, e.Unsent)
	}
}

func TestNoAllocation(t *testing.T) {
	e, client := listen(t, netip.Addr{}, "127.0.0.1", time.Now())
	datagram := make([]byte, 40)
	allocations := testing.AllocsPerRun(20, func() {
		for range batchSize + 3 {
			_, _ = client.Write(datagram)
		}
		e.Drain(100, e)
		e.Flush()
	})
	if allocations != 0 || e.count == 0 {
		t.Errorf("%v allocations a tick, for %d datagrams", allocations, e.count)
	}
}
