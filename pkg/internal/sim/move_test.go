package sim

import (
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

func TestAMovedRoomSendsItsPlayersOnAndLosesNothing(t *testing.T) {
	s := swarm(t, 1, 50, clean, distant)
	s.Run(2 * time.Second)
	s.Checkpoint()
	s.OnJournal = func() { t.Error("the old copy journalled") }
	to := play.Moved{Host: "elsewhere", Port: 7, Epoch: 2}
	s.Room.Move(s.Now, to)
	s.send(s.Players[0], play.Request{Action: play.ActionSay, Text: "said in between"})
	if _, err := s.Join("late", clean); err == nil || s.Room.Remove(s.Now, "p0", play.ReasonKicked) || s.Room.Stop(s.Now) == nil {
		t.Error("the old copy still takes orders")
	}
	s.await("the redirection", func() bool { return s.all(func(p *Player) bool { return p.MovedTo == to }) })
	s.Room.Close(s.Now, play.ReasonClosed)
	s.Run(100 * ms)

	s.Crash()
	s.OnJournal = nil
	s.restore(room.ReplayAll, false)
	s.Room.SetEpoch(to.Epoch)
	for _, p := range s.Players {
		p.Relocate(to.Epoch)
	}
	s.awaitPlay()
	s.checkEvents()
	if heard := s.Players[1].Notices; heard[len(heard)-1].Text != "said in between" || !s.all(func(p *Player) bool { return p.Stats().Rewinds == 0 }) {
		t.Errorf("a player was rewound, or chat was lost: %v", heard)
	}
}

func TestAClientNeverReturnsToALowerEpoch(t *testing.T) {
	s := swarm(t, 1, 20, clean)
	p := s.Players[0]
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.Room.SetEpoch(3)
	s.awaitPlay()

	s.Crash()
	s.restore(room.ReplayAll, false)
	s.Room.SetEpoch(2)
	connections := p.Stats().Connections
	if s.Run(10 * time.Second); p.Stats().Connections != connections || p.Relocate(2) || p.Epoch() != 3 {
		t.Errorf("the client is at epoch %d, after %d more handshakes", p.Epoch(), p.Stats().Connections-connections)
	}
	if _, up := s.traffic(10 * time.Second); up[0] > 2 {
		t.Errorf("it sends the stale copy %.1f kB/s", up[0])
	}
}

// A match waits for its slowest player, so a packet lost from any of the four
// handshakes would hold up all of them.
func TestAMoveOnALossyLineTakesUnderHalfASecond(t *testing.T) {
	s := swarm(t, 1, 100, four(distant)...)
	for epoch := range uint64(150) {
		s.Run(time.Second + time.Duration(epoch)*ms) // to fall anywhere between ticks
		s.Checkpoint()
		to := play.Moved{Host: "elsewhere", Port: 7, Epoch: epoch + 1}
		s.Room.Move(s.Now, to)
		s.await("the redirection", func() bool { return s.all(func(p *Player) bool { return p.MovedTo == to }) })
		s.Crash()
		s.restore(room.ReplayAll, false)
		s.Room.SetEpoch(to.Epoch)
		for _, p := range s.Players {
			p.Relocate(to.Epoch)
		}
		s.awaitPlay()
		for _, p := range s.Players {
			if p.LongestGap > 500*ms {
				s.fatalf("move %d left seat %d a gap of %v", to.Epoch, p.Seat, p.LongestGap)
			}
		}
	}
	s.checkEvents()
}
