package room

import (
	"fmt"
	"io"
	"time"

	"github.com/sortie/sortie/pkg/game"
)

// Mode says how much of the journal to replay.
type Mode uint8

// The modes, in the order to try them when a replay crashes.
const (
	// ReplayAll loses nothing.
	ReplayAll Mode = iota
	// DropLastTick leaves out the last record, which is the one that crashed.
	DropLastTick
	// CheckpointOnly leaves out the whole journal.
	CheckpointOnly
)

// Recovery is what is left of a room after its process has gone.
type Recovery struct {
	// Games are those that this build has.
	Games []game.Game
	// Rand is as in [Config].
	Rand       io.Reader
	Checkpoint []byte
	// Journal holds every segment, oldest first. Records that the checkpoint
	// covers are skipped, and a torn tail is ignored. A segment that starts at an
	// earlier record than the one before it ended replaces those records.
	Journal [][]byte
	Mode    Mode
	// Lossy says that records may be missing: after a power cut or a failed write.
	Lossy bool
	// Outage is the time since the last record was written. The match catches up
	// by that much, within a limit.
	Outage time.Duration
}

// Restore rebuilds a room, paused until its players return. It may journal, so
// the host must have begun a new segment. If anything may have been lost, every
// seat starts a new timeline. A game that panics in the replay is not caught.
func Restore(rec Recovery, host Host, now time.Duration) (*Room, error) {
	s, err := loadCheckpoint(rec.Checkpoint, rec.Games, host.Finished)
	if err != nil {
		return nil, fmt.Errorf("load the checkpoint: %w", err)
	}
	records, broken := recordsFrom(s.Records, rec.Journal)
	whole := len(records)
	switch rec.Mode {
	case ReplayAll:
	case DropLastTick:
		records = records[:max(0, whole-1)]
	case CheckpointOnly:
		records = nil
	}
	r := newRoom(s, host, rec.Rand, now)
	for _, ops := range records {
		if err := s.apply(ops); err != nil {
			return nil, fmt.Errorf("replay: %w", err)
		}
		r.record()
	}
	r.syncLinks(now)
	for seat := range s.Members {
		if s.shows(seat) {
			r.views.of(s, seat) // a view that crashes must do so now, as part of the replay
		}
	}
	if rec.Lossy || broken || len(records) < whole {
		r.startTimelines(now)
	}
	if s.count(hasArrived) > 0 {
		r.pause = &pause{since: now, outage: rec.Outage}
	}
	return r, nil
}

// recordsFrom returns the operations of each record from the given serial on.
// broken says that records are missing between them and some later ones.
func recordsFrom(first uint64, segments [][]byte) (records [][]byte, broken bool) {
	for _, segment := range segments {
		for {
			serial, ops, rest, whole := nextRecord(segment)
			if !whole {
				break
			}
			switch segment = rest; {
			case serial < first:
				records, broken = records[:0], false
			case serial-first > uint64(len(records)):
				broken = true
			default:
				records, broken = append(records[:serial-first], ops), false
			}
		}
	}
	return records, broken
}

func (r *Room) startTimelines(now time.Duration) {
	// With nobody seated a record is still needed, to replace those left out.
	r.batch.add(op{kind: opSteps})
	for seat, m := range r.state.Members {
		if m != nil {
			r.batch.add(op{kind: opTimeline, seat: seat, number: r.newTimeline()})
		}
	}
	r.commit(now)
}
