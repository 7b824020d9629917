// Package wait has the ways in which the hub's goroutines wait for time, and for
// each other, until a context ends.
package wait

import (
	"context"
	"time"
)

// Sleep reports whether d passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) (slept bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Nudge signals on a channel with room for one. Signals merge, so it never blocks.
func Nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
