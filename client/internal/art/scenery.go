package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Scenery is one theme's background and terrain.
type Scenery struct {
	Tiles *TileSet
	// Accent suits its titles.
	Accent canvas.Color

	// sky is opaque, and moves by skyDepth times the distance flown.
	sky      *canvas.Sprite
	skyDepth float64
	// props stand before it, from far to near.
	props []prop
	motes motes
}

// prop is a piece of scenery that passes again and again.
type prop struct {
	loop Animation
	// x is where it is at first, and every the distance to the next like it.
	x, y, every float64
	// depth is its speed beside that of the terrain, and rate its loops in a step.
	depth, rate float64
}

// widestProp bounds the width of a prop, so that none is seen to appear.
const widestProp = 720

// motes are the specks that hang in a theme's air.
type motes struct {
	color canvas.Color
	// rise is in canvas units a step, and sway in canvas units.
	rise, sway float64
}

// Draw covers the canvas. distance is how far the terrain has moved, in canvas
// units, speed how far it moves in a step, and time is in steps.
func (s *Scenery) Draw(c *canvas.Canvas, distance, speed, time float64) {
	c.Scroll(s.sky, distance*s.skyDepth)
	for _, p := range s.props {
		for x := wrap(p.x-distance*p.depth, -widestProp/2, p.every); x < canvas.Width+widestProp/2; x += p.every {
			c.Draw(p.loop.At(time*p.rate), x, p.y)
		}
	}
	for i := range 70 {
		near := hash(i, 1) * hash(i, 1)
		depth := 0.3 + 2.2*near
		x := wrap(hash(i, 2)*2000-distance*depth+s.motes.sway*math.Sin(time/70+float64(i)), -100, canvas.Width+200)
		y := wrap(hash(i, 3)*2000-time*s.motes.rise*(0.4+near), -10, canvas.Height+20)
		color := s.motes.color.Light().Fade((0.2 + 0.25*near) * (0.8 + 0.2*math.Sin(time/20+float64(i))))
		c.Fade(canvas.Rect{X: x, Y: y, W: 2 + depth*speed*speed*1.2, H: 1.2 + near}, color, color.Fade(0.1))
	}
}

// backdrop declares a prop that does not move of itself.
func backdrop(w, h float64, paint func(*canvas.Pen)) Animation { return Animation{sprite(w, h, paint)} }
