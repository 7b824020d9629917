package bots

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Report is what a [Run] measured. Its JSON keys are fixed.
type Report struct {
	Bots    int `json:"bots"`
	Joined  int `json:"joined"`
	Dropped int `json:"dropped"`
	// Matches counts each finished match once, however many bots played it.
	Matches     int         `json:"matches"`
	Create      Percentiles `json:"create_ms"`
	SnapshotGap Percentiles `json:"snapshot_gap_ms"`
	// Down and Up are means over the bots that were in a room.
	Down float64 `json:"down_bytes_per_s"`
	Up   float64 `json:"up_bytes_per_s"`
	// The events and rewinds are totals over the bots.
	Events         int     `json:"events"`
	EventsLost     int     `json:"events_lost"`
	EventsRepeated int     `json:"events_repeated"`
	Rewinds        int     `json:"rewinds"`
	Entities       float64 `json:"entities"`
}

// Err says why the run failed, or is nil if every bot joined and stayed.
func (r Report) Err() error {
	if r.Joined == r.Bots && r.Dropped == 0 {
		return nil
	}
	return fmt.Errorf("of %d bots, %d could not join and %d were dropped", r.Bots, r.Bots-r.Joined, r.Dropped)
}

// String returns the report as lines for people.
func (r Report) String() string {
	return fmt.Sprintf(`bots          %d, of which %d joined and %d were dropped
matches       %d finished
create        %v
snapshot gap  %v
traffic       %.2f kB/s down and %.2f kB/s up for each bot
events        %d, with %d lost and %d repeated
rewinds       %d
entities      %.1f in view`,
		r.Bots, r.Joined, r.Dropped, r.Matches, r.Create, r.SnapshotGap, r.Down/1000, r.Up/1000,
		r.Events, r.EventsLost, r.EventsRepeated, r.Rewinds, r.Entities)
}

// Percentiles summarises some times, in milliseconds. It is zero if there were none.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func (p Percentiles) String() string {
	if p == (Percentiles{}) {
		return "not measured"
	}
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms, max %.1f ms", p.P50, p.P99, p.Max)
}

// histogram counts times, each rounded up to three significant digits, so that
// a run of any length fits in bounded memory.
type histogram map[time.Duration]int

func (h histogram) add(d time.Duration) {
	grain := time.Microsecond
	for d > 1000*grain {
		grain *= 10
	}
	h[(max(d, 0)+grain-1).Truncate(grain)]++
}

func (h histogram) merge(other histogram) {
	for d, count := range other {
		h[d] += count
	}
}

func (h histogram) percentiles() Percentiles {
	var total int
	for _, count := range h {
		total += count
	}
	times := slices.Sorted(maps.Keys(h))
	at := func(percent int) float64 {
		seen := 0
		for _, d := range times {
			if seen += h[d]; seen*100 >= total*percent {
				return float64(d.Microseconds()) / 1000
			}
		}
		return 0
	}
	return Percentiles{P50: at(50), P99: at(99), Max: at(100)}
}

// mean returns sum/count to one decimal place, or 0 if there is no count.
func mean(sum float64, count int) float64 {
	if count == 0 {
		return 0
	}
	return math.Round(sum/float64(count)*10) / 10
}
