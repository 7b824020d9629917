package room

import (
	"fmt"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/delta"
	"github.com/sortie/sortie/protocol/play"
)

// sharedView is a view that several links may hold as a baseline.
type sharedView struct {
	game.View
	changes uint64 // the state's count when it was made
	holders int
}

// views makes each view and each list of edits once, however many seats need
// it, and reuses their memory.
type views struct {
	// current is by seat, and then the spectators'. A game whose seats share a
	// view uses only that last one.
	current []*sharedView
	spare   []*sharedView

	encodings []encoding
	encoded   []byte
	edits     []int32
	message   []byte
}

// encoding locates, in encoded, the edits from a baseline to the shared view.
type encoding struct {
	baseline   *sharedView
	start, end int
}

// of returns what is seen from a place now.
func (v *views) of(s *state, place int) *sharedView {
	if s.info.SharedView || !s.isSeat(place) {
		place = s.info.MaxSeats
	}
	slot := &v.current[place]
	if *slot != nil && (*slot).changes == s.changes && (*slot).Step == s.Step {
		return *slot
	}
	v.forgetEdits()
	v.release(*slot)
	var view *sharedView
	if last := len(v.spare) - 1; last >= 0 {
		view, v.spare = v.spare[last], v.spare[:last]
	} else {
		view = new(sharedView)
	}
	view.changes, view.holders, *slot = s.changes, 1, view
	view.Reset(s.Step)
	s.match.View(s.seatAt(place), &view.View)
	return view
}

func (v *views) release(view *sharedView) {
	if view == nil {
		return
	}
	if view.holders--; view.holders == 0 {
		v.spare = append(v.spare, view)
	}
}

func (v *views) forgetEdits() { v.encodings, v.encoded = v.encodings[:0], v.encoded[:0] }

// editsTo returns the encoded edits from baseline, or nil, to a current view.
func (v *views) editsTo(s *state, baseline, view *sharedView) []byte {
	if !s.info.SharedView {
		v.forgetEdits()
	}
	for _, known := range v.encodings {
		if known.baseline == baseline {
			return v.encoded[known.start:known.end]
		}
	}
	var from *game.View
	if baseline != nil {
		from = &baseline.View
	}
	v.edits = delta.Diff(v.edits[:0], from, &view.View)
	if len(v.edits) > play.MaxEdits {
		panic(fmt.Sprintf("game %s: a view needs %d edits, and the limit is %d", s.Game, len(v.edits), play.MaxEdits))
	}
	start := len(v.encoded)
	v.encoded = play.AppendEdits(v.encoded, v.edits)
	v.encodings = append(v.encodings, encoding{baseline, start, len(v.encoded)})
	return v.encoded[start:]
}
