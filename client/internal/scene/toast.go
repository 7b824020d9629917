package scene

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
)

const (
	// maxToasts is the most notes shown at once. The oldest makes way.
	maxToasts     = 4
	maxToastLines = 6
)

// toast is a note that goes away by itself.
type toast struct {
	text  string
	color canvas.Color
	until float64
}

// toast shows a note, for longer the more there is to read.
func (s *Shell) toast(text string, color canvas.Color) {
	s.toasts = slices.DeleteFunc(s.toasts, func(t toast) bool { return t.text == text })
	s.toasts = append(s.toasts, toast{text, color, s.now + 2.5 + min(float64(len(text))/20, 10)})
	s.toasts = s.toasts[max(len(s.toasts)-maxToasts, 0):]
}

func (s *Shell) drawToasts(c *canvas.Canvas) {
	s.toasts = slices.DeleteFunc(s.toasts, func(t toast) bool { return t.until <= s.now })
	top, right := 14.0, float64(canvas.Width-14)
	if s.meter.shown {
		right -= 274
	}
	for _, t := range slices.Backward(s.toasts) {
		opacity := min((t.until-s.now)*3, 1)
		style := ui.Small.In(ui.Ink.Fade(opacity))
		lines := c.Wrap(t.text, 400, style)
		lines = lines[:min(len(lines), maxToastLines)]
		box := canvas.Rect{H: 14 + float64(len(lines))*ui.LineHeight(style)}
		for _, line := range lines {
			box.W = max(box.W, c.Measure(line, style)+32)
		}
		box.X, box.Y = right-box.W, top
		c.Fill(box, canvas.RGB(0x141f42).Fade(0.9*opacity))
		c.Fill(canvas.Rect{X: box.X, Y: box.Y, W: 4, H: box.H}, t.color.Fade(opacity))
		for i, line := range lines {
			c.Text(line, box.X+18, box.Y+18+float64(i)*ui.LineHeight(style), style)
		}
		top = box.Bottom() + 6
	}
}
