package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/session"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

func TestPhasesAndWhoMayDoWhat(t *testing.T) {
	s := tallyRoom(t)
	phase := func(want play.Phase) {
		t.Helper()
		if s.Run(100 * ms); s.Room.Status().Phase != want || !s.all(func(p *Player) bool { return p.Closed() != 0 || p.Roster().Phase == want }) {
			t.Fatalf("the phase is %s, not %s", s.Room.Status().Phase, want)
		}
	}
	do := func(seat int, action play.Action, code string) play.Error {
		t.Helper()
		return s.expect(s.Players[seat], play.Request{Action: action}, code)
	}
	phase(play.Empty)
	s.seat(clean)
	do(0, play.ActionReady, "")
	phase(play.Waiting)
	do(0, play.ActionStart, play.CodeTooFewPlayers)
	s.seat(clean)
	do(1, play.ActionReady, "")
	phase(play.Ready)
	s.seat(clean)
	phase(play.Full)
	if _, err := s.Join("fourth", clean); !errors.Is(err, room.ErrFull) {
		t.Errorf("a fourth player got %v", err)
	}
	if refusal := do(0, play.ActionStart, play.CodeNotReady); !strings.HasSuffix(refusal.Message, ": p2") {
		t.Errorf("the refusal is %q", refusal.Message)
	}
	do(1, play.ActionStart, play.CodeNotOwner)
	do(0, play.ActionStop, play.CodeNotPlaying)
	do(0, play.ActionKick, play.CodeNoSuchSeat)
	do(0, "dance", play.CodeUnknownAction)
	s.expect(s.Players[0], play.Request{Action: play.ActionKick, Seat: 2}, "")
	phase(play.Ready)
	s.Room.SetDraining(true)
	do(0, play.ActionStart, play.CodeDraining)
	s.Room.SetDraining(false)
	do(0, play.ActionStart, "")
	phase(play.Playing)
	do(1, play.ActionUnready, play.CodePlaying)
	if _, err := s.Join("late", clean); !errors.Is(err, room.ErrPlaying) {
		t.Errorf("a latecomer got %v", err)
	}
	if refusal := s.expect(s.Players[1], command("x"), play.CodeGameRefused); refusal.Message != "no such\ufffd command" {
		t.Errorf("the refusal is %q", refusal.Message)
	}
	s.Players[0].Leave(s.Now)
	phase(play.Playing)
	do(1, play.ActionStop, "") // ownership has passed on
	phase(play.Waiting)
	s.Players[1].Leave(s.Now)
	phase(play.Empty)
	if len(s.Results) > 0 || s.Players[2].Closed() != play.ReasonKicked {
		t.Errorf("results %v; the kicked player was told %q", s.Results, s.Players[2].Closed())
	}
}

func TestEachSeatSeesItsOwnViewAndTheFinalOneArrives(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	s.expect(s.Players[1], command("count"), "")
	s.Players[0].Down.Line = cut
	s.expect(s.Players[1], command("win"), "")
	s.Run(time.Second)
	s.Players[0].Down.Line = clean
	s.Run(3 * time.Second)
	for seat, p := range s.Players {
		sight := s.sight(p)
		if got := sight.View.At(0); sight.View.Len() != 1 || int(got.ID) != seat || !slices.Equal(got.Fields, []int32{int32(seat), 1}) || len(p.Events) != seat {
			t.Errorf("seat %d sees %+v, after %d events", seat, got, len(p.Events))
		}
	}
}

func TestASeatIsHeldForTheGraceAndNoLonger(t *testing.T) {
	s := tallyRoom(t, clean, clean, clean).start()
	p := s.Players[2]
	p.SetLine(cut)
	s.Run(55 * time.Second)
	p.SetLine(clean)
	s.awaitPlay()

	p.SetLine(cut)
	s.Run(30 * time.Second)
	s.Crash() // time in which the room does not run is not counted
	s.Run(5 * time.Minute)
	s.restore(room.ReplayAll, false)
	if s.Run(29 * time.Second); len(s.Room.Status().Seats) != 3 {
		t.Fatal("the seat was freed early")
	}
	s.Run(5 * time.Second)
	p.SetLine(clean)
	s.Run(time.Second)
	var topics []play.Topic
	for _, notice := range s.Players[0].Notices {
		if notice.Name == "p2" {
			topics = append(topics, notice.Topic)
		}
	}
	want := []play.Topic{play.TopicJoined, play.TopicAway, play.TopicBack, play.TopicAway, play.TopicLeft}
	if p.Closed() != play.ReasonExpired || !slices.Equal(topics, want) {
		t.Errorf("the player was told %q, and the others %v", p.Closed(), topics)
	}
}

func TestASeatThatNobodyArrivesAtIsFreed(t *testing.T) {
	s := tallyRoom(t)
	s.join("blocked", cut)
	if !s.RunUntil(12*time.Second, func() bool { return s.Room.Status().Phase == play.Empty }) || s.Now < 10*time.Second {
		t.Errorf("at %v the room is %+v", s.Now, s.Room.Status())
	}
}

func TestJoiningAgainKeepsTheSeatAndEndsTheOldKey(t *testing.T) {
	s := tallyRoom(t, clean, clean, clean).start()
	old := s.Players[0]
	s.expect(old, command("count"), "")
	again := s.join("p0", clean)
	s.expect(again, command("count"), "")
	if again.Seat != 0 || again.Key == old.Key || old.Closed() != play.ReasonReplaced || again.Events[0].Args[0] != 2 || !again.Roster().Seats[0].Owner {
		t.Errorf("seat %d, events %v; the old client was told %q", again.Seat, again.Events, old.Closed())
	}
}

func TestAMatchWithNobodyPresentWaits(t *testing.T) {
	s := swarm(t, 1, 20, clean)
	s.Players[0].SetLine(cut)
	s.Run(3 * time.Second)
	step := s.Room.Status().Step
	if s.Run(30 * time.Second); s.Room.Status().Step != step {
		t.Fatal("the match went on")
	}
	s.Players[0].SetLine(clean)
	s.awaitPlay()
	s.checkEvents()
}

func TestAPlayerWhoReadsNothingLosesOnlyTheirOwnSeat(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	s.Players[1].Down.Line = cut
	for range 5 {
		s.expect(s.Players[0], command("flood"), "")
	}
	s.Players[1].Down.Line = clean
	if s.Run(time.Second); s.Players[1].Closed() != play.ReasonTooSlow || len(s.Players[0].Events) != 5000 {
		t.Errorf("the slow player was told %q, and the other got %d events", s.Players[1].Closed(), len(s.Players[0].Events))
	}
}

func TestRequestsPastTheRateWaitTheirTurn(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	p, sent := s.Players[1], 0
	s.RunUntil(20*time.Second, func() bool {
		if _, err := p.Request(command("count")); err == nil {
			sent++
		}
		return false
	})
	if got := len(p.Events); got < 500 || got > 20*(20+10)+1 {
		t.Errorf("%d commands were carried out in 20 s", got)
	}
	s.await("the rest", func() bool { return len(p.Events) == sent })
}

func TestJoiningAgainDoesNotRefillTheAllowance(t *testing.T) {
	s := tallyRoom(t, clean)
	for range 10 {
		talker := s.watch("w", clean)
		for range 30 {
			s.send(talker, play.Request{Action: play.ActionSay, Text: "hear me"})
		}
		s.Run(100 * ms)
	}
	if heard := len(s.Players[0].Notices); heard < 20 || heard > 23 {
		t.Errorf("%d lines were heard in a second", heard)
	}
}

func TestACrowdsTalkIsBoundedAndCostsNobodyTheirSeat(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	away := s.Players[1]
	away.SetLine(cut)
	line := play.Request{Action: play.ActionSay, Text: strings.Repeat("😀", play.MaxChat)}
	for i := range room.MaxSpectators {
		talker := s.watch(fmt.Sprint("w", i), clean)
		for range session.MaxRequests / 2 { // each is two pieces
			s.send(talker, line)
		}
	}
	s.Run(50 * time.Second)
	if heard := len(s.Players[0].Notices); heard < 295 || heard > 305 {
		t.Errorf("%d lines were heard, not 50 and then 5 a second", heard)
	}
	if size := len(s.Room.Checkpoint()); size > 200<<10 {
		t.Errorf("the checkpoint has %d bytes", size)
	}
	s.expect(s.Players[0], command("flood"), "")
	s.expect(s.Players[0], command("win"), "")
	away.SetLine(clean)
	if s.Run(5 * time.Second); away.Closed() != 0 || len(away.Events) != 1000 || away.Roster().Result == nil {
		t.Errorf("the player's seat ended with %d, after %d events and %+v", away.Closed(), len(away.Events), away.Roster())
	}
}

func TestAKickedPlayersLastWordsDoNotReachTheBotInTheirSeat(t *testing.T) {
	s := swarm(t, 1, 20, clean, clean)
	owner := s.Players[0]
	s.Run(time.Second)
	step := s.Room.Status().Step
	s.await("a tick", func() bool { return s.Room.Status().Step > step })
	s.send(owner, play.Request{Action: play.ActionKick, Seat: 1})
	s.send(owner, play.Request{Action: play.ActionAddBot})
	s.Players[1].Leave(s.Now)
	if s.Run(time.Second); len(owner.Roster().Seats) != 2 || !owner.Roster().Seats[1].Bot {
		t.Errorf("the seats are %+v", owner.Roster().Seats)
	}
}

// openTally is a tally that takes players in mid-match.
type openTally struct{ tally }

func (g openTally) Info() game.Info {
	info := g.tally.Info()
	info.JoinMidMatch = true
	return info
}

func TestAPlayerWhoChangesSeatsHasOneResult(t *testing.T) {
	s := newScene(t, 1, 0, openTally{}, nil).seat(clean, clean, clean).start()
	s.Players[1].Leave(s.Now)
	s.Players[2].Leave(s.Now)
	s.Run(time.Second)
	s.expect(s.join("p2", clean), command("win"), "")
	if seats := s.Results[0].Seats; len(seats) != 2 || seats[1].Seat != 1 || seats[1].ID != "p2" {
		t.Errorf("the result has %+v", seats)
	}
}

func TestAGuessIsNeverShownAsALatency(t *testing.T) {
	s := swarm(t, 1, 20, clean, clean)
	s.Crash()
	s.restore(room.ReplayAll, false)
	if s.RunUntil(3*time.Second, func() bool { return slices.Max(append(s.Players[0].Latencies(), 0)) > ms }) {
		t.Errorf("on a LAN the latencies are %v", s.Players[0].Latencies())
	}
}

func TestAClosedRoomSaysWhyEvenIfItsGoodbyeIsLost(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	s.Players[1].Down.Line = cut
	s.Room.Close(s.Now, play.ReasonKilled)
	s.Players[1].Down.Line = clean
	if s.Run(time.Second); !s.all(func(p *Player) bool { return p.Closed() == play.ReasonKilled }) {
		t.Errorf("they were told %q and %q", s.Players[0].Closed(), s.Players[1].Closed())
	}
}

func TestALatencyIsNotShownUntilItIsMeasured(t *testing.T) {
	s := swarm(t, 1, 20, clean)
	late := s.join("late", clean)
	for range 300 {
		s.Run(10 * ms)
		for _, p := range s.Players {
			if got := p.Latencies(); len(got) > 1 && got[1] > ms {
				t.Fatalf("seat %d sees %v on a line with no delay", p.Seat, got)
			}
		}
	}
	if got := late.Latencies()[1]; got != ms {
		t.Errorf("the measured latency is %v, want the least that differs from none", got)
	}
}

func TestEveryoneSeesEveryLatency(t *testing.T) {
	s := swarm(t, 1, 20, clean, distant)
	s.Run(3 * time.Second)
	for _, p := range s.Players {
		if got := p.Latencies(); got[0] > ms || (got[1]-100*ms).Abs() > 10*ms {
			t.Errorf("seat %d sees %v", p.Seat, got)
		}
	}
}
