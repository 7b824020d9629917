package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

// rippleSeconds is how long the map marks a burst.
const rippleSeconds = 3

// chart places the maze on the screen, with north at the top.
type chart struct {
	canvas.Rect
	cell float64
}

func (ch chart) point(place vec) (x, y float64) {
	return ch.X + place.x*ch.cell, ch.Bottom() - place.z*ch.cell
}

// drawChart draws the floor plan and the public record, and whatever else is revealed.
func (m *match) drawChart(c *canvas.Canvas, box canvas.Rect) {
	s := &m.scene
	c.Panel(box, 8, ui.Night.Fade(0.88), ui.Night.Fade(0.84), ui.Faint.Fade(0.5))
	ch := chart{Rect: box.Inset(10, 10)}
	ch.cell = ch.W / float64(max(s.Plan.Size, 1))
	const line = 1.5
	for z := range s.Plan.Size + 1 {
		for x := range s.Plan.Size + 1 {
			corner := vec{x: float64(x), z: float64(z)}
			left, bottom := ch.point(corner)
			color := m.trimAt(corner).Mix(ui.Faint, 0.45)
			if x < s.Plan.Size && s.Plan.Wall(x, z, rules.South) {
				c.Fill(canvas.Rect{X: left - line/2, Y: bottom - line/2, W: ch.cell + line, H: line}, color)
			}
			if z < s.Plan.Size && s.Plan.Wall(x, z, rules.West) {
				c.Fill(canvas.Rect{X: left - line/2, Y: bottom - ch.cell - line/2, W: line, H: ch.cell + line}, color)
			}
		}
	}
	c.Within(box.Inset(2, 2), func() {
		for seat := range s.Seats {
			m.drawTraces(c, ch, seat)
		}
		color := ui.Ink
		if s.Eyes >= 0 {
			color = breedOf(s.Eyes).color
		}
		ch.drawMarker(c, m.eye.at, m.eye.heading, color, true)
	})
}

func (m *match) drawTraces(c *canvas.Canvas, ch chart, seat int) {
	s, color := &m.scene.Seats[seat], breedOf(seat).color
	inside := func(place vec) bool { return ch.Contains(ch.point(place)) }
	if age, place := between(s.Burst.Step, m.scene.Step).Seconds()/rippleSeconds, placeOf(s.Burst.Ball.At); s.Burst.Step != 0 && age < 1 && inside(place) {
		x, y := ch.point(place)
		c.Disc(x, y, 2.2, color.Fade(1-age))
		c.Ring(x, y, 3+ch.cell*1.3*math.Sqrt(age), 1.6, color.Fade(1-age))
	}
	if place := placeOf(s.Ball.At); s.BallRevealed && inside(place) {
		x, y := ch.point(place)
		c.Glow(x, y, 8, color.Light())
		c.Disc(x, y, 1.8, canvas.White)
	}
	switch place := placeOf(s.Pose.At); {
	case !inside(place):
	case s.Revealed:
		ch.drawMarker(c, place, radians(s.Pose.Heading), color, false)
	case s.OutAt != 0:
		const arm = 3
		x, y := ch.point(place)
		c.Line(x-arm, y-arm, x+arm, y+arm, 1.8, color.Fade(0.85))
		c.Line(x-arm, y+arm, x+arm, y-arm, 1.8, color.Fade(0.85))
	}
}

// drawMarker draws a creature and the way that it faces or, for the camera, all that it takes in.
func (ch chart) drawMarker(c *canvas.Canvas, place vec, heading float64, color canvas.Color, camera bool) {
	x, y := ch.point(place)
	if !ch.Contains(x, y) {
		return
	}
	if camera {
		half := math.Atan(screenSpread)
		c.Shape(canvas.Arc(0, 20, -half, half).Turned(heading-math.Pi/2).Moved(x, y), color.Fade(0.3))
	}
	sin, cos := math.Sincos(heading)
	c.Line(x, y, x+7*sin, y-7*cos, 1.8, color)
	c.Disc(x, y, 4.8, ui.Night)
	c.Disc(x, y, 3.8, color)
}
