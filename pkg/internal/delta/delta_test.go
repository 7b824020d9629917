package delta

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/game"
)

func drawView(t *rapid.T, step uint32) *game.View {
	view := &game.View{Step: step}
	ids := rapid.OneOf(rapid.Uint32Range(0, 12), rapid.Just[uint32](math.MaxUint32))
	fields := rapid.OneOf(rapid.SliceOfN(rapid.Int32Range(0, 1), 1, 2), rapid.SliceOfN(rapid.Int32(), 0, game.MaxFields))
	for _, id := range rapid.SliceOfDistinct(ids, rapid.ID).Draw(t, "ids") {
		view.Add(id, rapid.SampledFrom([]uint32{0, 15, 25, math.MaxUint32}).Draw(t, "until"), fields.Draw(t, "fields")...)
	}
	return view
}

func TestEditsMakeTheView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawView(t, 20)
		for _, baseline := range []*game.View{nil, drawView(t, 10), want} {
			var got game.View
			if err := Apply(&got, baseline, want.Step, Diff(nil, baseline, want)); err != nil || !got.Equal(want) {
				t.Fatalf("got %+v, %v", got, err)
			}
		}
	})
}

// example is the one that docs/protocol.md works through.
func example() (baseline, view *game.View, edits []int32) {
	baseline, view = &game.View{Step: 10}, &game.View{Step: 13}
	baseline.Add(1, 0, 50, 60)
	baseline.Add(2, 12, 7)
	baseline.Add(3, 0, 8)
	baseline.Add(4, 90, 5, 100)
	view.Add(1, 0, 50, 57)
	view.Add(4, 90, 5, 100)
	view.Add(6, 95, 5, 140)
	view.Add(9, 0, 2)
	return baseline, view, []int32{1, 4, -3, 0, 6, 2, 5, 5, 40, 3, 3, 1, 2, 2}
}

func TestGoldenEdits(t *testing.T) {
	baseline, view, want := example()
	if got := Diff(nil, baseline, view); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestARecordThatExpiresNeedsNoEdit(t *testing.T) {
	baseline := &game.View{Step: 10}
	baseline.Add(1, 13, 5)
	if edits := Diff(nil, baseline, &game.View{Step: 13}); len(edits) > 0 {
		t.Errorf("got %v", edits)
	}
}

func FuzzApply(f *testing.F) {
	baseline, _, edits := example()
	var seed []byte
	for _, n := range edits {
		seed = append(seed, byte(n))
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var edits []int32
		for _, b := range data {
			edits = append(edits, int32(int8(b)))
		}
		var view, again game.View
		if Apply(&view, baseline, 13, edits) != nil {
			return
		}
		if err := Apply(&again, baseline, 13, Diff(nil, baseline, &view)); err != nil || !again.Equal(&view) {
			t.Fatalf("%v made a view that cannot be sent again: %v", edits, err)
		}
	})
}
