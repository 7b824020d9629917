package rig

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// Bots is a running sortie-bot.
type Bots struct {
	*Process
	trace *trace
}

// Report is `sortie-bot --json`.
type Report struct {
	Bots           int         `json:"bots"`
	Joined         int         `json:"joined"`
	Dropped        int         `json:"dropped"`
	Matches        int         `json:"matches"`
	Create         Percentiles `json:"create_ms"`
	SnapshotGap    Percentiles `json:"snapshot_gap_ms"`
	Down           float64     `json:"down_bytes_per_s"`
	Up             float64     `json:"up_bytes_per_s"`
	Events         int         `json:"events"`
	EventsLost     int         `json:"events_lost"`
	EventsRepeated int         `json:"events_repeated"`
	Rewinds        int         `json:"rewinds"`
	Entities       float64     `json:"entities"`
}

// Percentiles are in milliseconds.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// Flawless reports whether all the bots joined and played on with no drop, no
// rewind, and each of some events delivered once.
func (r Report) Flawless() bool {
	return r.Bots > 0 && r.Joined == r.Bots && r.Events > 0 &&
		r.Dropped+r.Rewinds+r.EventsLost+r.EventsRepeated == 0
}

// StartBots starts sortie-bot in a namespace, with more flags. The bots play
// until Stop unless the flags say otherwise.
func StartBots(t T, n *Net, addr string, args ...string) *Bots {
	t.Helper()
	path := filepath.Join(TempDir(t), "trace")
	cmd := Command(t, "sortie-bot", append([]string{"--hub", addr, "--json", "--trace", path}, args...)...)
	cmd.Env = append(cmd.Env, "SORTIE_DURATION=24h")
	return &Bots{Process: Start(t, n.Enter(cmd)), trace: &trace{path: path}}
}

// Bots starts sortie-bot beside the hub.
func (h *Hub) Bots(args ...string) *Bots {
	h.t.Helper()
	return StartBots(h.t, h.Options.Net, h.Addr, args...)
}

// Report waits for the bots to end by themselves.
func (b *Bots) Report() Report {
	b.t.Helper()
	result := b.Wait()
	var report Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		b.t.Fatalf("sortie-bot printed no report (%v): %v", err, result)
	}
	if failed := report.Dropped > 0 || report.Joined < report.Bots; failed != (result.Code != 0) {
		b.t.Fatalf("sortie-bot's exit status contradicts its report: %v", result)
	}
	return report
}

// Stop ends the run as Ctrl-C does.
func (b *Bots) Stop() Report {
	b.t.Helper()
	b.Signal(os.Interrupt)
	return b.Report()
}

// Trace returns all the snapshots that the bots have received so far.
func (b *Bots) Trace() Trace {
	b.t.Helper()
	Check(b.t, b.trace.read())
	return b.trace.bots
}

// WaitPlay waits until n bots have each seen their match advance by the given
// number of steps, counting from now.
func (b *Bots) WaitPlay(n, steps int) {
	b.t.Helper()
	since := time.Now()
	Eventually(b.t, "the bots to see their match go on", func() bool {
		if b.Exited() {
			b.t.Fatalf("the bots ended early: %v", b.Wait())
		}
		return b.Trace().Advanced(since, steps) >= n
	})
}
