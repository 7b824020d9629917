package input

import "testing"

func TestHeldKeysMoveButDoNotConfirm(t *testing.T) {
	for key, want := range map[Key]Action{KeyDown: Down, KeyEnter: None, KeyEscape: None} {
		if got := (Event{Kind: Press, Key: key, Repeat: true}).Action(); got != want {
			t.Errorf("a repeat of key %d is action %d, want %d", key, got, want)
		}
	}
}
