package room

import (
	"time"

	"github.com/sortie/sortie/protocol/play"
)

// redirectInterval is how often a room that has moved says so to each player.
const redirectInterval = 30 * time.Millisecond

// redirect is what is left of a room that has moved.
type redirect struct {
	message []byte
	nextAt  time.Duration
}

// SetEpoch numbers this copy of the room, and must come before the first datagram.
// Each hub that a room passes to gives it a higher number, and a client never goes
// back to a lower one. It is 0 for a room that stays with one hub.
func (r *Room) SetEpoch(epoch uint64) { r.epoch = epoch }

// Move ends this copy of the room, whose last checkpoint has been restored at
// another address. From now on it changes and journals nothing, and only sends its
// players there. Between that checkpoint and Move, the host must not call it at all.
func (r *Room) Move(now time.Duration, to play.Moved) {
	r.redirect, r.clock.running = &redirect{message: play.Encode(to)}, false
	r.Tick(now)
}

func (r *Room) sendRedirects(now time.Duration) {
	due := now >= r.redirect.nextAt
	if due {
		r.redirect.nextAt = now + redirectInterval
	}
	for _, l := range r.links {
		if l == nil {
			continue
		}
		if due && l.peer.Reachable() {
			l.peer.Conn().Send(r.redirect.message)
		}
		l.peer.Flush(now)
	}
}

// ended reports whether the room has closed or moved.
func (r *Room) ended() bool { return r.closed != 0 || r.redirect != nil }
