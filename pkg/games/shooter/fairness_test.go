package shooter

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/game"
)

// promisedNotice is what the package promises, whatever notice becomes.
const promisedNotice = 30

// checkForeseen compares the room's own positions with the newest view that was
// sent at least promisedNotice steps before.
func checkForeseen(t fataler, tb *table) {
	t.Helper()
	tb.lag = promisedNotice
	view := tb.sight(0).View
	for e, s := range tb.sprites.All() {
		if !s.kind.Class().Hurts() || tb.bodies.Get(e).start > tb.step {
			continue
		}
		if column := tb.terrain.Get(e); column != nil {
			if seen, _ := findThing(view, s.id, tb.step); column.filled()&^seen.tiles().filled() != 0 {
				t.Fatalf("step %d: column %d has tiles that the view of step %d lacks", tb.step, s.id, view.Step)
			}
		}
		at := tb.positions.Get(e)
		if kind, x, y, there := ThingAt(view, s.id, tb.step); !there || kind != s.kind || x != at.X.Float() || y != at.Y.Float() {
			t.Fatalf("step %d: %s %d is at %v,%v, but the view of step %d says %s at %v,%v (on field: %v)",
				tb.step, s.kind, s.id, at.X.Float(), at.Y.Float(), view.Step, kind, x, y, there)
		}
	}
}

func TestEveryDangerIsInViewThirtyStepsAhead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawScript(t).play(t, func(tb *table) { checkForeseen(t, tb) })
	})
}

func TestEveryDangerOfTheCampaignIsInViewThirtyStepsAhead(t *testing.T) {
	tb, met := newTable(t, 3, 2), map[Kind]bool{}
	tb.finish(t, func() {
		tb.lag, tb.pilots[0].lives = 0, 3
		tb.playBots()
		checkForeseen(t, tb)
		for _, s := range tb.sprites.All() {
			met[s.kind] = true
		}
	})
	for _, kind := range Kinds() {
		if !met[kind] {
			t.Errorf("the campaign had no %s", kind)
		}
	}
}

// This is the check that can be made from outside the package.
func TestEveryHitWasOnThePlayersScreen(t *testing.T) {
	var hits int
	killers := map[Kind]bool{}
	for seed := range uint64(24) {
		tb := newTable(t, seed, Seats, []string{"stage=belt", "stage=hollow", "stage=foundry", "swarm=200"}[seed%4], "difficulty=easy")
		tb.skipTo(uint32(seed/4) * 1800)
		tb.lag = promisedNotice
		d, inputs := dice(seed), make([]game.Input, Seats)
		for step := 0; step < 1500 && !tb.ended(); step++ {
			inputs[step%Seats] = headings[d.between(0, 8)]
			tb.play(inputs...)
		}
		for _, event := range tb.events {
			lost, ok := ParseShipLost(event)
			if !ok {
				continue
			}
			hits++
			kind, _, _, _ := ThingAt(tb.sightAt(lost.Seat, int(lost.Step)).View, lost.By, lost.Step)
			killers[kind] = true
			if !Touches(tb.sightAt(lost.Seat, int(lost.Step)), lost.By) {
				t.Errorf("seed %d: %+v was not on the screen", seed, lost)
			}
			if Touches(tb.sightAt(lost.Seat, int(lost.Step)), idEnd-1) {
				t.Errorf("seed %d: the ship touches a record that is not there", seed)
			}
		}
	}
	if hits < 200 || !killers[KindTerrain] || !killers[KindOrb] {
		t.Errorf("only %d hits were checked, by %v", hits, killers)
	}
}

func TestOwnShipIsPredictedExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lag := rapid.IntRange(0, promisedNotice).Draw(t, "lag")
		var leftAt [Seats]uint32
		var flying [Seats]bool
		drawScript(t).play(t, func(tb *table) {
			tb.lag = lag
			for seat := range Seats {
				e, exists := tb.ship(int32(seat))
				onField := exists && tb.pilots[seat].onField(tb.step)
				// Being hit or going away cannot be foreseen. Coming back must be.
				if flying[seat] && !exists || exists && !onField {
					leftAt[seat] = tb.step
				}
				flying[seat] = exists
				sight := tb.sight(seat)
				if !onField && leftAt[seat] > sight.View.Step {
					continue
				}
				x, y, predicted := ShipAt(sight, seat)
				if predicted != onField {
					t.Fatalf("step %d, seat %d: on field is %v, and was predicted %v", tb.step, seat, onField, predicted)
				}
				if at := tb.positions.Get(e); onField && (int32(x) != at.X.Floor() || int32(y) != at.Y.Floor()) {
					t.Fatalf("step %d, seat %d: predicted %d,%d, and is at %v,%v", tb.step, seat, x, y, at.X.Float(), at.Y.Float())
				}
				if pod, has := tb.entity(idOutfits + uint32(seat)); has && onField {
					foreseen := predictPilot(sight, &tb.rules, seat, tb.step)
					if got, want := foreseen.podAt(&tb.rules, tb.step), tb.positions.Get(pod).Vec; got != want {
						t.Fatalf("step %d, seat %d: the pod was predicted at %v, and is at %v", tb.step, seat, got, want)
					}
				}
			}
		})
	})
}
