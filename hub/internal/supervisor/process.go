package supervisor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// traceTimeout is how long a hung process has to write its stacks.
	traceTimeout = 700 * time.Millisecond
	// killTimeout bounds the wait for a process that is stuck in the kernel.
	killTimeout = 5 * time.Second
)

// process is a handle on one process. It goes through a pidfd, so it can never
// signal a stranger who got the same pid, and waits without holding a thread.
type process struct {
	pid   int
	pidfd *os.File
	// exited is closed when the process has ended and let go of its files.
	exited chan struct{}
	// status is set before that, if the process is a child of this one.
	status *os.ProcessState
}

// watchProcess opens a handle on pid. child is nil for an adopted process.
func watchProcess(pid int, child *os.Process) (*process, error) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, fmt.Errorf("open a pidfd, which needs Linux 5.3: %w", err)
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	p := &process{pid: pid, pidfd: os.NewFile(uintptr(fd), "pidfd"), exited: make(chan struct{})}
	raw, err := p.pidfd.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, p.pidfd.Close())
	}
	go func() {
		if raw.Read(isReadable) != nil {
			return // Released.
		}
		if child != nil {
			p.status, _ = child.Wait() // Without a status it counts as killed.
		}
		close(p.exited)
	}()
	return p, nil
}

func isReadable(fd uintptr) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// lockHolder returns the process that has locked the file, or nil. The pid comes
// from the kernel, and not from anything that could have gone stale.
func lockHolder(path string) (*process, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var candidate *process
	for {
		lock := unix.Flock_t{Type: unix.F_WRLCK}
		err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock)
		if candidate != nil {
			// It still has the lock, so the pidfd was not opened on a successor.
			if err == nil && lock.Type != unix.F_UNLCK && int(lock.Pid) == candidate.pid {
				return candidate, nil
			}
			candidate.release()
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("test the lock on %s: %w", path, err)
		case lock.Type == unix.F_UNLCK:
			return nil, nil
		case lock.Pid <= 0:
			return nil, fmt.Errorf("%s is locked by a process in another container", path)
		}
		if candidate, err = watchProcess(int(lock.Pid), nil); err != nil && !errors.Is(err, unix.ESRCH) {
			return nil, err
		}
	}
}

// signal has no effect on a process that has ended.
func (p *process) signal(signal unix.Signal) {
	if raw, err := p.pidfd.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.PidfdSendSignal(int(fd), signal, nil, 0) })
	}
}

func (p *process) waitExit(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// kill ends the process, and waits until its port and lock are free.
func (p *process) kill() {
	p.signal(unix.SIGKILL)
	p.waitExit(killTimeout)
}

// abort is kill after a signal at which Go prints every goroutine's stack.
func (p *process) abort() {
	p.signal(unix.SIGABRT)
	if !p.waitExit(traceTimeout) {
		p.kill()
	}
}

// state returns how a child ended, or nil if that is not known.
func (p *process) state() *os.ProcessState {
	select {
	case <-p.exited:
		return p.status
	default:
		return nil
	}
}

// release closes the handle, and leaves the process alone.
func (p *process) release() { _ = p.pidfd.Close() }
