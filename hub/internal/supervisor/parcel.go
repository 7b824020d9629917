package supervisor

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/control"
)

const (
	// carriedCheckpoint is the first checkpoint of a room that came from another hub.
	carriedCheckpoint = control.CheckpointPrefix + "00000001"
	// arrivingFile lies beside the held file until the room has run on this hub.
	arrivingFile = "arriving"
)

// Parcel is a room on its way to another hub.
type Parcel struct {
	Room       Room
	Checkpoint []byte
	// Whole says that the room never went past the checkpoint.
	Whole     bool
	Recording Recording
}

// Recording is the replay of a match in progress, from some offset on.
type Recording struct {
	MatchID string
	Offset  int64
	Data    []byte
}

// Extend returns the recording with its next piece, or else that piece alone.
func (r Recording) Extend(next Recording) Recording {
	if next.MatchID != r.MatchID || next.Offset != r.Offset+int64(len(r.Data)) {
		return next
	}
	r.Data = append(r.Data, next.Data...)
	return r
}

// Checkpoint is one that a room has written.
type Checkpoint struct {
	// Name tells it from the room's others.
	Name    string
	Data    []byte
	Written time.Time
}

// Checkpoint reads a room's newest from disk, unless that is the one named known,
// and so costs the room nothing. It also works once the supervisor is closed.
func (s *Supervisor) Checkpoint(id, known string) (_ Checkpoint, found bool) {
	dir := directory{path: filepath.Join(s.dir, roomsFolder, id)}
	name := dir.last(func(name string) bool { return strings.HasPrefix(name, control.CheckpointPrefix) })
	if name == "" || name == known {
		return Checkpoint{}, false
	}
	info, err := os.Stat(dir.file(name))
	if err != nil { // A newer one has taken its place.
		return Checkpoint{}, false
	}
	data, err := os.ReadFile(dir.file(name))
	return Checkpoint{Name: name, Data: data, Written: info.ModTime()}, err == nil
}

// Saved reports whether a room has stopped just after its newest checkpoint.
func (s *Supervisor) Saved(id string) bool {
	return (&directory{path: filepath.Join(s.dir, roomsFolder, id)}).exitRecord() == control.ExitSaved
}

// Recording returns what a room has recorded of its match so far, which can go
// ahead of a move.
func (s *Supervisor) Recording(id string) Recording {
	dir := directory{path: filepath.Join(s.dir, roomsFolder, id)}
	name := dir.last(func(name string) bool { return strings.HasSuffix(name, control.RecordingSuffix) })
	recording := dir.readRecording(strings.TrimSuffix(name, control.RecordingSuffix), 0)
	recording.Data = recording.Data[:replay.Whole(recording.Data)]
	return recording
}

// last returns the last name that matches, or "". A longer name comes later.
func (d *directory) last(match func(name string) bool) (found string) {
	entries, _ := os.ReadDir(d.path)
	for _, entry := range entries {
		if name := entry.Name(); match(name) && len(name) >= len(found) {
			found = name
		}
	}
	return found
}

// readRecording returns nothing if it fails: the replay then starts at the move.
func (d *directory) readRecording(matchID string, offset int64) Recording {
	if !isPlainName(matchID) {
		return Recording{}
	}
	file, err := os.Open(d.file(matchID + control.RecordingSuffix))
	if err != nil {
		return Recording{}
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, offset, replay.MaxSize-offset))
	if err != nil {
		return Recording{}
	}
	return Recording{MatchID: matchID, Offset: offset, Data: data}
}

// unpack writes a parcel's files, for a room that opens held.
func (d *directory) unpack(parcel *Parcel) error {
	files := map[string][]byte{arrivingFile: nil, control.HeldFile: nil, carriedCheckpoint: parcel.Checkpoint}
	if recording := parcel.Recording; isPlainName(recording.MatchID) && recording.Offset == 0 {
		files[recording.MatchID+control.RecordingSuffix] = recording.Data
	}
	for name, data := range files {
		if err := os.WriteFile(d.file(name), data, 0o600); err != nil {
			return fmt.Errorf("write the room's files: %w", err)
		}
	}
	return nil
}

func (d *directory) hold() error {
	if err := os.WriteFile(d.file(control.HeldFile), nil, 0o600); err != nil {
		return fmt.Errorf("mark the room as held: %w", err)
	}
	return nil
}

// thaw lets the room go last, so that one which runs never counts as arriving.
func (d *directory) thaw() error {
	for _, name := range []string{arrivingFile, control.HeldFile} {
		if err := os.Remove(d.file(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("let the room go on: %w", err)
		}
	}
	return nil
}

func (d *directory) transit() Transit {
	switch {
	case d.has(arrivingFile):
		return Arriving
	case d.has(control.HeldFile):
		return Held
	default:
		return ""
	}
}
