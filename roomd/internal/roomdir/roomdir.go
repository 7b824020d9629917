// Package roomdir is a room's side of its directory: the lock, the journal, the
// checkpoints, the results, the replays and the exit record.
//
// Checkpoints and journal segments are numbered by generation. Checkpoint N and
// the segments from N on rebuild the room, and older files are removed only
// once checkpoint N has been synced.
package roomdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/protocol/control"
)

const (
	checkpointPrefix = control.CheckpointPrefix
	journalPrefix    = "journal-"
	// partialFile is a checkpoint or a result on its way to its name.
	partialFile = "partial"
)

// ErrLocked means that another process has the directory.
var ErrLocked = errors.New("another process has the room's directory")

// Dir is a locked room directory. It is for one goroutine.
type Dir struct {
	files
	lock *os.File
	seal seal

	// The open segment, which is nil if it could not be made.
	segment    *os.File
	generation uint64
	written    int64
	// segments lists the generations that a restore may need.
	segments []uint64
	// torn is why the open segment takes no more records, and gap why the
	// segments do not lead from the last checkpoint to the present.
	torn, gap error
	// dirty says that there is something for a checkpoint to cover.
	dirty bool

	replays replays

	// unsaved holds the results that are not on disk yet, oldest first.
	unsaved        []*control.Result
	resultsWritten uint64
	// saving is set while a goroutine writes, and saveErr if the last one failed.
	saving  bool
	saveErr error
	// retrying says that the open segment's generation has no checkpoint,
	// because writing it failed.
	retrying bool
	saved    chan Outcome
}

// Lock takes the directory at path. Results go to the directory results, which
// must be on the same file system.
func Lock(path, results string) (*Dir, error) {
	d := &Dir{files: files{path: path, results: results}, saved: make(chan Outcome, 1)}
	d.replays.files = d.files
	d.seal = seal{path: d.file(sealFile), boot: bootID()}
	var err error
	if d.lock, err = os.OpenFile(d.file(control.LockFile), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if err := d.Pulse(); err != nil {
		_ = d.lock.Close()
		if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
			return nil, ErrLocked
		}
		return nil, fmt.Errorf("lock the room's directory: %w", err)
	}
	// In place, so a full disk takes it. A hub reads an empty file as its own version.
	_, _ = d.lock.WriteAt(fmt.Appendln(nil, control.Version), 0)
	return d, nil
}

// Pulse takes the directory's lock, or lengthens it to show a hub that the room
// runs now. This kind of lock, unlike flock, tells a hub its holder and length,
// and needs no disk. The calls are raw, for the reason at [writeUnannounced].
func (d *Dir) Pulse() error {
	var now unix.Timespec
	_, _, _ = unix.RawSyscall(unix.SYS_CLOCK_GETTIME, unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&now)), 0)
	lock := unix.Flock_t{Type: unix.F_WRLCK, Len: time.Duration(now.Nano()).Milliseconds()}
	if _, _, errno := unix.RawSyscall(unix.SYS_FCNTL, d.lock.Fd(), unix.F_SETLK, uintptr(unsafe.Pointer(&lock))); errno != 0 {
		return errno
	}
	return nil
}

// RecordExit writes down why the process is about to end. Any goroutine may
// call it.
func (d *Dir) RecordExit(exit control.Exit) error {
	return os.WriteFile(d.file(string(exit)), nil, 0o600)
}

// Err says why a crash now could lose something, or is nil.
func (d *Dir) Err() error {
	if d.gap != nil {
		return d.gap
	}
	return d.saveErr
}

// files is the part of a [Dir] that never changes, so any goroutine may use it.
type files struct{ path, results string }

func (f files) file(name string) string { return filepath.Join(f.path, name) }

func (f files) numbered(prefix string, generation uint64) string {
	return f.file(fmt.Sprintf("%s%08d", prefix, generation))
}

// list returns the generations of the checkpoints and the segments, in order.
func (f files) list() (checkpoints, segments []uint64, err error) {
	entries, err := os.ReadDir(f.path)
	generations := func(prefix string) (found []uint64) {
		for _, entry := range entries {
			digits, ok := strings.CutPrefix(entry.Name(), prefix)
			if generation, err := strconv.ParseUint(digits, 10, 64); ok && err == nil {
				found = append(found, generation)
			}
		}
		slices.Sort(found)
		return found
	}
	return generations(checkpointPrefix), generations(journalPrefix), err
}

// prune removes the generations before keep. What stays goes the next time.
func (f files) prune(keep uint64) {
	checkpoints, segments, _ := f.list()
	for prefix, generations := range map[string][]uint64{checkpointPrefix: checkpoints, journalPrefix: segments} {
		for _, generation := range generations {
			if generation < keep {
				_ = os.Remove(f.numbered(prefix, generation))
			}
		}
	}
}

// write makes a file appear whole or not at all, and if durable makes it outlast
// a power cut.
func (f files) write(path string, data []byte, durable bool) error {
	partial, err := os.OpenFile(f.file(partialFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = partial.Write(data); err == nil && durable {
		err = partial.Sync()
	}
	if err = errors.Join(err, partial.Close()); err == nil {
		err = os.Rename(partial.Name(), path)
	}
	if err != nil {
		_ = os.Remove(partial.Name())
		return err
	}
	if !durable {
		return nil
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
