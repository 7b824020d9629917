package host

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/room"
)

// playHere has four bots begin a swarm match in the test's own process, with
// no heartbeat or checkpoint to come, and every allocation recorded.
func playHere(t testing.TB) *runner {
	r, address := openHere(t)
	var players []*player.Room
	for seat := range 4 {
		admission, err := r.engine.Admit(r.now(), room.Player{ID: fmt.Sprint(seat), Name: fmt.Sprint("bot", seat)})
		must(t, err)
		ticket := player.Ticket{Addr: address, Link: admission.Link, Key: admission.Key}
		r.tickDuring(t, func() error {
			p, err := player.Connect(t.Context(), ticket, player.RoomOptions{Bot: shooter.Game{}.NewBot(uint64(seat))})
			if err != nil {
				return err
			}
			t.Cleanup(func() { p.Abort(context.Canceled) })
			players = append(players, p)
			return p.SetReady(t.Context(), true)
		})
	}
	r.tickDuring(t, func() error { return players[0].Start(t.Context()) })
	r.beatAt = time.Hour

	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	t.Cleanup(func() { runtime.MemProfileRate = rate })
	return r
}

func (r *runner) tickDuring(t testing.TB, call func() error) {
	done := make(chan error, 1)
	go func() { done <- call() }()
	for len(done) == 0 {
		r.tick()
		time.Sleep(time.Millisecond)
	}
	must(t, <-done)
}

// sites counts allocations by the line that made them.
type sites map[string]int64

func (s sites) total() (sum int64) {
	for _, count := range s {
		sum += count
	}
	return sum
}

// allocationsIn runs n ticks in real time, and returns what they allocate.
func (r *runner) allocationsIn(n int) sites {
	before := allocatedByTicks()
	for range n {
		at, _ := r.tick()
		time.Sleep(at - r.now())
	}
	made := allocatedByTicks()
	for site, count := range before {
		if made[site] -= count; made[site] == 0 {
			delete(made, site)
		}
	}
	return made
}

// allocatedByTicks goes by call stacks, because the players allocate in this
// process too.
func allocatedByTicks() sites {
	runtime.GC() // which publishes the profile
	var records []runtime.MemProfileRecord
	n, fits := runtime.MemProfile(nil, true)
	for !fits {
		records = make([]runtime.MemProfileRecord, n+100)
		n, fits = runtime.MemProfile(records, true)
	}
	made := sites{}
	for _, record := range records[:n] {
		frames, site := runtime.CallersFrames(record.Stack()), ""
		for more := true; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); site == "" && strings.Contains(frame.Function, "/sortie/") {
				site = fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
			}
			if strings.HasSuffix(frame.Function, ".(*runner).tick") {
				made[site] += record.AllocObjects
			}
		}
	}
	return made
}

// Buffers grow at first, and again if a player falls behind, so this waits for
// half a second of steady play.
func TestSteadyTickDoesNotAllocate(t *testing.T) {
	const ticks = 10
	r := playHere(t)
	if r.allocationsIn(ticks).total() == 0 {
		t.Fatal("no allocation was seen in a match's first ticks, so none can be")
	}
	for deadline := time.Now().Add(time.Minute); ; {
		before := r.engine.Status()
		allocations := r.allocationsIn(ticks)
		after := r.engine.Status()
		if allocations.total() == 0 && after.Step >= before.Step+3*(ticks-1) && after.PacketsOut >= before.PacketsOut+4*(ticks-1) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("from step %d to %d, ticks allocated at %v", before.Step, after.Step, allocations)
		}
	}
}

// BenchmarkTickAllocations counts over all ticks after the first 10 s, those
// with a reliable event included. Checkpoints come at their usual pace, but
// between the ticks that count.
func BenchmarkTickAllocations(b *testing.B) {
	const ticks = 20
	r := playHere(b)
	r.allocationsIn(10 * ticks)
	var allocations int64
	for second := time.Duration(0); b.Loop(); second += time.Second {
		if second%checkpointInterval == 0 {
			must(b, r.dir.Suspend(r.engine.Checkpoint(), false)) // which is a save that waits
			r.saveAt = time.Hour
		}
		made := r.allocationsIn(ticks)
		if allocations += made.total(); len(made) > 0 {
			b.Logf("before step %d: %v", r.engine.Status().Step, made)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(allocations)/float64(b.N*ticks), "allocs/tick")
}
