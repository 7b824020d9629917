package sim

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

var stranger = netcode.Path{Remote: netip.MustParseAddrPort("127.0.0.66:666")}

func TestAFloodIsCountedByReasonAndChangesNothing(t *testing.T) {
	play := func(flood bool) *scene {
		s := swarm(t, 1, 20, clean, clean)
		var last []byte
		s.Players[0].OnSend = func(datagram []byte) { last = bytes.Clone(datagram) }
		s.OnSend = func(to netcode.Path, _ []byte) {
			if to == stranger {
				s.fatalf("the room answered the flood")
			}
		}
		for range 100 {
			s.Run(40 * ms)
			s.await("the datagram to arrive", func() bool { _, held := s.Players[0].Up.Next(); return !held })
			forged, misrouted := bytes.Clone(last), bytes.Clone(last)
			forged[len(forged)-1] ^= 1
			misrouted[1] = 200
			hello := append([]byte{1, last[1]}, make([]byte, 200)...)
			for _, datagram := range [][]byte{last, forged, hello, misrouted, last[:10], nil, make([]byte, 1201), make([]byte, 50)} {
				for i := 0; flood && i < 20; i++ {
					s.Inject(stranger, datagram)
				}
			}
		}
		s.Run(time.Second)
		return s
	}
	quiet, flooded := play(false), play(true)
	if !bytes.Equal(quiet.Room.Checkpoint(), flooded.Room.Checkpoint()) {
		t.Error("the flood changed the match")
	}
	drops := flooded.Room.Status().Drops
	for reason, want := range map[string]uint64{
		"replayed": 2000, "forged": 4000, "unknown_link": 2000, "truncated": 4000, "oversized": 2000, "unknown_kind": 2000,
	} {
		if drops[reason] != want || quiet.Room.Status().Drops[reason] != 0 {
			t.Errorf("%s: %d, not %d", reason, drops[reason], want)
		}
	}
}

// An eavesdropper replays all that a player ever sent, again and again, while
// the room crashes and forgets which handshakes it has seen.
func TestReplaysNeitherStealASeatNorAmplify(t *testing.T) {
	s := swarm(t, 1, 100, distant, clean)
	var hellos, data [][]byte
	s.Players[0].OnSend = func(datagram []byte) {
		if datagram[0] == 1 {
			hellos = append(hellos, bytes.Clone(datagram))
		} else {
			data = append(data, bytes.Clone(datagram))
		}
	}
	credit, answers, chance := 0, 0, rand.New(rand.NewPCG(1, 3))
	s.OnSend = func(to netcode.Path, datagram []byte) {
		if to != stranger {
			return
		}
		if answers++; len(datagram) > credit {
			s.fatalf("the stranger got more than they sent")
		}
		credit -= len(datagram)
	}
	for range 12 {
		s.Run(200 * ms)
		s.Crash()
		s.restore(room.ReplayAll, false)
		crashed := s.Now
		for s.Players[0].SnapshotAt <= crashed+100*ms {
			if s.Now > crashed+3*time.Second {
				s.fatalf("the player is locked out")
			}
			for _, datagram := range append(hellos[:len(hellos):len(hellos)], data[chance.IntN(len(data))]) {
				credit += len(datagram)
				s.Inject(stranger, datagram)
			}
			s.Run(10 * ms)
		}
	}
	if s.checkEvents(); answers == 0 || s.Players[0].Stats().Rewinds > 0 {
		t.Errorf("%d answers, %d rewinds", answers, s.Players[0].Stats().Rewinds)
	}
}

func TestAFakedSourceAddressGetsNoMoreThanItSent(t *testing.T) {
	s := swarm(t, 1, 1000, clean, clean)
	p, sent, got := s.Players[0], 0, 0
	p.Up.Line = cut
	p.OnSend = func(datagram []byte) { sent += len(datagram); s.Inject(stranger, datagram) }
	s.OnSend = func(to netcode.Path, datagram []byte) {
		if to == stranger {
			if got += len(datagram); got > sent {
				s.fatalf("%d bytes went to an address that sent %d", got, sent)
			}
		}
	}
	s.Run(2 * time.Second)
	if p.Up.Line, p.OnSend = clean, nil; got == 0 {
		t.Error("the address was never challenged")
	}
	s.awaitPlay()
}

// babbler is a client that holds a seat key, and sends whatever it is told to.
type babbler struct{ world *World }

func (babbler) Greeting() []byte              { return play.Hello{}.Encode() }
func (babbler) Welcomed([]byte) bool          { return true }
func (babbler) Message(time.Duration, []byte) {}
func (b babbler) Send(datagram []byte)        { b.world.Inject(stranger, datagram) }

func TestOnlySoManyMessagesAreParsedInATick(t *testing.T) {
	s := tallyRoom(t)
	seat, err := s.Room.Admit(s.Now, room.Player{ID: "b", Name: "b"})
	if err != nil {
		t.Fatal(err)
	}
	client := netcode.NewClient(uint8(seat.Link), seat.Key, new(netcode.Stream), s.random, babbler{s.World})
	s.OnSend = func(_ netcode.Path, datagram []byte) { client.Receive(s.Now, datagram) }
	client.Flush(s.Now)
	s.Run(ms)
	for range 2 {
		for range 1000 {
			client.Conn().Send([]byte{byte(play.KindInputs)})
		}
		client.Flush(s.Now)
		s.Run(ms)
	}
	if drops := s.Room.Status().Drops; drops["bad_message"] != 2*128 || drops["too_fast"] != 2*(1000-128) {
		t.Errorf("the drops are %v", drops)
	}
}
