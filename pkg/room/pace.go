package room

import (
	"time"

	"github.com/sortie/sortie/pkg/netcode"
)

const (
	// A line is congested once it lags by more than maxLag, and until it has
	// stayed within calmLag for calmFor.
	maxLag, calmLag = 400 * time.Millisecond, 120 * time.Millisecond
	calmFor         = 500 * time.Millisecond
	// lagPingInterval is the time between pings to a congested line that lags.
	lagPingInterval = 200 * time.Millisecond
)

// pace gives a slow client fewer, newer snapshots. Each snapshot repeats all
// that is unacknowledged, so on a line with a queue they would feed the queue
// that makes them large. A congested line gets one at a time instead.
type pace struct {
	sentAt, congestedUntil, pingAt time.Duration
}

// allows reports whether a snapshot may go now. While it holds them back it
// pings, so that a lost one is not waited for without end.
func (p *pace) allows(now time.Duration, conn *netcode.Conn) bool {
	lag := conn.Lag(now)
	if lag > maxLag || lag > calmLag && now < p.congestedUntil {
		p.congestedUntil = now + calmFor
	}
	if now >= p.congestedUntil || conn.Answered(p.sentAt) {
		return true
	}
	if lag > calmLag && now >= p.pingAt {
		p.pingAt = now + lagPingInterval
		conn.Ping()
	}
	return false
}
