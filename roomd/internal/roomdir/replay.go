package roomdir

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/control"
)

const (
	// replayBufferBytes holds what a busy match records between two checkpoints.
	replayBufferBytes = 32 << 10
	// maxUnwrittenBytes is what may wait for the disk before a replay is cut short.
	maxUnwrittenBytes = 1 << 20
	// Replays leave this much of the disk to journals and the store, or a
	// sixteenth of a small one.
	reservedDiskBytes = 64 << 20
	// maxUncollected bounds the complete replays of a room that has no hub.
	maxUncollected = 8
	// scanBytes is the piece in which an earlier process's file is read.
	scanBytes = 64 << 10
)

// replays writes the room's replay files. What is recorded waits in memory until
// the next checkpoint: a restore records again all that came after that. No
// failure here is the match's concern, and the worst is a replay that ends early.
type replays struct {
	files
	enabled bool

	// matchID is the match being recorded, if any, and cut says that the rest of
	// it is left out. A frame builds on the one before, so a gap cannot be mended.
	matchID string
	cut     bool
	// file is opened by the first flush. It holds size bytes of whole records.
	file      *os.File
	size      int64
	unwritten []byte

	// ended lists the matches whose files are complete once a checkpoint follows.
	ended   []string
	written uint64
}

// SetRecording says whether to keep replays. Turning it off cuts short the one
// being made, and turning it on takes effect at the next match.
func (d *Dir) SetRecording(enabled bool) {
	d.replays.enabled, d.replays.cut = enabled, d.replays.cut || !enabled
}

// Replays returns how many replay files this process has completed, and the size
// of the one being made.
func (d *Dir) Replays() (written uint64, recordingBytes int64) {
	return d.replays.written, d.replays.size
}

// Record adds whole records to a match's replay, and last says that it is
// complete. Until then it only copies them.
func (d *Dir) Record(matchID string, data []byte, last bool) {
	r := &d.replays
	if matchID != r.matchID {
		r.matchID, r.cut = matchID, !r.enabled
		r.unwritten = slices.Grow(r.unwritten, replayBufferBytes)
	}
	if len(r.unwritten)+len(data) > maxUnwrittenBytes {
		r.flush()
	}
	total := len(r.unwritten) + len(data)
	if r.cut = r.cut || total > maxUnwrittenBytes || r.size+int64(total) > replay.MaxSize; !r.cut {
		r.unwritten = append(r.unwritten, data...)
	}
	if last {
		r.flush()
		_ = r.file.Close()
		r.ended = append(r.ended, matchID)
		r.matchID, r.file, r.size, r.unwritten = "", nil, 0, r.unwritten[:0]
	}
}

// flush keeps for the next time what it cannot write.
func (r *replays) flush() {
	if len(r.unwritten) == 0 || !r.diskHasSpace() || r.file == nil && r.open() != nil {
		return
	}
	if r.size+int64(len(r.unwritten)) > replay.MaxSize { // An earlier process filled it.
		r.cut, r.unwritten = true, r.unwritten[:0]
		return
	}
	if _, err := r.file.WriteAt(r.unwritten, r.size); err != nil {
		_ = r.file.Truncate(r.size) // The next write covers the torn piece anyway.
		return
	}
	r.size, r.unwritten = r.size+int64(len(r.unwritten)), r.unwritten[:0]
}

func (r *replays) diskHasSpace() bool {
	var disk unix.Statfs_t
	if unix.Statfs(r.path, &disk) != nil {
		return false
	}
	block := uint64(disk.Bsize)
	return disk.Bavail*block >= min(reservedDiskBytes, disk.Blocks*block/16)
}

// open goes on from the last whole record that an earlier process wrote.
func (r *replays) open() error {
	file, err := os.OpenFile(r.files.file(r.matchID+control.RecordingSuffix), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	size, err := wholeLength(file)
	if err == nil {
		err = file.Truncate(size)
	}
	if err != nil {
		return errors.Join(err, file.Close())
	}
	r.file, r.size = file, size
	return nil
}

// wholeLength is [replay.Whole] for a file that may be larger than the room's
// memory limit.
func wholeLength(file *os.File) (length int64, err error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	piece := make([]byte, min(info.Size(), scanBytes))
	for length < info.Size() {
		n, err := file.ReadAt(piece, length)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		whole := replay.Whole(piece[:n])
		if length += int64(whole); whole > 0 {
			continue
		}
		if n < len(piece) || len(piece) >= maxUnwrittenBytes { // No record is longer.
			break
		}
		piece = make([]byte, 2*len(piece))
	}
	return length, nil
}

// complete hands over the files of matches that no restore will play again.
func (r *replays) complete(matches []string) {
	if len(matches) == 0 {
		return
	}
	for _, match := range matches {
		if os.Rename(r.files.file(match+control.RecordingSuffix), r.files.file(match+control.ReplaySuffix)) == nil {
			r.written++
		}
	}
	r.ended = slices.DeleteFunc(r.ended, func(match string) bool { return slices.Contains(matches, match) })
	waiting := r.oldestFirst(control.ReplaySuffix)
	for _, match := range waiting[:max(0, len(waiting)-maxUncollected)] {
		_ = os.Remove(r.files.file(match + control.ReplaySuffix))
	}
}

// endOrphans follows a restore. It finds the files that the last process did not
// live to complete, and those of matches that were lost with the journal.
func (r *replays) endOrphans() {
	for _, match := range r.oldestFirst(control.RecordingSuffix) {
		if match != r.matchID && !slices.Contains(r.ended, match) {
			r.ended = append(r.ended, match)
		}
	}
}

// oldestFirst returns the matches that have a file with the given suffix.
func (r *replays) oldestFirst(suffix string) (matches []string) {
	entries, _ := os.ReadDir(r.path)
	var found []os.FileInfo
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			found = append(found, info)
		}
	}
	slices.SortFunc(found, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range found {
		matches = append(matches, strings.TrimSuffix(info.Name(), suffix))
	}
	return matches
}
