package netcode

import "time"

// replayWindow is how far behind the newest packet another is still accepted.
const replayWindow = 256

// window remembers which packets have arrived, to refuse replays and to
// acknowledge the rest. Counters start at 1, so the zero value has seen none.
type window struct {
	newest   uint64
	newestAt time.Duration
	seen     [replayWindow]bool
}

// fresh reports whether a counter is neither seen nor too old to tell.
func (w *window) fresh(counter uint64) bool {
	if counter > w.newest {
		return true
	}
	return counter > 0 && w.newest-counter < replayWindow && !w.seen[counter%replayWindow]
}

// record notes the arrival of a fresh counter.
func (w *window) record(counter uint64, now time.Duration) {
	if counter > w.newest {
		for skipped := range min(counter-w.newest, replayWindow) {
			w.seen[(counter-skipped)%replayWindow] = false
		}
		w.newest, w.newestAt = counter, now
	}
	w.seen[counter%replayWindow] = true
}

// missing returns a mask whose bit i says that packet newest-1-i has not come.
func (w *window) missing() uint32 {
	var mask uint32
	for i := uint64(0); i < ackBits && i+1 < w.newest; i++ {
		if !w.seen[(w.newest-1-i)%replayWindow] {
			mask |= 1 << i
		}
	}
	return mask
}
