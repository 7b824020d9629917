package room

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// heartbeat is the longest time between ticks.
	heartbeat = time.Second
	// stallSlack is how late a tick may be before the room takes it that it was
	// itself not running, and holds that time against nobody.
	stallSlack = 500 * time.Millisecond
)

// Tick journals and applies what players have sent, runs the steps now due, and
// sends. It may be called at any time, and must be by the time that Next gives.
func (r *Room) Tick(now time.Duration) {
	if r.closed != 0 {
		r.tickedAt = now
		return
	}
	expected := heartbeat
	if r.clock.running {
		expected = r.clock.timeOf(uint32(r.state.info.StepsPerView)) - r.clock.origin
	}
	if now-r.tickedAt > expected+stallSlack {
		r.awakeSince = now
	}
	r.tickedAt = now

	resumed := r.endPause(now)
	for _, l := range r.links {
		if l != nil {
			l.journalPresence(now, resumed != nil)
			l.journalRequests(now)
		}
	}
	r.commit(now) // first, since it may start or end the match

	r.setClock(now, resumed)
	for _, l := range r.links {
		if l != nil {
			l.journalRelease()
		}
	}
	r.journalSteps(now)
	r.commit(now)
	r.setClock(now, nil)

	r.views.forgetEdits()
	for _, l := range r.links {
		if l != nil {
			l.flush(now)
		}
	}
}

// Next returns when to call Tick again, at most a second after the last call.
// If listen is set, the host should also tick as soon as datagrams arrive.
// Otherwise a match is running, and they can wait in the socket until then.
func (r *Room) Next() (at time.Duration, listen bool) {
	at = r.tickedAt + heartbeat
	if r.closed != 0 {
		return at, true
	}
	if r.clock.running {
		every := uint32(r.state.info.StepsPerView)
		at = min(at, r.clock.timeOf((r.state.Step/every+1)*every))
	}
	if r.pause != nil {
		at = min(at, r.pause.deadline())
	}
	listen = !r.clock.running
	for _, l := range r.links {
		if l == nil {
			continue
		}
		listen = listen || l.awaitsHandshake()
		if !r.clock.running {
			at = min(at, l.peer.Deadline())
		}
	}
	return at, listen
}

// endPause returns the pause that ends now, if one does.
func (r *Room) endPause(now time.Duration) *pause {
	p := r.pause
	if p == nil {
		return nil
	}
	allBack := true
	for _, l := range r.links {
		switch {
		case l == nil:
		case l.peer.Conn() != nil && !p.anyBack:
			p.anyBack, p.firstBack = true, now
		case l.peer.Conn() == nil && l.member.Present:
			allBack = false
		}
	}
	if now < p.deadline() && (!p.anyBack || !allBack) && r.state.count(hasArrived) > 0 {
		return nil
	}
	r.pause, r.awakeSince = nil, now
	return p
}

// setClock starts or stops the match's clock. A match with nobody present waits.
func (r *Room) setClock(now time.Duration, resumed *pause) {
	s, c := r.state, &r.clock
	switch {
	case !s.Playing || r.pause != nil || s.count(isPresent) == 0:
		c.running = false
	case !c.running || c.match != s.Match:
		c.start(now, s.Match, s.Step)
		if resumed != nil && s.Step > 0 {
			c.origin -= min(max(0, resumed.outage), time.Minute) + now - resumed.since
		}
	}
}

// journalSteps adds the steps now due to the batch, each after the inputs that
// differ from those of the step before.
func (r *Room) journalSteps(now time.Duration) {
	s, c := r.state, &r.clock
	if !c.running {
		return
	}
	if c.stepAt(now) > int64(s.Step)+maxCatchUp {
		c.start(now, s.Match, s.Step+maxCatchUp)
	}
	due := uint32(max(0, c.stepAt(now)))
	due -= due % uint32(s.info.StepsPerView)

	var inputs [game.MaxSeats]game.Input
	for seat, m := range s.Members {
		if m != nil {
			inputs[seat] = m.Input
		}
	}
	var alike uint64 // steps with the same inputs, not yet in the batch
	for step := s.Step + 1; step <= due; step++ {
		for seat, l := range r.links {
			if l == nil {
				continue
			}
			input := l.inputs.take(s, step, inputs[seat])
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
}
