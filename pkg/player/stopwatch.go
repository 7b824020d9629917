package player

import (
	"sync"
	"time"
)

// stopwatch is a room's clock. Only a solo room's is ever stopped, and its engine
// shares it, so neither end sees that time has passed.
type stopwatch struct {
	mu      sync.Mutex
	started time.Time
	banked  time.Duration
	stopped bool
}

func newStopwatch() *stopwatch { return &stopwatch{started: time.Now()} }

func (w *stopwatch) elapsed() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		return w.banked
	}
	return w.banked + time.Since(w.started)
}

// until returns how long to sleep for a moment of this clock. While it is stopped,
// that is how long until it is worth another look.
func (w *stopwatch) until(at time.Duration) time.Duration {
	const whileStopped = 20 * time.Millisecond
	left := at - w.elapsed()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		return max(left, whileStopped)
	}
	return left
}

func (w *stopwatch) stop(stopped bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if !w.stopped {
		w.banked += now.Sub(w.started)
	}
	w.started, w.stopped = now, stopped
}
