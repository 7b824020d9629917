package settings

import (
	"testing"

	"github.com/sortie/sortie/client/app/input"
)

func TestEveryKeyHasOneName(t *testing.T) {
	for key, name := range map[input.Key]string{input.KeyUp: "up", input.KeyNumPeriod: "num_period", input.KeyRightSuper: "right_super", input.MouseRight: "mouse_right", input.PadRT: "pad_rt", 135: "key_135"} {
		if key.String() != name {
			t.Errorf("key %d is called %q, want %q", key, key, name)
		}
	}
	for key := input.KeyA; key <= input.PadRT; key++ {
		name, gap := key.String(), key > input.MouseRight && key < input.PadA
		if parsed, err := parseKey(name); (parsed == key) == gap {
			t.Errorf("%q is key %d, and reads back as %d, %v", name, key, parsed, err)
		}
	}
}
