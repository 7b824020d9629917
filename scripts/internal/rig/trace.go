package rig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sort"
	"time"
)

// Trace holds each bot's snapshots in order of arrival, by the bot's number.
type Trace map[int][]Snapshot

// Snapshot is one line of `sortie-bot --trace`.
type Snapshot struct {
	At                time.Time
	Room, Match, Step int
}

// after returns the index of the first snapshot later than moment.
func after(snapshots []Snapshot, moment time.Time) int {
	return sort.Search(len(snapshots), func(i int) bool { return snapshots[i].At.After(moment) })
}

// Advanced counts the bots that have seen their match advance by the given
// number of steps since a moment.
func (t Trace) Advanced(since time.Time, steps int) int {
	count := 0
	for _, snapshots := range t {
		seen := 0
		for i := after(snapshots, since) + 1; i < len(snapshots); i++ {
			seen += max(0, snapshots[i].Step-snapshots[i-1].Step)
		}
		if seen >= steps {
			count++
		}
	}
	return count
}

// Gaps returns each time that a bot went from one snapshot to the next of a
// later step, among the waits that overlap from..to. A wait that has not ended
// counts up to to.
func (t Trace) Gaps(from, to time.Time) []time.Duration {
	var gaps []time.Duration
	for _, snapshots := range t {
		first := max(0, after(snapshots, from)-1)
		last := snapshots[first]
		for _, s := range snapshots[first+1:] {
			if last.At.After(to) {
				break
			}
			if s.Match != last.Match || s.Step > last.Step {
				gaps, last = append(gaps, s.At.Sub(last.At)), s
			}
		}
		if to.After(last.At) {
			gaps = append(gaps, to.Sub(last.At))
		}
	}
	return gaps
}

// Gap returns the longest of the Gaps.
func (t Trace) Gap(from, to time.Time) time.Duration { return slices.Max(append(t.Gaps(from, to), 0)) }

// SlowestRate returns the fewest steps a second that any bot saw in one match,
// from its last snapshot before from to its first after to. A bot that had none
// after is judged up to to.
func (t Trace) SlowestRate(from, to time.Time) float64 {
	slowest := math.Inf(1)
	for _, snapshots := range t {
		first := snapshots[max(0, after(snapshots, from)-1)]
		last := snapshots[min(len(snapshots)-1, after(snapshots, to))]
		elapsed := max(last.At.Sub(first.At), to.Sub(first.At))
		slowest = min(slowest, float64(last.Step-first.Step)/elapsed.Seconds())
	}
	return slowest
}

// Resumed returns the moment by which every bot had, after from, a snapshot of
// a later step than its last before. ok is false if one has not had any.
func (t Trace) Resumed(from time.Time) (at time.Time, ok bool) {
	for _, snapshots := range t {
		i := after(snapshots, from)
		before := snapshots[max(0, i-1)]
		for i < len(snapshots) && snapshots[i].Match == before.Match && snapshots[i].Step <= before.Step {
			i++
		}
		if i == len(snapshots) {
			return time.Time{}, false
		}
		if snapshots[i].At.After(at) {
			at = snapshots[i].At
		}
	}
	return at, len(t) > 0
}

// trace follows a growing trace file.
type trace struct {
	path   string
	offset int64
	bots   Trace
}

func (t *trace) read() error {
	file, err := os.Open(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, t.offset, 1<<40))
	if err != nil {
		return err
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	t.offset += int64(len(data))
	if t.bots == nil {
		t.bots = Trace{}
	}
	for line := range bytes.Lines(data) {
		var micros int64
		var bot int
		var s Snapshot
		if _, err := fmt.Sscan(string(line), &micros, &s.Room, &bot, &s.Match, &s.Step); err != nil {
			return fmt.Errorf("trace line %q: %w", line, err)
		}
		s.At = time.UnixMicro(micros)
		t.bots[bot] = append(t.bots[bot], s)
	}
	return nil
}
