package room

import (
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/reel"
	"github.com/sortie/sortie/protocol/play"
)

// framesPerKey is how often a replay has a whole view, to seek from.
const framesPerKey = 200

// Recorder is a [Host] that also keeps replays.
type Recorder interface {
	// Record appends to a match's replay file, and last says that it is complete.
	// The host may buffer until the next checkpoint, since a restored room records
	// again what it replays. Before appending to a file that an earlier process
	// wrote, it cuts the file to the length that replay.Whole gives.
	Record(matchID string, data []byte, last bool)
}

// recording is the replay being made.
type recording struct {
	recorder Recorder
	matchID  string // or "" between matches
	// revealer is found once, since an assertion allocates now and then for its cache.
	revealer game.Revealer
	// previous is the last view recorded, and frames counts them.
	previous          *sharedView
	frames            int
	revision, changes uint64
	events, data      []byte
}

func newRecording(recorder Recorder) recording {
	return recording{recorder: recorder, events: make([]byte, 0, usualRecordBytes), data: make([]byte, 0, usualViewBytes/2)}
}

func (c *recording) addEvent(message []byte) { c.events = reel.AppendMessage(c.events, message) }

// record adds to the replay whatever the last journal record changed.
func (r *Room) record() {
	s, c := r.state, &r.recording
	if c.matchID != "" && c.matchID != s.MatchID { // one record ended a match and began another
		r.endRecording(nil)
	}
	begins := c.matchID == "" && s.Playing
	if c.recorder == nil || c.matchID == "" && !begins {
		c.events = c.events[:0]
		return
	}
	c.data = c.data[:0]
	if begins {
		c.matchID, c.data = s.MatchID, reel.AppendTake(c.data)
		c.revealer, _ = s.match.(game.Revealer)
	}
	if begins || c.revision != s.revision {
		c.revision, c.data = s.revision, reel.AppendMessage(c.data, play.Encode(s.roster(game.Spectator)))
	}
	c.data, c.events = append(c.data, c.events...), c.events[:0]
	if begins || c.changes != s.changes {
		view, baseline := r.views.forReplay(s, c.revealer), c.previous
		if c.frames%framesPerKey == 0 {
			baseline = nil
		}
		c.data = reel.AppendFrame(c.data, baseline == nil, s.Step, r.views.editsTo(s, baseline, view))
		view.holders++
		r.views.release(c.previous)
		c.previous, c.frames, c.changes = view, c.frames+1, s.changes
	}
	if !s.Playing {
		r.endRecording(c.data)
	} else if len(c.data) > 0 {
		c.recorder.Record(c.matchID, c.data, false)
	}
}

func (r *Room) endRecording(data []byte) {
	c := &r.recording
	c.recorder.Record(c.matchID, data, true)
	r.views.release(c.previous)
	c.matchID, c.previous, c.frames = "", nil, 0
}
