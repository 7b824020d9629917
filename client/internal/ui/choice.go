package ui

import (
	"math"
	"strconv"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// Toggle is a setting that is on or off. It holds no value of its own, so it
// stays right when something else changes the setting.
type Toggle struct {
	Row
	Get func() bool
	Set func(bool)
}

func (t *Toggle) handle(d *Desk, e input.Event) bool {
	action := e.Action()
	if e.Kind == input.Click || e.Pressed(input.KeySpace) || action == input.Confirm || !e.Repeat && (action == input.Left || action == input.Right) {
		t.Set(!t.Get())
		d.Play(SoundChange)
		return true
	}
	return false
}

func (t *Toggle) draw(c *canvas.Canvas, _ *Desk, focused bool) {
	t.drawRow(c, focused)
	well := t.well()
	x, y := well.X+28, well.MidY()
	word, track, knob := "Off", Faint.Shade(0.55), x
	if t.Get() {
		word, track, knob = "On", Accent.Shade(0.8), x+24
	}
	c.Line(x, y, x+24, y, 22, track)
	c.Disc(knob, y, 8, Ink)
	c.Text(word, x+52, y, Body)
}

// Choice picks one of a few words.
type Choice struct {
	Row
	Values []string
	Index  int
	// Changed, if set, is called after Index changes.
	Changed func()
}

func (ch *Choice) handle(d *Desk, e input.Event) bool {
	by := ch.stepOf(e)
	if by == 0 {
		return false
	}
	d.Play(SoundChange)
	before := ch.Index
	if ch.Index = (ch.Index + by + len(ch.Values)) % len(ch.Values); ch.Index != before && ch.Changed != nil {
		ch.Changed()
	}
	return true
}

func (ch *Choice) draw(c *canvas.Canvas, _ *Desk, focused bool) {
	ch.drawStepper(c, focused, ch.Values[ch.Index], len(ch.Values) > 1, len(ch.Values) > 1)
}

// Number picks a whole number, by steps or by typing its digits.
type Number struct {
	Row
	Min, Max, Value int

	editing bool // the last thing done was to type a digit, so the next extends it
	typed   int
}

func (n *Number) handle(d *Desk, e input.Event) bool {
	switch by := n.stepOf(e); {
	case by != 0:
		n.Value, n.editing = n.clamp(n.Value+by*n.stride(by)), false
		d.Play(SoundChange)
	case e.Kind == input.Press && e.Key == input.KeyBackspace:
		n.enter(n.Value / 10)
	case e.Kind == input.Type:
		for _, r := range e.Text {
			if r < '0' || r > '9' {
				continue
			}
			if !n.editing {
				n.typed = 0
			}
			n.enter(10*n.typed + int(r-'0'))
		}
	default:
		return false
	}
	return true
}

func (n *Number) enter(typed int) {
	n.typed, n.editing = min(typed, n.Max), true
	n.Value = n.clamp(typed)
}

func (n *Number) clamp(v int) int { return min(max(v, n.Min), n.Max) }

// stride grows with the value, so that a wide range takes few presses.
func (n *Number) stride(by int) int {
	if n.Max-n.Min <= 100 {
		return 1
	}
	size := math.Abs(float64(n.Value) + float64(by)/2)
	return int(math.Pow(10, math.Floor(math.Log10(max(size, 10)))))
}

func (n *Number) draw(c *canvas.Canvas, _ *Desk, focused bool) {
	n.drawStepper(c, focused, strconv.Itoa(n.Value), n.Value > n.Min, n.Value < n.Max)
}

// stepOf returns -1 or 1 for an arrow key, or a click on that half of the well.
func (r *Row) stepOf(e input.Event) int {
	click := e.Kind == input.Click && r.well().Contains(e.X, e.Y)
	switch {
	case e.Action() == input.Left, click && e.X < r.well().MidX():
		return -1
	case e.Action() == input.Right, click:
		return 1
	default:
		return 0
	}
}

func (r *Row) drawStepper(c *canvas.Canvas, focused bool, value string, less, more bool) {
	r.drawRow(c, focused)
	well := r.well()
	c.Text(c.Fit(value, well.W-90, Body), well.MidX(), well.MidY(), Body.Aligned(canvas.Center))
	arrow := func(side float64, usable bool) {
		color := Faint.Fade(0.35)
		if usable {
			color = Accent
		}
		c.Shape(canvas.Symmetric(5, 0, -5, 8).Scaled(side, 1).Moved(well.MidX()+side*(well.W/2-24), well.MidY()), color)
	}
	arrow(-1, less)
	arrow(1, more)
}
