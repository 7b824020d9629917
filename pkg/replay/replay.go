// Package replay reads the replays that rooms record. A replay holds views, and no
// inputs, so it plays in any later version whatever the game's rules have become.
package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sort"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/delta"
	"github.com/sortie/sortie/pkg/internal/reel"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// MaxSize is the largest replay, in bytes: some hours of any of our games.
	MaxSize = 64 << 20
	// maxRecords bounds the index of a file: over 9 hours at 60 frames a second.
	maxRecords = 1 << 21
)

// Replay is an opened replay. It is not safe for concurrent use.
type Replay struct {
	frames  []frame
	rosters []message
	events  []message

	// view is that of frames[shown], or shown is -1.
	view, spare *game.View
	shown       int
	edits       []int32
}

type frame struct {
	step  uint32
	key   bool
	edits []byte
}

// message is a roster or event, and the index of the frame that it came with.
type message struct {
	frame int
	data  []byte
}

// Whole returns the length of a file without any torn record at its end.
func Whole(data []byte) int {
	rest := data
	for whole := true; whole; {
		_, rest, whole = reel.Next(rest)
	}
	return len(data) - len(rest)
}

// Open indexes a replay, whose memory it keeps. One that is cut off or damaged
// opens as far as it goes.
func Open(data []byte) (*Replay, error) {
	first, _, _ := reel.Next(data)
	switch version, isReplay := bytes.CutPrefix(first, []byte(reel.Magic)); {
	case !isReplay || len(version) == 0:
		return nil, errors.New("it is not a Sortie replay")
	case version[0] > reel.Version:
		return nil, fmt.Errorf("it is a version %d replay, and this program reads up to version %d: update it", version[0], reel.Version)
	case len(data) > MaxSize:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(data), MaxSize)
	}
	r := &Replay{view: new(game.View), spare: new(game.View), shown: -1}
	r.index(data)
	if len(r.frames) == 0 || len(r.rosters) == 0 || r.rosters[0].frame > 0 {
		return nil, errors.New("it ends before its first frame")
	}
	return r, nil
}

func (r *Replay) index(data []byte) {
	var waiting [][]byte // messages, until their frame comes
	newTake := false
	for range maxRecords {
		body, rest, whole := reel.Next(data)
		if !whole {
			return
		}
		switch data = rest; body[0] {
		case reel.KindTake:
			waiting, newTake = nil, true
		case byte(play.KindRoster), byte(play.KindEvent):
			waiting = append(waiting, body)
		case reel.KindKey, reel.KindDelta:
			step, n := binary.Uvarint(body[1:])
			key := body[0] == reel.KindKey
			if n <= 0 || step > game.MaxSteps || newTake && !key || !newTake && uint32(step) < r.Steps() {
				return
			}
			r.dropAfter(uint32(step))
			if !r.addMessages(waiting) {
				return
			}
			r.frames, waiting, newTake = append(r.frames, frame{uint32(step), key, body[1+n:]}), waiting[:0], false
		}
	}
}

// dropAfter forgets the frames that a new take is about to record again.
func (r *Replay) dropAfter(step uint32) {
	r.frames = r.frames[:r.framesTo(step)]
	r.rosters, r.events = r.rosters[:before(r.rosters, len(r.frames))], r.events[:before(r.events, len(r.frames))]
}

func (r *Replay) addMessages(messages [][]byte) (sound bool) {
	for _, data := range messages {
		var event play.Event
		switch m := (message{len(r.frames), data}); {
		case play.Decode(data, &event) == nil && event.Serial > 0:
			// A take may record again what followed its checkpoint within one step.
			r.events = append(r.events[:min(uint64(len(r.events)), event.Serial-1)], m)
		case play.Decode(data, new(play.Roster)) == nil:
			r.rosters = append(r.rosters, m)
		default:
			return false
		}
	}
	return true
}

// framesTo counts the frames at or before a step.
func (r *Replay) framesTo(step uint32) int {
	return sort.Search(len(r.frames), func(i int) bool { return r.frames[i].step > step })
}

// before counts the messages that came with the first so many frames.
func before(messages []message, frames int) int {
	return sort.Search(len(messages), func(i int) bool { return messages[i].frame >= frames })
}

// Steps returns the step of the last frame.
func (r *Replay) Steps() uint32 {
	if len(r.frames) == 0 {
		return 0
	}
	return r.frames[len(r.frames)-1].step
}

// Roster returns the room at a step: its game, step rate and players and, at
// the end of a finished match, its result.
func (r *Replay) Roster(step uint32) play.Roster {
	var roster play.Roster
	_ = play.Decode(r.rosters[before(r.rosters, max(1, r.framesTo(step)))-1].data, &roster) // Open has checked it
	return roster
}

// Events returns those after one step, up to and including another.
func (r *Replay) Events(after, upTo uint32) (events []game.Event) {
	for _, m := range r.events[before(r.events, r.framesTo(after)):before(r.events, r.framesTo(max(after, upTo)))] {
		var sent play.Event
		_ = play.Decode(m.data, &sent) // Open has checked it
		events = append(events, game.Event{To: game.Everyone, Kind: uint8(sent.Type), Args: sent.Args32(), Text: sent.Text})
	}
	return events
}

// View returns the newest view at or before a step, or the first. It is valid
// until the next call. An error means that the replay is damaged there.
func (r *Replay) View(step uint32) (*game.View, error) {
	target := max(0, r.framesTo(step)-1)
	from := target
	for from != r.shown && !r.frames[from].key {
		from--
	}
	if from == r.shown {
		from++
	}
	for at := from; at <= target; at++ {
		f, baseline := r.frames[at], r.view
		if f.key {
			baseline = nil
		}
		var err error
		if r.edits, err = play.ParseEdits(f.edits, r.edits[:0]); err == nil {
			err = delta.Apply(r.spare, baseline, f.step, r.edits)
		}
		if err != nil {
			return nil, fmt.Errorf("the replay is damaged at step %d: %w", f.step, err)
		}
		r.view, r.spare, r.shown = r.spare, r.view, at
	}
	return r.view, nil
}
