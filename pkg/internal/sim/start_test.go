package sim

import (
	"errors"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

// expectStartIn checks when the next match starts, and that each second is told.
func (s *scene) expectStartIn(seconds int64) {
	s.t.Helper()
	p, from, told := s.Players[0], s.Now, map[int64]bool{}
	s.await("the match", func() bool { told[p.Roster().StartsIn] = true; return p.Roster().Phase == play.Playing })
	if took := s.Now - from; (took-time.Duration(seconds)*time.Second).Abs() > 100*ms || !told[1] || !told[seconds-1] {
		s.fatalf("the match began after %v, not %d s, and the player was told %v", took, seconds, told)
	}
}

func TestACountdownStartsAMatchByItself(t *testing.T) {
	s := sceneWith(t, 1, 0, room.Config{Game: tally{}, Countdown: 10 * time.Second}).seat(clean)
	if s.Run(time.Minute); s.Players[0].Roster().StartsIn != 0 {
		t.Fatal("it counts down with too few players")
	}
	s.seat(clean).Run(4 * time.Second)
	s.Players[1].Leave(s.Now)
	if s.Run(time.Minute); s.Players[0].Roster().StartsIn != 0 || s.Players[0].Roster().Match != 0 {
		t.Fatal("it was not called off")
	}
	s.seat(clean).Run(2 * time.Second)
	s.seat(clean) // a newcomer does not lengthen it
	s.expectStartIn(8)

	s.expect(s.Players[0], command("win"), "")
	for _, p := range s.Players {
		if p.Closed() == 0 {
			s.expect(p, play.Request{Action: play.ActionReady}, "")
		}
	}
	s.expectStartIn(3)

	s.Room.SetDraining(true)
	s.expect(s.Players[0], command("win"), "")
	if s.Run(time.Minute); s.Players[0].Roster().Match != 2 {
		t.Error("a draining room began a match")
	}
}

func TestJoiningWithoutArrivingCannotHoldUpACountdown(t *testing.T) {
	s := sceneWith(t, 1, 0, room.Config{Game: tally{}, Countdown: 10 * time.Second}).seat(clean, clean)
	for s.Room.Status().Phase != play.Playing {
		if s.Now > 21*time.Second {
			s.fatalf("the match has not begun")
		}
		s.join("ghost", cut)
		s.Run(3 * time.Second)
	}
	if seats := s.Room.Status().Seats; s.Now < 20*time.Second || len(seats) != 2 {
		t.Errorf("at %v the match has %+v", s.Now, seats)
	}
}

func TestOnlyARematchStartsWithoutTheOwnersWord(t *testing.T) {
	s := tallyRoom(t, clean, clean)
	ready := func() {
		for _, p := range s.Players {
			s.expect(p, play.Request{Action: play.ActionReady}, "")
		}
	}
	ready()
	if s.Run(time.Minute); s.Room.Status().Phase != play.Ready {
		t.Fatalf("the room is %s", s.Room.Status().Phase)
	}
	s.start().expect(s.Players[0], command("win"), "")
	ready()
	s.expectStartIn(3)
	if s.expect(s.Players[1], command("win"), ""); len(s.Results) != 2 || s.Results[0].MatchID == s.Results[1].MatchID {
		t.Errorf("the results are %+v", s.Results)
	}
}

func TestAnAdministratorStartsAndStopsAnyMatch(t *testing.T) {
	s := tallyRoom(t, clean)
	expect := func(err error, code string) {
		t.Helper()
		if refusal, refused := errors.AsType[*play.Error](err); refused && refusal.Code != code || !refused && (err != nil || code != "") {
			t.Fatalf("got %v, not %q", err, code)
		}
	}
	expect(s.Room.Start(s.Now), play.CodeTooFewPlayers)
	expect(s.Room.Stop(s.Now), play.CodeNotPlaying)
	s.seat(clean)
	expect(s.Room.Start(s.Now), "")
	expect(s.Room.Start(s.Now), play.CodePlaying)
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.awaitPlay()
	expect(s.Room.Stop(s.Now), "")
	if s.Run(time.Second); !s.Players[1].Roster().Result.Stopped || len(s.Results) > 0 {
		t.Errorf("the player has %+v, and the hub %+v", s.Players[1].Roster().Result, s.Results)
	}
}

// ratedTally is a tally whose results move ratings.
type ratedTally struct{ tally }

func (g ratedTally) Info() game.Info {
	info := g.tally.Info()
	info.Competitive = true
	return info
}

func TestOnlyAnAdministratorStopsARatedMatch(t *testing.T) {
	s := newScene(t, 1, 0, ratedTally{}, nil).seat(clean, clean).start()
	s.expect(s.Players[0], play.Request{Action: play.ActionStop}, play.CodePlaying)
	if err := s.Room.Stop(s.Now); err != nil {
		t.Error(err)
	}
}
