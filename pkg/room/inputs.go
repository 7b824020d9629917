package room

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// inputHorizon is how many steps ahead an input may be.
	inputHorizon = 128
	// neutralAfter is how long a missing input repeats the last one.
	neutralAfter = 250 * time.Millisecond
)

// inputBuffer holds one seat's inputs for steps still to come. A step takes one
// input however many arrive, and the first to arrive stands.
type inputBuffer struct {
	match uint32
	slots [inputHorizon]struct {
		step  uint32
		input game.Input
	}
	// fedAt is the last step that had its input, and newest the highest one timed.
	fedAt, newest uint32
	report        timing
}

// timing is the least early of the input messages since the last snapshot.
type timing struct {
	set   bool
	step  uint32
	early time.Duration
}

// follow empties the buffer when the match has changed.
func (b *inputBuffer) follow(s *state) {
	if b.match != s.Match {
		*b = inputBuffer{match: s.Match, fedAt: s.Step}
	}
}

// add keeps the inputs that are neither stale, repeated nor too far ahead. It
// reports whether any was too far ahead.
func (b *inputBuffer) add(s *state, in *play.Inputs) (tooEarly bool) {
	b.follow(s)
	step := in.Step - uint32(len(in.Buttons))
	for _, buttons := range in.Buttons {
		if step++; step > s.Step+inputHorizon {
			return true
		}
		if slot := &b.slots[step%inputHorizon]; step > s.Step && slot.step != step {
			slot.step, slot.input = step, game.Input(buttons)
		}
	}
	return false
}

// time notes how early a message arrived for its newest step.
func (b *inputBuffer) time(step uint32, early time.Duration) {
	if step <= b.newest {
		return
	}
	b.newest = step
	if !b.report.set || early < b.report.early {
		b.report = timing{set: true, step: step, early: early}
	}
}

// take returns the input for a step, given that of the step before.
func (b *inputBuffer) take(s *state, step uint32, last game.Input) game.Input {
	b.follow(s)
	if slot := b.slots[step%inputHorizon]; slot.step == step {
		b.fedAt = step
		return slot.input
	}
	if time.Duration(step-b.fedAt)*time.Second > neutralAfter*time.Duration(s.info.StepRate) {
		return 0
	}
	return last
}
