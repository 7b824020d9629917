package platform

import (
	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
)

// Poll appends to events all that the player has done since the last call.
func (w *Window) Poll(events []input.Event) []input.Event {
	// SDL reuses one event's memory, so each is translated before the next.
	for raw := sdl.PollEvent(); raw != nil; raw = sdl.PollEvent() {
		if event := w.translate(raw); event.Kind != 0 {
			events = append(events, event)
		}
	}
	return events
}

func (w *Window) translate(raw sdl.Event) input.Event {
	switch e := raw.(type) {
	case *sdl.QuitEvent:
		return input.Event{Kind: input.Quit}
	case *sdl.WindowEvent:
		if e.Event == sdl.WINDOWEVENT_FOCUS_LOST {
			w.composing = false
			return input.Event{Kind: input.FocusLost}
		}
	case *sdl.KeyboardEvent:
		return w.key(e)
	case *sdl.TextInputEvent:
		w.composing = false
		return input.Event{Kind: input.Type, Text: e.GetText()}
	case *sdl.TextEditingEvent:
		w.composing = e.GetText() != ""
		return input.Event{Kind: input.Compose, Text: e.GetText()}
	case *sdl.MouseMotionEvent:
		return w.pointer(input.Point, e.X, e.Y)
	case *sdl.MouseButtonEvent:
		if e.Type == sdl.MOUSEBUTTONDOWN && e.Button == sdl.BUTTON_LEFT {
			return w.pointer(input.Click, e.X, e.Y)
		}
	case *sdl.MouseWheelEvent:
		return input.Event{Kind: input.Scroll, Y: -float64(e.Y)}
	}
	return input.Event{}
}

func (w *Window) key(e *sdl.KeyboardEvent) input.Event {
	key := input.Key(e.Keysym.Scancode)
	if e.Type == sdl.KEYUP {
		return input.Event{Kind: input.Release, Key: key}
	}
	_, _ = sdl.ShowCursor(sdl.DISABLE) // until the mouse is used again
	if w.composing {                   // the key, Enter included, is the input method's
		return input.Event{}
	}
	event := input.Event{
		Kind: input.Press, Key: key, Letter: input.LetterOf(key, rune(e.Keysym.Sym)), Repeat: e.Repeat != 0,
		// Windows reports AltGr as Control and Alt together.
		Control: e.Keysym.Mod&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0 && e.Keysym.Mod&sdl.KMOD_ALT == 0,
		Shift:   e.Keysym.Mod&sdl.KMOD_SHIFT != 0,
	}
	if w.typing && (event.Control && event.Letter == 'v' || event.Shift && key == input.KeyInsert) {
		text, _ := sdl.GetClipboardText() // a clipboard that cannot be read pastes nothing
		return input.Event{Kind: input.Type, Text: text}
	}
	return event
}

// pointer maps a position in the window, which on a dense display is not in
// pixels, to the canvas.
func (w *Window) pointer(kind input.Kind, x, y int32) input.Event {
	_, _ = sdl.ShowCursor(sdl.ENABLE)
	width, height := w.window.GetSize()
	box := canvas.Letterbox(int(width), int(height))
	return input.Event{
		Kind: kind,
		X:    float64(int(x)-box.Min.X) * canvas.Width / float64(box.Dx()),
		Y:    float64(int(y)-box.Min.Y) * canvas.Height / float64(box.Dy()),
	}
}
