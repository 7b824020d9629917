package room

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
)

// maxCatchUp is the most steps that a room runs at once after standing still.
// It is as far as a client predicts, and the rest of the delay becomes a pause.
const maxCatchUp = 15

// clock says when each step of a running match is due.
type clock struct {
	rate    int64         // steps a second
	tick    time.Duration // from one view to the next
	running bool
	match   uint32
	// origin is when step 0 was due, had there been no pause.
	origin time.Duration
}

func newClock(info game.Info) clock {
	c := clock{rate: int64(info.StepRate)}
	c.tick = c.timeOf(uint32(info.StepsPerView))
	return c
}

// start makes the given step due now.
func (c *clock) start(now time.Duration, match, step uint32) {
	c.running, c.match, c.origin = true, match, 0
	c.origin = now - c.timeOf(step)
}

// align delays the clock by less than a tick, so that ticks fall on the multiples
// of their interval. Rooms whose hosts share a clock then run one after another,
// each finding the code and the kernel in the processor's caches.
func (c *clock) align() { c.origin += (c.tick - c.origin%c.tick) % c.tick }

// timeOf returns when a step is due, rounded up so that stepAt agrees.
func (c *clock) timeOf(step uint32) time.Duration {
	return c.origin + time.Duration((int64(step)*int64(time.Second)+c.rate-1)/c.rate)
}

// stepAt returns the last step that is due by now.
func (c *clock) stepAt(now time.Duration) int64 {
	return int64(now-c.origin) * c.rate / int64(time.Second)
}

const (
	// stragglerWait is how long a restored match waits for the rest of its
	// players once the first is back.
	stragglerWait = 500 * time.Millisecond
	// restoreHold is how long a restored room waits for anybody, before seats
	// start to expire. Clients keep trying for as long.
	restoreHold = 10 * time.Minute
)

// pause is a restored room's wait for its players.
type pause struct {
	since, outage time.Duration
	anyBack       bool
	firstBack     time.Duration
}

func (p *pause) deadline() time.Duration {
	if p.anyBack {
		return p.firstBack + stragglerWait
	}
	return p.since + restoreHold
}
