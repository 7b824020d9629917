package ui

import (
	"math"
	"strconv"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

const sliderStep = 5

// Slider is a setting from 0 to 100. Like a [Toggle], it holds no value of its own.
type Slider struct {
	Row
	Get func() int
	Set func(int)

	grabbed bool
}

func (s *Slider) track() canvas.Rect {
	track := s.well().Inset(24, 0)
	track.W -= 56
	return track
}

func (s *Slider) handle(d *Desk, e input.Event) bool {
	value := s.Get()
	s.grabbed = e.Kind == input.Click && s.well().Contains(e.X, e.Y) || s.grabbed && d.dragging && e.Kind == input.Point
	switch {
	case s.grabbed:
		value = sliderStep * int(math.Round((e.X-s.track().X)/s.track().W*100/sliderStep))
	case e.Action() == input.Left:
		value -= sliderStep
	case e.Action() == input.Right:
		value += sliderStep
	default:
		return false
	}
	if value = min(max(value, 0), 100); value != s.Get() {
		s.Set(value)
		d.Play(SoundChange)
	}
	return true
}

func (s *Slider) draw(c *canvas.Canvas, _ *Desk, focused bool) {
	s.drawRow(c, focused)
	track := s.track()
	knob, y := track.X+track.W*float64(s.Get())/100, track.MidY()
	c.Line(track.X, y, track.Right(), y, 6, Faint.Shade(0.55))
	c.Line(track.X, y, knob, y, 6, Accent.Shade(0.8))
	c.Disc(knob, y, 9, Ink)
	c.Text(strconv.Itoa(s.Get()), s.well().Right()-20, y, Body.Aligned(canvas.Right))
}
