package ui

import (
	"math"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// Button calls Press for Enter, a gamepad's A or a click.
type Button struct {
	Rect  canvas.Rect
	Label string
	Press func()
	// Dim shows that pressing would be refused for now.
	Dim bool
	// Plain shows the label as it is, and not in slanted capitals.
	Plain bool
}

func (b *Button) bounds() canvas.Rect { return b.Rect }

func (b *Button) handle(d *Desk, e input.Event) bool {
	if e.Kind != input.Click && e.Action() != input.Confirm {
		return false
	}
	if b.Plain {
		d.Play(SoundChange)
	} else if !b.Dim {
		d.Play(SoundConfirm)
	}
	b.Press()
	return true
}

func (b *Button) draw(c *canvas.Canvas, d *Desk, focused bool) {
	style := canvas.Style{Face: canvas.Display, Size: math.Round(b.Rect.H * 0.4), Color: Ink.Mix(Muted, 0.4), Align: canvas.Center, Tracking: 1.5}
	label, cut := strings.ToUpper(b.Label), min(b.Rect.H/4, 12)
	if b.Plain {
		label, cut, style.Face, style.Tracking, style.Size = b.Label, 6, canvas.Bold, 0, math.Round(b.Rect.H*0.44)
	}
	switch {
	case focused && b.Dim:
		style.Color = Muted
		c.Panel(b.Rect, cut, canvas.RGB(0x2a3860), canvas.RGB(0x182342), Accent.Fade(0.8))
	case focused:
		style.Color = canvas.White
		style.Shadow = true
		glow := Accent.Light().Fade(0.1 + 0.04*math.Sin(4*d.Now))
		c.Panel(b.Rect.Inset(-4, -4), cut+2, glow, glow, canvas.Color{})
		c.Panel(b.Rect, cut, canvas.RGB(0x2593e6), canvas.RGB(0x1446a8), Accent.Mix(canvas.White, 0.4))
	default:
		if b.Dim {
			style.Color = Faint
		}
		c.Panel(b.Rect, cut, canvas.RGB(0x16234a).Fade(0.88), canvas.RGB(0x0b1330).Fade(0.88), Faint.Fade(0.6))
	}
	c.Text(c.Fit(label, b.Rect.W-12, style), b.Rect.MidX(), b.Rect.MidY(), style)
}

// DrawButtons draws buttons that are only for the mouse, and lights the one under it.
func (d *Desk) DrawButtons(c *canvas.Canvas, buttons ...*Button) {
	for _, b := range buttons {
		b.draw(c, d, d.Device == input.Mouse && b.Rect.Contains(d.pointer.X, d.pointer.Y))
	}
}

// Spread lays buttons side by side across r, and returns them as widgets.
func Spread(r canvas.Rect, buttons ...*Button) []Widget {
	const gap = 16
	width := (r.W+gap)/float64(len(buttons)) - gap
	widgets := make([]Widget, len(buttons))
	for i, b := range buttons {
		b.Rect = canvas.Rect{X: r.X + float64(i)*(width+gap), Y: r.Y, W: width, H: r.H}
		widgets[i] = b
	}
	return widgets
}
