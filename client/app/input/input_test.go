package input

import "testing"

func TestShortcutLetters(t *testing.T) {
	const keyC, keyI, keyM = KeyA + 2, KeyA + 8, KeyA + 12
	for _, test := range []struct {
		layout       string
		key          Key
		symbol, want rune
	}{
		{"US", keyC, 'c', 'c'},
		{"Dvorak", keyI, 'c', 'c'},
		{"Russian", keyC, 'с', 'c'},
		{"AZERTY", KeyW, 'z', 'z'},
		{"AZERTY", keyM, ',', 0},
		{"any", KeyUp, 1<<30 | rune(KeyUp), 0},
	} {
		if got := LetterOf(test.key, test.symbol); got != test.want {
			t.Errorf("%s: key %d, which types %q, stands for %q, want %q", test.layout, test.key, test.symbol, got, test.want)
		}
	}
}

func TestHeldKeysMoveButDoNotConfirm(t *testing.T) {
	for key, want := range map[Key]Action{KeyDown: Down, KeyEnter: None, KeyEscape: None} {
		if got := (Event{Kind: Press, Key: key, Repeat: true}).Action(); got != want {
			t.Errorf("a repeat of key %d is action %d, want %d", key, got, want)
		}
	}
}
