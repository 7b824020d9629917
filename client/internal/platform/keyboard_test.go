package platform

import (
	"testing"

	"github.com/sortie/sortie/client/app/input"
)

func TestShortcutLetters(t *testing.T) {
	const keyC, keyI, keyM = input.KeyA + 2, input.KeyA + 8, input.KeyA + 12
	for _, test := range []struct {
		layout       string
		key          input.Key
		symbol, want rune
	}{
		{"US", keyC, 'c', 'c'},
		{"Dvorak", keyI, 'c', 'c'},
		{"Russian", keyC, 'с', 'c'},
		{"AZERTY", input.KeyW, 'z', 'z'},
		{"AZERTY", keyM, ',', 0},
		{"any", input.KeyUp, 1<<30 | rune(input.KeyUp), 0},
	} {
		if got := letterOf(test.key, test.symbol); got != test.want {
			t.Errorf("%s: key %d, which types %q, stands for %q, want %q", test.layout, test.key, test.symbol, got, test.want)
		}
	}
}
