package room

import "time"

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
	if r.ended() {
		if r.tickedAt = now; r.redirect != nil {
			r.sendRedirects(now)
		}
		return
	}
	r.noticeStall(now)
	resumed := r.endPause(now)

	// A sleeping match's clock is brought up to date before anything else happens.
	asleep := r.clock.running && !r.ticking()
	if asleep {
		r.journalSteps(now)
	}
	stepsOnly := len(r.batch.record)
	for _, l := range r.links {
		if l != nil {
			l.journalPresence(now, resumed != nil)
			l.journalRequests(now)
		}
	}
	if asleep && len(r.batch.record) == stepsOnly && !r.mustWake(now) {
		r.batch.record = r.batch.record[:0]
	}
	r.commit(now) // apart from the steps, since it may start or end the match
	r.runCountdown(now)

	r.setClock(now, resumed)
	for _, l := range r.links {
		if l != nil {
			l.journalRelease()
		}
	}
	if r.ticking() {
		r.journalSteps(now)
	}
	r.commit(now)
	r.setClock(now, nil)

	for _, l := range r.links { // the seats come first
		if l != nil {
			l.flush(now)
		}
	}
}

// ticking reports whether a real-time match is running.
func (r *Room) ticking() bool { return r.clock.running && !r.state.info.TurnBased }

func (r *Room) noticeStall(now time.Duration) {
	expected := heartbeat
	if r.ticking() {
		expected = r.clock.tick
	}
	if late := now - r.tickedAt - expected; late > stallSlack {
		if r.awakeSince = now; !r.ticking() {
			r.clock.origin += late
		}
	}
	r.tickedAt = now
}

// Next returns when to call Tick again, at most a second after the last call.
// If listen is set, the host should also tick as soon as datagrams arrive.
// Otherwise a match is running, and they can wait in the socket until then.
func (r *Room) Next() (at time.Duration, listen bool) {
	at = r.tickedAt + heartbeat
	switch {
	case r.redirect != nil:
		return r.redirect.nextAt, true
	case r.closed != 0:
		return at, true
	}
	if r.clock.running {
		at = min(at, r.clock.timeOf(r.nextStep()))
	}
	if second, counting := r.countdownDeadline(); counting {
		at = min(at, second)
	}
	if r.pause != nil {
		at = min(at, r.pause.deadline())
	}
	listen = !r.ticking()
	for _, l := range r.links {
		if l == nil {
			continue
		}
		listen = listen || l.awaitsHandshake()
		if !r.ticking() {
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
	for _, l := range r.links[:r.state.info.MaxSeats] {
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
