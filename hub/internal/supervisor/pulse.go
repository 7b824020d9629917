package supervisor

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// pulse reads the heartbeats of a quiet room, which sends no status for them. They
// show in the length of its lock.
type pulse struct{ lock *os.File }

// openPulse returns one that shows no life if the file cannot be opened.
func openPulse(path string) pulse {
	lock, _ := os.Open(path)
	return pulse{lock}
}

func (p pulse) close() { _ = p.lock.Close() }

// check reports whether the last heartbeat is recent, and how long it will be so.
// That is rounded up to a shared grid, so the hub wakes once for many rooms.
func (p pulse) check() (wait time.Duration, alive bool) {
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	var clock unix.Timespec
	if unix.FcntlFlock(p.lock.Fd(), unix.F_GETLK, &lock) != nil || unix.ClockGettime(unix.CLOCK_MONOTONIC, &clock) != nil {
		return 0, false
	}
	now, beat := time.Duration(clock.Nano()), time.Duration(lock.Len)*time.Millisecond
	due := beat + firstStrike
	return (due + strikeInterval).Truncate(strikeInterval) - now, lock.Type != unix.F_UNLCK && beat <= now && now < due
}
