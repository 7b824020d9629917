package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

var brass = canvas.RGB(0xd8a04a)

// The Warden is a saw-toothed wheel behind a hub, whose pupil looks about.
var (
	WardenWheel = animate(10, 104, 104, func(p *canvas.Pen, turn float64) {
		const blades = 10
		for i := range blades {
			angle := turn/blades + around(i, blades)
			p.Plate(canvas.Polygon(34, -9, 45, -6, 50, 7, 42, 3, 34, 6).Turned(angle), 1.2, metal(pearl.Shade(0.85), 70))
		}
		p.Plate(disc(0, 0, 40), 2, metal(brass, 52))
		for i := range 2 * blades {
			p.Fill(canvas.Arc(35, 38, 0, 0.16).Turned(turn/blades+around(i, 2*blades)), canvas.Solid(soot))
		}
	})
	Warden = eachPhase(func(phase int) *canvas.Sprite {
		return still(76, 76, func(p *canvas.Pen) { wardenHub(p, phase) })
	})
	WardenPupil = eachPhase(func(phase int) *canvas.Sprite {
		return still(32, 32, func(p *canvas.Pen) {
			p.Glow(0, 0, 16, tempers[phase].Light().Fade(0.7))
			p.Fill(disc(0, 0, 7.6), canvas.Radial(0, 0, 7.6, tempers[phase].Mix(canvas.White, 0.5), tempers[phase].Shade(0.6)))
			p.Fill(canvas.Polygon(0, -8, 3, 0, 0, 8, -3, 0).Rounded(), canvas.Solid(canvas.Black))
			p.Glow(-3, -3.5, 2.6, canvas.White.Light())
		})
	})
	// Buckler is one of the shields that circle it, facing left.
	Buckler = animate(4, 40, 40, func(p *canvas.Pen, turn float64) {
		p.Plate(cog(10, 11.5, 14), 1.4, metal(gunmetal.Shade(1.4), 18))
		p.Plate(canvas.Arc(9, 17, math.Pi-1.35, math.Pi+1.35), 1.8, metal(brass, 24))
		p.Fill(canvas.Arc(11.6, 14.4, math.Pi-1.1, math.Pi+1.1), hazard(6))
		p.Plate(disc(0, 0, 7), 2, metal(steel, 9))
		lamp(p, 0, 0, 2.6, blood, 1+0.4*math.Sin(turn))
	})
)

func wardenHub(p *canvas.Pen, phase int) {
	temper := tempers[phase]
	p.Fill(disc(0, 0, 33.5), canvas.Radial(0, 0, 33.5, temper.Shade(1.6), temper.Shade(0.15)))
	for i := range 24 {
		p.Fill(box(18, -0.7, 33, 0.7).Turned(around(i, 24)), canvas.Solid(soot))
	}
	for i := range 8 {
		if lost := [8]int{3, 1, 3, 2, 3, 2, 1, 2}[i]; phase >= lost {
			continue
		}
		angle := around(i, 8) + math.Pi/8
		p.Plate(canvas.Arc(19, 34, -0.36, 0.36).Turned(angle), 1.8, metal(gunmetal.Shade(1.35), 44))
		p.Plate(canvas.Symmetric(21, 1.6, 31, 5, 36, 0).Turned(angle), 1.1, metal(crimson, 50))
		neon(p, box(24, -0.5, 31, 0.5).Turned(angle), temper)
	}
	p.Plate(cog(8, 18.5, 21), 1.8, metal(brass, 28))
	p.Plate(disc(0, 0, 16), 1.2, metal(steel, 20))
	p.Fill(disc(0, 0, 13.5), canvas.Radial(0, 0, 13.5, temper.Shade(0.45), canvas.Black))
	for _, at := range [][2]float64{{-24, 9}, {11, -24}}[:phase] {
		wound(p, at[0], at[1], 4, ember)
	}
}
