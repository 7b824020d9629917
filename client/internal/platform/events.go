package platform

import (
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// Poll appends to events all that the player has done since the last call.
func (w *Window) Poll(events []input.Event) []input.Event {
	w.text.committed = false
	first := len(events)
	// SDL reuses one event's memory, so each is translated before the next.
	for raw := sdl.PollEvent(); raw != nil; raw = sdl.PollEvent() {
		if event := w.translate(raw); event.Kind != 0 {
			events = append(events, event)
		}
	}
	events = w.pads.Drain(events, time.Since(w.opened))
	for _, e := range events[first:] {
		if e.Kind == input.Point || e.Kind == input.Click {
			_, _ = sdl.ShowCursor(sdl.ENABLE)
		} else if e.Kind == input.Press && e.Key.Device() != input.Mouse {
			_, _ = sdl.ShowCursor(sdl.DISABLE)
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
			w.text.composing = false
			return input.Event{Kind: input.FocusLost}
		}
	case *sdl.KeyboardEvent:
		return w.text.key(e)
	case *sdl.TextInputEvent:
		return w.text.typed(e.GetText())
	case *sdl.TextEditingEvent:
		return w.text.composed(e.GetText())
	case *sdl.MouseMotionEvent:
		return w.pointer(input.Point, 0, e.X, e.Y)
	case *sdl.MouseButtonEvent:
		return w.mouseButton(e)
	case *sdl.MouseWheelEvent:
		return input.Event{Kind: input.Scroll, Y: -float64(e.Y)}
	case *sdl.ControllerButtonEvent:
		w.padButton(e)
	case *sdl.ControllerAxisEvent:
		w.padAxis(e)
	case *sdl.ControllerDeviceEvent:
		w.padDevice(e)
	case *sdl.AudioDeviceEvent:
		w.followAudio(e)
	}
	return input.Event{}
}

func (w *Window) mouseButton(e *sdl.MouseButtonEvent) input.Event {
	switch key := input.MouseLeft + input.Key(e.Button-sdl.BUTTON_LEFT); {
	case key > input.MouseRight:
		return input.Event{}
	case e.Type == sdl.MOUSEBUTTONUP:
		return w.pointer(input.Release, key, e.X, e.Y)
	case key == input.MouseLeft:
		return w.pointer(input.Click, key, e.X, e.Y)
	default:
		return w.pointer(input.Press, key, e.X, e.Y)
	}
}

func (w *Window) pointer(kind input.Kind, key input.Key, x, y int32) input.Event {
	left, top, k := w.toWindow()
	return input.Event{Kind: kind, Key: key, X: (float64(x) - left) / k.X, Y: (float64(y) - top) / k.Y}
}

// toWindow returns the corner of the picture, and the size of one of the
// canvas's units, in the window's own. On a dense display those are not pixels.
func (w *Window) toWindow() (left, top float64, unit canvas.Point) {
	pixels := w.size()
	width, _ := w.window.GetSize()
	k := float64(width) / float64(max(pixels.X, 1))
	box := w.scaling.place(w.scaling.pictureSize(pixels), pixels)
	return k * float64(box.Min.X), k * float64(box.Min.Y), canvas.Point{X: k * float64(box.Dx()) / canvas.Width, Y: k * float64(box.Dy()) / canvas.Height}
}
