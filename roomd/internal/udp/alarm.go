package udp

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// alarm wakes a room for its next tick. It is an epoll instance, which Go's poller
// watches, around a timerfd and the socket.
//
// Given the socket itself, Go's poller would wake the process for every datagram.
// And a Go timer, like any system call that Go's scheduler hears of, also wakes the
// runtime's monitor thread, which then polls every 20 µs until the tick is over.
type alarm struct {
	poller           *os.File
	pollerFD, timer  int
	rung             chan struct{}
	at               time.Duration
	socketIsListened bool
}

func (a *alarm) open(socket int) (err error) {
	if a.pollerFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return err
	}
	if a.timer, err = unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC); err != nil {
		return errors.Join(err, unix.Close(a.pollerFD))
	}
	err = errors.Join(
		unix.SetNonblock(a.pollerFD, true),
		unix.EpollCtl(a.pollerFD, unix.EPOLL_CTL_ADD, a.timer, &unix.EpollEvent{Events: unix.EPOLLIN}),
		unix.EpollCtl(a.pollerFD, unix.EPOLL_CTL_ADD, socket, &unix.EpollEvent{}),
	)
	a.poller, a.rung = os.NewFile(uintptr(a.pollerFD), "epoll"), make(chan struct{}, 1)
	raw, rawErr := a.poller.SyscallConn()
	if err := errors.Join(err, rawErr); err != nil {
		return errors.Join(err, a.close())
	}
	// Go's poller reports each new event, so none needs to be read. The goroutine
	// ends, with an error, when the poller is closed.
	go raw.Read(a.ring) //nolint:errcheck // See above.
	return nil
}

func (a *alarm) ring(uintptr) (done bool) {
	select {
	case a.rung <- struct{}{}:
	default:
	}
	return false
}

func (a *alarm) close() error { return errors.Join(a.poller.Close(), unix.Close(a.timer)) }

// Wake returns a channel that is signalled at the given time since the epoch or,
// with listen, when a datagram arrives that the last [Socket.Drain] did not take.
// It may also be signalled for an earlier call.
func (s *Socket) Wake(at time.Duration, listen bool) <-chan struct{} {
	a := &s.alarm
	// Neither call can fail, on descriptors that exist.
	if listen != a.socketIsListened {
		var event unix.EpollEvent
		if a.socketIsListened = listen; listen {
			event.Events = unix.EPOLLIN
		}
		_ = unix.EpollCtl(a.pollerFD, unix.EPOLL_CTL_MOD, s.fd, &event)
	}
	if wait := at - time.Since(s.clock.epoch); at != a.at || wait <= 0 {
		a.at = at
		setting := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(max(1, wait)))}
		_, _, _ = unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, uintptr(a.timer), 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	}
	return a.rung
}
