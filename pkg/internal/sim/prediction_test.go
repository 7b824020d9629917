package sim

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netsim"
)

// screen plays as a bot does, and keeps what a display would have shown at each step.
type screen struct {
	game.Bot
	world *World
	view  *game.View
	shown map[uint32]game.Sight
	at    map[uint32]time.Duration
}

func watch(w *World, p *Player) *screen {
	s := &screen{Bot: p.Bot, world: w, view: new(game.View), shown: map[uint32]game.Sight{}, at: map[uint32]time.Duration{}}
	p.Bot = s
	return s
}

func (s *screen) Play(sight game.Sight) (game.Input, string) {
	input, command := s.Bot.Play(sight)
	if !s.view.Equal(sight.View) {
		s.view = new(game.View)
		s.view.CopyFrom(sight.View)
	}
	drawn := game.Sight{View: s.view, Seat: sight.Seat, Pending: append(slices.Clone(sight.Pending), input)}
	s.shown[drawn.Step()], s.at[drawn.Step()] = drawn, s.world.Now
	return input, command
}

// accuracy is how well screens foretold a match.
type accuracy struct {
	snapshots, corrections, hits, unseen, untouched int
	leads                                           []time.Duration
}

func (a *accuracy) measure(s *scene, d time.Duration) {
	s.Run(2 * time.Second) // the clock settles
	before := s.Room.Status().Step
	s.await("a tick", func() bool { return s.Room.Status().Step > before })
	first, firstAt := s.Room.Status().Step, s.Now
	var screens []*screen
	for _, p := range s.Players {
		own := watch(s.World, p)
		screens = append(screens, own)
		p.OnSnapshot = func(_ uint32, view *game.View) {
			drawn, known := own.shown[view.Step]
			if !known {
				return
			}
			a.snapshots++
			x, y, there := shooter.ShipAt(game.Sight{View: view, Seat: p.Seat}, p.Seat)
			drawnX, drawnY, drawnThere := shooter.ShipAt(drawn, p.Seat)
			if there && drawnThere && math.Hypot(float64(x-drawnX), float64(y-drawnY)) > 1 {
				a.corrections++
			}
		}
	}
	s.Run(d)
	for _, own := range screens {
		for step := range own.shown {
			// Only every second step is sampled on time: the one that is sent at once.
			if own.at[step] != own.at[step+1] {
				a.leads = append(a.leads, firstAt+time.Duration(step-first)*time.Second/60-own.at[step])
			}
		}
	}
	for _, event := range slices.Concat(s.truth.events...) {
		lost, ok := shooter.ParseShipLost(event)
		if !ok || screens[lost.Seat].shown[lost.Step].View == nil {
			continue
		}
		a.hits++
		drawn := screens[lost.Seat].shown[lost.Step]
		if _, _, _, there := shooter.ThingAt(drawn.View, lost.By, lost.Step); !there {
			a.unseen++
		} else if !shooter.Touches(drawn, lost.By) {
			a.untouched++
		}
	}
}

func TestADistantPlayerCannotTell(t *testing.T) {
	t.Parallel()
	var a accuracy
	for seed := range uint64(10) {
		a.measure(swarm(t, seed, 100, four(distant)...), time.Minute)
	}
	slices.Sort(a.leads)
	share, longest := float64(a.corrections)/float64(a.snapshots), a.leads[len(a.leads)-1]
	t.Logf("%d of %d snapshots (%.3f%%) corrected the ship; lead %v at the median, %v at most",
		a.corrections, a.snapshots, 100*share, a.leads[len(a.leads)/2], longest)
	t.Logf("%d hits: %d by something not on screen, %d by something on screen but not touching", a.hits, a.unseen, a.untouched)
	if a.snapshots < 40000 || share >= 0.01 || longest > distant.RTT/2+70*ms || a.hits < 50 || a.unseen+a.untouched > 0 {
		t.Fail()
	}
}

func TestTheAccuracyMeasuresCanFail(t *testing.T) {
	var a accuracy
	a.measure(swarm(t, 1, 300, four(netsim.Line{RTT: 900 * ms, Loss: 0.5})...), time.Minute)
	if a.corrections*100 < a.snapshots || a.unseen+a.untouched == 0 {
		t.Errorf("a dreadful line gave %d corrections in %d, and %d+%d unfair hits", a.corrections, a.snapshots, a.unseen, a.untouched)
	}
}

func TestTheClockAdaptsWithoutJumps(t *testing.T) {
	s := swarm(t, 1, 20, netsim.Line{RTT: 20 * ms})
	p, sight := s.Players[0], game.Sight{View: new(game.View)}
	position := func() float64 {
		_, fraction := p.Sight(s.Now, &sight)
		return float64(sight.Step()) - 1 + fraction
	}
	for _, rtt := range []time.Duration{20 * ms, 160 * ms, 40 * ms} {
		p.SetLine(netsim.Line{RTT: rtt})
		for range 500 {
			before := position()
			s.Run(10 * ms)
			if speed := (position() - before) / 0.6; speed < 0.949 || speed > 1.051 {
				s.fatalf("the game ran at %.3f times its speed", speed)
			}
		}
		step := s.Room.Status().Step
		s.await("a tick", func() bool { return s.Room.Status().Step > step })
		lead := time.Duration((position() - float64(s.Room.Status().Step)) / 60 * float64(time.Second))
		if lead < rtt/2+16*ms || lead > rtt/2+25*ms {
			t.Errorf("with a round trip of %v the lead settled at %v", rtt, lead)
		}
	}
}

func TestPredictionStopsAQuarterSecondAfterTheLastSnapshot(t *testing.T) {
	s := swarm(t, 1, 20, distant, clean)
	p, sight := s.Players[0], game.Sight{View: new(game.View)}
	step := func() uint32 { p.Sight(s.Now, &sight); return sight.Step() }
	p.Down.Line = cut
	s.Run(100 * ms)
	s.Run(p.SnapshotAt + 200*ms - s.Now)
	early := step()
	s.Run(50 * ms)
	last := step()
	if s.Run(5 * time.Second); last == early || step() != last {
		t.Errorf("the step was %d after 200 ms, %d after 250 ms and %d later", early, last, step())
	}
}

func TestAKeyPressShowsAtOnceAndATapIsNeverLost(t *testing.T) {
	s := swarm(t, 1, 1, netsim.Line{RTT: 100 * ms})
	p, sight := s.Players[0], game.Sight{View: new(game.View)}
	p.Bot = nil
	s.Run(2 * time.Second)
	shipX := func() int { p.Sight(s.Now, &sight); x, _, _ := shooter.ShipAt(sight, 0); return x }
	before := shipX()
	p.SetInput(s.Now, shooter.InputRight)
	if shipX() <= before {
		t.Error("the ship did not move in the frame of the press")
	}
	p.SetInput(s.Now, 0)
	tapped := sight.Step()
	s.Run(time.Second)
	if got := s.truth.inputs[tapped-2 : tapped+1]; got[0][0] != 0 || got[1][0] != shooter.InputRight || got[2][0] != 0 {
		t.Errorf("around the tap the room used %v", got)
	}
}

func TestAMissingInputRepeatsAndThenGoesNeutral(t *testing.T) {
	s := swarm(t, 1, 1, clean, clean)
	p := s.Players[0]
	p.Bot = nil
	p.SetInput(s.Now, shooter.InputUp)
	s.Run(time.Second)
	s.await("a message", func() bool { _, held := p.Up.Next(); return held })
	sight := game.Sight{View: new(game.View)}
	p.Sight(s.Now, &sight)
	lastSent := int(sight.Step()) - 1
	p.Up.Line = cut
	s.Run(time.Second)
	if repeated, after := s.truth.inputs[lastSent+14][0], s.truth.inputs[lastSent+15][0]; repeated != shooter.InputUp || after != 0 {
		t.Errorf("15 steps after the last input the room used %v, and then %v", repeated, after)
	}
}
