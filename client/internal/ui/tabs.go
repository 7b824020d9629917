package ui

import (
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

const tabWidth = 128

// Tabs picks one of a screen's pages.
type Tabs struct {
	// Right and Y place the row's top right corner.
	Right, Y float64
	Labels   []string
	Index    int
	// Open is called with the index of the tab that the player wants.
	Open func(index int)
}

// Turn opens the next tab in a direction, going round at the ends.
func (t *Tabs) Turn(d *Desk, by int) { t.Pick(d, (t.Index+by+len(t.Labels))%len(t.Labels)) }

// Pick opens a tab, if there is one of that index.
func (t *Tabs) Pick(d *Desk, index int) {
	if index < len(t.Labels) {
		d.Play(SoundChange)
		t.Open(index)
	}
}

func (t *Tabs) bounds() canvas.Rect {
	width := tabWidth * float64(len(t.Labels))
	return canvas.Rect{X: t.Right - width, Y: t.Y, W: width, H: 42}
}

func (t *Tabs) handle(d *Desk, e input.Event) bool {
	switch {
	case e.Kind == input.Click:
		t.Pick(d, int((e.X-t.bounds().X)/tabWidth))
	case e.Action() == input.Left && !e.Repeat:
		t.Turn(d, -1)
	case e.Action() == input.Right && !e.Repeat:
		t.Turn(d, 1)
	default:
		return false
	}
	return true
}

func (t *Tabs) draw(c *canvas.Canvas, d *Desk, focused bool) {
	row := t.bounds()
	c.Fill(row, Night.Fade(0.6))
	c.Fill(canvas.Rect{X: row.X, Y: row.Bottom() - 1, W: row.W, H: 1}, Faint.Fade(0.6))
	for i, label := range t.Labels {
		r, style := canvas.Rect{X: row.X + tabWidth*float64(i), Y: row.Y, W: tabWidth, H: row.H}, Caption.Sized(15).Aligned(canvas.Center)
		if i == t.Index || d.Device == input.Mouse && r.Contains(d.pointer.X, d.pointer.Y) {
			style.Color = Ink
		}
		if i == t.Index {
			glow := Accent.Fade(0.14)
			if focused {
				glow = canvas.RGB(0x1f7ad8).Fade(0.85)
			}
			c.Fill(r, glow)
			c.Fill(canvas.Rect{X: r.X, Y: r.Bottom() - 3, W: r.W, H: 3}, Accent)
		}
		c.Text(strings.ToUpper(label), r.MidX(), r.MidY(), style)
	}
}
