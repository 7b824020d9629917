package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Pickup is the look of something to collect.
type Pickup struct {
	Color canvas.Color
	Loop  Animation
	// Icon is its symbol alone, small, for the scoreboard.
	Icon *canvas.Sprite
}

// The pick-ups, each with a symbol of its own. Cannon only ever shows as an icon.
var (
	Cannon = pickup(pearl, canvas.Symmetric(5, 0, 2, 1.6, -5, 1.2))
	Spread = pickup(amber, ray(-0.62), ray(0), ray(0.62))
	Lance  = pickup(canvas.RGB(0x4ae0ff), canvas.Symmetric(6, 0, 2, 1.2, -5.6, 0.8), box(-3.4, -3.8, 2, -2.6), box(-3.4, 2.6, 2, 3.8))
	Wave   = pickup(canvas.RGB(0xb89cff), strand(0.95, 0.95, func(t float64) (float64, float64) { return 9.6*t - 4.8, -3 * math.Sin(2*math.Pi*t) }))
	Homing = pickup(canvas.RGB(0xffa060), canvas.Symmetric(5.6, 0, 2.6, 1.6, -2, 1.6, -4.8, 3.6, -3.8, 0).Turned(-0.7))
	Speed  = pickup(canvas.RGB(0xd8ff60), canvas.Symmetric(0.6, 0, -2.4, 3.8, -4.6, 3.8, -1.6, 0), canvas.Symmetric(5, 0, 2, 3.8, -0.2, 3.8, 2.8, 0))
	Shield = pickup(canvas.RGB(0x5a9cff), canvas.Polygon(0, -4.6, 3.8, -3.2, 3.4, 1.6, 0, 5, -3.4, 1.6, -3.8, -3.2))
	Life   = pickup(canvas.RGB(0x58ff9a), box(-1.3, -4.4, 1.3, 4.4), box(-4.4, -1.3, 4.4, 1.3))
)

func ray(angle float64) canvas.Path {
	return canvas.Symmetric(9.4, 0, 7, 1.3, 0.6, 0.2).Turned(angle).Moved(-4.6, 0)
}

func pickup(color canvas.Color, symbol ...canvas.Path) *Pickup {
	hexagon := canvas.Symmetric(10, 0, 5, 8.7, -5, 8.7, -10, 0)
	emblem := func(p *canvas.Pen) {
		for _, part := range symbol {
			p.Fill(part, canvas.Solid(color.Mix(canvas.White, 0.6)))
		}
	}
	return &Pickup{
		Color: color,
		Icon:  sprite(18, 16, func(p *canvas.Pen) { p.Zoomed(1.35, emblem) }),
		Loop: animate(10, 36, 36, func(p *canvas.Pen, turn float64) {
			p.Glow(0, 0, 18, color.Light().Fade(0.7+0.2*math.Sin(turn)))
			for i := range 3 {
				p.Fill(canvas.Arc(12, 12.9, 0, 1.2).Turned(turn/3+around(i, 3)), canvas.Solid(color.Light()))
			}
			p.Plate(hexagon, 1.2, canvas.Solid(color))
			p.Fill(hexagon.Scaled(0.82, 0.82), canvas.Vertical(-6, color.Shade(0.1), 6, color.Shade(0.32)))
			p.Zoomed(1.15, emblem)
		}),
	}
}
