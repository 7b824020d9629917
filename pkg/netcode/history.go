package netcode

import "time"

// historySize is how many sent packets are remembered: 8 seconds of inputs.
const historySize = 256

// history remembers when packets were sent and which were acknowledged.
type history struct {
	// newest is the last counter used, and newestAcked the highest acknowledged.
	newest, newestAcked uint64
	sentAt              [historySize]time.Duration
	isAcked             [historySize]bool
}

// next takes the counter for a packet that is sent now.
func (h *history) next(now time.Duration) uint64 {
	h.newest++
	h.sentAt[h.newest%historySize], h.isAcked[h.newest%historySize] = now, false
	return h.newest
}

func (h *history) remembers(counter uint64) bool {
	return counter > 0 && counter <= h.newest && h.newest-counter < historySize
}

func (h *history) acked(counter uint64) bool {
	return h.remembers(counter) && h.isAcked[counter%historySize]
}

// acknowledge marks what an ack covers. If it is for a newer packet than any
// before, acknowledge returns when that packet was sent.
func (h *history) acknowledge(newest uint64, missing uint32) (sentAt time.Duration, advanced bool) {
	if !h.remembers(newest) {
		return 0, false
	}
	h.isAcked[newest%historySize] = true
	for i := uint64(0); i < ackBits && h.remembers(newest-1-i); i++ {
		if missing&(1<<i) == 0 {
			h.isAcked[(newest-1-i)%historySize] = true
		}
	}
	if newest <= h.newestAcked {
		return 0, false
	}
	h.newestAcked = newest
	return h.sentAt[newest%historySize], true
}

// waiting returns how long ago the first packet after the newest acknowledged
// one was sent, or 0 if there is none.
func (h *history) waiting(now time.Duration) time.Duration {
	if h.newestAcked == h.newest {
		return 0
	}
	first := h.newestAcked + 1
	if !h.remembers(first) {
		first = h.newest - historySize + 1
	}
	return now - h.sentAt[first%historySize]
}
