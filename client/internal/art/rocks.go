package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Rocks that can be hit are warm, with fire in their cracks. Those of the scenery
// are cold.
var (
	Rock    = animate(24, 32, 32, func(p *canvas.Pen, turn float64) { p.Wash(hotStone(13.5, 1, turn)) })
	Shard   = animate(12, 18, 18, func(p *canvas.Pen, turn float64) { p.Wash(hotStone(7.5, 2, turn)) })
	Boulder = still(64, 64, func(p *canvas.Pen) { p.Wash(hotStone(28, 3, 0)) })
)

// Sand is the colour of their dust.
var Sand = canvas.RGB(0xc9a47c)

func hotStone(radius float64, seed int, turn float64) canvas.Brush {
	return stone(radius, seed, turn, func(lit, crack float64) canvas.Color {
		return canvas.RGB(0x3a2428).Mix(canvas.RGB(0xf0d2a8), lit).Mix(ember.Mix(amber, crack-0.5), crack*1.3)
	})
}

// stone returns a brush that paints a faceted rock, turned by an angle. color is
// told how well lit a point is and how deep in a crack, each from 0 to 1.
func stone(radius float64, seed int, turn float64, color func(lit, crack float64) canvas.Color) canvas.Brush {
	sin, cos := math.Sincos(turn)
	facets := 1.1 + math.Sqrt(radius)/5
	return func(x, y float64) canvas.Color {
		x, y = x/radius, y/radius
		u, v, r := x*cos+y*sin, y*cos-x*sin, math.Hypot(x, y)+1e-9
		if r > 1.2 {
			return canvas.Color{}
		}
		edge := 0.72 + 0.48*grain(u/r*1.2, v/r*1.2, seed, 3)
		cover := ramp((edge-r)*radius, -0.4, 0.4)
		if cover == 0 {
			return canvas.Color{}
		}
		rough := grain(u*6, v*6, seed, 3) - 0.5
		facet := cellAt(u*facets+3*float64(seed)+0.25*rough, v*facets+0.25*rough, 64, 64)
		// A facet faces the way that the ball does at its middle.
		fx, fy := x-0.7*(facet.dx*cos-facet.dy*sin)/facets, y-0.7*(facet.dx*sin+facet.dy*cos)/facets
		side := -0.55*x - 0.8*y
		lit := 0.46 - 0.3*fx - 0.42*fy + 0.2*(facet.luck-0.5) + 0.3*rough + 0.3*side*ramp(r/edge, 0.8, 1) - 0.16*ramp(facet.border, 0.1, 0)
		crack := ramp(facet.border, 0.11, 0) * ramp(grain(u*1.4, v*1.4, seed+5, 1), 0.3, 0.6) * ramp(r/edge, 1, 0.7)
		return color(lit, crack).Fade(cover)
	}
}
