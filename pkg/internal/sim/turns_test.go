package sim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

// duelRoom starts a duel between two players who move only when told to.
func duelRoom(t *testing.T, cfg room.Config) *scene {
	t.Helper()
	cfg.Game = duel{}
	s := sceneWith(t, 1, 0, cfg).seat(clean, clean)
	s.Players[0].Bot, s.Players[1].Bot = nil, nil
	s.expect(s.Players[1], play.Request{Action: play.ActionReady}, "")
	s.expect(s.Players[0], play.Request{Action: play.ActionStart}, "")
	s.await("the board", func() bool { return s.all(func(p *Player) bool { return s.sight(p).View.Len() > 0 }) })
	return s
}

func TestATurnBasedRoomSleepsUntilItsDeadline(t *testing.T) {
	s := duelRoom(t, room.Config{})
	s.Run(time.Second)
	began, records, ticks := s.Now, 0, 0
	s.onTick = func([]arrival) { ticks++ }
	s.OnJournal = func() { records++ }
	if down, _ := s.traffic(50 * time.Second); records > 4 || ticks > 3*50 || down[0] > 0.1 {
		t.Errorf("50 idle seconds took %d records, %d ticks and %.2f kB/s", records, ticks, down[0])
	}
	s.await("the flag to fall", func() bool { return s.Players[1].Roster().Result != nil })
	if took := s.Now - began + time.Second; (took-time.Minute).Abs() > 100*ms || s.Results[0].Seats[0].Outcome != game.Lost {
		t.Errorf("after %v the result is %+v", took, s.Results)
	}
}

func TestAMoveIsTimedWhenItComesAndJournalledBeforeAnyoneHears(t *testing.T) {
	s := duelRoom(t, room.Config{})
	s.Run(7 * time.Second)
	s.expect(s.Players[1], command("move"), play.CodeGameRefused)
	s.send(s.Players[0], command("move"))
	s.await("the move", func() bool { return len(s.Players[1].Events) > 0 })
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.Run(3 * time.Second)
	if got := s.sight(s.Players[1]).View.At(0).Fields; got[0] != 1 || got[1] != 7*duelStepRate+duelTurnSteps {
		t.Errorf("after a crash the board is %v", got)
	}
	s.expect(s.Players[1], command("move"), "")
}

func TestATurnBasedOutageIsChargedToNobody(t *testing.T) {
	s := duelRoom(t, room.Config{})
	s.Run(40 * time.Second)
	s.Crash()
	s.Run(5 * time.Minute)
	s.restore(room.ReplayAll, false)
	back := s.Now
	s.await("the flag to fall", func() bool { return len(s.Results) > 0 })
	if left := s.Now - back; left < 20*time.Second || left > 37*time.Second {
		t.Errorf("with 20 s on the clock, the player had %v", left)
	}
}

func TestAPlayerWhoDropsGetsTheBoardBack(t *testing.T) {
	s := duelRoom(t, room.Config{})
	s.expect(s.Players[0], command("move"), "")
	s.Players[1].Asleep = true
	s.Run(20 * time.Second)
	again := s.join("p1", distant)
	again.Bot = nil
	s.await("the board", func() bool { return s.sight(again).View.Len() > 0 })
	if sight := s.sight(again); sight.View.At(0).Fields[0] != 1 || sight.View.Step < 20*duelStepRate {
		t.Errorf("at step %d the board is %v", sight.View.Step, sight.View.At(0))
	}
}

func TestNoMessageOvertakesTheBoardThatItIsAbout(t *testing.T) {
	for seed := range uint64(30) {
		line := netsim.Line{RTT: 100 * ms, Jitter: 40 * ms, Loss: 0.25}
		s := newScene(t, seed, 0, duel{}, nil).seat(line, line)
		s.watch("w", line)
		s.expect(s.Players[1], play.Request{Action: play.ActionReady}, "")
		s.send(s.Players[0], play.Request{Action: play.ActionStart})
		crashAt := s.Now + time.Duration(seed)*50*ms
		s.await("the result", func() bool {
			if s.Now > crashAt {
				crashAt = netcode.Never
				s.Crash()
				s.restore(room.ReplayAll, false)
			}
			for _, p := range s.Players {
				if p.Roster() == nil || p.Roster().Match == 0 {
					continue
				}
				view, told := s.sight(p).View, int32(0)
				if len(p.Events) > 0 {
					told = int32(p.Events[len(p.Events)-1].Args[0])
				}
				if view.Len() == 0 || view.At(0).Fields[0] < told || p.Roster().Result != nil && view.At(0).Fields[0] != duelMoves {
					s.fatalf("seat %d has heard of move %d and the result %v, and does not see it", p.Seat, told, p.Roster().Result)
				}
			}
			return s.all(func(p *Player) bool { return p.Roster() != nil && p.Roster().Result != nil })
		})
	}
}

func TestOnACleanLineAMoveAndItsEventArriveTogether(t *testing.T) {
	s := duelRoom(t, room.Config{})
	other := s.Players[1]
	other.SetLine(netsim.Line{RTT: 100 * ms})
	s.Run(time.Second)
	s.send(s.Players[0], command("move"))
	s.await("the move", func() bool { return s.sight(other).View.At(0).Fields[0] == 1 })
	if len(other.Events) != 1 {
		t.Errorf("the board came with the events %v", other.Events)
	}
}

func TestBotsTakeTurnsInARoomAndOverALink(t *testing.T) {
	s := newScene(t, 1, 0, duel{}, nil).seat(distant)
	p := s.Players[0]
	s.expect(p, play.Request{Action: play.ActionAddBot}, "")
	s.send(p, play.Request{Action: play.ActionStart})
	s.await("the result", func() bool { return p.Roster().Result != nil })
	if winner := s.Results[0].Seats[1]; len(p.Events) != duelMoves || !winner.Bot || winner.Outcome != game.Won || s.Now > 10*time.Second {
		t.Errorf("at %v, after %d moves, the result is %+v", s.Now, len(p.Events), s.Results)
	}
}

func TestAFileReachesTheGameAndOutlivesACrash(t *testing.T) {
	s := duelRoom(t, room.Config{Options: game.Options{"map": "mine.toml"}, Files: map[string][]byte{"map": []byte("12345")}})
	s.expect(s.Players[0], play.Request{Action: play.ActionStop}, "")
	s.Checkpoint()
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.expect(s.Players[1], play.Request{Action: play.ActionReady}, "")
	s.expect(s.Players[0], play.Request{Action: play.ActionStart}, "")
	s.Run(time.Second)
	if p := s.Players[1]; s.sight(p).View.At(0).Fields[2] != 5 || p.Roster().Match != 2 || p.Roster().Options["map"] != "mine.toml" {
		t.Errorf("the second match has %v, and the options %v", s.sight(p).View.At(0), p.Roster().Options)
	}
}

func TestAWrongFileIsRefusedWithItsCause(t *testing.T) {
	for cause, files := range map[string]map[string][]byte{
		"mine.toml:1: bad":     {"map": []byte("bad")},
		"the limit is":         {"map": slices.Repeat([]byte("x"), game.MaxFileSize+1)},
		"that takes none":      {"map": nil, "other": nil},
		"must be one of plain": nil,
	} {
		_, err := NewWith(1, 0, room.Config{Game: duel{}, Options: game.Options{"map": "mine.toml"}, Files: files})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, not %q", err, cause)
		}
	}
}
