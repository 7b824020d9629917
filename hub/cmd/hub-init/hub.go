package main

import (
	"time"

	"golang.org/x/sys/unix"
)

const (
	// answerLimit is how long a hub has to begin to stop. Docker kills the
	// container after 10 s, and the rooms need their turn.
	answerLimit = 4 * time.Second
	// traceLimit is how long a stuck hub has to print its stacks.
	traceLimit = time.Second
)

// phase is how far a hubd has come. It only ever goes forward.
type phase int

const (
	starting phase = iota
	serving
	told // to stop, with no answer yet
	stopping
	aborted
)

// hub watches one hubd, and ends it if it overstays a phase.
type hub struct {
	pid      int
	watchdog time.Duration
	phase    phase
	// spent is the time in this phase, or since the last sign of life.
	spent time.Duration
	// served is set once it has been ready, and reloadOwed by a SIGHUP before
	// that, which might have killed it.
	served, reloadOwed bool
}

func (h *hub) limit() time.Duration {
	return [...]time.Duration{
		starting: 3 * h.watchdog,
		serving:  h.watchdog,
		told:     answerLimit,
		stopping: 3 * h.watchdog,
		aborted:  traceLimit,
	}[h.phase]
}

func (h *hub) enter(next phase) {
	if next > h.phase {
		h.phase, h.spent = next, 0
	}
}

func (h *hub) hear(line string) {
	switch line {
	case noticeReady:
		h.served = true
		h.enter(serving)
		if h.reloadOwed {
			h.reload()
		}
	case noticeAlive:
		if h.phase == serving {
			h.spent = 0
		}
	case noticeStopping:
		h.enter(stopping)
	}
}

func (h *hub) age(by time.Duration) {
	switch h.spent += by; {
	case h.spent <= h.limit():
	case h.phase == aborted:
		h.signal(unix.SIGKILL)
	default:
		say("hubd has been stuck for %v, and is being killed", h.limit())
		h.signal(unix.SIGABRT) // Go prints every goroutine's stack.
		h.enter(aborted)
	}
}

func (h *hub) reload() {
	if h.reloadOwed = !h.served; h.served {
		h.signal(unix.SIGHUP)
	}
}

// stop sends SIGINT. At SIGTERM the hub would leave its rooms playing, to be
// killed with the container.
func (h *hub) stop() {
	h.signal(unix.SIGINT)
	h.enter(told)
}

func (h *hub) signal(signal unix.Signal) { _ = unix.Kill(h.pid, signal) }
