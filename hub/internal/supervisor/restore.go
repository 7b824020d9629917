package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/protocol/control"
)

const (
	// A process that is opening its room sends no heartbeat. It has hung after
	// openTimeout, or sooner if it is stopped or has used replayCPU, which is
	// the real time that a journal covers.
	openTimeout = 15 * time.Second
	replayCPU   = 4 * time.Second

	// A dying process may hold its port for a moment after its lock.
	portRetries    = 20
	portRetryPause = 2 * time.Millisecond

	firstBackoff = 10 * time.Millisecond
	maxBackoff   = time.Second
	// giveUpAfter is as long as clients keep trying.
	giveUpAfter = 10 * time.Minute
)

var (
	errDied      = errors.New("the process ended")
	errCondemned = errors.New("the room was killed")
)

// adopt is the state of a room that an earlier hub left.
func (o *owner) adopt() state {
	found, err := o.attach()
	if err != nil {
		return o.setBack(err.Error())
	}
	// The last hub may have gone in the middle of an upgrade.
	onTrial := o.dir.has(oldProgramFile)
	o.upgrade.onTrial, o.upgrade.played, o.unproven = onTrial, onTrial, onTrial && found
	if !found {
		return exited
	}
	o.setbacks = 0
	if o.dir.protocol() != control.Version {
		return foreign
	}
	o.change(func() { o.link, o.room.PID = o.conn, o.process.pid })
	o.log().Info("room adopted", "pid", o.process.pid)
	return running
}

// attach connects to the process that holds the directory's lock, if any.
func (o *owner) attach() (found bool, err error) {
	p, err := lockHolder(o.dir.file(control.LockFile))
	if p == nil {
		return false, err
	}
	conn, err := dial(o.dir.path, control.SocketFile, p.pid)
	if err != nil {
		p.release()
		return false, err
	}
	o.process, o.conn = p, conn
	return true, nil
}

// fork starts the room's own build in its directory.
func (o *owner) fork() (err error) {
	o.dir.clearRemains()
	o.process, o.conn, err = fork(o.dir.file(programFile), o.dir.path)
	return err
}

// disconnect lets go of the process, dead or alive.
func (o *owner) disconnect() {
	o.change(func() { o.link, o.room.PID = nil, 0 })
	if o.conn != nil {
		o.conn.close()
	}
	if o.process != nil {
		o.process.release()
	}
	o.process, o.conn, o.verdict = nil, nil, nil
}

// restore is the state in which a new process takes over the room's files.
func (o *owner) restore() state {
	o.unproven = true
	seats := o.snapshot().Seats
	if err := o.fork(); err != nil {
		return o.forkFailed(err)
	}
	err := o.open(o.start)
	for try := 0; status.Code(err) == codes.AlreadyExists && try < portRetries; try++ {
		time.Sleep(portRetryPause)
		err = o.open(o.start)
	}
	switch {
	case err == nil && o.start == control.Start_START_CHECKPOINT_ONLY && len(seats) > 0 && len(o.snapshot().Seats) == 0:
		// The checkpoint is from before anybody came, so nothing was saved.
		o.change(func() { o.link, o.room.Seats = nil, seats })
		return abandoning
	case err == nil:
		o.log().Info("room restored", "pid", o.process.pid, "from", o.start.String(), "step", o.snapshot().Step)
		o.upgrade.played, o.setbacks = o.upgrade.onTrial, 0
		o.dir.writeHistory(o.history)
		return running
	case errors.Is(err, errCondemned):
		return killing
	case errors.Is(err, errDied):
		return exited
	}
	o.process.kill()
	message := status.Convert(err).Message()
	if status.Code(err) == codes.DataLoss {
		o.verdict = &cause{text: message, fault: true}
		return exited
	}
	o.disconnect()
	if status.Code(err) == codes.Aborted {
		return adopting // The last hub's final fork got to the lock first.
	}
	return o.setBack(message)
}

func (o *owner) forkFailed(err error) state {
	var early *earlyExitError
	switch {
	case errors.As(err, &early) && early.signalled:
	case o.upgrade.onTrial:
		o.revert("it " + err.Error())
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errIncompatible):
		// Another build must not replay this one's journal.
		if o.install() == nil {
			o.dir.remove(oldProgramFile)
			o.start = control.Start_START_CHECKPOINT_ONLY
		}
	}
	return o.setBack("its program " + err.Error())
}

// open has the process open the room, and publishes the link to it.
func (o *owner) open(start control.Start) error {
	l := o.conn
	o.s.mu.Lock()
	l.settings = o.wanted()
	request := &control.OpenRequest{
		Id: o.id, Number: int64(o.room.Number), Port: int64(o.room.Port), Start: start,
		Game: o.room.Game, Options: o.room.Options, Files: o.files,
		GraceNs: int64(o.s.settings.Grace), CountdownNs: int64(o.room.Countdown),
		Settings: l.settings.message(), Socket: l.socket, LastExit: o.room.LastExit,
		Epoch: o.room.Epoch, Whole: o.parcel != nil && o.parcel.Whole,
		// The path is relative so that a data directory can be renamed.
		ResultsDir: filepath.Join("..", "..", resultsFolder),
	}
	if bind := o.s.settings.Bind; bind.IsValid() {
		request.Bind = bind.String()
	}
	o.s.mu.Unlock()

	var report *control.Status
	answer := make(chan error, 1)
	go func() {
		var err error
		report, err = l.Open(l.ctx, request)
		// A broken connection means a dying process, whose exit says more.
		if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
			answer <- err
		}
	}()
	if err := o.awaitOpen(answer); err != nil {
		return err
	}
	o.change(func() {
		o.link, o.room.PID, l.latest = l, o.process.pid, report
		o.room.update(report)
	})
	o.s.results.collect(nil)
	return nil
}

func (o *owner) awaitOpen(answer <-chan error) error {
	ticker := time.NewTicker(strikeInterval)
	defer ticker.Stop()
	var waited time.Duration
	for {
		select {
		case err := <-answer:
			return err
		case <-o.process.exited:
			return errDied
		case <-o.condemned:
			return errCondemned
		case <-ticker.C:
			waited += strikeInterval
			used := readUsage(o.process.pid)
			if o.endIfTooLarge(used) {
				return errDied
			}
			if waited >= openTimeout || used.cpu >= replayCPU || used.stopped && waited >= hangTimeout {
				o.endSilent(used, o.isStalled(used), fmt.Sprintf("still loading after %v", waited))
				return errDied
			}
		}
	}
}

// setBack records an attempt that failed through no fault of the room's.
func (o *owner) setBack(why string) state {
	if o.setbacks++; o.setbacks == 1 {
		o.downSince = time.Now()
	}
	if problem := "cannot be restored yet: " + why; problem != o.snapshot().Problem {
		o.log().Warn("room cannot be restored yet", "why", why)
		o.change(func() { o.room.Problem = problem })
	}
	return waiting
}

// wait is the state between attempts.
func (o *owner) wait() state {
	if time.Since(o.downSince) > giveUpAfter {
		o.history.LastExit = o.snapshot().Problem
		return abandoning
	}
	pause := firstBackoff
	for i := 1; i < o.setbacks && pause < maxBackoff; i++ {
		pause *= 2
	}
	select {
	case <-time.After(min(pause, maxBackoff)):
		return restoring
	case <-o.condemned:
		return killing
	case <-o.s.leaving:
		return leaving
	case reply := <-o.restarts:
		reply <- errors.New("the room " + o.snapshot().Problem)
		return restoring
	}
}

// install makes the program now on disk the room's build, and keeps the old.
func (o *owner) install() error {
	o.dir.remove(newProgramFile)
	err := o.s.programs.link(context.Background(), o.s.currentSettings().Programs, o.snapshot().Game, o.dir.file(newProgramFile))
	if err != nil {
		return err
	}
	return o.dir.promoteProgram()
}
