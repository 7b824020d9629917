package host

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/protocol/control"
)

// maxLogBytes is the size at which the log replaces the old log. It is checked
// at each heartbeat, since a game's printing does not pass through here.
const maxLogBytes = 1 << 20

// output sends all that the process prints to the room's log.
//
// The process starts with pipes to the hub, which would kill it at its first
// write after the hub's death. And go-plugin replaces os.Stdout and os.Stderr
// with pipes that would block it.
type output struct {
	// stdout and stderr are descriptors 1 and 2, from before go-plugin ran.
	stdout, stderr *os.File
	// discarding says that the log could not be opened.
	discarding bool
}

func newOutput() *output { return &output{stdout: os.Stdout, stderr: os.Stderr} }

func (o *output) logger() *slog.Logger { return slog.New(slog.NewTextHandler(o.stderr, nil)) }

func (o *output) redirect() error {
	os.Stdout, os.Stderr = o.stdout, o.stderr
	// Without this file a crash still shows in the log and the exit status.
	if crash, err := os.OpenFile(control.CrashFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		_ = errors.Join(debug.SetCrashOutput(crash, debug.CrashOptions{}), crash.Close())
	}
	if err := o.openLog(); err != nil {
		return fmt.Errorf("redirect the room's output: %w", err)
	}
	o.rotateIfFull() // A room that keeps crashing may never reach a heartbeat.
	return nil
}

func (o *output) openLog() error {
	log, err := os.OpenFile(control.LogFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if o.discarding = err != nil; o.discarding {
		if log, err = os.OpenFile(os.DevNull, os.O_WRONLY, 0); err != nil {
			return err
		}
	}
	return errors.Join(unix.Dup3(int(log.Fd()), unix.Stdout, 0), unix.Dup3(int(log.Fd()), unix.Stderr, 0), log.Close())
}

// rotateIfFull leaves what fails for the next heartbeat.
func (o *output) rotateIfFull() {
	// A raw call leaves Go's monitor thread asleep.
	size, _, errno := unix.RawSyscall(unix.SYS_LSEEK, uintptr(unix.Stderr), 0, io.SeekEnd)
	full := errno == 0 && size >= maxLogBytes
	if full && os.Rename(control.LogFile, control.OldLogFile) != nil {
		_ = o.stderr.Truncate(0)
	}
	if full || o.discarding {
		_ = o.openLog()
	}
}
