package platform

import (
	"time"

	"github.com/veandco/go-sdl2/sdl"
)

// Frames a second.
const (
	usualFrameRate = 60
	minFrameRate   = 24
	maxFrameRate   = 240
)

// Pace waits until the next frame is due. Present cannot be relied on for that:
// it does not wait in a hidden window, nor on every driver that says it does.
func (w *Window) Pace() {
	rate := w.refreshRate()
	if w.synced {
		rate++ // a display of 59.94 Hz may report 59, and must set the pace itself
	}
	now := time.Now()
	if w.nextFrame = w.nextFrame.Add(time.Second / time.Duration(rate)); w.nextFrame.Before(now) {
		w.nextFrame = now
	}
	time.Sleep(w.nextFrame.Sub(now))
}

func (w *Window) refreshRate() int {
	display, err := w.window.GetDisplayIndex()
	if err != nil {
		return usualFrameRate
	}
	mode, err := sdl.GetCurrentDisplayMode(display)
	if err != nil || mode.RefreshRate < minFrameRate {
		return usualFrameRate
	}
	return min(int(mode.RefreshRate), maxFrameRate)
}
