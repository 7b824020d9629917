package shooter

import (
	"math"
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

func spritesOf(scene *Scene, kind Kind) []Sprite {
	return slices.DeleteFunc(slices.Clone(scene.Sprites), func(s Sprite) bool { return s.Kind != kind })
}

// watch plays some steps with seat 0 holding input, draws two frames for each,
// and counts the bursts.
func watch(tb *table, steps int, input game.Input, frame func(*Scene)) map[Burst]int {
	var predictor Predictor
	bursts := map[Burst]int{}
	for range steps {
		tb.play(input)
		for _, fraction := range []float64{0.5, 1} {
			scene := predictor.Scene(tb.sight(0), fraction)
			for _, b := range scene.Bursts {
				bursts[Burst{Kind: b.Kind, Of: b.Of}]++
			}
			frame(scene)
		}
	}
	return bursts
}

func TestShipAndShotAnswerInTheFrameOfTheKeyPress(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	var predictor Predictor
	before := predictor.Scene(tb.sight(0), 1).Ships[0]
	sight := tb.sight(0)
	sight.Pending = append(sight.Pending, InputDown|InputFire)
	scene := predictor.Scene(sight, 0.5)
	if got := scene.Ships[0]; got.Y != before.Y+1.5 || got.VY != 3 {
		t.Errorf("the ship went from %+v to %+v", before, got)
	}
	if len(spritesOf(scene, KindBolt)) != 1 || len(scene.Bursts) != 1 || scene.Bursts[0].Kind != BurstMuzzle {
		t.Errorf("the scene has %+v and %+v", scene.Sprites, scene.Bursts)
	}
}

func TestShotsAreHandedOverWithNoDoubleOrFlicker(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	tb.pilots[0].fit(WeaponSpread, MaxPower)
	tb.idle(15)
	var predictor Predictor
	var confirmed, predicted int
	seen := map[Kind]bool{}
	d, input := dice(1), game.Input(0)
	for range 3000 {
		if d.percent(6) {
			input = game.Input(d.between(0, 127))
		}
		tb.play(input)
		var got, want []point
		for _, s := range predictor.Scene(tb.sight(0), 1).Sprites {
			seen[s.Kind] = true
			if s.ID == 0 {
				predicted++
			} else {
				confirmed++
			}
			got = append(got, point{s.X, s.Y})
		}
		for e, s := range tb.sprites.All() {
			if s.kind.Class() == ClassPlayerShot {
				want = append(want, pointOf(tb.positions.Get(e).Vec))
			}
		}
		// A predicted shot has no Until, so compare those that can be seen.
		outside := func(p point) bool { return p.x < 0 || p.x > Width || p.y < 0 || p.y > Height }
		got, want = slices.DeleteFunc(got, outside), slices.DeleteFunc(want, outside)
		if len(got) != len(want) || slices.ContainsFunc(want, func(p point) bool { return !slices.Contains(got, p) }) {
			t.Fatalf("step %d: shots are drawn at %v, and are at %v", tb.step, got, want)
		}
	}
	if confirmed == 0 || predicted == 0 || !seen[KindSpark] || !seen[KindBolt] || !seen[KindBeam] {
		t.Errorf("%d confirmed and %d predicted shots were checked", confirmed, predicted)
	}
}

func TestARightPredictionIsDrawnExactly(t *testing.T) {
	for _, lag := range []int{0, 1, 12} {
		for _, stepsPerFrame := range []uint32{1, 2, 5} {
			tb := quiet(t, 1)
			tb.lag = lag
			var predictor Predictor
			d := dice(1)
			for range 300 {
				if tb.play(headings[d.between(0, 8)]); tb.step%stepsPerFrame != 0 {
					continue
				}
				// An early frame sees buttons that change before the step is made.
				early := tb.sight(0)
				if n := len(early.Pending); n > 0 && lag > 0 {
					early.Pending[n-1] = headings[d.between(0, 8)]
					predictor.Scene(early, 0.1)
				}
				ship, want := predictor.Scene(tb.sight(0), 1).Ships[0], pointOf(tb.pilots[0].at(&tb.rules, tb.step))
				if (point{ship.X, ship.Y}) != want {
					t.Fatalf("lag %d, %d steps a frame, step %d: drawn at %v,%v, want %v", lag, stepsPerFrame, tb.step, ship.X, ship.Y, want)
				}
			}
		}
	}
}

func TestCorrectionsAreEasedIn(t *testing.T) {
	// Seat 0 believes that it moved for eight steps, and the room never heard.
	// Seat 1 turns, which seat 0 learns of late.
	tb := quiet(t, 2)
	tb.lag = 12
	var predictor Predictor
	last := predictor.Scene(tb.sight(0), 1).Ships
	var strayed float64
	for step := range 120 {
		if tb.play(0, []game.Input{InputRight, InputDown, 0}[min(step/20, 2)]); step < 8 {
			tb.inputs[len(tb.inputs)-1][0] = InputDown
		}
		ships := predictor.Scene(tb.sight(0), 1).Ships
		for seat, limit := range []float64{3.5, 12} {
			if jump := math.Hypot(ships[seat].X-last[seat].X, ships[seat].Y-last[seat].Y); jump > limit {
				t.Errorf("step %d: ship %d jumped %.1f pixels", step, seat, jump)
			}
		}
		last, strayed = ships, max(strayed, ships[0].Y-72)
	}
	for seat := range 2 {
		if want := pointOf(tb.pilots[seat].at(&tb.rules, tb.step)); math.Hypot(last[seat].X-want.x, last[seat].Y-want.y) > 0.01 {
			t.Errorf("ship %d settled at %v,%v, want %v", seat, last[seat].X, last[seat].Y, want)
		}
	}
	if strayed != 24 {
		t.Errorf("the ship strayed %v pixels, want 24", strayed)
	}
}

func TestAKillIsShownOnceAndCancelsTheShotsNotYetFired(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	tb.put(t, `kind = "lobber", x = 580, y = 72, speed = 120, fire = "ring", first = 1.1, reload = 9`)
	tb.idle(longNotice - notice)
	var warned, flashed bool
	bursts := watch(tb, 200, InputRapid, func(scene *Scene) {
		warned = warned || slices.ContainsFunc(scene.Warnings, func(w Warning) bool { return w.Kind == KindOrb })
		if len(spritesOf(scene, KindOrb)) > 0 {
			t.Fatalf("a cancelled shot is drawn at %v", scene.Time)
		}
		for _, enemy := range spritesOf(scene, KindLobber) {
			flashed = flashed || enemy.Flash > 0
			for _, bolt := range spritesOf(scene, KindBolt) {
				if bolt.X > enemy.X && bolt.X < enemy.X+15 {
					t.Fatalf("a shot flies through its target at %v", scene.Time)
				}
			}
		}
	})
	if !warned || !flashed || bursts[Burst{Kind: BurstExplosion, Of: KindLobber}] != 1 ||
		bursts[Burst{Kind: BurstSpark, Of: KindOrb}] != 0 || bursts[Burst{Kind: BurstMuzzle, Of: KindBolt}] != 20 {
		t.Errorf("warned %v, flashed %v, bursts %v", warned, flashed, bursts)
	}
}

func TestWhatLeavesTheFieldDoesNotExplode(t *testing.T) {
	tb := quiet(t, 1)
	tb.put(t, `kind = "drone", y = 300, speed = 240`)
	var frames int
	if bursts := watch(tb, 300, 0, func(s *Scene) { frames += len(s.Sprites) }); len(bursts) != 0 || frames != 2*165 {
		t.Errorf("bursts %v, and drawn in %d frames", bursts, frames)
	}
}

func TestALostShipExplodesOnce(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	tb.put(t, `kind = "drone", from = "left", y = 72`)
	var last Ship
	bursts := watch(tb, 230, 0, func(s *Scene) { last = s.Ships[0] })
	if bursts[Burst{Kind: BurstExplosion, Of: KindShip}] != 1 || last.Lives != 2 || !last.OnField || last.Shield == 0 {
		t.Errorf("bursts %v, ship %+v", bursts, last)
	}
}

func TestARewindOrALongGapExplodesNothing(t *testing.T) {
	tb := newTable(t, 1, Seats, "swarm=100")
	for range 400 {
		tb.playBots()
	}
	var predictor Predictor
	for _, step := range []int{300, 201, 399} {
		for _, b := range predictor.Scene(tb.sightAt(0, step), 1).Bursts {
			if b.Kind == BurstExplosion && b.Of != KindShip {
				t.Errorf("step %d: %+v", step, b)
			}
		}
	}
}
