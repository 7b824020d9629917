package sim

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

func TestAJournalCutAtAnyByteRestoresAStateThatWasPassedThrough(t *testing.T) {
	t.Parallel()
	s := newScene(t, 1, 0, shooter.Game{}, game.Options{"swarm": "30"})
	var ends []int
	var states [][]byte // states[i] is the room when its journal was ends[i] long
	s.OnJournal = func() {
		ends, states = append(ends, len(s.Disk.Journal[0])), append(states, s.Room.Checkpoint())
	}
	s.seat(distant, clean, clean).start().Run(time.Second)
	s.Players[2].Leave(s.Now)
	s.join("late", distant)
	s.Run(2 * time.Second)
	s.expect(s.Players[0], play.Request{Action: play.ActionStop}, "")
	s.OnJournal()

	journal := s.Disk.Journal[0]
	for size := range len(journal) + 1 {
		other, err := New(1, 0, newWitness(shooter.Game{}), nil)
		if err != nil {
			t.Fatal(err)
		}
		other.Disk.Checkpoint, other.Disk.Journal = s.Disk.Checkpoint, [][]byte{journal[:size]}
		if err := other.Restore(room.ReplayAll, false); err != nil {
			t.Fatalf("cut at %d: %v", size, err)
		}
		at, exact := slices.BinarySearch(ends, size)
		if !exact {
			at--
		}
		if !bytes.Equal(other.Room.Checkpoint(), states[at]) {
			t.Fatalf("cut at %d of %d, the room is not as it was after record %d", size, len(journal), at)
		}
	}
	t.Logf("%d cuts through %d records", len(journal)+1, len(ends)-1)
}

func TestACrashAtAnyStepLosesNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		chance := rand.New(rand.NewPCG(seed, 2))
		s := swarm(t, seed, 50, clean, distant, badLine(chance))
		for range 25 {
			s.Run(time.Duration(chance.Int64N(int64(900 * ms))))
			if chance.IntN(4) == 0 {
				s.Checkpoint()
				s.Run(time.Duration(chance.Int64N(int64(300 * ms))))
			}
			before := s.Room.Checkpoint()
			s.Crash()
			s.Run(time.Duration(chance.Int64N(int64(400 * ms))))
			if s.restore(room.ReplayAll, false); !bytes.Equal(s.Room.Checkpoint(), before) {
				s.fatalf("the restored room differs from the one that crashed")
			}
		}
		s.awaitPlay()
		s.checkEvents()
		if !s.all(func(p *Player) bool { return p.Stats().Rewinds == 0 && p.Stats().Connections > 1 }) {
			s.fatalf("a player was rewound, or never had to reconnect")
		}
	}
}

func TestACrashIsAHiccup(t *testing.T) {
	for line, limit := range map[netsim.Line]time.Duration{clean: 110 * ms, {RTT: 100 * ms}: 330 * ms} {
		s := swarm(t, 1, 100, four(line)...)
		for i := range 20 {
			s.Run(time.Second + time.Duration(i)*7*ms)
			s.Crash()
			s.Run(20 * ms)
			s.restore(room.ReplayAll, false)
		}
		s.Run(time.Second)
		for _, p := range s.Players {
			if t.Logf("at %v the longest gap is %v", line.RTT, p.LongestGap); p.LongestGap > limit || slices.ContainsFunc(p.Notices, isAway) {
				t.Errorf("that is over %v, or a ship left the field", limit)
			}
		}
	}
}

func TestALongOutageIsAPause(t *testing.T) {
	s := swarm(t, 1, 20, clean, clean)
	s.Run(time.Second)
	step, straggler := s.Room.Status().Step, s.Players[1]
	s.Crash()
	s.Players[0].Asleep, straggler.Asleep = true, true
	s.Run(time.Minute)
	s.restore(room.ReplayAll, false)
	s.Run(9 * time.Minute)
	if status := s.Room.Status(); !status.Paused || status.Step != step || len(status.Seats) != 2 {
		t.Fatalf("with nobody back, the room is %+v", status)
	}
	s.Players[0].Asleep = false
	s.await("the first player", func() bool { return s.Room.Status().Seats[0].ResendTimer > 0 })
	back := s.Now
	s.await("the match", func() bool { return s.Room.Status().Step > step })
	if status := s.Room.Status(); (s.Now-back).Round(ms) != 500*ms || status.Step != step+15 || status.Seats[1].Presence != game.Absent {
		t.Errorf("after %v the room went from step %d to %+v", s.Now-back, step, status)
	}
	straggler.Asleep = false
	s.awaitPlay()
	s.checkEvents()
}

func TestARestoredRoomThatNobodyReturnsToEmpties(t *testing.T) {
	s := swarm(t, 1, 20, clean)
	s.Crash()
	s.Players[0].Asleep = true
	s.restore(room.ReplayAll, false)
	if s.Run(12 * time.Minute); s.Room.Status().Phase != play.Empty {
		t.Errorf("the room is %+v", s.Room.Status())
	}
}

func TestALossStartsANewTimeline(t *testing.T) {
	for name, lose := range map[string]func(*scene){
		"known to the host":   func(s *scene) { s.Disk.Journal = nil; s.restore(room.ReplayAll, true) },
		"unknown to the host": func(s *scene) { s.Disk.Journal = nil; s.restore(room.ReplayAll, false) },
		"a damaged record":    func(s *scene) { s.Disk.Journal[0][100] ^= 1; s.restore(room.ReplayAll, false) },
		"the bare checkpoint": func(s *scene) { s.restore(room.CheckpointOnly, false) },
	} {
		t.Run(name, func(t *testing.T) {
			s := swarm(t, 1, 20, clean, distant)
			s.Checkpoint()
			s.Run(3 * time.Second)
			s.expect(s.Players[1], play.Request{Action: play.ActionSay, Text: "before"}, "")
			s.Crash()
			lose(s)
			s.awaitPlay()
			// The abandoned records are still on disk, and must stay abandoned.
			before := s.Room.Checkpoint()
			s.Crash()
			if s.restore(room.ReplayAll, false); !bytes.Equal(s.Room.Checkpoint(), before) {
				t.Error("a second restore went back to the old timeline")
			}
			for _, p := range s.Players {
				if s.expect(p, play.Request{Action: play.ActionSay, Text: "after"}, ""); p.Stats().Rewinds != 1 {
					t.Errorf("seat %d counted %d rewinds", p.Seat, p.Stats().Rewinds)
				}
			}
		})
	}
}

func panics(f func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f()
	return false
}

func TestDroppingTheLastTickGetsPastAPoisonedCommand(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	p := s.Players[0]
	s.expect(p, command("count"), "")
	s.send(p, command("panic"))
	if !panics(func() { s.Run(time.Second) }) || !panics(func() { s.restore(room.ReplayAll, false) }) {
		t.Fatal("the command did not crash both the room and its replay")
	}
	s.restore(room.DropLastTick, false)
	s.awaitPlay()
	s.expect(p, command("win"), "")
	if p.Stats().Rewinds != 1 || s.Results[0].Seats[0].Score != 1 {
		t.Errorf("%d rewinds, and the result %+v", p.Stats().Rewinds, s.Results[0])
	}
}

func TestAReplayReportsAResultUnderTheSameID(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	s.expect(s.Players[1], command("win"), "")
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.start().expect(s.Players[0], command("win"), "")
	if r := s.Results; len(r) != 3 || r[0].MatchID != r[1].MatchID || r[1].MatchID == r[2].MatchID || r[0].Seats[1].Outcome != game.Won {
		t.Errorf("the results are %+v", r)
	}
}

func TestABadCheckpointIsRefusedWithItsCause(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	good := s.Room.Checkpoint()
	spoil := func(at int) []byte { bad := bytes.Clone(good); bad[at] ^= 2; return bad }
	for cause, checkpoint := range map[string][]byte{
		"cut short": good[:5], "not a checkpoint": spoil(0), "version 3": spoil(11), "damaged": spoil(len(good) - 1),
		`the game "shooter"`: swarm(t, 1, 1, clean).Room.Checkpoint(),
	} {
		s.Disk.Checkpoint = checkpoint
		if err := s.Restore(room.ReplayAll, false); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}
