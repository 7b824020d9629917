package netcode

import "time"

const (
	// initialRTT stands in until the first measurement.
	initialRTT = 100 * time.Millisecond
	// ackAllowance is how long a peer may sit on an ack: a tick, and some.
	ackAllowance = 60 * time.Millisecond
	// minSpread is the least allowance for a round trip's variation.
	minSpread = 5 * time.Millisecond
	// maxBackoff is where doubling the resend timer stops.
	maxBackoff = 2 * time.Second
	// floorPeriod is how long the least round trip is remembered, at least.
	floorPeriod = 10 * time.Second
)

// roundTrip estimates one peer's round-trip time, as TCP does.
type roundTrip struct {
	measured           bool
	smoothed, variance time.Duration
	// least holds the minimum of this period and of the one before.
	least       [2]time.Duration
	periodStart time.Duration
	// backoffs counts the resend timer's expiries since the last new ack.
	backoffs int
}

func newRoundTrip() roundTrip {
	return roundTrip{smoothed: initialRTT, variance: initialRTT / 2, least: [2]time.Duration{initialRTT, initialRTT}}
}

func (r *roundTrip) sample(now, rtt time.Duration) {
	rtt, r.backoffs = max(rtt, 0), 0
	if !r.measured {
		*r = roundTrip{measured: true, smoothed: rtt, variance: rtt / 2, least: [2]time.Duration{rtt, rtt}, periodStart: now}
		return
	}
	r.variance += ((r.smoothed - rtt).Abs() - r.variance) / 4
	r.smoothed += (rtt - r.smoothed) / 8
	if now-r.periodStart > floorPeriod {
		r.least, r.periodStart = [2]time.Duration{rtt, r.least[0]}, now
	}
	r.least[0] = min(r.least[0], rtt)
}

// floor returns the round trip of the line with no queue on it.
func (r *roundTrip) floor() time.Duration { return min(r.least[0], r.least[1]) }

// lossDelay is the age at which a packet that a later one overtook is lost.
func (r *roundTrip) lossDelay() time.Duration {
	return r.smoothed + max(2*r.variance, minSpread)
}

// resendTimer is how long to wait for any ack before sending again.
func (r *roundTrip) resendTimer() time.Duration {
	base := r.smoothed + max(4*r.variance, minSpread) + ackAllowance
	return max(base, min(base<<min(r.backoffs, 8), maxBackoff))
}
