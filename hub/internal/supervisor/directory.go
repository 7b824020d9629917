package supervisor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
)

// The hub's files in a room's directory.
const (
	recordFile = "room.json"
	// endedFile is the record under another name. A rename needs no free space.
	endedFile   = "ended.json"
	historyFile = "history.json"
	// programFile is a hard link to the room's build, which keeps the build for
	// exactly as long as a room uses it.
	programFile    = "roomd"
	oldProgramFile = control.FallbackFile
	newProgramFile = "roomd.new"
)

const (
	maxReports = 10
	// A hub that was killed in mid-fork holds its lock until the child's exec.
	lockRetries    = 20
	lockRetryPause = 10 * time.Millisecond
)

// record is what a hub must know of a room that cannot speak for itself.
type record struct {
	Number    int               `json:"number"`
	Port      int               `json:"port"`
	Game      string            `json:"game"`
	Options   game.Options      `json:"options"`
	Permanent bool              `json:"permanent"`
	Countdown time.Duration     `json:"countdown_ns"`
	Metadata  map[string]string `json:"metadata"`
	Created   time.Time         `json:"created"`
	Epoch     uint64            `json:"epoch,omitempty"`
}

// history is what has happened to a room's processes. Losing it loses no match.
type history struct {
	Restarts int         `json:"restarts"`
	LastExit string      `json:"last_exit"`
	Faults   []time.Time `json:"faults"`
}

// directory is the hub's side of a room's directory.
type directory struct {
	path string

	// mu keeps a new record from reviving a room that was marked as ended.
	mu    sync.Mutex
	ended bool
}

func (d *directory) file(name string) string { return filepath.Join(d.path, name) }

func (d *directory) has(name string) bool {
	_, err := os.Lstat(d.file(name))
	return err == nil
}

// remove is for files that may be absent, and do no harm if they stay.
func (d *directory) remove(name string) { _ = os.Remove(d.file(name)) }

func (d *directory) make() error {
	if err := os.Mkdir(d.path, 0o700); err != nil {
		return fmt.Errorf("make the room's directory: %w", err)
	}
	return nil
}

func (d *directory) readRecord(room *Room) error {
	data, err := os.ReadFile(d.file(recordFile))
	if err != nil {
		return err
	}
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		return fmt.Errorf("%s is damaged: %w", recordFile, err)
	}
	if r.Number < 1 || r.Port < 1 || r.Port > maxPort {
		return fmt.Errorf("%s is damaged: it has number %d and port %d", recordFile, r.Number, r.Port)
	}
	room.Number, room.Port, room.Created, room.Epoch = r.Number, r.Port, r.Created, r.Epoch
	room.Spec = Spec{Game: r.Game, Options: r.Options, Permanent: r.Permanent, Countdown: r.Countdown, Metadata: r.Metadata}
	return nil
}

func (d *directory) writeRecord(room Room, durable bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended {
		return ErrNoRoom
	}
	err := d.writeJSON(recordFile, durable, record{
		Number: room.Number, Port: room.Port, Created: room.Created, Epoch: room.Epoch,
		Game: room.Game, Options: room.Options, Permanent: room.Permanent, Countdown: room.Countdown, Metadata: room.Metadata,
	})
	if err != nil {
		return fmt.Errorf("record the room: %w", err)
	}
	return nil
}

// syncRecord makes a new room outlast a power cut. The room may have ended
// already, and reports a faulty disk itself.
func (d *directory) syncRecord() {
	for _, path := range []string{d.file(carriedCheckpoint), d.file(recordFile), d.path, filepath.Dir(d.path)} {
		_ = datadir.Sync(path)
	}
}

// markEnded makes sure that no later hub restores the room.
func (d *directory) markEnded() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := os.Rename(d.file(recordFile), d.file(endedFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("mark the room as ended: %w", err)
	}
	d.ended = true
	return nil
}

func (d *directory) readHistory() history {
	var h history
	if data, err := os.ReadFile(d.file(historyFile)); err != nil || json.Unmarshal(data, &h) != nil {
		return history{}
	}
	return h
}

func (d *directory) writeHistory(h history) { _ = d.writeJSON(historyFile, false, h) }

func (d *directory) writeJSON(name string, durable bool, value any) error {
	data, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	partial := name + ".partial"
	defer d.remove(partial)
	if err := os.WriteFile(d.file(partial), append(data, '\n'), 0o600); err != nil {
		return err
	}
	if durable {
		if err := datadir.Sync(d.file(partial)); err != nil {
			return err
		}
	}
	return os.Rename(d.file(partial), d.file(name))
}

var exitRecords = []control.Exit{control.ExitClosed, control.ExitSaved, control.ExitUnsaved, control.ExitMemory, control.ExitMoved}

func (d *directory) exitRecord() control.Exit {
	for _, exit := range exitRecords {
		if d.has(string(exit)) {
			return exit
		}
	}
	return ""
}

// protocol returns the control version of the process that has the lock.
func (d *directory) protocol() int {
	data, _ := os.ReadFile(d.file(control.LockFile))
	if version, err := strconv.Atoi(firstLine(data)); err == nil {
		return version
	}
	return control.Version
}

// crashLine returns the first line of the last process's crash, if it crashed.
func (d *directory) crashLine() string {
	file, err := os.Open(d.file(control.CrashFile))
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxExcerpt))
	return firstLine(start)
}

// clearRemains removes what an ended process left, so that it cannot be taken
// for the next one's: its exit record, its crash, and go-plugin's leftovers.
func (d *directory) clearRemains() {
	entries, _ := os.ReadDir(d.path)
	for _, entry := range entries {
		name := entry.Name()
		if name == control.CrashFile || strings.HasPrefix(name, "plugin") || slices.Contains(exitRecords, control.Exit(name)) {
			d.remove(name)
		}
	}
}

// promoteProgram makes the new build the room's, and keeps the old one. At every
// moment the room has a program.
func (d *directory) promoteProgram() error {
	defer d.remove(newProgramFile) // A rename between links to one file does nothing.
	d.remove(oldProgramFile)
	if err := os.Link(d.file(programFile), d.file(oldProgramFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(d.file(newProgramFile), d.file(programFile))
}

// demoteProgram undoes promoteProgram.
func (d *directory) demoteProgram() error {
	if err := os.Rename(d.file(oldProgramFile), d.file(programFile)); err != nil {
		return err
	}
	d.remove(oldProgramFile)
	return nil
}

func (d *directory) discard() error {
	return errors.Join(d.markEnded(), os.RemoveAll(d.path))
}

// keepAsReport moves the directory among the bug reports, and returns its path.
func (d *directory) keepAsReport(reports string) (string, error) {
	d.remove(control.SocketFile)
	report := filepath.Join(reports, time.Now().UTC().Format("20060102T150405Z-")+filepath.Base(d.path))
	if err := os.Rename(d.path, report); err != nil {
		return "", errors.Join(err, d.discard())
	}
	entries, err := os.ReadDir(reports) // In order of name, and so of age.
	for _, old := range entries[:max(0, len(entries)-maxReports)] {
		err = errors.Join(err, os.RemoveAll(filepath.Join(reports, old.Name())))
	}
	return report, err
}

// lockFolder keeps a second hub from supervising the same rooms.
func lockFolder(path string) (unlock func(), err error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("lock the rooms: %w", err)
	}
	for range lockRetries {
		if err = unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) {
			break
		}
		time.Sleep(lockRetryPause)
	}
	if err != nil {
		_ = folder.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, fmt.Errorf("another hub supervises the rooms in %s", path)
		}
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = folder.Close() }, nil
}

// HasRooms reports whether an earlier hub left rooms in a data directory.
func HasRooms(dataDir string) bool {
	entries, _ := os.ReadDir(filepath.Join(dataDir, roomsFolder))
	return len(entries) > 0
}
