package supervisor

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// goodbyeTimeout is how long a killed room has to tell its players and
	// finish writing its results.
	goodbyeTimeout = time.Second
	// stopTimeout is how long a stopping room has to sync its checkpoint.
	stopTimeout = 10 * time.Second
)

// kill is the state of a room that the operator has ended, or another hub has.
func (o *owner) kill() state {
	o.reason = play.ReasonKilled
	o.change(func() { o.link = nil })
	o.findStray()
	switch transit := o.snapshot().Transit; {
	case o.process == nil:
	case transit == Departed:
		o.redirect()
	case transit != Arriving: // which has no players of its own to tell
		ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
		defer cancel()
		// The exit is the answer, and the next state kills a room that gives none.
		_, _ = o.conn.Close(ctx, &control.CloseRequest{Reason: uint32(o.reason)})
		select {
		case <-o.process.exited:
		case <-ctx.Done():
		}
	}
	return discarding
}

// findStray attaches to a process that an earlier hub left in the directory.
func (o *owner) findStray() {
	if o.process != nil {
		return
	}
	if _, err := o.attach(); err != nil {
		o.log().Warn("cannot reach the room's process", "why", err)
	}
}

// endProcess also takes from the directory what must outlast the room.
func (o *owner) endProcess() {
	if o.process != nil {
		o.process.kill()
	}
	o.disconnect()
	o.s.results.collect(nil)
	if o.dir.transit() == Arriving { // What it has recorded is another hub's.
		o.s.replays.noteRecording(o.id, 0)
		return
	}
	o.s.replays.collectLast(o.snapshot(), o.dir.path)
}

// discard is the last state of a room that leaves nothing behind.
func (o *owner) discard() state {
	o.endProcess()
	if err := o.dir.discard(); err != nil {
		o.log().Error("cannot remove the room's files", "why", err)
	}
	switch transit := o.snapshot().Transit; {
	case o.createErr != nil:
		o.log().Warn("room not created", "why", o.createErr)
	case transit == Departed || transit == Arriving:
		o.log().Info("room left to another hub")
	default:
		o.log().Info("room ended", "why", o.reason.String())
	}
	return gone
}

// abandon is the last state of a room that cannot be kept alive.
func (o *owner) abandon() state {
	o.reason = play.ReasonCrashed
	o.findStray()
	o.endProcess()
	o.dir.writeHistory(o.history)
	report, err := o.dir.keepAsReport(filepath.Join(o.s.dir, reportsFolder))
	if err != nil {
		o.log().Error("cannot keep the room's files as a bug report", "why", err)
	}
	o.log().Error("room closed, since it cannot be restored", "why", o.history.LastExit, "report", report)
	return gone
}

// leave is the last state of a room that outlives this hub.
func (o *owner) leave() state {
	if o.s.stopRooms && o.process != nil {
		if err := o.stop(); err != nil {
			o.change(func() { o.s.stopErrors = append(o.s.stopErrors, fmt.Errorf("room %d %w", o.room.Number, err)) })
		}
	}
	o.disconnect()
	return left
}

func (o *owner) stop() error {
	if !o.terminate() {
		return fmt.Errorf("did not stop within %v and was killed; its journal is kept", stopTimeout)
	}
	if why := o.examine(); why.record != control.ExitSaved && why.record != control.ExitClosed && why.record != control.ExitMoved {
		return fmt.Errorf("has no final checkpoint: %s", why.text)
	}
	return nil
}

// terminate has the process checkpoint and exit, and reports whether it did so
// in time. If not, it is killed.
func (o *owner) terminate() bool {
	o.process.signal(unix.SIGTERM)
	o.process.signal(unix.SIGCONT)
	if o.process.waitExit(stopTimeout) {
		return true
	}
	o.process.kill()
	return false
}
