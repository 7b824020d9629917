package host

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// parent is the process that started this one. The kernel's own signal for a
// parent's death would come when the thread that forked ends.
type parent struct {
	pidfd *os.File
	// gone is closed when it has ended.
	gone chan struct{}
}

func watchParent() (*parent, error) {
	pid := os.Getppid()
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	p := &parent{pidfd: os.NewFile(uintptr(fd), "pidfd"), gone: make(chan struct{})}
	raw, err := p.pidfd.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, p.pidfd.Close())
	}
	go func() {
		if raw.Read(func(uintptr) bool { return os.Getppid() != pid }) == nil {
			close(p.gone)
		}
	}()
	return p, nil
}

// release ends the watch.
func (p *parent) release() { _ = p.pidfd.Close() }
