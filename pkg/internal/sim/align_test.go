package sim

import (
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/room"
)

func TestMatchesTickTogetherWheneverTheyStartOrResume(t *testing.T) {
	const interval = 50 * ms
	for start := time.Duration(0); start < interval; start += 7 * ms {
		s := newScene(t, 1, start, shooter.Game{}, nil).seat(clean).start()
		check := func(after string) {
			s.awaitPlay()
			if at, _ := s.Room.Next(); at%interval != 0 {
				t.Errorf("begun at %v, after %s it ticks at %v", start, after, at)
			}
		}
		check("the start")
		for _, outage := range []time.Duration{start, time.Second + start} {
			s.Crash()
			s.Run(outage)
			s.restore(room.ReplayAll, false)
			check("an outage of " + outage.String())
		}
	}
}

// paced is tally at other rates.
type paced struct {
	tally
	stepRate, stepsPerView int
}

func (g paced) Info() game.Info {
	info := g.tally.Info()
	info.StepRate, info.StepsPerView = g.stepRate, g.stepsPerView
	return info
}

// On a busy machine a room waits for the others at each tick.
func TestAMatchKeepsItsPaceWhenEveryTickIsLate(t *testing.T) {
	const late, length = 40 * ms, 20 * time.Second
	for _, g := range []paced{{tally{}, 60, 1}, {tally{}, 60, 3}, {tally{}, 60, 7}, {tally{}, 60, 15}, {tally{}, 120, 12}} {
		s := newScene(t, 1, 0, g, nil).seat(clean, clean).start()
		since, from := s.Now, s.Room.Status().Step
		for s.Now < since+length {
			at, _ := s.Room.Next()
			s.Run(at - s.Now - time.Microsecond)
			s.Now += late
			s.Run(0)
		}
		rate := float64(s.Room.Status().Step-from) / (s.Now - since).Seconds()
		if rate < 0.99*float64(g.stepRate) {
			t.Errorf("with %d steps to a view, it ran %.1f steps a second of %d", g.stepsPerView, rate, g.stepRate)
		}
	}
}
