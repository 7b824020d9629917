package input

import (
	"slices"
	"testing"
	"time"
)

func TestPads(t *testing.T) {
	var pads Pads
	expect := func(what string, now time.Duration, want ...Event) {
		t.Helper()
		if got := pads.Drain(nil, now); !slices.Equal(got, want) {
			t.Errorf("%s gave %v, want %v", what, got, want)
		}
	}
	pads.Push(1, StickUp, 0.2)
	expect("a stick that drifts", 0)
	for _, by := range []float64{0.4, 0.35, 0.4} {
		pads.Push(1, StickUp, by)
	}
	expect("a stick that trembles", 0, Event{Kind: Press, Key: StickUp})
	expect("a short hold", repeatDelay-1)
	expect("a long hold", repeatDelay, Event{Kind: Press, Key: StickUp, Repeat: true})
	pads.Push(2, StickUp, 1)
	pads.Unplug(1)
	expect("a second pad that takes over", repeatDelay)
	pads.Unplug(2)
	expect("unplugging the last", time.Hour, Event{Kind: Release, Key: StickUp})
}

func TestEveryKeyHasOneName(t *testing.T) {
	for key, name := range map[Key]string{KeyUp: "up", KeyNumPeriod: "num_period", KeyRightSuper: "right_super", MouseRight: "mouse_right", PadRT: "pad_rt", 135: "key_135"} {
		if key.String() != name {
			t.Errorf("key %d is called %q, want %q", key, key, name)
		}
	}
	for key, name := range keyNames {
		if parsed, err := ParseKey(name); parsed != key {
			t.Errorf("%q is key %d, and reads back as %d, %v", name, key, parsed, err)
		}
	}
}
