package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// The first restart is at once. While hubs go on failing before they have
	// run for steadyAfter, the pause doubles from minPause to maxPause.
	minPause    = 100 * time.Millisecond
	maxPause    = 10 * time.Second
	steadyAfter = 30 * time.Second
	// settleLimit bounds the wait for the last processes of a hub that has stopped.
	settleLimit = 2 * time.Second
	// roomsLimit is how long rooms with no hub have to save.
	roomsLimit = 20 * time.Second
	// A hub's time is counted in beats, so a frozen container's does not count.
	beat = 250 * time.Millisecond
)

// keeper runs one hubd after another. When none runs, its children are rooms.
type keeper struct {
	command  []string
	env      []string
	watchdog time.Duration
	// orders has the operator's signals, and deaths has SIGCHLD.
	orders, deaths chan os.Signal
	notices        <-chan notice
	// stopping is set once the container has been told to stop.
	stopping bool
}

func keep(command []string, watchdog time.Duration) error {
	// Rooms that lose their hub then come here even if this is not PID 1.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot adopt orphans: %w", err)
	}
	socket, notices, err := listenForNotices()
	if err != nil {
		return err
	}
	k := &keeper{
		command: command, watchdog: watchdog, notices: notices, orders: make(chan os.Signal, 8), deaths: make(chan os.Signal, 1),
		env: append(os.Environ(), "NOTIFY_SOCKET="+socket, "WATCHDOG_PID=", fmt.Sprint("WATCHDOG_USEC=", watchdog.Microseconds())),
	}
	signal.Notify(k.orders, unix.SIGTERM, unix.SIGINT, unix.SIGHUP)
	signal.Notify(k.deaths, unix.SIGCHLD)
	signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE) // Outlive a reader of the log.
	return k.run()
}

func (k *keeper) run() error {
	var pause time.Duration
	for {
		began := time.Now()
		served, err := k.runHub()
		switch {
		case err == nil:
			k.waitFor(settleLimit, func() bool { return k.stopping || !hasRooms() && !visited() })
		case !served:
			k.waitFor(beat, func() bool { return !hasRooms() }) // An idle roomd ends with its hub.
		}
		// Success with no room left is a drain or a shutdown, and must stay one. A
		// hub that cannot start is for the container's owner to see and retry,
		// unless that would cost a match.
		if k.stopping || (err == nil || !served) && !hasRooms() {
			k.stopRooms()
			return err
		}
		if time.Since(began) > steadyAfter {
			pause = 0
		}
		say("starting hubd again in %v", pause)
		if k.waitFor(pause, func() bool { return k.stopping }) {
			k.stopRooms()
			return err
		}
		pause = min(max(2*pause, minPause), maxPause)
	}
}

// runHub runs one hubd to its end, and reports whether it was ever ready.
func (k *keeper) runHub() (served bool, err error) {
	cmd := exec.Command(k.command[0], k.command[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = k.env, os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		say("%v", err)
		return false, statusError(1)
	}
	defer func() { _ = cmd.Process.Release() }()
	h := &hub{pid: cmd.Process.Pid, watchdog: k.watchdog}
	beats := time.NewTicker(beat)
	defer beats.Stop()
	for {
		select {
		case <-beats.C:
			h.age(beat)
		case n := <-k.notices:
			if n.pid == h.pid {
				h.hear(n.line)
			}
		case order := <-k.orders:
			if order == unix.SIGHUP {
				h.reload()
			} else {
				k.stopping = true
				h.stop()
			}
		case <-k.deaths:
			if status, _ := reap(h.pid); status != nil {
				if err = failure(*status); err != nil {
					say("hubd ended (%s)", describe(*status))
				}
				return h.served, err
			}
		}
	}
}

// waitFor passes time while there is no hub, and reports whether done came true.
func (k *keeper) waitFor(limit time.Duration, done func() bool) bool {
	timeout := time.After(limit)
	for !done() {
		select {
		case <-timeout:
			return false
		case order := <-k.orders:
			k.stopping = k.stopping || order != unix.SIGHUP // The next hub reads its settings anyway.
		case <-k.deaths:
			reap(0)
		case <-k.notices:
		case <-time.After(beat): // No signal tells of a visitor's end.
		}
	}
	return true
}

// stopRooms does what a hub that was stuck or absent could not.
func (k *keeper) stopRooms() {
	if !hasRooms() {
		return
	}
	say("telling the rooms to save and stop")
	signalChildren(unix.SIGTERM)
	if !k.waitFor(roomsLimit, func() bool { return !hasRooms() }) {
		say("killing the rooms that did not stop in %v", roomsLimit)
		signalChildren(unix.SIGKILL)
	}
}

func hasRooms() bool {
	_, more := reap(0)
	return more
}

func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", program.Name, fmt.Sprintf(format, args...))
}
