package host

import (
	"os"
	"time"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// creatorTimeout is how long a room waits for its first admission.
	creatorTimeout = 10 * time.Second
	// emptyLinger lets the last player's goodbye be answered.
	emptyLinger = 500 * time.Millisecond
	// hubTimeout is how long an empty permanent room waits for a hub.
	hubTimeout = 5 * time.Second
)

// vacancy tracks how long a room has gone without players.
type vacancy struct {
	vacant bool
	// reclaimAt is when a room that stays vacant ends.
	reclaimAt time.Duration
}

func (v *vacancy) begin(now time.Duration) { v.vacant, v.reclaimAt = true, now+creatorTimeout }

func (v *vacancy) seated(now time.Duration, seats int) {
	if seats == 0 && !v.vacant {
		v.reclaimAt = now + emptyLinger
	}
	v.vacant = seats == 0
}

// endIfVacant ends an empty room. The room decides this, and not the hub, so it
// cannot race with an admission, and needs no hub.
func (r *runner) endIfVacant(now time.Duration) {
	switch {
	case !r.vacant || r.dir.HasResults() || r.inTransit():
	case !r.permanent && now >= r.reclaimAt:
		r.close(play.ReasonClosed)
	case r.permanent && now >= r.watchedAt+hubTimeout:
		r.stop("it is empty and has no hub")
	}
}

// close ends the room for good.
func (r *runner) close(why play.Reason) {
	r.engine.Close(r.now(), why)
	r.socket.Flush()
	if err := r.dir.SaveLast(); err != nil {
		r.log.Error("cannot write a match's result", "why", err)
	}
	r.log.Info("room closed", "why", why.String())
	r.end(control.ExitClosed)
}

// suspend ends the process after a checkpoint, or fails and leaves it running.
// Players are told nothing, and keep trying.
func (r *runner) suspend(why string, durable bool) error {
	if err := r.dir.Suspend(r.engine.Checkpoint(), durable); err != nil {
		r.log.Error("cannot write a checkpoint", "why", err)
		return err
	}
	r.log.Info("room saved and stopped", "why", why)
	r.end(control.ExitSaved)
	return nil
}

// stop ends the process whether or not it can save. The machine may be next.
func (r *runner) stop(why string) {
	if r.suspend(why, true) != nil {
		r.end(control.ExitUnsaved)
	}
}

func (r *runner) end(exit control.Exit) {
	if err := r.dir.RecordExit(exit); err != nil {
		r.log.Error("cannot record the exit", "why", err)
	}
	r.ended = true
}

// exitOverMemory may run on any goroutine. The journal is all that it saves.
func (r *runner) exitOverMemory(resident, limit int64) {
	r.output.logger().Error("the room passed its memory limit", "resident_bytes", resident, "limit_bytes", limit)
	_ = r.dir.RecordExit(control.ExitMemory) // The exit status also marks a fault.
	os.Exit(1)
}
