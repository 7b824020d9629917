package art

import (
	"math"

	"github.com/sortie/sortie/client/internal/canvas"
)

// What enemies fire.
var (
	Pellet = shot(3.4, rose, 0)
	Orb    = shot(5.4, blood, 0)
	Bomb   = shot(3.8, canvas.RGB(0xff5a14), 6)
)

// Danger is the colour that announces a threat.
var Danger = blood.Mix(rose, 0.4)

func shot(radius float64, color canvas.Color, spikes int) Animation {
	return animate(6, 4*radius, 4*radius, func(p *canvas.Pen, turn float64) {
		p.Glow(0, 0, 2.3*radius, color.Light().Fade(0.8+0.2*math.Sin(turn)))
		p.Fill(canvas.Ellipse(0, 0, radius+0.7, radius+0.7), canvas.Solid(canvas.Black.Fade(0.75)))
		for i := range spikes {
			p.Fill(canvas.Symmetric(radius+2.6, 0, radius-1, 1.5).Turned((turn+2*math.Pi*float64(i))/float64(spikes)), canvas.Solid(color))
		}
		p.Fill(canvas.Ellipse(0, 0, radius, radius), canvas.Radial(0, 0, radius, color.Mix(canvas.White, 0.7), color))
		core := radius * (0.52 + 0.07*math.Sin(turn))
		p.Fill(canvas.Ellipse(0, 0, core, core), canvas.Solid(canvas.White))
	})
}

// The pick-ups.
var (
	Power = pickup(canvas.RGB(0xffd84a),
		canvas.Symmetric(0.6, 0, -2.4, 3.8, -4.6, 3.8, -1.6, 0), canvas.Symmetric(5, 0, 2, 3.8, -0.2, 3.8, 2.8, 0))
	Shield = pickup(canvas.RGB(0x4ab8ff), canvas.Polygon(0, -4.6, 3.8, -3.2, 3.4, 1.6, 0, 5, -3.4, 1.6, -3.8, -3.2))
	Life   = pickup(canvas.RGB(0x58ff9a), box(-1.3, -4.4, 1.3, 4.4), box(-4.4, -1.3, 4.4, 1.3))
)

func pickup(color canvas.Color, symbol ...canvas.Path) Animation {
	hexagon := canvas.Symmetric(8.4, 0, 4.2, 7.3, -4.2, 7.3, -8.4, 0)
	return animate(12, 32, 32, func(p *canvas.Pen, turn float64) {
		p.Glow(0, 0, 16, color.Light().Fade(0.6+0.2*math.Sin(turn)))
		for i := range 3 {
			p.Fill(canvas.Arc(10.4, 11.2, 0, 1.2).Turned((turn+2*math.Pi*float64(i))/3), canvas.Solid(color.Light()))
		}
		p.Plate(hexagon, 1.2, canvas.Solid(color))
		p.Fill(hexagon.Scaled(0.8, 0.8), canvas.Vertical(-6, color.Shade(0.12), 6, color.Shade(0.35)))
		for _, part := range symbol {
			p.Fill(part, canvas.Solid(color.Mix(canvas.White, 0.75)))
		}
	})
}
