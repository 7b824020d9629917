package session

import (
	"slices"
	"time"
)

const (
	// clockSamples is how many reports the clock heeds: a little over a second's.
	clockSamples = 24
	// Within nearEnough of its target the clock runs at most 5% fast or slow.
	nearEnough = 100 * time.Millisecond
	// hopeless is how far behind the clock must be to jump, or ahead to stand.
	hopeless = 400 * time.Millisecond
)

// clock is the player's own time in a match, which runs ahead of the room's by
// just enough for each input to arrive before its step. It never runs backwards.
type clock struct {
	// offset is match time less local time, as of the local time at.
	offset, at time.Duration
	// needed holds the offsets with which recent inputs would have arrived just
	// in time. Each is worked out from the offset when that input was sent, so
	// the delay in hearing of it cannot make the clock overshoot.
	needed []time.Duration
	// guess stands in while there are none.
	guess time.Duration
}

// time returns the match time.
func (c *clock) time() time.Duration { return c.at + c.offset }

// need returns the least offset that would have served every recent input.
func (c *clock) need() time.Duration {
	if len(c.needed) == 0 {
		return c.guess
	}
	return slices.Max(c.needed)
}

func (c *clock) report(needed time.Duration) {
	if len(c.needed) == clockSamples {
		c.needed = slices.Delete(c.needed, 0, 1)
	}
	c.needed = append(c.needed, needed)
}

// distrust drops the reports if a guess shows that the room's clock has moved.
func (c *clock) distrust(guess time.Duration) {
	if (c.need() - guess).Abs() > nearEnough {
		c.needed = c.needed[:0]
	}
	c.guess = guess
}

// run moves the clock on to now, and towards its need plus a margin.
func (c *clock) run(now, margin time.Duration) {
	elapsed := now - c.at
	if elapsed <= 0 {
		return
	}
	behind := c.need() + margin - c.offset
	most := elapsed / 20
	switch {
	case behind > hopeless:
		most = behind
	case behind < -hopeless:
		most = elapsed
	case behind.Abs() > nearEnough:
		most = elapsed / 4
	}
	c.offset += min(max(behind, -most), most)
	c.at = now
}

// hold lets local time pass while match time stands still.
func (c *clock) hold(now time.Duration) {
	if now > c.at {
		c.offset, c.at = c.time()-now, now
	}
}
