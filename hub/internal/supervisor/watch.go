package supervisor

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// A room has hung after hangTimeout without a heartbeat. The time is counted in
// wake-ups of the hub, so a hub that was itself stopped or starved adds one
// strike, however long it was away, and then reads the heartbeats that queued.
const (
	hangTimeout    = 2 * time.Second
	strikeInterval = 250 * time.Millisecond
	hangStrikes    = 4
	// firstStrike is longer than the heartbeat's period, so the timer of a room
	// that sends statuses never fires.
	firstStrike = hangTimeout - (hangStrikes-1)*strikeInterval

	// A silent process that waits for a processor or a disk, and has used less than
	// spinCPU, is stalled and not hung. A successor would fare no better, so it
	// gets stallTimeout, and no blame.
	spinCPU      = 200 * time.Millisecond
	stallTimeout = 10 * time.Second
	stallStrikes = hangStrikes + int((stallTimeout-hangTimeout)/strikeInterval)

	// quietLimit is how long a pulse stands in for statuses. After that the room
	// runs, but cannot be reached.
	quietLimit = control.QuietInterval + 5*time.Second

	// proofTime proves a restored process that has no step to run, and a match
	// that waits for its players gets up to proofRounds of it. Both are shorter
	// than a room's wait for its first checkpoint, so the checkpoint of the old
	// build is there for as long as an upgrade can be undone.
	proofTime   = time.Second
	proofRounds = 5
)

// watch is the state of a room that has a process.
func (o *owner) watch() state {
	l := o.conn
	statuses := l.watch()
	watchdog := time.NewTimer(firstStrike)
	defer watchdog.Stop()
	// lastStalled is the latest strike at which the machine was to blame.
	strikes, lastStalled := 0, 0
	var cpuAtFirstStrike time.Duration
	// The first status is due now, and a pulse stands in for it as for any other.
	heardAt := time.Now().Add(-control.QuietInterval)
	beats := openPulse(o.dir.file(control.LockFile))
	defer beats.close()

	var proof <-chan time.Time
	if o.unproven {
		proof = time.After(proofTime)
	}
	rounds := 0
	// answered is not nil once the time is up. A process that has hung meanwhile
	// must not pass, so its tick loop has yet to answer.
	var answered <-chan struct{}
	// An adopted room has no phase or step until it reports.
	first := o.snapshot()
	// refusal is not nil once this process has been asked to suspend.
	var refusal <-chan error

	for {
		restarts := o.restarts
		if o.unproven || o.upgrade.reply != nil {
			restarts = nil
		}
		if o.upgrade.reply != nil && !o.unproven && refusal == nil {
			refusal = suspend(l)
		}
		select {
		case <-o.process.exited:
			return exited
		case <-o.condemned:
			return killing
		case <-o.s.leaving:
			return leaving
		case o.upgrade.reply = <-restarts:
		case err := <-refusal:
			refusal = nil
			o.upgrade.answer(err)
		case <-proof:
			if rounds++; o.unproven && o.snapshot().Paused && rounds < proofRounds {
				proof = time.After(proofTime)
			} else if o.unproven {
				answered = l.probe()
			}
		case <-answered:
			o.proved()
		case report := <-statuses:
			strikes, heardAt = 0, time.Now()
			watchdog.Reset(firstStrike)
			o.mirror(l, report)
			o.configureIfStale()
			if first.Phase == "" {
				first = o.snapshot()
			}
			if report.GetStep() != first.Step || play.Phase(report.GetPhase()) != play.Playing {
				o.proved()
			}
		case <-watchdog.C:
			if wait, alive := beats.check(); alive && time.Since(heardAt) < quietLimit {
				strikes = 0
				watchdog.Reset(wait)
				o.configureIfStale()
				continue
			}
			strikes++
			watchdog.Reset(strikeInterval)
			used := readUsage(o.process.pid)
			if o.endIfTooLarge(used) {
				return exited
			}
			if strikes == 1 {
				cpuAtFirstStrike, lastStalled = used.cpu, 0
			}
			if strikes < hangStrikes {
				continue
			}
			used.cpu -= cpuAtFirstStrike
			if o.isStalled(used) {
				lastStalled = strikes
			}
			// One whose stall has only just ended may have a heartbeat on its way.
			if stalled := strikes <= lastStalled+1; !stalled || strikes == stallStrikes {
				o.endSilent(used, stalled, fmt.Sprintf("no heartbeat for %v", firstStrike+time.Duration(strikes-1)*strikeInterval))
				return exited
			}
		}
	}
}

func (o *owner) configureIfStale() {
	o.s.mu.Lock()
	stale := o.conn.settings != o.wanted()
	o.s.mu.Unlock()
	if stale {
		o.s.workers.Go(func() { o.configure(context.Background()) })
	}
}

// suspend asks a room to checkpoint and exit. The channel speaks only if the
// room refuses: its exit, or its silence, is for watch to notice.
func suspend(l *link) <-chan error {
	refusal := make(chan error, 1)
	go func() {
		if _, err := l.Suspend(l.ctx, &control.Empty{}); status.Code(err) == codes.DataLoss {
			refusal <- fmt.Errorf("the room plays on, since it cannot write a checkpoint: %s", status.Convert(err).Message())
		}
	}()
	return refusal
}

// endIfTooLarge ends a silent process that has passed the memory limit. One
// whose tick loop still runs enforces the limit itself.
func (o *owner) endIfTooLarge(used usage) bool {
	if used.resident <= o.s.currentSettings().MemoryLimit {
		return false
	}
	o.verdict = &overMemory
	o.process.kill()
	return true
}

// isStalled reports whether the machine is to blame for the process's silence,
// given what the process has used in that time.
func (o *owner) isStalled(used usage) bool {
	return !used.stopped && used.cpu < spinCPU && waitsForMachine(o.process.pid)
}

// endSilent ends a process that has gone silent.
func (o *owner) endSilent(used usage, stalled bool, symptom string) {
	switch {
	case used.stopped:
		o.verdict = &cause{text: "stopped by a signal: " + symptom}
		o.process.kill()
	case stalled:
		o.verdict = &cause{text: "stalled by a busy processor or disk: " + symptom}
		o.process.kill()
	default:
		o.verdict = &cause{text: "hung: " + symptom, fault: true}
		o.process.abort()
	}
}
