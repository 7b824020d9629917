package host

import (
	"log/slog"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/roomd/internal/roomdir"
	"github.com/sortie/sortie/roomd/internal/udp"
)

const (
	// maxDrain bounds the datagrams read before a tick, so a flood cannot keep
	// the room from stepping.
	maxDrain = 512
	// A drain of floodDrain datagrams is more than players send. The room then
	// drains every floodInterval, so that theirs are not crowded out.
	floodDrain    = 128
	floodInterval = 5 * time.Millisecond

	checkpointInterval = 4 * time.Second
	// A restored room's first checkpoint is soon, so that crashes in a row do not
	// lengthen the replay, but after the second in which a hub may go back to
	// the old build and its checkpoint.
	firstCheckpoint = 2 * time.Second
	// The hub waits longer for a match's first step, and so must its checkpoint.
	firstStepWait = 6 * time.Second
	// A change of seats or phase brings the checkpoint forward, so that losing
	// the journal costs some play, and not a seat or a whole match.
	changeCheckpoint = 200 * time.Millisecond
	// saveRetry is the time between attempts on a disk that has failed.
	saveRetry = time.Second
)

// runner is the room's one goroutine, and the engine's [room.Host] and
// [room.Recorder].
type runner struct {
	games  []game.Game
	epoch  time.Time
	output *output
	log    *slog.Logger
	memory memoryGuard
	dir    *roomdir.Dir
	socket *udp.Socket
	engine *room.Room

	permanent bool
	// savedAt is when the last save began, and saveAt when the next is due, which
	// is never before saveFrom.
	savedAt, saveAt, saveFrom time.Duration
	saves                     int
	reporter
	vacancy
	transit
	// ended is set once the exit is recorded.
	ended bool
}

func newRunner(games []game.Game) *runner {
	return &runner{games: games, epoch: sharedEpoch(), output: newOutput()}
}

// sharedEpoch returns the last whole second of the machine's monotonic clock, so
// that the engines of all its rooms tick together.
func sharedEpoch() time.Time {
	var clock unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &clock) // That clock always exists.
	return time.Now().Add(-time.Duration(clock.Nsec))
}

func (r *runner) now() time.Duration { return time.Since(r.epoch) }

func (r *runner) Journal(record []byte) { r.dir.Append(record) }

func (r *runner) Record(matchID string, data []byte, last bool) { r.dir.Record(matchID, data, last) }

func (r *runner) Send(to netcode.Path, datagram []byte) { r.socket.Send(to, datagram) }

func (r *runner) Finished(result room.Result) {
	r.log.Info("match finished", "match", result.MatchID, "steps", result.Steps)
	r.dir.AddResult(resultMessage(result, r.roomEpoch, time.Now()))
}

// run ticks until the process should exit.
func (r *runner) run(calls <-chan func(*runner), terminate <-chan os.Signal) {
	start := r.now()
	r.saveAt, r.watchedAt = max(r.saveFrom, start+changeCheckpoint), start
	r.begin(start)
	for {
		at, listen := r.tick()
		if r.ended {
			return
		}
		select {
		case <-r.socket.Wake(at, listen):
		case call := <-calls:
			call(r)
		case outcome := <-r.dir.Saved():
			r.dir.Finish(outcome)
			if r.saves++; r.saves%savesPerTrim == 0 {
				go trimMemory()
			}
		case <-terminate:
			r.stop("it got SIGTERM")
		}
		if r.ended {
			return
		}
	}
}

// tick reads, steps and sends, and returns when to do so again, and whether a
// datagram should bring that forward. In steady play it allocates nothing.
func (r *runner) tick() (at time.Duration, listen bool) {
	if r.frozen {
		return r.standStill()
	}
	began := r.now()
	drained := r.socket.Drain(maxDrain, r.engine)
	r.engine.Tick(r.now())
	r.socket.Flush()
	now := r.now()

	r.timeTick(now - began)
	r.reportIfDue(now)
	r.saveIfDue(now)
	r.endIfVacant(now)
	r.endIfMoved(now)

	at, listen = r.engine.Next()
	at = min(at, r.beatAt+beatSlack)
	if r.saveAt > now && r.dir.NeedsSave() && listen {
		at = min(at, r.saveAt)
	}
	if drained >= floodDrain {
		return min(at, now+floodInterval), false
	}
	return at, listen
}

func (r *runner) saveSoon(now time.Duration) {
	if soon := max(r.saveFrom, now+changeCheckpoint); soon < r.saveAt || r.saveAt <= now {
		r.saveAt = soon
	}
}

func (r *runner) saveIfDue(now time.Duration) {
	if !r.dir.NeedsSave() {
		return
	}
	due := now >= r.saveAt
	if r.dir.Err() != nil {
		due = now >= r.savedAt+saveRetry
	} else if r.dir.HasResults() {
		due = true
	}
	if due {
		r.savedAt, r.saveAt = now, now+checkpointInterval
		r.dir.BeginSave(r.engine.Checkpoint())
	}
}
