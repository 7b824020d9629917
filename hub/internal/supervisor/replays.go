package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/control"
)

// maxReplays bounds the list, however small the replays are.
const maxReplays = 10_000

// ReplayQuery chooses replays. Each field that is set narrows them.
type ReplayQuery struct {
	MatchIDs []string
	Game     string
	// Before is a replay, of which only Ended and MatchID count.
	Before *Replay
	Limit  int
}

// Replays lists replays that the hub keeps, newest first. One appears a moment
// after its match or its room has ended.
func (s *Supervisor) Replays(_ context.Context, query ReplayQuery) (found []Replay) {
	r := s.replays
	<-r.loaded
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, kept := range slices.Backward(r.kept) {
		if query.MatchIDs != nil && !slices.Contains(query.MatchIDs, kept.MatchID) ||
			query.Game != "" && kept.Game != query.Game || query.Before != nil && ByAge(kept, *query.Before) >= 0 {
			continue
		}
		if found = append(found, kept); len(found) == query.Limit {
			break
		}
	}
	return found
}

// OpenReplay opens a match's replay, which stays readable if it then makes way
// for a newer one. The caller closes it.
func (s *Supervisor) OpenReplay(_ context.Context, matchID string) (io.ReadCloser, Replay, error) {
	<-s.replays.loaded
	kept, found := s.replays.find(matchID)
	if !found {
		return nil, Replay{}, ErrNoReplay
	}
	file, err := os.Open(s.replays.path(matchID, control.ReplaySuffix))
	if errors.Is(err, fs.ErrNotExist) {
		s.replays.forget(matchID) // The operator has deleted it.
		return nil, Replay{}, ErrNoReplay
	} else if err != nil {
		return nil, Replay{}, fmt.Errorf("open the replay: %w", err)
	}
	return file, kept, nil
}

// replays moves what rooms have recorded into one folder, and holds all of it to
// the disk budget.
type replays struct {
	dir                         string
	log                         *slog.Logger
	wake, loaded, closing, done chan struct{}
	// moving is held while files are moved, so one at a time is in memory.
	moving sync.Mutex

	// mu is never held for I/O, and may be taken with the supervisor's held.
	mu     sync.Mutex
	budget int64
	// kept is in order of age, and keptBytes its size.
	kept      []Replay
	keptBytes int64
	// recording has the bytes that each room is at, and recordingBytes their sum.
	recording      map[string]int64
	recordingBytes int64
	// due has the rooms with replays to collect, by directory.
	due map[string]Room
}

func startReplays(dir string, budget int64, log *slog.Logger) *replays {
	r := &replays{
		dir: dir, log: log, budget: budget, recording: map[string]int64{}, due: map[string]Room{},
		wake: make(chan struct{}, 1), loaded: make(chan struct{}), closing: make(chan struct{}), done: make(chan struct{}),
	}
	go r.run()
	return r
}

func (r *replays) path(matchID, suffix string) string { return filepath.Join(r.dir, matchID+suffix) }

func (r *replays) run() {
	defer close(r.done)
	for _, found := range readReplayIndexes(r.dir) {
		r.add(found)
	}
	close(r.loaded)
	for {
		r.mu.Lock()
		due := r.due
		r.due = map[string]Room{}
		r.mu.Unlock()
		for dir, room := range due {
			r.collect(room, dir, control.ReplaySuffix)
		}
		r.trim()
		select {
		case <-r.wake:
		case <-r.closing:
			return // What is still in a room's directory is for the next hub.
		}
	}
}

func (r *replays) close() {
	close(r.closing)
	<-r.done
}

func (r *replays) prompt() {
	wait.Nudge(r.wake)
}

func (r *replays) setBudget(budget int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.budget = budget
	r.prompt()
}

// hasSpace reports whether rooms may go on recording. Kept replays do not count,
// since they make way.
func (r *replays) hasSpace() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.recordingBytes < r.budget
}

// noteRecording takes the size of the replay that a room is making.
func (r *replays) noteRecording(roomID string, bytes int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recordingBytes += bytes - r.recording[roomID]
	if r.recording[roomID] = bytes; bytes == 0 {
		delete(r.recording, roomID)
	}
	if r.overBudget() {
		r.prompt()
	}
}

// overBudget reports whether the oldest replay must go. The caller holds mu.
func (r *replays) overBudget() bool {
	return len(r.kept) > maxReplays || len(r.kept) > 0 && r.keptBytes+r.recordingBytes > r.budget
}

// collectSoon prompts a look for complete replays in a room's directory.
func (r *replays) collectSoon(room Room, dir string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.due[dir] = room
	r.prompt()
}

// collectLast takes all that an ended room has recorded, complete or not.
func (r *replays) collectLast(room Room, dir string) {
	<-r.loaded
	r.noteRecording(room.ID, 0)
	r.collect(room, dir, control.ReplaySuffix, control.RecordingSuffix)
	r.prompt()
}

func (r *replays) collect(room Room, dir string, suffixes ...string) {
	r.moving.Lock()
	defer r.moving.Unlock()
	entries, _ := os.ReadDir(dir) // The room may have ended since.
	for _, suffix := range suffixes {
		for _, entry := range entries {
			matchID, matches := strings.CutSuffix(entry.Name(), suffix)
			if !matches {
				continue
			}
			if err := r.keep(room, matchID, filepath.Join(dir, entry.Name())); err != nil {
				r.log.Warn("cannot keep a replay", "room", room.Number, "room_id", room.ID, "match", matchID, "why", err)
			}
		}
	}
}

// keep leaves the file for another attempt if the disk fails.
func (r *replays) keep(room Room, matchID, path string) error {
	// After a rewind a match can end twice. As with its result, the first counts.
	if _, found := r.find(matchID); found || room.Game == "" {
		return os.Remove(path)
	}
	described, err := describeReplay(room, matchID, path)
	if errors.Is(err, errUnplayable) {
		return errors.Join(err, os.Remove(path))
	} else if err != nil {
		return err
	}
	// The index comes first, since it may say that the room was private.
	index := r.path(matchID, indexSuffix)
	if err = writeReplayIndex(index, described); err == nil {
		err = os.Rename(path, r.path(matchID, control.ReplaySuffix))
	}
	if err != nil {
		_ = os.Remove(index)
		return err
	}
	r.add(described)
	return nil
}

func (r *replays) add(added Replay) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at, _ := slices.BinarySearchFunc(r.kept, added, ByAge)
	r.kept, r.keptBytes = slices.Insert(r.kept, at, added), r.keptBytes+added.Size
}

// ByAge puts the oldest replay first.
func ByAge(a, b Replay) int {
	return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.MatchID, b.MatchID))
}

// position returns a match's place in kept, or -1. The caller holds mu.
func (r *replays) position(matchID string) int {
	return slices.IndexFunc(r.kept, func(kept Replay) bool { return kept.MatchID == matchID })
}

func (r *replays) find(matchID string) (Replay, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if at := r.position(matchID); at >= 0 {
		return r.kept[at], true
	}
	return Replay{}, false
}

// forget removes a replay. A file that stays is found again by the next hub.
func (r *replays) forget(matchID string) {
	r.mu.Lock()
	if at := r.position(matchID); at >= 0 {
		r.keptBytes -= r.kept[at].Size
		r.kept = slices.Delete(r.kept, at, at+1)
	}
	r.mu.Unlock()
	_ = os.Remove(r.path(matchID, control.ReplaySuffix))
	_ = os.Remove(r.path(matchID, indexSuffix))
}

func (r *replays) trim() {
	for {
		r.mu.Lock()
		if !r.overBudget() {
			r.mu.Unlock()
			return
		}
		oldest := r.kept[0].MatchID
		r.mu.Unlock()
		r.forget(oldest)
	}
}
