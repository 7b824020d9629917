package shooter

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
)

func TestSwarmIsAsDocumented(t *testing.T) {
	for _, c := range []struct{ n, seconds int }{{100, 60}, {2000, 10}} {
		tb := newTable(t, 1, Seats, "swarm="+strconv.Itoa(c.n))
		for range c.seconds * stepRate {
			tb.playBots()
		}
		near := func(what string, got, want, slack float64) {
			if math.Abs(got-want) > slack {
				t.Errorf("swarm=%d: %s is %.2f, want %v within %v", c.n, what, got, want, slack)
			}
		}
		var samples, all, sines, shots, crossing, entered float64
		for step := notice + 1; step < len(tb.views); step += 20 {
			var alive float64
			for _, thing := range thingsIn(tb.views[step]) {
				if !thing.kind.Class().Hurts() || !thing.onField(uint32(step)) {
					continue
				}
				alive++
				if thing.path.curve == sine {
					sines++
				}
				if thing.kind.Class() == ClassEnemyShot {
					shots++
				}
				if thing.path.x > Width {
					entered, crossing = entered+1, crossing+float64(thing.until-thing.path.start)/stepRate
				}
			}
			all, samples = all+alive, samples+1
			near("the number alive", alive, float64(c.n), 0.16*float64(c.n))
		}
		near("the share of sine paths", sines/all, 0.3, 0.04)
		near("the mean number alive", all/samples, float64(c.n), 0.02*float64(c.n))
		// Half are shots as they enter, and only the enemies can be shot down.
		near("the share of shots", shots/all, 0.62, 0.13)
		near("the time to cross", crossing/entered, 5, 0.2)
		near("the number of timed events", float64(len(tb.eventsOf(EventSwarm))), float64(c.seconds), 0)
		for seat := range Seats {
			var turns float64
			for step := 1; step < len(tb.inputs); step++ {
				if tb.inputs[step][seat] != tb.inputs[step-1][seat] {
					turns++
				}
			}
			near("turns a second", turns/float64(c.seconds), 4, 0.4)
			near("shots a second", float64(boltsFired(tb, seat))/float64(c.seconds), 6, 0.2)
		}
		if losses := len(tb.eventsOf(EventShipLost)); tb.outcome != 0 || losses < Seats*3 {
			t.Errorf("swarm=%d: outcome %v after %d losses", c.n, tb.outcome, losses)
		}
	}
}

// steadySwarm returns a swarm that has stopped growing, and a function that
// steps it with four ships firing and turning as bots do.
func steadySwarm(t fataler, n int) (*match, func()) {
	m := newTable(t, 1, Seats, "swarm="+strconv.Itoa(n)).match
	d, inputs := dice(1), make([]game.Input, Seats)
	step := func() {
		if m.step%4 == 0 {
			inputs[m.step/4%Seats] = headings[d.between(1, 8)] | InputRapid
		}
		m.Step(inputs, ignore)
	}
	for range 30 * stepRate {
		step()
	}
	return m, step
}

func steadyAllocations(t *testing.T, n int) (allocs, frames float64) {
	m, step := steadySwarm(t, n)
	var view game.View
	saved := make([]byte, 0, 1<<20)
	var predictor Predictor
	pending := []game.Input{InputFire, InputUp}
	// One run of many ticks, since AllocsPerRun rounds its mean down.
	allocs = testing.AllocsPerRun(1, func() {
		for range 200 {
			for range stepsPerView {
				step()
				m.Result()
			}
			view.Reset(m.step)
			m.View(0, &view)
		}
		saved = m.Save(saved[:0])
	})
	frames = testing.AllocsPerRun(1, func() {
		for range 10 {
			predictor.Scene(game.Sight{View: &view, Pending: pending}, 0.5)
		}
	})
	return allocs, frames
}

// The runtime's own allocations count too, now and then. Each try plays the same
// match, so what the game allocates, it does in each.
func TestASteadyTickDoesNotAllocate(t *testing.T) {
	for _, n := range []int{100, 1000} {
		allocs, frames := steadyAllocations(t, n)
		for try := 1; try < 3 && allocs+frames > 0; try++ {
			allocs, frames = steadyAllocations(t, n)
		}
		if allocs != 0 || frames != 0 {
			t.Errorf("swarm=%d: %v allocations in 200 ticks, and %v in 10 frames", n, allocs, frames)
		}
	}
}

func BenchmarkSwarm(b *testing.B) {
	for _, n := range []int{100, 1000} {
		m, step := steadySwarm(b, n)
		var view game.View
		var saved []byte
		var predictor Predictor
		pending := make([]game.Input, 9)
		for _, c := range []struct {
			name string
			do   func()
		}{
			{"step", step},
			{"view", func() { view.Reset(m.step); m.View(0, &view) }},
			{"save", func() { saved = m.Save(saved[:0]) }},
			{"scene", func() { predictor.Scene(game.Sight{View: &view, Pending: pending}, 0.5) }},
		} {
			b.Run(c.name+"/swarm="+strconv.Itoa(n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					c.do()
				}
			})
		}
	}
}

// BenchmarkStepGrowth plays ten seconds of each size in turn, and compares them
// pair by pair: a shared machine's speed changes from one second to the next.
func BenchmarkStepGrowth(b *testing.B) {
	const steps = 10 * stepRate
	timed := func(step func()) float64 {
		began := time.Now()
		for range steps {
			step()
		}
		return float64(time.Since(began)) / steps
	}
	_, stepSmall := steadySwarm(b, 100)
	_, stepLarge := steadySwarm(b, 1000)
	figures := map[string][]float64{}
	for b.Loop() {
		small, large := timed(stepSmall), timed(stepLarge)
		for unit, value := range map[string]float64{"ns/small": small, "ns/large": large, "large/small": large / small} {
			figures[unit] = append(figures[unit], value)
		}
	}
	for unit, values := range figures {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}
