package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// table prints figures as they are measured, and counts the verdicts.
type table struct{ met, missed int }

func (t *table) heading(title string) {
	fmt.Printf("\n%-46s %-24s %-20s %s\n", title, "measured", "target", "verdict")
}

// note prints a figure that has no target.
func (t *table) note(what, measured string) { fmt.Printf("  %-44s %s\n", what, measured) }

// skip says why something was not measured.
func (t *table) skip(format string, args ...any) { fmt.Printf("  "+format+"\n", args...) }

func (t *table) row(what, measured, target string, met bool) {
	verdict := "ok"
	if met {
		t.met++
	} else {
		verdict = "MISSED"
		t.missed++
	}
	fmt.Printf("  %-44s %-24s %-20s %s\n", what, measured, target, verdict)
}

func (t *table) atMost(what string, measured, limit time.Duration) {
	t.row(what, millis(measured), "at most "+millis(limit), measured <= limit)
}

// gaps judges the 95th percentile of one gap for each fault.
func (t *table) gaps(gaps []time.Duration, limit time.Duration) {
	t.atMost("gap, 95th percentile", percentile(gaps, 95), limit)
	t.note("gap, median and longest", millis(percentile(gaps, 50))+", "+millis(percentile(gaps, 100)))
}

// unharmed judges the bots' counters, added up over their runs.
func (t *table) unharmed(reports ...rig.Report) {
	var sum rig.Report
	for _, r := range reports {
		sum.Dropped += r.Dropped + r.Bots - r.Joined
		sum.Rewinds += r.Rewinds
		sum.Events += r.Events
		sum.EventsLost += r.EventsLost
		sum.EventsRepeated += r.EventsRepeated
	}
	t.row("drops, rewinds, events lost, repeated",
		fmt.Sprintf("%d, %d, %d, %d of %d", sum.Dropped, sum.Rewinds, sum.EventsLost, sum.EventsRepeated, sum.Events),
		"none", !slices.ContainsFunc(reports, func(r rig.Report) bool { return !r.Flawless() }))
}

// percentile uses the nearest rank: of 20 values the 95th is the second largest.
func percentile[V cmp.Ordered](values []V, p float64) V {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(p*float64(len(values))/100))-1]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }
