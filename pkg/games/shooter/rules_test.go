package shooter

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

func TestFourBotsBeatTheBoss(t *testing.T) {
	const seeds = 5
	for _, lag := range []int{0, 12} {
		wins := 0
		for seed := range uint64(seeds) {
			tb := newTable(t, seed, Seats, "0")
			tb.lag = lag
			if tb.finish(t, tb.playBots).Seats[0].Outcome != game.Won {
				continue
			}
			wins++
			if seconds := tb.step / stepRate; seconds < 120 || seconds > 180 {
				t.Errorf("lag %d, seed %d: the stage took %d s", lag, seed, seconds)
			}
			if got := slices.Concat(tb.eventsOf(EventBoss)...); !slices.Equal(got, []int32{1, 2, 3, 0}) {
				t.Errorf("lag %d, seed %d: the boss went through phases %v", lag, seed, got)
			}
			if waves := tb.eventsOf(EventWave); len(waves) != 8 || !slices.Equal(waves[7], []int32{8, 8}) {
				t.Errorf("lag %d, seed %d: the waves were %v", lag, seed, waves)
			}
		}
		if wins < seeds-1 {
			t.Errorf("lag %d: won %d of %d", lag, wins, seeds)
		}
	}
}

func TestAShipThatDoesNotMoveLoses(t *testing.T) {
	for seed := range uint64(8) {
		for _, input := range []game.Input{0, InputFire} {
			players := int(seed%Seats) + 1
			tb := newTable(t, seed, players, "0")
			result := tb.finish(t, func() { tb.play(input, input, input, input) })
			for seat, got := range result.Seats {
				if want := map[bool]game.Outcome{true: game.Lost}[seat < players]; got.Outcome != want {
					t.Errorf("seed %d, input %d: seat %d %v, want %v", seed, input, seat, got.Outcome, want)
				}
			}
		}
	}
}

// inLane returns an order for an enemy that flies at seat 0's starting place.
func inLane(kind Kind, x int32) order {
	return order{kind: kind, path: path{x: x, y: Height / (Seats + 1), vx: -2 * subpixels}}
}

func TestThreeLivesEachWithAShield(t *testing.T) {
	tb := quiet(t, 1)
	tb.pilots[0].power = 3
	result := tb.finish(t, func() {
		if tb.step%5 == 0 {
			tb.send(inLane(KindDrone, 120))
		}
		tb.play()
	})
	losses := tb.eventsOf(EventShipLost)
	if len(losses) != 3 || result.Seats[0].Outcome != game.Lost || tb.pilots[0].power != 1 {
		t.Fatalf("losses %v, result %v, power %d", losses, result, tb.pilots[0].power)
	}
	for i, loss := range losses {
		if loss[3] != int32(2-i) || i > 0 && loss[1]-losses[i-1][1] != respawnSteps+entrySteps {
			t.Errorf("losses are %v", losses)
		}
	}
}

func TestShipsStayInBoundsAndOppositesCancel(t *testing.T) {
	tb := quiet(t, 3)
	for range 400 {
		tb.play(InputUp|InputLeft, InputDown|InputRight, ^game.Input(0))
	}
	for seat, want := range [][2]int{{16, 12}, {Width - 24, Height - 12}, {64, 216}} {
		if x, y, _ := ShipAt(tb.sight(seat), seat); [2]int{x, y} != want {
			t.Errorf("seat %d is at %d,%d, want %v", seat, x, y, want)
		}
	}
}

func boltsFired(tb *table, seat int) int {
	starts := map[uint32]bool{}
	for _, view := range tb.views {
		for _, t := range thingsIn(view) {
			if t.kind == KindBolt && t.seat() == seat {
				starts[t.path.start] = true
			}
		}
	}
	return len(starts)
}

func TestRatesOfFire(t *testing.T) {
	tb := quiet(t, 3)
	for step := range game.Input(600) {
		tb.play(InputFire, InputFire*(1-step%2), InputFire*(1-min(step%20, 1)))
	}
	for seat, want := range []int{60, 100, 30} {
		if got := boltsFired(tb, seat); got != want {
			t.Errorf("seat %d fired %d times in ten seconds, want %d", seat, got, want)
		}
	}
}

func TestPickups(t *testing.T) {
	take := func(kind Kind, prepare func(*table)) *table {
		tb := quiet(t, 2)
		prepare(tb)
		carrier := inLane(KindCarrier, 300)
		carrier.cargo = kind
		tb.send(carrier)
		for range 300 {
			tb.play(InputFire)
		}
		if want := KindCarrier.traits().points + kind.traits().points; tb.pilots[0].score != want || tb.pilots[1].score != 0 {
			t.Errorf("%s: scores are %d and %d, want %d and 0", kind, tb.pilots[0].score, tb.pilots[1].score, want)
		}
		return tb
	}
	if p := take(KindSpreadUp, func(tb *table) { tb.pilots[1].power = MaxPower }).pilots; p[0].power != 2 || p[1].power != MaxPower {
		t.Errorf("power is %d and %d", p[0].power, p[1].power)
	}
	if tb := take(KindShield, func(*table) {}); tb.pilots[0].shieldUntil <= tb.step || tb.pilots[1].shieldUntil > tb.step {
		t.Error("the shield did not go to its taker alone")
	}
	if p := take(KindLife, func(*table) {}).pilots; p[0].lives != 4 || p[1].lives != 3 {
		t.Errorf("lives are %d and %d", p[0].lives, p[1].lives)
	}
	tb := take(KindLife, func(tb *table) {
		tb.withdraw(1)
		tb.pilots[1].lives = 0
	})
	if p := tb.pilots; p[0].lives != 3 || p[1].lives != 1 || !p[1].onField(tb.step) {
		t.Errorf("the fallen player was not brought back: %+v", p[1])
	}
}

func TestPlayersComeAndGo(t *testing.T) {
	tb := quiet(t, 1)
	flying := func(seat int) bool {
		_, _, onField := ShipAt(game.Sight{View: tb.views[tb.step]}, seat)
		return onField
	}
	tb.pilots[0].score = 70
	tb.send(inLane(KindDrone, 120))
	tb.idle(1)
	tb.SetPresence(0, game.Absent, ignore)
	clock := tb.clock
	if tb.idle(600); flying(0) || tb.ended() || tb.clock != clock {
		t.Fatal("an absent player's ship must leave, and the stage wait")
	}

	tb.SetPresence(0, game.Present, ignore)
	tb.SetPresence(2, game.Present, ignore)
	tb.idle(notice)
	if p := tb.pilots; !flying(0) || !flying(2) || p[0].lives != 3 || p[0].score != 70 || p[2].lives != 3 || p[2].shieldUntil <= tb.step {
		t.Fatalf("after a return and a join: %+v", p)
	}

	tb.SetPresence(0, game.Vacant, ignore)
	tb.idle(1)
	if _, listed := tb.views[tb.step].Find(idPilots); listed {
		t.Error("a player who left is still in the view")
	}
	tb.SetPresence(0, game.Present, ignore)
	if tb.pilots[0].score != 0 {
		t.Error("a new player has the last one's score")
	}
	tb.SetPresence(0, game.Vacant, ignore)
	tb.SetPresence(2, game.Vacant, ignore)
	if tb.idle(outroSteps + 1); !tb.ended() {
		t.Error("a match with no players goes on")
	}
}

func TestBadSetupsAndCommandsAreRefused(t *testing.T) {
	seats := make([]game.Presence, Seats)
	for want, setup := range map[string]game.Setup{
		"from 0 to 4000": {Options: game.Options{"swarm": "4001"}, Seats: seats},
		"no option":      {Options: game.Options{"swam": "1"}, Seats: seats},
		"has 4 seats":    {Seats: seats[:2]},
	} {
		if _, err := (Game{}).Start(setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
	if quiet(t, 1).Command(0, "win", ignore) == nil {
		t.Error("a command was accepted")
	}
}

func TestTheBroadPhaseFindsWhatTestingEveryPairWould(t *testing.T) {
	boxes := rapid.Custom(func(t *rapid.T) box {
		within := func(low, high int32) fixed.Num {
			return fixed.Int(rapid.Int32Range(low, high).Draw(t, "whole")) + fixed.Num(rapid.Uint16().Draw(t, "part"))
		}
		return box{fixed.Vec{X: within(-80, Width+80), Y: within(-80, Height+80)}, fixed.Vec{X: within(0, 70), Y: within(0, 70)}}
	})
	var g grid
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(boxes, 20, 40).Draw(t, "boxes")
		g.reset()
		for i, b := range all {
			g.insert(ecs.Entity(i), b)
		}
		for _, query := range all {
			var want []ecs.Entity
			for i, b := range all {
				if b.overlaps(query) {
					want = append(want, ecs.Entity(i))
				}
			}
			if got := slices.Sorted(slices.Values(g.overlapping(query))); !slices.Equal(got, want) {
				t.Fatalf("found %v, want %v", got, want)
			}
		}
	})
}
