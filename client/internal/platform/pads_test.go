package platform

import (
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
)

func TestPads(t *testing.T) {
	var pads pads
	expect := func(what string, now time.Duration, want ...input.Event) {
		t.Helper()
		if got := pads.Drain(nil, now); !slices.Equal(got, want) {
			t.Errorf("%s gave %v, want %v", what, got, want)
		}
	}
	pads.Push(1, input.StickUp, 0.2)
	expect("a stick that drifts", 0)
	for _, by := range []float64{0.4, 0.35, 0.4} {
		pads.Push(1, input.StickUp, by)
	}
	expect("a stick that trembles", 0, input.Event{Kind: input.Press, Key: input.StickUp})
	expect("a short hold", repeatDelay-1)
	expect("a long hold", repeatDelay, input.Event{Kind: input.Press, Key: input.StickUp, Repeat: true})
	pads.Push(2, input.StickUp, 1)
	pads.Unplug(1)
	expect("a second pad that takes over", repeatDelay)
	pads.Unplug(2)
	expect("unplugging the last", time.Hour, input.Event{Kind: input.Release, Key: input.StickUp})
}
