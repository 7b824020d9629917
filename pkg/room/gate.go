package room

// gate keeps a turn-based room's reliable messages behind the view that shows
// their effects. Views and messages travel apart, so on a lossy line a reply or a
// result would otherwise reach a player who still sees the board before it.
type gate struct {
	// The newest view sent is as new as the first covered pieces of the stream, and
	// the newest to have arrived is as new as the first passed.
	covered, passed uint64
}

// moveGate follows each call of sendSnapshot, and takes its result.
func (l *link) moveGate(sent bool) {
	s, f, g := l.room.state, &l.feed, &l.gate
	if sent { // which waits until the view before it has arrived
		g.passed = g.covered
	}
	if !s.shows(l.seat) || f.started && f.changes == s.changes {
		g.covered = l.member.Stream.Written()
	}
	if f.keyFrame.view == nil {
		g.passed = g.covered
	}
}
