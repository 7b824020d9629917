package session

import (
	"slices"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/delta"
	"github.com/sortie/sortie/protocol/play"
)

// numberedView is the view that a snapshot made.
type numberedView struct {
	game.View
	number uint64
	match  uint32
}

// history keeps the views that a later snapshot may build on.
type history struct {
	// newest outlasts its connection, to be shown until another comes.
	newest *numberedView
	kept   []*numberedView // of this connection, in order
	spare  []*numberedView
	edits  []int32
}

// restart forgets the baselines, for a connection whose numbers start again.
func (h *history) restart() { h.kept = nil }

// number returns that of this connection's newest snapshot, or 0.
func (h *history) number() uint64 {
	if len(h.kept) == 0 {
		return 0
	}
	return h.newest.number
}

// apply makes a snapshot's view the newest. It reports false for one that has
// been overtaken, or that has overtaken the key frame which it builds on.
func (h *history) apply(message []byte) (snapshot play.Snapshot, applied bool, err error) {
	snapshot, h.edits, err = play.ParseSnapshot(message, h.edits[:0])
	if err != nil || snapshot.Number <= h.number() {
		return snapshot, false, err
	}
	var baseline *game.View
	if snapshot.Baseline != 0 {
		at := slices.IndexFunc(h.kept, func(v *numberedView) bool { return v.number == snapshot.Baseline })
		if at < 0 {
			return snapshot, false, nil
		}
		baseline = &h.kept[at].View
	}
	if len(h.spare) == 0 {
		h.spare = append(h.spare, new(numberedView))
	}
	view := h.spare[len(h.spare)-1]
	if err := delta.Apply(&view.View, baseline, snapshot.Step, h.edits); err != nil {
		return snapshot, false, err
	}
	view.number, view.match = snapshot.Number, snapshot.Match
	h.spare = h.spare[:len(h.spare)-1]

	// The room's baseline only moves forward, and a whole view replaces it.
	unneeded := 0
	for _, old := range h.kept {
		if snapshot.Baseline == 0 || old.number < snapshot.Baseline || snapshot.Number-old.number >= play.BaselineWindow {
			unneeded++
		}
	}
	h.spare = append(h.spare, h.kept[:unneeded]...)
	h.kept, h.newest = append(slices.Delete(h.kept, 0, unneeded), view), view
	return snapshot, true, nil
}
