package platform

import (
	"strings"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// textInput is the state of typing.
type textInput struct {
	on bool
	// composing says that an input method has unfinished text, and committed that
	// it finished some during this poll. Either way the keys are its own.
	composing, committed bool
	// keyDown says that the keyboard's last event was a press. If typing began
	// then, muted drops what that key types until it is let go.
	keyDown, muted bool
	caret          canvas.Rect
}

// SetTyping turns text events on or off, and tells an input method where the
// cursor is. While they are off, it leaves the game's keys alone.
func (w *Window) SetTyping(on bool, caret canvas.Rect) {
	if on && caret != w.text.caret {
		w.text.caret = caret
		x, y, k := w.toWindow()
		sdl.SetTextInputRect(&sdl.Rect{X: int32(x + caret.X*k.X), Y: int32(y + caret.Y*k.Y), W: int32(caret.W*k.X) + 1, H: int32(caret.H * k.Y)})
	}
	if on == w.text.on {
		return
	}
	w.text.on, w.text.composing, w.text.muted = on, false, w.text.keyDown
	if on {
		sdl.StartTextInput()
	} else {
		sdl.StopTextInput()
	}
}

func (t *textInput) typed(text string) input.Event {
	if t.muted {
		return input.Event{}
	}
	t.composing, t.committed = false, t.committed || t.composing
	return input.Event{Kind: input.Type, Text: text}
}

func (t *textInput) composed(text string) input.Event {
	t.composing, t.committed = text != "", t.committed || t.composing && text == ""
	t.muted = t.muted && text == ""
	return input.Event{Kind: input.Compose, Text: text}
}

func (t *textInput) key(e *sdl.KeyboardEvent) input.Event {
	key := input.Key(e.Keysym.Scancode)
	t.keyDown, t.muted = e.Type == sdl.KEYDOWN, t.muted && e.Repeat != 0
	if e.Type == sdl.KEYUP {
		return input.Event{Kind: input.Release, Key: key}
	}
	event := input.Event{
		Kind: input.Press, Key: key, Letter: letterOf(key, rune(e.Keysym.Sym)), Repeat: e.Repeat != 0,
		// Windows reports AltGr as Control and Alt together.
		Control: e.Keysym.Mod&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0 && e.Keysym.Mod&sdl.KMOD_ALT == 0,
		Shift:   e.Keysym.Mod&sdl.KMOD_SHIFT != 0,
	}
	switch action := event.Action(); {
	case key < input.KeyA, t.composing, t.committed && (action == input.Confirm || action == input.Back):
		return input.Event{}
	case t.on && (event.Control && event.Letter == 'v' || event.Shift && key == input.KeyInsert):
		text, _ := sdl.GetClipboardText() // a clipboard that cannot be read pastes nothing
		return input.Event{Kind: input.Type, Text: text}
	default:
		return event
	}
}

// KeyLabel returns what the player's layout prints on a key of the keyboard.
func (w *Window) KeyLabel(key input.Key) string {
	name := sdl.GetKeyName(sdl.GetKeyFromScancode(sdl.Scancode(key)))
	if len([]rune(name)) == 1 { // SDL makes capitals of Latin letters only
		return strings.ToUpper(name)
	}
	return name
}

// letterOf returns the shortcut letter of a key that types symbol. Where the
// layout is not Latin, that is the letter in the same place on a US keyboard.
func letterOf(key input.Key, symbol rune) rune {
	switch {
	case symbol >= 'a' && symbol <= 'z':
		return symbol
	case symbol > 0x7f && key >= input.KeyA && key <= input.KeyZ:
		return 'a' + rune(key-input.KeyA)
	default:
		return 0
	}
}
