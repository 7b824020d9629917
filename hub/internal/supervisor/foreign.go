package supervisor

import (
	"context"
	"fmt"
	"time"

	"github.com/sortie/sortie/protocol/control"
)

// watchForeign is the state of a room that a hub of another release left, and
// that this one cannot talk to. Its silence is no hang.
//
// At SIGTERM it checkpoints and exits, and the program on disk takes over with
// nothing lost. But there is no way back, and an earlier release may not load a
// later one's checkpoint, so a later room plays on until the operator asks.
func (o *owner) watchForeign() state {
	version := o.dir.protocol()
	problem := fmt.Sprintf("plays on unsupervised, since it speaks control protocol %d and this hub speaks %d", version, control.Version)
	o.log().Warn("room speaks another control protocol", "pid", o.process.pid, "room_protocol", version, "hub_protocol", control.Version)
	o.change(func() { o.room.PID, o.room.Problem = o.process.pid, problem })
	for {
		if o.upgrade.reply != nil || version < control.Version && o.hasSuccessor() {
			o.terminate()
			return exited
		}
		select {
		case <-o.process.exited:
			return exited
		case <-o.condemned:
			return killing
		case <-o.s.leaving:
			return leaving
		case o.upgrade.reply = <-o.restarts:
		case <-time.After(retryBroken):
		}
	}
}

// hasSuccessor reports whether a program on disk has the room's game.
func (o *owner) hasSuccessor() bool {
	_, err := o.s.programs.find(context.Background(), o.s.currentSettings().Programs, o.snapshot().Game)
	return err == nil
}
