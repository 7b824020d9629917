package shooter

import (
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/delta"
	"github.com/sortie/sortie/protocol/wire"
)

// editBytes returns the size on the wire of the edits between two views.
func editBytes(t *testing.T, baseline, view *game.View) (size float64) {
	t.Helper()
	for _, edit := range delta.Diff(nil, baseline, view) {
		encoded, err := wire.Marshal(edit)
		if err != nil {
			t.Fatal(err)
		}
		size += float64(len(encoded))
	}
	return size
}

// except returns a view with one record as another view has it, or lacks it.
func except(view *game.View, id uint32, other *game.View) *game.View {
	result := &game.View{Step: view.Step}
	for i := range view.Len() {
		record, kept := view.At(i), true
		if record.ID == id {
			record, kept = other.Find(id)
		}
		if kept {
			result.Add(record.ID, record.Until, record.Fields...)
		}
	}
	return result
}

func TestRecordsAreCheap(t *testing.T) {
	const seconds, first = 20, 5 * stepRate
	tb := newTable(t, 1, Seats, "swarm=100")
	for range first + seconds*stepRate {
		tb.playBots()
	}
	sizes, counts := map[string]float64{}, map[string]float64{}
	for step := first; step < int(tb.step); step += stepsPerView {
		before, after := tb.views[step], tb.views[step+stepsPerView]
		sizes["second"] += editBytes(t, before, after)
		for i := range after.Len() {
			record, what := after.At(i), "ship's change"
			if old, _ := before.Find(record.ID); slices.Equal(old.Fields, record.Fields) {
				continue
			}
			if record.ID >= idHazards {
				what = "new enemy"
			} else if record.ID >= idBolts {
				what = "new bolt"
			}
			sizes[what] += editBytes(t, except(after, record.ID, before), after)
			counts[what]++
		}
	}
	counts["second"] = seconds
	for what, budget := range map[string]float64{"new enemy": 12.5, "new bolt": 7.5, "ship's change": 5.5, "second": 650} {
		mean := sizes[what] / counts[what]
		t.Logf("a %s takes %.1f bytes", what, mean)
		if counts[what] == 0 || mean > budget {
			t.Errorf("that is over the budget of %v", budget)
		}
	}
}
