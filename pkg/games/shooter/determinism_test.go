package shooter

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/game"
)

// script is a match drawn by rapid: some stretch of a stage, a boss fight or a
// swarm, with wild inputs, and players who come and go.
type script struct {
	seed    uint64
	players int
	options []string
	// skip is the time on the stage's clock at which the match begins.
	skip  uint32
	steps int
}

func drawScript(t *rapid.T) script {
	return script{
		seed:    rapid.Uint64().Draw(t, "seed"),
		players: rapid.IntRange(1, Seats).Draw(t, "players"),
		options: []string{
			rapid.SampledFrom([]string{"stage=belt", "stage=hollow", "stage=foundry", "swarm=40"}).Draw(t, "scene"),
			"difficulty=" + rapid.SampledFrom(difficultyNames).Draw(t, "difficulty"),
		},
		skip:  uint32(rapid.SampledFrom([]int{9000, 9000, 0, 1500, 2400, 3300, 4200, 5100, 6000, 6900}).Draw(t, "skip")),
		steps: rapid.IntRange(300, 900).Draw(t, "steps"),
	}
}

// play runs the script, and calls before ahead of each step.
func (s script) play(t fataler, before func(*table)) *table {
	tb := newTable(t, s.seed, s.players, s.options...)
	tb.skipTo(s.skip)
	d := dice(s.seed)
	for seat := 0; seat < s.players && tb.swarm == 0; seat++ {
		p := &tb.pilots[seat]
		p.fit(Weapon(d.between(1, 3)), d.between(1, MaxPower))
		p.missiles, p.speed = d.between(0, MaxMissiles), d.between(0, MaxSpeed)
	}
	tb.views[0] = viewOf(tb.match)
	var inputs [Seats]game.Input
	for range s.steps {
		if tb.ended() {
			break
		}
		before(tb)
		for seat := range inputs {
			// Fire and the pod's button change less often, so that they are held too.
			if kept := (InputFire | InputPod) * game.Input(min(d.between(0, 3), 1)); d.percent(12) {
				inputs[seat] = inputs[seat]&kept | game.Input(d.between(0, 1<<20))&^kept
			}
			if d.between(1, 400) == 1 {
				tb.SetPresence(seat, game.Presence(d.between(0, 2)), ignore)
			}
		}
		for _, b := range tb.bosses.All() {
			// Wear the boss down, so that a short script meets all its phases.
			b.health = max(b.health-bossHealth/600, 1)
		}
		tb.play(inputs[:]...)
	}
	return tb
}

func sameMatch(t fataler, a, b *table) {
	t.Helper()
	if !bytes.Equal(a.Save(nil), b.Save(nil)) {
		t.Fatalf("the states differ at step %d", a.step)
	}
	if !slices.EqualFunc(a.views, b.views, (*game.View).Equal) {
		t.Fatalf("the views differ")
	}
	if !slices.EqualFunc(a.events, b.events, func(x, y game.Event) bool { return x.Kind == y.Kind && slices.Equal(x.Args, y.Args) }) {
		t.Fatalf("the events differ: %v and %v", a.events, b.events)
	}
}

func TestSameSeedAndInputsGiveTheSameMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScript(t)
		sameMatch(t, s.play(t, func(*table) {}), s.play(t, func(*table) {}))
	})
}

func TestTheSeedMatters(t *testing.T) {
	for _, swarm := range []string{"swarm=0", "swarm=40"} {
		a, b := newTable(t, 1, 1, swarm), newTable(t, 2, 1, swarm)
		a.idle(600)
		b.idle(600)
		if a.views[600].Equal(b.views[600]) {
			t.Errorf("%s: two seeds gave one view", swarm)
		}
	}
}

func TestRestoringAtAnyStepChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScript(t)
		every := uint32(rapid.IntRange(1, 200).Draw(t, "every"))
		interrupted := s.play(t, func(tb *table) {
			if tb.step%every != 0 {
				return
			}
			saved := tb.Save(nil)
			restored, err := Game{}.Restore(saved)
			if err != nil {
				t.Fatalf("step %d: %v", tb.step, err)
			}
			if tb.match = restored.(*match); !bytes.Equal(tb.Save(nil), saved) {
				t.Fatalf("step %d: the restored match saves other bytes", tb.step)
			}
		})
		sameMatch(t, s.play(t, func(*table) {}), interrupted)
	})
}
