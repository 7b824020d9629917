package art

import (
	"math"

	"github.com/sortie/sortie/client/internal/canvas"
)

// The boss is drawn from parts that share one centre and move apart: exhaust,
// jaws, hull and core, in that order.
var (
	// BossExhaust is the flame of its engines.
	BossExhaust = animate(4, 170, 84, func(p *canvas.Pen, turn float64) {
		for _, y := range []float64{-27, -10, 10, 27} {
			length := 22 + 4*math.Sin(turn+y)
			flame(p, jet(55, y, length, 5), 55, 55+length, ember)
		}
	})
	// BossJaws are its upper and lower mandibles.
	BossJaws = [2]*canvas.Sprite{bossJaw(-1), bossJaw(1)}
	// BossHull is its body.
	BossHull = animate(1, 126, 100, bossHull)[0]
	// BossCores is its eye, which burns hotter in each phase.
	BossCores = [3]Animation{bossCore(ember), bossCore(blood), bossCore(rose.Mix(canvas.White, 0.2))}
)

// BossCoreX is how far the eye is from the boss's centre, in canvas units.
const BossCoreX = -14 * Zoom

var bossArmour = canvas.RGB(0xa32c48)

func bossJaw(side float64) *canvas.Sprite {
	return animate(1, 128, 122, func(p *canvas.Pen, _ float64) {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for i := range 4 {
			x := 2 + 11*float64(i)
			p.Plate(part(x, 44, x+17, 58-2.5*float64(i), x+12, 38), 1.4, canvas.Solid(steel))
		}
		for i := range 4 {
			x, y := -52+8*float64(i), 27+1.5*float64(i)
			p.Plate(part(x, y, x-1, y-8, x+7, y+2), 1.1, canvas.Solid(pearl.Shade(0.85)))
		}
		p.Plate(part(-61, 22, -42, 43, -14, 52, 26, 48, 46, 36, 30, 24, -12, 26, -30, 32), 3, metal(gunmetal.Shade(1.3), 90))
		p.Plate(part(-56, 29, -40, 44, -15, 52, -5, 40, -30, 37), 2.2, metal(bossArmour, 90))
		p.Plate(part(-11, 51, 25, 47, 40, 38, -1, 40), 2.2, metal(bossArmour, 90))
		neon(p, part(-44, 31.5, -29, 34.4, -8, 36.4, 30, 35, 30, 36, -8, 37.6, -29, 35.6), ember)
		for i := range 4 {
			p.Fill(part(4, 42.4, 6.4, 42.2, 3.6, 47, 1.2, 47.2).Moved(5.5*float64(i), -0.4*float64(i)*side), canvas.Solid(soot.Fade(0.85)))
		}
		lamp(p, -22, 43.5*side, 2.2, ember, 1)
	})[0]
}

func bossHull(p *canvas.Pen, _ float64) {
	for _, side := range sides {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for _, y := range []float64{10, 27} {
			p.Plate(part(36, y-7, 52, y-7, 58, y-5, 58, y+5, 52, y+7, 36, y+7), 3.4, canvas.Solid(gunmetal.Shade(1.2)))
			neon(p, part(52, y-5, 53, y-5, 53, y+5, 52, y+5), ember)
		}
		p.Plate(part(-49, 12, -20, 12, -20, 16, -49, 16), 1.6, canvas.Solid(steel))
		p.Plate(part(-53, 11, -45, 11, -45, 17, -53, 17), 1.4, canvas.Solid(gunmetal.Shade(1.3)))
	}
	p.Plate(canvas.Symmetric(-44, 6, -32, 22, -8, 32, 34, 35, 47, 22, 49, 0), 6, metal(gunmetal.Shade(1.15), 40))
	for _, side := range sides {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for i := range 3 {
			x := 28 - 13*float64(i)
			p.Plate(part(x-2, 9, x+12, 9, x+16, 20, x+7, 31, x-7, 29, x+1, 19), 2, metal(steel.Shade(0.8+0.08*float64(i)), 50))
		}
		p.Plate(part(-41, 9, -30, 22, -9, 30, -3, 23, -22, 19, -32, 9), 1.8, metal(bossArmour, 50))
	}
	p.Plate(canvas.Symmetric(0, 7, 40, 7, 47, 0), 2.6, metal(bossArmour, 10))
	for i := range 5 {
		neon(p, canvas.Symmetric(0, 0, 3, 3.6, 4.6, 3.6, 1.6, 0).Moved(11+6*float64(i), 0), ember)
	}
	p.Plate(canvas.Ellipse(BossCoreX/Zoom, 0, 19, 19), 3, metal(steel, 22))
	p.Fill(canvas.Ellipse(BossCoreX/Zoom, 0, 15.5, 15.5), canvas.Vertical(-15, canvas.Black, 15, soot))
}

func bossCore(color canvas.Color) Animation {
	return animate(12, 56, 56, func(p *canvas.Pen, turn float64) {
		for i := range 6 {
			neon(p, canvas.Arc(12.4, 13.8, 0, 0.62).Turned((turn+2*math.Pi*float64(i))/6), color)
		}
		p.Fill(canvas.Ellipse(0, 0, 10, 10), canvas.Radial(-1, -1, 10, color.Mix(canvas.White, 0.8), color.Shade(0.7)))
		p.Glow(0, 0, 27, color.Light().Fade(0.45+0.15*math.Sin(turn)))
		p.Fill(canvas.Polygon(-1, -9.5, 2.6, 0, -1, 9.5, -4.6, 0).Rounded(), canvas.Solid(soot))
		p.Glow(-4, -5, 3, canvas.White.Light())
	})
}
