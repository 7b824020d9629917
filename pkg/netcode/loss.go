package netcode

const (
	// settleDistance is how many packets must overtake one before it counts as
	// lost and not merely late.
	settleDistance = 8
	// lossMemory is roughly how many packets the estimate spans.
	lossMemory = 200
)

// lossMeter estimates one direction's share of lost packets from its acks.
type lossMeter struct {
	share   float64
	counted int
	judged  uint64 // the last counter whose fate is counted
}

func (m *lossMeter) observe(newest uint64, missing uint32) {
	if newest > ackBits {
		m.judged = max(m.judged, newest-ackBits-1) // the mask says nothing of older ones
	}
	for m.judged+settleDistance < newest {
		m.judged++
		m.counted = min(m.counted+1, lossMemory)
		lost := missing >> (newest - 1 - m.judged) & 1
		m.share += (float64(lost) - m.share) / float64(m.counted)
	}
}
