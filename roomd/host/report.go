package host

import (
	"context"
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// A heartbeat rides on the first tick after beatInterval, and gets a tick of its
// own only beatSlack later. So in a quiet room it settles on a player's ping.
// In a real-time match it comes on the whole second, so the hub wakes once for all.
const (
	beatInterval = 950 * time.Millisecond
	beatSlack    = 150 * time.Millisecond
	// settleTime is how long after any news each heartbeat still sends a status,
	// so that the hub has a new player's round trip.
	settleTime = 3 * time.Second
)

// watcher is a hub that follows the room. One that does not read misses
// statuses, and never holds the room up.
type watcher struct {
	ctx    context.Context
	latest chan *control.Status
}

// reporter is what the runner keeps in order to tell the hub and the log.
type reporter struct {
	watchers          []*watcher
	beatAt, watchedAt time.Duration
	// statusAt is when a status was last sent, and newsAt when one had news.
	statusAt, newsAt time.Duration
	serial           uint64
	// told is the engine's status when news was last sent.
	told room.Status
	news news
	// stepped is set once this process has run a step. The hub waits for that
	// before it trusts a restored room.
	stepped bool

	// The ticks since the last heartbeat, and the figures from before it.
	ticks, tickSum, tickPeak time.Duration
	tickMean, tickMax        time.Duration
}

// news is what the hub must hear of at once when it changes.
type news struct {
	revision, resultsWritten, replaysWritten uint64
	refused                                  int
	diskFailed                               bool
}

func (p *reporter) timeTick(took time.Duration) {
	p.ticks, p.tickSum, p.tickPeak = p.ticks+1, p.tickSum+took, max(p.tickPeak, took)
}

func (r *runner) reportIfDue(now time.Duration) {
	written, refused := r.dir.Results()
	replays, _ := r.dir.Replays()
	latest := news{
		revision: r.engine.Revision(), resultsWritten: written, replaysWritten: replays,
		refused: len(refused), diskFailed: r.dir.Err() != nil,
	}
	beat := now >= r.beatAt
	firstStep := !r.stepped && r.told.Phase == play.Playing && r.engine.Status().Step != r.told.Step
	if firstStep || latest != r.news {
		r.newsAt = now
	} else if !beat {
		return
	}
	if firstStep && r.saveFrom > now+firstCheckpoint {
		r.saveFrom, r.saveAt = now+firstCheckpoint, now+firstCheckpoint
	}
	if beat {
		r.beat(now)
	}
	status := r.engine.Status()
	if status.Step == r.told.Step && now >= r.newsAt+settleTime && now < r.statusAt+control.QuietInterval {
		return
	}
	if latest.diskFailed && !r.news.diskFailed {
		r.log.Error("cannot write to disk, and playing on unprotected", "why", r.dir.Err())
	} else if !latest.diskFailed && r.news.diskFailed {
		r.log.Info("writing to disk again")
	}
	r.logChanges(r.told, status)
	if status.Phase != r.told.Phase || len(status.Seats) != len(r.told.Seats) {
		r.saveSoon(now)
	}
	r.seated(now, len(status.Seats))
	r.told, r.news, r.stepped = status, latest, r.stepped || firstStep
	r.statusAt = now
	for _, w := range r.watchers {
		select {
		case <-w.latest:
		default:
		}
		w.latest <- r.statusMessage(status)
	}
}

// beat is the work of each second.
func (r *runner) beat(now time.Duration) {
	r.beatAt = now + beatInterval
	if _, listen := r.engine.Next(); !listen {
		r.beatAt = now.Truncate(time.Second) + time.Second
	}
	r.tickMean, r.tickMax = r.tickSum/r.ticks, r.tickPeak
	r.ticks, r.tickSum, r.tickPeak = 0, 0, 0
	r.output.rotateIfFull()
	r.memory.check()
	if r.dir.Pulse() != nil {
		r.newsAt = now // Statuses must do instead.
	}
	r.watchers = slices.DeleteFunc(r.watchers, func(w *watcher) bool { return w.ctx.Err() != nil })
	if len(r.watchers) > 0 {
		r.watchedAt = now
	}
}

// report returns the status as it is now.
func (r *runner) report() *control.Status { return r.statusMessage(r.engine.Status()) }

func (r *runner) statusMessage(status room.Status) *control.Status {
	r.serial++
	m := &control.Status{
		Serial: r.serial, Revision: r.engine.Revision(), Version: cli.Version(),
		Phase: string(status.Phase), Paused: status.Paused, Step: status.Step, MaxSeats: int64(status.MaxSeats),
		PacketsIn: status.PacketsIn, PacketsOut: status.PacketsOut, BytesIn: status.BytesIn, BytesOut: status.BytesOut,
		TickMeanNs: int64(r.tickMean), TickMaxNs: int64(r.tickMax),
		Drops: dropsMessage(status.Drops, r.socket.Overflowed, r.socket.Unsent),
	}
	for _, seat := range status.Seats {
		m.Seats = append(m.Seats, seatMessage(seat))
	}
	for _, spectator := range status.Spectators {
		m.Spectators = append(m.Spectators, playerMessage(spectator))
	}
	if err := r.dir.Err(); err != nil {
		m.DiskError = err.Error()
	}
	m.ResultsWritten, m.UnwrittenResults = r.dir.Results()
	m.ReplaysWritten, m.RecordingBytes = r.dir.Replays()
	return m
}
