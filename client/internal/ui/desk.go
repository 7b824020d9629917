package ui

import (
	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
)

// Desk is what all the widgets of one window share. Give each event to Filter
// before any form, and draw each frame between Begin and Finish.
type Desk struct {
	// Now is in seconds, for what blinks.
	Now float64
	// Mixer plays the widgets' sounds.
	Mixer *sound.Mixer
	// Layout returns what the player's layout prints on a key of the keyboard.
	Layout func(input.Key) string
	// Device is the one that the player used last.
	Device input.Device
	// Caret is where a text field last drew its cursor.
	Caret canvas.Rect

	pointer  canvas.Point
	dragging bool
	spots    []spot
	keyboard *keyboard
}

// spot is a hint on the screen, and the event that clicking it stands for.
type spot struct {
	rect  canvas.Rect
	event input.Event
}

// Filter returns the event that a screen should get in place of e, which is of
// no kind if the on-screen keyboard took it.
func (d *Desk) Filter(e input.Event) input.Event {
	switch e.Kind {
	case input.Point, input.Click:
		d.Device, d.pointer = input.Mouse, canvas.Point{X: e.X, Y: e.Y}
		d.dragging = d.dragging || e.Kind == input.Click
	case input.Press:
		d.Device = e.Key.Device()
	case input.Release, input.FocusLost:
		d.dragging = d.dragging && e.Kind == input.Release && e.Key != input.MouseLeft
	}
	for _, s := range d.spots {
		if e.Kind == input.Click && s.rect.Contains(e.X, e.Y) {
			e = s.event
		}
	}
	if d.keyboard != nil {
		return d.keyboard.handle(e)
	}
	return e
}

// Dragging reports whether the left button of the mouse is down.
func (d *Desk) Dragging() bool { return d.dragging }

// Reset closes the on-screen keyboard, and forgets the hints of the last frame.
// Call it when the screen changes.
func (d *Desk) Reset() { d.keyboard, d.spots = nil, d.spots[:0] }

// Begin starts a frame, or a layer that covers all drawn so far.
func (d *Desk) Begin() { d.spots = d.spots[:0] }

// Finish draws the on-screen keyboard, if that is open.
func (d *Desk) Finish(c *canvas.Canvas) {
	if d.keyboard != nil {
		d.Begin()
		d.keyboard.draw(c)
	}
}

// Play plays a sound.
func (d *Desk) Play(effect sound.Effect) { d.Mixer.Play(effect) }
