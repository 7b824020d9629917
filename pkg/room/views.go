package room

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/delta"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// viewsInHand covers a line that stalls until it counts as congested.
	viewsInHand = 12
	// usualViewBytes holds the whole view of a busy scene, and its compressed copy.
	usualViewBytes = 8 << 10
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
	// revealed is the replay's, if that is not the spectators'.
	revealed *sharedView
	spare    []*sharedView
	made     int

	encodings []encoding
	encoded   []byte
	edits     []int32
	message   []byte
}

// encoding locates, in encoded, the edits from a baseline to a current view.
type encoding struct {
	baseline, view *sharedView
	start, end     int
}

func newViews(seats int) views {
	return views{
		current: make([]*sharedView, seats+1), spare: make([]*sharedView, 0, viewsInHand),
		encodings: make([]encoding, 0, viewsInHand), encoded: make([]byte, 0, usualViewBytes),
		edits: make([]int32, 0, usualViewBytes/4), message: make([]byte, 0, usualViewBytes/2),
	}
}

// of returns what is seen from a place now.
func (v *views) of(s *state, place int) *sharedView {
	if s.info.SharedView || !s.isSeat(place) {
		place = s.info.MaxSeats
	}
	view, blank := v.renew(s, &v.current[place])
	if blank {
		s.match.View(s.seatAt(place), &view.View)
	}
	return view
}

// forReplay returns what a replay shows now. revealer is the match, or nil.
func (v *views) forReplay(s *state, revealer game.Revealer) *sharedView {
	if revealer == nil {
		return v.of(s, s.info.MaxSeats)
	}
	view, blank := v.renew(s, &v.revealed)
	if blank {
		revealer.Reveal(&view.View)
	}
	return view
}

// renew returns the view in a slot, after replacing an outdated one with a blank one.
func (v *views) renew(s *state, slot **sharedView) (view *sharedView, blank bool) {
	if *slot != nil && (*slot).changes == s.changes && (*slot).Step == s.Step {
		return *slot, false
	}
	v.encodings, v.encoded = v.encodings[:0], v.encoded[:0] // their views' memory may be reused now
	v.release(*slot)
	view = v.takeSpare()
	view.changes, view.holders, *slot = s.changes, 1, view
	view.Reset(s.Step)
	return view, true
}

// takeSpare goes round the last few views to be released, so that all of them
// have grown to fit the scene by the time that a player lags.
func (v *views) takeSpare() *sharedView {
	if len(v.spare) == 0 || v.made < viewsInHand {
		v.made++
		return new(sharedView)
	}
	at := max(0, len(v.spare)-viewsInHand)
	view := v.spare[at]
	v.spare = slices.Delete(v.spare, at, at+1)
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

// editsTo returns the encoded edits from baseline, or nil, to a current view.
func (v *views) editsTo(s *state, baseline, view *sharedView) []byte {
	for _, known := range v.encodings {
		if known.baseline == baseline && known.view == view {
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
	v.encodings = append(v.encodings, encoding{baseline, view, start, len(v.encoded)})
	return v.encoded[start:]
}
