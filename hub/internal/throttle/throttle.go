// Package throttle limits how often each of many names or addresses may do something.
package throttle

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxBuckets bounds a table. Past it, some that are in use are forgotten.
const maxBuckets = 100_000

// Limit allows one key Burst events at once, and PerMinute after that.
type Limit struct {
	Key              string
	PerMinute, Burst int
}

// Table holds a bucket for each key that has been busy lately. The zero value is
// ready for use.
type Table struct {
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	sweepAt int
}

// Open reports whether all the limits have room for one more event.
func (t *Table) Open(limits ...Limit) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.open(time.Now(), limits)
}

// Take counts an event against all the limits, or against none if one is full.
func (t *Table) Take(limits ...Limit) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if !t.open(now, limits) {
		return false
	}
	t.sweep(now)
	for _, limit := range limits {
		if t.bucket(limit) == nil {
			t.buckets[limit.Key] = rate.NewLimiter(limit.rate(), limit.Burst)
		}
		t.buckets[limit.Key].AllowN(now, 1)
	}
	return true
}

func (l Limit) rate() rate.Limit { return rate.Limit(l.PerMinute) / 60 }

// bucket returns nil if there is none, or if the operator has changed the limit.
func (t *Table) bucket(limit Limit) *rate.Limiter {
	if b := t.buckets[limit.Key]; b != nil && b.Burst() == limit.Burst && b.Limit() == limit.rate() {
		return b
	}
	return nil
}

func (t *Table) open(now time.Time, limits []Limit) bool {
	for _, limit := range limits {
		if b := t.bucket(limit); b != nil && b.TokensAt(now) < 1 {
			return false
		}
	}
	return true
}

// sweep forgets the buckets that have refilled, each time the table has doubled.
func (t *Table) sweep(now time.Time) {
	if t.buckets == nil {
		t.buckets = map[string]*rate.Limiter{}
	}
	if len(t.buckets) < t.sweepAt {
		return
	}
	maps.DeleteFunc(t.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
	maps.DeleteFunc(t.buckets, func(string, *rate.Limiter) bool { return len(t.buckets) > maxBuckets/2 })
	t.sweepAt = 2 * len(t.buckets)
}
