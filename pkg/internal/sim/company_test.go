package sim

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

func TestASpectatorTakesNoSeatAndSeesOnlyWhatIsPublic(t *testing.T) {
	s := tallyRoom(t, clean, clean, clean).start()
	watcher := s.watch("w", distant)
	s.expect(s.Players[1], command("count"), "")
	s.expect(watcher, command("count"), play.CodeNotSeated)
	s.expect(watcher, play.Request{Action: play.ActionReady}, play.CodeNotSeated)
	s.expect(watcher, play.Request{Action: play.ActionSay, Text: "go on"}, "")
	s.Crash()
	s.restore(room.ReplayAll, false)
	s.awaitPlay()
	sight, roster, heard := s.sight(watcher), s.Players[0].Roster(), s.Players[0].Notices
	if sight.Seat != game.Spectator || len(sight.View.At(0).Fields) != 1 || len(watcher.Events) > 0 {
		t.Errorf("seat %d sees %v, and got %v", sight.Seat, sight.View.At(0), watcher.Events)
	}
	if roster.Spectators != 1 || len(roster.Seats) != 3 || heard[len(heard)-1].Text != "go on" {
		t.Errorf("a player has %+v, and heard %v", roster, heard)
	}
}

func TestSpectatorsCannotSlowThePlayers(t *testing.T) {
	longest := func(spectators int) (gap time.Duration, steps uint32) {
		s := swarm(t, 1, 100, clean, clean)
		players := slices.Clone(s.Players)
		for i := range spectators {
			s.watch(fmt.Sprint("w", i), []netsim.Line{cut, {RTT: time.Second, Loss: 0.5}, clean}[i%3])
		}
		if _, err := s.Watch("one more", clean); errors.Is(err, room.ErrFull) != (spectators == room.MaxSpectators) {
			t.Errorf("after %d spectators, another got %v", spectators, err)
		}
		s.Players[len(s.Players)-1].Asleep = true
		s.Run(3 * time.Second)
		s.Crash() // nor does a restored room wait for them
		s.restore(room.ReplayAll, false)
		s.Run(3*time.Second + 25*ms)
		return max(players[0].LongestGap, players[1].LongestGap).Round(ms), players[0].Step
	}
	gapAlone, stepsAlone := longest(0)
	if gap, steps := longest(room.MaxSpectators); gap > gapAlone || steps < stepsAlone {
		t.Errorf("the players saw %d steps and a gap of %v, against %d and %v", steps, gap, stepsAlone, gapAlone)
	}
}

func TestASpectatorCanTakeASeatAndAPlayerCanWatch(t *testing.T) {
	s := tallyRoom(t, clean)
	watcher := s.watch("w", clean)
	s.Run(time.Second)
	seated, stood := s.join("w", clean), s.watch("p0", clean)
	s.Run(time.Second)
	if status := s.Room.Status(); len(status.Seats) != 1 || len(status.Spectators) != 1 || !status.Seats[0].Owner ||
		seated.Roster().Seat != 1 || stood.Roster().Seat != game.Spectator || watcher.Closed() != play.ReasonReplaced {
		t.Errorf("the room is %+v, and the old link was told %q", status, watcher.Closed())
	}
}

func TestBotsFillSeatsUntilAPlayerNeedsOne(t *testing.T) {
	s := swarm(t, 1, 30, clean)
	owner := s.Players[0]
	for range 3 {
		s.expect(owner, play.Request{Action: play.ActionAddBot}, "")
	}
	s.expect(owner, play.Request{Action: play.ActionAddBot}, play.CodeFull)
	s.Run(2 * time.Second)
	before := s.Room.Checkpoint()
	s.Crash()
	if s.restore(room.ReplayAll, false); !slices.Equal(s.Room.Checkpoint(), before) {
		t.Fatal("a room with bots restores to another state")
	}
	s.awaitPlay()
	if !slices.ContainsFunc(s.truth.inputs[len(s.truth.inputs)-50:], func(step []game.Input) bool { return step[3] != 0 }) {
		t.Error("a restored room's bot does nothing")
	}
	late := s.join("late", clean)
	s.awaitPlay()
	if seats := owner.Roster().Seats; late.Seat != 1 || seats[1].Bot || !seats[2].Bot {
		t.Errorf("the seats are %+v", seats)
	}
	owner.Leave(s.Now)
	late.Leave(s.Now)
	if s.Run(time.Second); s.Room.Status().Phase != play.Empty {
		t.Errorf("with only bots left, the room is %+v", s.Room.Status())
	}
}
