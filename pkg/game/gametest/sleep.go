package gametest

import (
	"bytes"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// maxSleep is the most steps that an idle turn-based match is left for.
	maxSleep = 20000
	// maxWakes is the most times that it wakes meanwhile.
	maxWakes = 20
)

// sleep is what a turn-based match promised, and how it looked then.
type sleep struct {
	wake    uint32
	viewers []int
	views   []game.View
}

func (t *trial) wake() uint32 {
	before := t.save(t.match)
	wake := agree(t, "the step that Wake names", func(m game.Match) uint32 {
		sleeper, ok := m.(game.Sleeper)
		if !ok {
			failf("the game is turn-based, but its restored match is not a game.Sleeper")
		}
		return sleeper.Wake()
	}, func(a, b uint32) bool { return a == b }, showBoth)
	if !bytes.Equal(before, t.save(t.match)) {
		failf("Wake changed the match")
	}
	if wake != 0 && wake <= t.step {
		failf("Wake names step %d, which has passed", wake)
	}
	return wake
}

func (t *trial) fallAsleep() *sleep {
	s := &sleep{wake: t.wake(), viewers: t.viewers()}
	s.views = make([]game.View, len(s.viewers))
	for i, viewer := range s.viewers {
		t.look(t.match, viewer, &s.views[i])
	}
	return s
}

// checkAsleep follows a step, which must have done nothing unless Wake named it.
// Views are compared only now and then, and at the last step of a sleep.
func (t *trial) checkAsleep(s *sleep, events []game.Event, last bool) {
	const broken = "a room would have slept through this: Wake returned %d, but step %d "
	switch {
	case s.wake != 0 && t.step >= s.wake:
		return
	case t.ended:
		failf(broken+"ended the match", s.wake, t.step)
	case len(events) > 0:
		failf(broken+"sent the event %+v", s.wake, t.step, events[0])
	case !last && t.step+1 != s.wake && !t.oneIn(50):
		return
	}
	var want, got game.View
	for i, viewer := range s.viewers {
		want.Reset(t.step) // Add leaves out the records that have run out by themselves
		for j := range s.views[i].Len() {
			record := s.views[i].At(j)
			want.Add(record.ID, record.Until, record.Fields...)
		}
		if t.look(t.match, viewer, &got); !got.Equal(&want) {
			failf(broken+"has a new view for %s: %s", s.wake, t.step, viewerName(viewer), viewDifference(&want, &got))
		}
	}
}

// sleepThrough runs an idle match from one waking to the next.
func (t *trial) sleepThrough() {
	end := t.step + maxSleep
	for wakes := 0; wakes < maxWakes && t.step < end && t.running(); wakes++ {
		until := end
		if wake := t.wake(); wake != 0 {
			until = min(wake, end)
		}
		t.advance(until - t.step)
		t.restore()
	}
}
