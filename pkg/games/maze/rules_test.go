package maze

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

var (
	lost  = game.SeatResult{Outcome: game.Lost}
	drawn = game.SeatResult{Outcome: game.Draw}
)

func TestMazesAreConnectedAndHaveLoops(t *testing.T) {
	seen := map[Plan]bool{}
	for seed := range uint64(200) {
		size := []string{"auto", "small", "medium", "large", "huge"}[seed%5]
		tb := newTable(t, seed, 2+int(seed%7), game.Options{"size": size})
		p := &tb.Plan
		walk, doors := p.distancesTo(cell{}), 0
		for c := range p.cells {
			if doors += p.exits(c); walk.of(c) == unreachable {
				t.Fatalf("seed %d: %v is cut off", seed, c)
			}
		}
		if loops := doors/2 - int(p.Size*p.Size) + 1; loops < 2 || loops > int(p.Size*p.Size)/3 {
			t.Errorf("seed %d: a maze of size %d has %d loops", seed, p.Size, loops)
		}
		if seen[*p] || newTable(t, seed, 2+int(seed%7), game.Options{"size": size}).state != tb.state {
			t.Errorf("seed %d: the maze is not that seed's own", seed)
		}
		seen[*p] = true
		for a := range 2 + seed%7 {
			for b := range a {
				if size != "small" && p.reaches(tb.Creatures[a].Pose.At, tb.Creatures[b].Pose.At) {
					t.Errorf("seed %d: seats %d and %d start in each other's line of fire", seed, a, b)
				}
			}
		}
	}
}

func TestStartRefusesALonePlayer(t *testing.T) {
	seats := make([]game.Presence, Seats)
	seats[3] = game.Present
	if _, err := (Game{}).Start(game.Setup{Seats: seats}); err == nil || !strings.Contains(err.Error(), "needs 2 players") {
		t.Errorf("got %v", err)
	}
}

func TestCreaturesOnlyLookAroundUntilTheStart(t *testing.T) {
	tb := newTable(t, 1, 2, nil)
	start, c := tb.Creatures[0].Pose, &tb.Creatures[0]
	tb.inputs[0] = InputForward | InputRight | InputFire
	if tb.run(readySteps); c.Pose.At != start.At || c.Pose.Heading == start.Heading || c.LoadedAt != 0 {
		t.Errorf("from %+v it came to %+v", start, c)
	}
	if tb.run(1); c.Pose.At == start.At || !c.Flying {
		t.Errorf("it neither walks nor fires: %+v", c)
	}
}

func TestKeysMoveAndTurn(t *testing.T) {
	for input, want := range map[game.Input][3]float64{ // x, z and degrees, after a second
		InputForward: {3, 5, 0}, InputBack: {3, 1.5, 0}, InputRight: {3, 3, 130.5}, InputLeft: {3, 3, 229.5},
		InputForward | InputBack | InputLeft | InputRight: {3, 3, 0},
	} {
		tb := hall(t, at(3, 3, North), at(8, 8, North))
		tb.inputs[0] = input
		tb.run(StepRate)
		pose := tb.Creatures[0].Pose
		for i, got := range [3]float64{pose.At.X.Float(), pose.At.Y.Float(), float64(pose.Heading) * 360 / 65536} {
			if got < want[i]-0.1 || got > want[i]+0.1 {
				t.Errorf("input %b: value %d is %.2f, want %v", input, i, got, want)
			}
		}
	}
}

func TestNothingPassesThroughAWallOrACreature(t *testing.T) {
	for seed := range uint64(6) {
		tb, chance := newTable(t, seed, Seats, game.Options{"size": "small", "time": "900"}), rand.New(rand.NewPCG(seed, 0))
		walls, bumps := wallsOf(&tb.Plan), 0
		for range 4000 {
			for seat := range tb.inputs {
				if chance.IntN(20) == 0 {
					tb.inputs[seat] = game.Input(chance.IntN(4))*InputLeft | InputForward<<(chance.IntN(8)/7)
				}
			}
			tb.run(1)
			for seat, c := range tb.Creatures {
				if gap := clearance(walls, c.Pose.At); gap < CreatureRadius.Float()-0.001 {
					t.Fatalf("seed %d, step %d: seat %d is %.3f from a wall", seed, tb.Now, seat, gap)
				}
				if tb.touching(seat, c.Pose.At, CreatureRadius) != nobody {
					t.Fatalf("seed %d, step %d: seat %d is inside another", seed, tb.Now, seat)
				}
				if tb.touching(seat, c.Pose.At, CreatureRadius+forwardSpeed) != nobody {
					bumps++
				}
			}
		}
		if bumps == 0 {
			t.Errorf("seed %d: no creatures met", seed)
		}
	}
}

func TestAHitTellsTheVictimAndNamesTheWinner(t *testing.T) {
	tb := hall(t, at(1, 1, North), at(1.2, 5, East), at(1, 8, East))
	tb.fire(0)
	tb.run(StepRate)
	if s := tb.scene(1); s.Lens != LensDrone || s.Seats[1].Status != Exploded || s.Seats[2].Status != Hunting || s.Victim != 1 {
		t.Errorf("the victim's scene is %+v", s)
	}
	tb.fire(0, 1) // the dead do not shoot
	tb.run(2 * StepRate)
	tb.wantEvents(t, told(1, EventYouWereHit, 0), told(game.Everyone, EventHit, 1, 0),
		told(2, EventYouWereHit, 0), told(game.Everyone, EventHit, 2, 0), told(game.Everyone, EventWinner, 0))
	tb.SetPresence(0, game.Vacant, tb.emit) // too late to matter
	tb.wantResult(t, game.SeatResult{Outcome: game.Won, Score: 2}, lost, lost)
}

func TestEachHasOneBall(t *testing.T) {
	tb := hall(t, at(1, 0.5, North), at(8, 8, North))
	tb.inputs[0] = InputFire
	tb.run(1)
	for c, last := &tb.Creatures[0], fixed.Num(0); c.Burst.Step == 0; tb.run(1) {
		if c.Ball.At.Y <= last || tb.scene(0).Loaded {
			t.Fatalf("step %d: it fired again, or was told that it could", tb.Now)
		}
		last = c.Ball.At.Y
	}
	if z := tb.Creatures[0].Burst.Ball.At.Y.Float(); z < 8.8 || !tb.scene(0).Loaded {
		t.Errorf("the ball burst at z=%.2f, or no other is ready", z)
	}
}

func TestAWallStopsABall(t *testing.T) {
	const r = float64(CreatureRadius) / float64(fixed.One)
	for gap := 0.0; gap < 0.5; gap += 0.003 { // both creatures may touch the wall
		tb := hall(t, at(6-r-gap, 4, East), at(6+r, 4, West))
		tb.fire(0, 1)
		if tb.run(10); tb.alive() != 2 || tb.Creatures[0].Flying || tb.Creatures[1].Flying {
			t.Fatalf("at %.3f from the wall: %v", gap, tb.events)
		}
	}
}

func TestTheLastTwoToExplodeTogetherDraw(t *testing.T) {
	tb := hall(t, at(1, 1, North), at(1, 5, South), at(8, 8, North))
	tb.SetPresence(2, game.Vacant, func(game.Event) {})
	tb.fire(0, 1)
	tb.run(StepRate)
	tb.events = tb.events[len(tb.events)-1:]
	tb.wantEvents(t, told(game.Everyone, EventDraw, 0, 1))
	tb.wantResult(t, game.SeatResult{Outcome: game.Draw, Score: 1}, game.SeatResult{Outcome: game.Draw, Score: 1}, lost)
}

func TestTheTimeLimitEndsAStandOff(t *testing.T) {
	tb := newTable(t, 1, 3, game.Options{"time": "10"})
	tb.SetPresence(1, game.Vacant, tb.emit)
	if tb.run(readySteps + 10*StepRate - 1); tb.decided() {
		t.Error("it ended early")
	}
	tb.run(1)
	tb.wantEvents(t, told(game.Everyone, EventLeft, 1), told(game.Everyone, EventDraw, 0, 2))
	tb.wantResult(t, drawn, lost, drawn)
}

func TestAnAbsentCreatureStandsStillAndCanBeHit(t *testing.T) {
	tb := hall(t, at(1, 1, North), at(1, 3, East), at(8, 8, North))
	tb.SetPresence(1, game.Absent, tb.emit)
	tb.inputs[0], tb.inputs[1] = InputForward, InputForward|InputLeft|InputFire
	if tb.run(2 * StepRate); tb.Creatures[1].Pose != at(1, 3, East) || tb.Creatures[1].LoadedAt != 0 || tb.scene(0).Seats[1].Status != Away {
		t.Errorf("the absent creature is %+v", tb.Creatures[1])
	}
	tb.SetPresence(1, game.Present, tb.emit)
	if tb.run(1); tb.Creatures[1].Pose == at(1, 3, East) {
		t.Error("it stays still after its player is back")
	}
	tb.SetPresence(1, game.Absent, tb.emit)
	tb.fire(0)
	tb.run(5)
	if tb.SetPresence(1, game.Present, tb.emit); tb.Creatures[1].Status != Exploded {
		t.Errorf("after a hit its status is %v", tb.Creatures[1].Status)
	}
}

func TestLeavingForfeits(t *testing.T) {
	tb := hall(t, at(1, 1, North), at(1, 2, South))
	tb.fire(1)
	tb.SetPresence(1, game.Vacant, tb.emit) // and takes its ball with it
	tb.run(1)
	tb.wantEvents(t, told(game.Everyone, EventLeft, 1), told(game.Everyone, EventWinner, 0))
	tb.wantResult(t, game.SeatResult{Outcome: game.Won}, lost)
}

func TestTheFinaleEndsEarlyOnlyIfTheWinnerLeaves(t *testing.T) {
	tb := hall(t, at(1, 1, North), at(1, 2, South))
	tb.fire(0)
	tb.run(10)
	tb.SetPresence(1, game.Vacant, tb.emit)
	tb.SetPresence(0, game.Absent, tb.emit)
	if _, ended := tb.Result(); ended || !tb.decided() {
		t.Fatalf("the match ended, or is not decided: %+v", tb.state)
	}
	tb.SetPresence(0, game.Vacant, tb.emit)
	if _, ended := tb.Result(); !ended {
		t.Error("the result waits for a finale that nobody is left to see")
	}
	tb.wantResult(t, game.SeatResult{Outcome: game.Won, Score: 1}, lost)
}
