package supervisor

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/protocol/control"
)

// A room is closed after maxFaults panics, hangs or memory kills in faultWindow.
const (
	maxFaults   = 5
	faultWindow = time.Minute
)

// cause is why a process ended.
type cause struct {
	text string
	// fault is set when the room itself is to blame: an outside signal is none.
	fault bool
	// record is what the room wrote down, if anything.
	record control.Exit
}

var overMemory = cause{text: "passed its memory limit", fault: true}

// upgrade is the state of a restart.
type upgrade struct {
	// reply is for the operator who asked for it, if one did.
	reply chan<- error
	// onTrial lasts while the old build is kept to fall back on.
	onTrial bool
	// played is set once the new build may have shown players anything.
	played bool
	// finished is set when only the next process's proof is awaited, and
	// failure then says why that process is of the old build.
	finished bool
	failure  error
}

func (u *upgrade) answer(err error) {
	if u.reply != nil {
		u.reply <- err
	}
	u.reply, u.finished, u.failure = nil, false, nil
}

// examine works out why the room's last process ended. It need not have been a
// child of this hub, so the room's own files come before its exit status.
func (o *owner) examine() cause {
	switch record := o.dir.exitRecord(); record {
	case control.ExitClosed:
		return cause{text: "closed", record: record}
	case control.ExitSaved:
		return cause{text: "stopped after a checkpoint", record: record}
	case control.ExitUnsaved:
		return cause{text: "stopped, and could not write a checkpoint", record: record}
	case control.ExitMoved:
		return cause{text: "moved", record: record}
	case control.ExitMemory:
		return overMemory
	}
	if o.verdict != nil {
		return *o.verdict
	}
	if line := o.dir.crashLine(); line != "" {
		outside := strings.HasPrefix(line, "SIGQUIT") || strings.HasPrefix(line, "SIGABRT")
		return cause{text: line, fault: !outside}
	}
	if o.process == nil {
		return cause{text: "ended while no hub ran"}
	}
	if state := o.process.state(); state != nil {
		return cause{text: state.String(), fault: state.Exited()}
	}
	return cause{text: "signal: killed"}
}

// decide is the state that follows the end of a process.
func (o *owner) decide() state {
	why, opened := o.examine(), o.snapshot().PID != 0
	o.disconnect()
	o.s.results.collect(nil)
	o.s.replays.collectSoon(o.snapshot(), o.dir.path)
	switch {
	case why.record == control.ExitMoved:
		o.change(func() { o.room.Transit = Departed })
		return discarding
	case o.isCondemned():
		return killing
	case why.record == control.ExitClosed:
		return discarding
	}
	level := slog.LevelWarn
	if why.record == control.ExitSaved {
		level = slog.LevelInfo
	}
	o.log().Log(context.Background(), level, "room process ended", "why", why.text)
	o.history.Restarts++
	o.history.LastExit = why.text
	o.change(func() { o.room.Restarts, o.room.LastExit = o.history.Restarts, why.text })

	o.upgrade.onTrial = o.upgrade.onTrial && o.dir.has(oldProgramFile)
	switch {
	case why.record == control.ExitSaved:
		o.beginUpgrade()
	case why.fault && o.upgrade.onTrial:
		o.revert(why.text)
	case why.fault && o.history.addFault(time.Now()) >= maxFaults:
		return abandoning
	case why.fault && o.unproven:
		o.start = min(o.start+1, control.Start_START_CHECKPOINT_ONLY)
	case o.unproven && !opened:
		// Something outside, short of memory perhaps, kills it as it starts.
		return o.setBack(why.text)
	default:
		o.start = control.Start_START_REPLAY_ALL
	}
	return restoring
}

// addFault records a fault, and returns the number within the window.
func (h *history) addFault(now time.Time) int {
	h.Faults = slices.DeleteFunc(h.Faults, func(at time.Time) bool { return now.Sub(at).Abs() > faultWindow })
	h.Faults = append(h.Faults, now)
	return len(h.Faults)
}

// beginUpgrade hands a room that left no journal to the program now on disk.
func (o *owner) beginUpgrade() {
	o.start = control.Start_START_REPLAY_ALL
	err := o.install()
	o.upgrade = upgrade{reply: o.upgrade.reply, onTrial: err == nil, finished: true}
	if err != nil {
		o.upgrade.failure = fmt.Errorf("the old build plays on: %w", err)
		o.log().Warn("room keeps its old build", "why", err)
	}
}

// revert goes back to the build that wrote the checkpoint.
func (o *owner) revert(why string) {
	o.log().Warn("room goes back to its old build", "why", why)
	o.start = control.Start_START_REPLAY_ALL
	if o.upgrade.played {
		// The old rules would make something else of the new build's journal.
		o.start = control.Start_START_CHECKPOINT_ONLY
	}
	o.upgrade.onTrial, o.upgrade.played = false, false
	o.upgrade.failure = fmt.Errorf("the new build could not take over, so the old one plays on: %s", why)
	if err := o.dir.demoteProgram(); err != nil {
		o.upgrade.failure = fmt.Errorf("the new build could not take over (%s), and the old one is lost: %w", why, err)
	}
}

// proved accepts a restored process as sound.
func (o *owner) proved() {
	if !o.unproven {
		return
	}
	o.unproven, o.start = false, control.Start_START_REPLAY_ALL
	if o.upgrade.onTrial {
		o.upgrade.onTrial, o.upgrade.played = false, false
		o.dir.remove(oldProgramFile)
	}
	if o.upgrade.finished {
		o.upgrade.answer(o.upgrade.failure)
	}
}
