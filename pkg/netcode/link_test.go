package netcode

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"
)

const ms = time.Millisecond

// pair is a client and a peer whose datagrams a test carries by hand.
type pair struct {
	now                      time.Duration
	client                   *Client
	peer                     *Peer
	clientStream, peerStream Stream
	up, down                 [][]byte
	atClient, atRoom         [][]byte
}

type (
	clientEnd pair
	roomEnd   pair
)

func (*clientEnd) Greeting() []byte       { return []byte{0x80} }
func (*clientEnd) Welcomed([]byte) bool   { return true }
func (e *clientEnd) Send(datagram []byte) { e.up = append(e.up, bytes.Clone(datagram)) }
func (e *clientEnd) Message(_ time.Duration, m []byte) {
	e.atClient = append(e.atClient, bytes.Clone(m))
}
func (*roomEnd) Greet([]byte) ([]byte, bool)         { return make([]byte, MaxGreeting), true }
func (*roomEnd) Connected()                          {}
func (e *roomEnd) Send(_ Path, datagram []byte)      { e.down = append(e.down, bytes.Clone(datagram)) }
func (e *roomEnd) Message(_ time.Duration, m []byte) { e.atRoom = append(e.atRoom, bytes.Clone(m)) }

var (
	testKey = Key(bytes.Repeat([]byte{0x11}, 32))
	home    = Path{Remote: netip.MustParseAddrPort("127.0.0.1:1")}
)

func seeded() *pair {
	p := new(pair)
	p.client = NewClient(7, testKey, &p.clientStream, rand.NewChaCha8([32]byte{1}), (*clientEnd)(p))
	p.peer = NewPeer(7, testKey, &p.peerStream, rand.NewChaCha8([32]byte{2}), (*roomEnd)(p))
	return p
}

func connected() *pair {
	p := seeded()
	p.exchange()
	p.exchange()
	return p
}

func (p *pair) toRoom(datagram []byte) Drop {
	if _, drop := Route(datagram); drop != Accepted {
		return drop
	}
	return p.peer.Receive(p.now, home, datagram)
}

func take(queue *[][]byte) [][]byte {
	taken := *queue
	*queue = nil
	return taken
}

// exchange is one round trip, of no duration.
func (p *pair) exchange() {
	p.client.Flush(p.now)
	for _, datagram := range take(&p.up) {
		p.toRoom(datagram)
	}
	p.peer.Flush(p.now)
	for _, datagram := range take(&p.down) {
		p.client.Receive(p.now, datagram)
	}
}

func TestEveryAlteredByteIsRefusedAndSpoilsNothing(t *testing.T) {
	p := seeded()
	carry := func(what string, queue *[][]byte, receive func([]byte) Drop) {
		t.Helper()
		datagram := take(queue)[0]
		for i := range datagram {
			altered := bytes.Clone(datagram)
			altered[i] ^= 0x40
			if i != 1 && receive(altered) == Accepted || receive(datagram[:i]) == Accepted {
				t.Fatalf("a %s was accepted, altered or cut at byte %d", what, i)
			}
		}
		if drop := receive(datagram); drop != Accepted {
			t.Fatalf("the real %s was dropped as %v", what, drop)
		}
	}
	toClient := func(datagram []byte) Drop { return p.client.Receive(p.now, datagram) }
	p.client.Flush(0)
	if carry("hello", &p.up, p.toRoom); len(p.down) != 1 || len(p.down[0]) > minHelloSize {
		t.Fatalf("the hello got %d answers, or a larger one", len(p.down))
	}
	toClient(append([]byte{kindWelcome, 7}, make([]byte, 60)...)) // a key of low order
	carry("welcome", &p.down, toClient)
	p.client.Flush(0)
	carry("packet", &p.up, p.toRoom)

	p.down, p.now = nil, time.Second
	p.peer.Forget()
	p.client.Flush(p.now)
	if p.toRoom(p.up[0]); len(p.down[0]) >= minDataSize {
		t.Fatalf("a reset has %d bytes", len(p.down[0]))
	}
	reset := p.down[0]
	carry("reset", &p.down, toClient)
	p.up = nil
	p.exchange()
	if p.exchange(); toClient(reset) != DropReplayed || p.client.Conn() == nil || p.peer.Conn() == nil {
		t.Error("the link did not come back, or an old reset broke it")
	}
}

func TestAHandshakeChangesNothingUntilItIsConfirmed(t *testing.T) {
	p := connected()
	conn := p.peer.Conn()
	for attempt := range uint32(20) {
		drop := p.toRoom(newDial(7, testKey, rand.NewChaCha8([32]byte{}), helloPayload(attempt, nil)).hello)
		if (drop == DropReplayed) != (attempt <= 1) {
			t.Errorf("attempt %d: %v", attempt, drop)
		}
	}
	if p.peer.Conn() != conn || len(p.peer.pending) != maxPending {
		t.Errorf("%d handshakes are pending, or the connection was replaced", len(p.peer.pending))
	}
}

func TestAKeyHolderGetsOnlySoManyHandshakes(t *testing.T) {
	p, drops := seeded(), map[Drop]int{}
	for attempt := range uint32(100) {
		p.now += 10 * ms
		drops[p.toRoom(newDial(7, testKey, rand.NewChaCha8([32]byte{}), helloPayload(attempt+1, nil)).hello)]++
	}
	if want := 16 + 20; drops[Accepted] != want || drops[DropTooFast] != 100-want || len(p.down) != want {
		t.Errorf("a second of hellos got %d welcomes: %v", len(p.down), drops)
	}
}

func TestAMessageReadDuringAHandshakeIsNotReadAgain(t *testing.T) {
	p := connected()
	p.clientStream.Write([]byte("once"))
	p.client.Flush(p.now)
	delayed := take(&p.up)[0]
	p.now = 5 * time.Second
	p.client.Flush(p.now)
	p.toRoom(take(&p.up)[0]) // the hello
	p.toRoom(delayed)
	_, p.peerStream.Committed, _ = p.peer.Conn().Read()
	p.client.Receive(p.now, take(&p.down)[0])
	old := p.peer.Conn()
	p.exchange()
	if _, _, again := p.peer.Conn().Read(); again || p.peer.Conn() == old || p.peerStream.Committed != 1 {
		t.Errorf("read again: %v; committed: %d", again, p.peerStream.Committed)
	}
}

func TestTheResendTimerBacksOffAndRecovers(t *testing.T) {
	p := connected()
	p.now = time.Second
	p.exchange()
	p.peerStream.Write([]byte("news"))
	var waits []time.Duration
	for range 8 {
		if p.peer.Flush(p.now); len(take(&p.down)) != 1 {
			t.Fatalf("nothing was sent at %v", p.now)
		}
		waits, p.now = append(waits, p.peer.Deadline()-p.now), p.peer.Deadline()
	}
	if want := []time.Duration{65 * ms, 130 * ms, 260 * ms, 520 * ms, 1040 * ms, 2000 * ms, 2000 * ms, 2000 * ms}; !slices.Equal(waits, want) {
		t.Errorf("the waits were %v", waits)
	}
	p.peer.Flush(p.now)
	p.client.Receive(p.now, take(&p.down)[0])
	if p.exchange(); p.peer.Conn().Quality().ResendTimer != 65*ms || p.peer.Deadline() != Never {
		t.Errorf("after an ack the timer is %v", p.peer.Conn().Quality().ResendTimer)
	}
}

func TestATransferResendsOnlyWhatWasLostAndBlocksNothing(t *testing.T) {
	p := connected()
	large := make([]byte, 50*FragmentSize-1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	p.peer.Conn().Transfer(large)
	p.peerStream.Write([]byte("event"))
	fragments, event := 0, 0
	for round := 1; p.peer.Conn().Transferring(); round++ {
		p.now += 10 * ms
		p.peer.Flush(p.now)
		for _, datagram := range take(&p.down) {
			if len(datagram) > MaxDatagram || round > 100 {
				t.Fatalf("round %d has a datagram of %d bytes", round, len(datagram))
			}
			if len(datagram) > FragmentSize {
				if fragments++; fragments == 3 || fragments == 30 {
					continue
				}
			}
			p.client.Receive(p.now, datagram)
		}
		if _, _, ok := p.client.Conn().Read(); ok {
			event = round
		}
		p.client.Flush(p.now)
		for _, datagram := range take(&p.up) {
			p.toRoom(datagram)
		}
	}
	if fragments != 52 || event != 1 || len(p.atClient) != 1 || !bytes.Equal(p.atClient[0], large) {
		t.Errorf("%d fragments were sent, the event came in round %d, and %d messages arrived", fragments, event, len(p.atClient))
	}
}

func TestUnreliableMessagesOfEverySizeFit(t *testing.T) {
	p := connected()
	for _, size := range []int{0, 1, FragmentSize, FragmentSize + 1, MaxUnreliable} {
		message := bytes.Repeat([]byte{9}, size)
		p.peer.Conn().Send(message)
		p.peer.Conn().Send(message)
		if p.exchange(); len(p.atClient) != 2 || !bytes.Equal(take(&p.atClient)[0], message) {
			t.Errorf("two messages of %d bytes did not arrive", size)
		}
	}
	p.peer.Conn().Send([]byte("x"))
	if p.peer.Flush(p.now); len(p.down[0]) != 24+1+1 {
		t.Errorf("one byte took %d", len(p.down[0]))
	}
}

func TestFramesThatAClientMayNotSend(t *testing.T) {
	for name, f := range map[string]frame{
		"a transfer":               {kind: frameTransfer, number: 1, count: 1},
		"a challenge":              {kind: frameChallenge, data: make([]byte, tokenSize)},
		"a piece past the window":  {kind: framePiece, number: streamWindow},
		"an ack of what is unsent": {kind: frameStreamAck, number: 1},
		"three fragments":          {kind: frameFragment, number: 1, index: 2, count: 3},
		"a short first fragment":   {kind: frameFragment, number: 1, count: 2, data: []byte{1}},
		"a goodbye with no reason": {kind: frameClose},
		"an unknown type":          {kind: 99},
	} {
		p := connected()
		p.client.Conn().sendAlone(p.now, f, (*clientEnd)(p).Send)
		if drop := p.toRoom(p.up[0]); drop != DropMalformed {
			t.Errorf("%s: %v", name, drop)
		}
	}
}

func TestTheReplayWindow(t *testing.T) {
	var w window
	for _, c := range []struct {
		counter uint64
		fresh   bool
	}{{0, false}, {1, true}, {1, false}, {300, true}, {44, false}, {45, true}, {45, false}, {257, true}, {1 << 40, true}, {300, false}} {
		if w.fresh(c.counter) != c.fresh {
			t.Fatalf("counter %d: fresh is not %v", c.counter, c.fresh)
		}
		if c.fresh {
			w.record(c.counter, 0)
		}
	}
}

func TestCountersWidenAcrossEveryBoundary(t *testing.T) {
	for _, near := range []uint64{0, 1<<15 - 1, 1 << 16, 1<<32 - 1, 1 << 48} {
		for _, counter := range []uint64{near, near + 1, near + 1<<15 - 1, near - min(near, 1<<15)} {
			if got := widen(uint16(counter), near); got != counter {
				t.Errorf("near %d, %d became %d", near, counter, got)
			}
		}
	}
}

func TestProbes(t *testing.T) {
	reply, isProbe := AnswerProbe(Probe(5))
	if _, loops := AnswerProbe(reply); !isProbe || loops || len(reply) >= probeSize || !IsProbeReply(reply, 5) || IsProbeReply(reply, 6) {
		t.Errorf("the reply is %x", reply)
	}
}

func FuzzDatagram(f *testing.F) {
	p := seeded()
	p.client.Flush(0)
	f.Add(p.up[0])
	f.Add(Refuse(Key{}, p.up[0], 1))
	f.Add(append([]byte{kindData, 7}, make([]byte, 40)...))
	p = connected()
	f.Fuzz(func(t *testing.T, datagram []byte) {
		if p.toRoom(datagram) == Accepted || p.client.Receive(0, datagram) == Accepted || len(p.down) > 0 {
			t.Fatal("a datagram made without the key was accepted or answered")
		}
	})
}

// FuzzFrames is what either end could do with the keys.
func FuzzFrames(f *testing.F) {
	for _, plaintext := range goldenFrames {
		data, _ := hex.DecodeString("00000000" + plaintext.hex)
		f.Add(data, data)
	}
	p := connected()
	sender, room, client := *p.client.conn, *p.peer.conn, *p.client.conn
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for _, ends := range [][2]Conn{{sender, room}, {room, client}} {
			from, to := &ends[0], &ends[1]
			for _, plaintext := range [][]byte{first, second} {
				datagram := from.sealer.seal(nil, 7, from.sent.next(0), plaintext[:min(len(plaintext), maxPlaintext)])
				if opened, drop := to.open(datagram); drop == Accepted {
					to.accept(0, opened, func([]byte) {})
				}
				to.Read()
				to.flush(0, func([]byte) {})
			}
			if len(to.inbox.pieces) > streamWindow || len(to.fragments.data) > MaxUnreliable || len(to.transfers.data) > MaxTransfer {
				t.Fatal("a buffer passed its limit")
			}
		}
	})
}

func FuzzFragments(f *testing.F) {
	f.Add(uint16(3000), []byte{2, 0, 0, 1})
	f.Fuzz(func(t *testing.T, size uint16, order []byte) {
		message := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(message)
		var a assembly
		seen, completions := map[int]bool{}, 0
		for _, choice := range order {
			index := int(choice) % fragmentCount(message)
			seen[index] = true
			if got, complete := a.add(fragmentOf(frameTransfer, 1, message, index)); complete {
				if completions++; !bytes.Equal(got, message) {
					t.Fatal("the message changed")
				}
			}
		}
		if whole := len(seen) == fragmentCount(message); whole != (completions == 1) || completions > 1 {
			t.Fatalf("%d fragments completed the message %d times", len(seen), completions)
		}
	})
}
