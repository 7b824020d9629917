package udp

import "time"

// stampSlack allows for a datagram that was stamped just before a drain, and
// queued just after it.
const stampSlack = 5 * time.Millisecond

// arrivalClock turns the kernel's stamps, which are on the wall clock, into
// monotonic time. A datagram arrived after the socket was last empty and before
// now, so a stamp from the other side of a jump in the wall clock gives itself
// away, and is read with the offset that held then.
type arrivalClock struct {
	epoch time.Time

	now, emptyAt, latest time.Duration
	// The wall clock less the monotonic one, now and when the socket was empty.
	offset, emptyOffset int64
}

func (c *arrivalClock) read(now time.Time) { c.set(now.Sub(c.epoch), now.UnixNano()) }

func (c *arrivalClock) set(now time.Duration, wall int64) { c.now, c.offset = now, wall-int64(now) }

func (c *arrivalClock) emptied() { c.emptyAt, c.emptyOffset = c.now, c.offset }

// arrival never runs backwards, nor ahead of the last reading.
func (c *arrivalClock) arrival(stamp int64) time.Duration {
	at := c.now
	for _, offset := range [...]int64{c.offset, c.emptyOffset} {
		if t := time.Duration(stamp - offset); t >= c.emptyAt-stampSlack && t <= c.now {
			at = t
			break
		}
	}
	c.latest = max(c.latest, at)
	return c.latest
}
