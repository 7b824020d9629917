package supervisor

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/control"
)

// indexSuffix ends the name of the file beside a replay that holds its [Replay],
// so that a hub which starts need not read the replays themselves.
const indexSuffix = ".json"

var errUnplayable = errors.New("it cannot be played")

// describeReplay reads a file that a room has recorded.
func describeReplay(room Room, matchID, path string) (Replay, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Replay{}, err
	}
	if info.Size() > replay.MaxSize {
		return Replay{}, fmt.Errorf("%w: it has %d bytes", errUnplayable, info.Size())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Replay{}, err
	}
	opened, err := replay.Open(data)
	if err != nil {
		return Replay{}, fmt.Errorf("%w: %w", errUnplayable, err)
	}
	first, last := opened.Roster(0), opened.Roster(opened.Steps())
	described := Replay{
		MatchID: matchID, RoomID: room.ID, Game: room.Game, Options: room.Options, Metadata: room.Metadata,
		// A roster also holds the result of the match before.
		Finished: last.Result != nil && last.Result.Match == first.Match && !last.Result.Stopped,
		Duration: time.Duration(opened.Steps()) * time.Second / time.Duration(last.StepRate),
		Ended:    info.ModTime().UTC(), Size: info.Size(),
	}
	for _, seat := range slices.Concat(first.Seats, last.Seats) {
		if !slices.Contains(described.Players, seat.Name) {
			described.Players = append(described.Players, seat.Name)
			if seat.Bot {
				described.Bots = append(described.Bots, seat.Name)
			}
		}
	}
	return described, nil
}

func writeReplayIndex(path string, described Replay) error {
	data, err := json.Marshal(described)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o600)
}

// readReplayIndexes returns the folder's replays, oldest first. It removes a
// replay or an index that has lost its other half, as a power cut may leave them.
func readReplayIndexes(dir string) (found []Replay) {
	entries, _ := os.ReadDir(dir)
	seen := map[string]bool{}
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		matchID := strings.TrimSuffix(entry.Name(), suffix)
		if suffix != indexSuffix && suffix != control.ReplaySuffix || seen[matchID] {
			continue
		}
		seen[matchID] = true
		index, file := filepath.Join(dir, matchID+indexSuffix), filepath.Join(dir, matchID+control.ReplaySuffix)
		data, readErr := os.ReadFile(index)
		info, statErr := os.Stat(file)
		var described Replay
		switch err := errors.Join(readErr, statErr); {
		case err == nil && json.Unmarshal(data, &described) == nil:
			described.MatchID, described.Size = matchID, info.Size()
			found = append(found, described)
		case err == nil || errors.Is(err, os.ErrNotExist):
			_, _ = os.Remove(index), os.Remove(file)
		}
	}
	slices.SortFunc(found, ByAge)
	return found
}
