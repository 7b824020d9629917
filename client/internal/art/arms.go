package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Arms is what one seat fires. Each points right.
type Arms struct {
	Bolt, Spark, Lance, Ripple, Missile *canvas.Sprite
	// Beams holds the charged shot at its three levels.
	Beams [3]Animation
}

func newArms(color canvas.Color) Arms {
	streak := func(p *canvas.Pen, shape canvas.Path, tail, head float64) {
		p.Halo(shape, 2, color.Light())
		p.Fill(shape, canvas.Horizontal(tail, color.Fade(0.25), head, color.Mix(canvas.White, 0.8)))
	}
	arms := Arms{
		Bolt: still(28, 10, func(p *canvas.Pen) { streak(p, canvas.Symmetric(9, 0, 5, 2.2, -13, 0.2).Rounded(), -10, 4) }),
		Spark: still(22, 12, func(p *canvas.Pen) {
			streak(p, canvas.Symmetric(7, 0, -3, 3.4, -1, 1, -10, 0), -8, 4)
		}),
		Lance: still(52, 12, func(p *canvas.Pen) {
			streak(p, canvas.Symmetric(21, 0, 12, 2.2, -25, 0.4), -24, 14)
			p.Fill(canvas.Symmetric(20, 0, 10, 0.8, -20, 0), canvas.Solid(canvas.White.Light()))
			for i := range 3 {
				p.Fill(canvas.Symmetric(2, 0, -2, 4-0.7*float64(i), 0, 0).Moved(8-9*float64(i), 0), canvas.Solid(color.Light()))
			}
		}),
		Ripple: still(26, 26, func(p *canvas.Pen) {
			for i := range 2 {
				k := 1 - 0.3*float64(i)
				bow := canvas.Symmetric(8, 0, 4, 7, -5, 10, -5, 10, 2.6, 5.4, 5, 0).Rounded().Scaled(k, k).Moved(-4.5*float64(i), 0)
				p.Halo(bow, 1.6, color.Light().Fade(0.7*k))
				p.Fill(bow, canvas.Solid(color.Mix(canvas.White, 0.45*k).Fade(k*k*k)))
			}
		}),
		Missile: still(34, 12, func(p *canvas.Pen) {
			flame(p, jet(-6, 0, -9, 1.6), -6, -15, color)
			p.Fill(canvas.Symmetric(-1, 0, -7, 3.6, -6, 0), canvas.Solid(color))
			p.Fill(canvas.Symmetric(7.5, 0, 4, 1.7, -6, 1.5), metal(pearl, 2))
			p.Fill(canvas.Symmetric(7.5, 0, 4, 1.7, 2.5, 1.7), canvas.Solid(color))
		}),
	}
	for level := range arms.Beams {
		arms.Beams[level] = beam(color, 6+4*float64(level))
	}
	return arms
}

// beam is a comet, wound about with two threads.
func beam(color canvas.Color, half float64) Animation {
	return animate(4, 132, 2*half+16, func(p *canvas.Pen, turn float64) {
		body := canvas.Symmetric(40, 0, 30, half*1.15, 0, half*0.85, -72, 0).Rounded()
		p.Halo(body, 4, color.Light())
		p.Fill(body, canvas.Horizontal(-55, color.Fade(0.1), 20, color.Mix(canvas.White, 0.2).Fade(0.9)))
		p.Halo(body.Scaled(0.85, 0.5).Moved(3, 0), 1.5, canvas.White)
		for _, side := range sides {
			p.Fill(strand(0.9, 0.1, func(t float64) (float64, float64) {
				return 26 - 84*t, side * (half + 2) * (1 - 0.5*t) * math.Sin(9*t-turn/2)
			}), canvas.Solid(color.Mix(canvas.White, 0.7).Light()))
			p.Fill(strand(1.3, 0.1, func(t float64) (float64, float64) { return 39 - 30*t*t, side * (half + 5) * t }), canvas.Solid(color.Mix(canvas.White, 0.6).Light()))
		}
	})
}
