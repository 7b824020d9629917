package netcode

import "testing"

func TestOnlyAReturningClientsFirstTriesHaveSpares(t *testing.T) {
	p := seeded()
	sent := func() [][]byte {
		p.client.Flush(p.now)
		return take(&p.up)
	}
	// handshake loses the first try of each step, and counts the datagrams of the
	// first hello, the second hello, the first data and the second data.
	handshake := func() (counts [4]int) {
		counts[0] = len(sent())
		p.now = p.client.Deadline()
		hellos := sent()
		counts[1] = len(hellos)
		p.toRoom(hellos[0])
		p.client.Receive(p.now, take(&p.down)[0])
		counts[2] = len(sent())
		p.now = p.client.Deadline()
		counts[3] = len(sent())
		return counts
	}
	if got := handshake(); got != [4]int{1, 1, 1, 1} {
		t.Errorf("a new client sent %v datagrams", got)
	}
	p.client.Redial()
	if got := handshake(); got != [4]int{3, 1, 3, 1} {
		t.Errorf("a returning client sent %v datagrams", got)
	}
}

func TestOnlyASmallTransferOnAnUnmeasuredLineHasSpares(t *testing.T) {
	for _, c := range []struct {
		size      int
		measured  bool
		datagrams int
	}{
		{FragmentSize, false, 3},
		{2 * FragmentSize, false, 6},
		{2*FragmentSize + 1, false, 2}, // the last byte fits beside a full fragment
		{FragmentSize, true, 1},
	} {
		p := connected()
		if c.measured {
			p.peerStream.Write([]byte("to be acknowledged"))
			p.exchange()
			p.now += 100 * ms
			p.exchange()
		}
		p.peer.Conn().Transfer(make([]byte, c.size))
		p.peer.Flush(p.now)
		p.peer.Flush(p.now) // adds nothing
		if len(p.down) != c.datagrams {
			t.Errorf("%+v: sent %d datagrams", c, len(p.down))
		}
		for _, datagram := range p.down {
			p.client.Receive(p.now, datagram)
		}
		if len(p.atClient) != 1 {
			t.Errorf("%+v: delivered %d times", c, len(p.atClient))
		}
	}
}
