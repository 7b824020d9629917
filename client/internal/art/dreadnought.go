package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// The Dreadnought is drawn from parts that share one centre and move apart:
// exhaust, jaws and hull, in that order. Its guns are things of their own.
var (
	DreadnoughtExhaust = animate(4, 200, 84, func(p *canvas.Pen, turn float64) {
		for _, y := range []float64{-27, -10, 10, 27} {
			length := 32 + 5*math.Sin(turn+y)
			flame(p, jet(57, y, length, 5.5), 57, 57+length, ember)
		}
	})
	DreadnoughtJaws = eachPhase(func(phase int) [2]*canvas.Sprite {
		return [2]*canvas.Sprite{dreadnoughtJaw(phase, -1), dreadnoughtJaw(phase, 1)}
	})
	Dreadnought = eachPhase(func(phase int) *canvas.Sprite {
		return still(126, 90, func(p *canvas.Pen) { dreadnoughtHull(p, phase) })
	})
	// Gun is one of its two turrets, recoiling.
	Gun = animate(6, 52, 32, func(p *canvas.Pen, turn float64) {
		for _, side := range sides {
			recoil := 1.2 * math.Sin(turn) * side
			p.Plate(box(-21, 2.4, 0, 6.4).Moved(recoil, 0).Scaled(1, side), 1.5, canvas.Solid(steel.Shade(1.15)))
			p.Plate(box(-22.5, 1.6, -17, 7.2).Moved(recoil, 0).Scaled(1, side), 1, canvas.Solid(gunmetal.Shade(1.4)))
		}
		p.Plate(canvas.Symmetric(-9, 8, -3, 12, 14, 12, 20, 6), 2.6, metal(crimson, 16))
		p.Plate(canvas.Symmetric(-5, 4, -1, 7, 11, 7, 15, 3), 1.6, metal(gunmetal.Shade(1.3), 9))
		p.Fill(box(0, 8.4, 12, 10.6), hazard(5))
		p.Fill(box(0, -10.6, 12, -8.4), hazard(5))
		lamp(p, 5, 0, 2.6, blood, 1)
	})
)

func dreadnoughtJaw(phase int, side float64) *canvas.Sprite {
	return still(146, 132, func(p *canvas.Pen) {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for i := range 4 {
			x := 6 + 11*float64(i)
			p.Plate(part(x, 44, x+21, 60-2.5*float64(i), x+12, 36), 1.4, canvas.Solid(steel))
		}
		p.Plate(part(-26, 44, -24, 62, -10, 62, -4, 44), 1.6, canvas.Solid(gunmetal.Shade(1.2)))
		for i := range 4 {
			x, y := -58+8*float64(i), 27+1.5*float64(i)
			p.Plate(part(x, y, x-2, y-8, x+7, y+2), 1.1, canvas.Solid(pearl.Shade(0.85)))
		}
		p.Plate(part(-68, 22, -44, 43, -14, 52, 26, 48, 46, 36, 30, 24, -12, 26, -32, 32), 3, metal(gunmetal.Shade(1.3), 90))
		for i := range 9 { // the ribs that show once the armour has gone
			p.Fill(part(-4, 40, -2, 40, -6, 48, -8, 48).Moved(4*float64(i), -0.4*float64(i)*side), canvas.Solid(soot.Mix(tempers[phase], float64(i%2)*0.7)))
		}
		p.Plate(part(-62, 28, -42, 44, -15, 52, -5, 40, -31, 37), 2.2, metal(crimson, 90))
		p.Fill(part(-47, 34, -43, 35, -35, 45.4, -39, 44.2), canvas.Solid(pearl.Fade(0.8)))
		if phase == 0 || phase == 1 && side > 0 {
			p.Plate(part(-11, 51, 25, 47, 40, 38, -1, 40), 2.2, metal(crimson, 90))
			for i := range 4 {
				p.Fill(part(4, 42.4, 6.4, 42.2, 3.6, 47, 1.2, 47.2).Moved(5.5*float64(i), -0.4*float64(i)*side), canvas.Solid(soot.Fade(0.85)))
			}
		}
		neon(p, part(-46, 31.5, -29, 34.4, -8, 36.4, 30, 35, 30, 36, -8, 37.6, -29, 35.6), tempers[phase])
		lamp(p, -22, 43.5*side, 2.2, tempers[phase], 1)
		if phase == 2 {
			wound(p, -33+4*side, 40*side, 4, ember)
		}
	})
}

func dreadnoughtHull(p *canvas.Pen, phase int) {
	temper := tempers[phase]
	for _, side := range sides {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for _, y := range []float64{10, 27} {
			p.Plate(part(36, y-7, 52, y-7, 59, y-5, 59, y+5, 52, y+7, 36, y+7), 3.4, canvas.Solid(gunmetal.Shade(1.2)))
			neon(p, part(53, y-5, 54, y-5, 54, y+5, 53, y+5), ember)
		}
		p.Plate(part(-58, 12, -50, 19, -24, 22, -24, 10), 1.6, canvas.Solid(steel))
	}
	p.Plate(canvas.Symmetric(-50, 8, -34, 23, -8, 32, 34, 35, 47, 22, 49, 0), 5, metal(gunmetal.Shade(1.05), 40))
	for _, side := range sides {
		part := func(xy ...float64) canvas.Path { return canvas.Polygon(xy...).Scaled(1, side) }
		for i := range 3 {
			x := 28 - 13*float64(i)
			p.Plate(part(x-2, 11, x+12, 11, x+16, 21, x+7, 31, x-7, 29, x+1, 20), 1.6, metal(steel.Shade(0.8+0.08*float64(i)), 50))
			rivet(p, x+8, 15*side, 0.8)
			rivet(p, x+4, 26*side, 0.8)
		}
		p.Plate(part(-44, 12, -32, 23, -9, 30, -1, 21, -8, 13), 1.8, metal(crimson, 50))
		p.Fill(part(-30, 15, -12, 15.6, -9, 19, -26, 18.6), hazard(6))
		p.Plate(part(-46, 3, -10, 3, -10, 8.6, -46, 8.6), 2, canvas.Solid(gunmetal.Shade(1.3)))
		for i := range 5 { // the conduits that feed the core
			neon(p, part(-40, 4.4, -37.4, 4.4, -37.4, 7.2, -40, 7.2).Moved(5*float64(i), 0), amber)
		}
	}
	p.Plate(canvas.Symmetric(8, 8, 40, 7, 48, 0), 2.6, metal(crimson, 10))
	for i := range 4 {
		neon(p, canvas.Symmetric(0, 0, 3, 3.6, 4.6, 3.6, 1.6, 0).Moved(22+5*float64(i), 0), temper)
	}
	p.Plate(canvas.Symmetric(-22, 0, -12, 12, 10, 15, 21, 8, 17, 0), 2.6, metal(steel.Shade(1.1), 20))
	p.Plate(canvas.Symmetric(-2, 0, 2, 7, 11, 8, 14, 0), 1.8, metal(gunmetal.Shade(1.3), 10))
	p.Fill(canvas.Symmetric(-18, 0, -10, 10, -3, 11, -10, 0), canvas.Solid(soot))
	neon(p, canvas.Symmetric(-15.6, 0, -9, 8.6, -6.4, 9, -12.6, 0), temper)
	lamp(p, 7, 0, 2, temper, 1)
	for _, at := range [][3]float64{{24, -21, 6}, {-20, 22, 4}, {14, 23, 7}, {-22, -19, 5}, {36, 6, 4}}[:[Phases]int{0, 2, 5}[phase]] {
		wound(p, at[0], at[1], at[2], ember)
	}
}
