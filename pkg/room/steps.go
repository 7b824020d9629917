package room

import (
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
)

// maxSleep is the most of a turn-based match's clock that is not yet journalled,
// and so the most that a crash can give back to a player.
const maxSleep = 15 * time.Second

// setClock starts or stops the match's clock. A match with nobody present waits.
func (r *Room) setClock(now time.Duration, resumed *pause) {
	s, c := r.state, &r.clock
	switch {
	case !s.Playing || r.pause != nil || s.count(isPresent) == 0:
		c.running = false
	case !c.running || c.match != s.Match:
		c.start(now, s.Match, s.Step)
		if resumed != nil && s.Step > 0 && r.ticking() {
			c.origin -= min(max(0, resumed.outage), time.Minute) + now - resumed.since
			c.origin -= c.tick / 2 // so that it goes on from the nearest tick, and not the next
		}
		if r.ticking() {
			c.align()
		}
	}
}

// nextStep returns the step for which a running match next needs a tick.
func (r *Room) nextStep() uint32 {
	s := r.state
	if every := uint32(s.info.StepsPerView); r.ticking() || s.count(isBot) > 0 {
		return (s.Step/every + 1) * every
	}
	return s.wake()
}

// mustWake reports whether a turn-based match needs its steps run although no
// player has done anything.
func (r *Room) mustWake(now time.Duration) bool {
	return now >= r.clock.timeOf(r.nextStep()) || now-r.clock.timeOf(r.state.Step) >= maxSleep || r.state.count(isBot) > 0 ||
		slices.ContainsFunc(r.links, func(l *link) bool { return l != nil && l.peer.Conn() != nil && !l.feed.started })
}

// lastDue returns the last step to run now.
func (r *Room) lastDue(now time.Duration) uint32 {
	s, c := r.state, &r.clock
	if !r.ticking() {
		return uint32(max(0, c.stepAt(now)))
	}
	// Only whole ticks count against the limit, since the clock slips by whole ticks.
	due, every := uint32(max(0, c.stepAt(now))), uint32(s.info.StepsPerView)
	if due-due%every > s.Step+maxCatchUp {
		due = s.Step + maxCatchUp
		c.start(now, s.Match, due)
		c.align()
	}
	return due - due%every
}

// journalSteps adds the steps now due to the batch, each after the inputs that
// differ from those of the step before.
func (r *Room) journalSteps(now time.Duration) {
	s := r.state
	var inputs [game.MaxSeats]game.Input
	for seat, m := range s.seats() {
		if m != nil {
			inputs[seat] = m.Input
		}
	}
	var alike uint64 // steps with the same inputs, not yet in the batch
	for step, due := s.Step+1, r.lastDue(now); step <= due; step++ {
		for seat := range s.seats() {
			input := inputs[seat]
			if p, l := r.pilots[seat], r.links[seat]; p != nil {
				input = p.play(r, seat, step)
			} else if l != nil && r.ticking() {
				input = l.inputs.take(s, step, input)
			}
			if input == inputs[seat] {
				continue
			}
			if alike > 0 {
				r.batch.add(op{kind: opSteps, number: alike})
			}
			r.batch.add(op{kind: opInput, seat: seat, number: uint64(input)})
			inputs[seat], alike = input, 0
		}
		alike++
	}
	if alike > 0 {
		r.batch.add(op{kind: opSteps, number: alike})
	}
	for seat, p := range r.pilots {
		if p != nil {
			p.journalCommand(r, seat)
		}
	}
}
