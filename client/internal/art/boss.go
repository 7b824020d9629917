package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Phases is the number of a boss's phases. In each it is more battered, and burns
// in another colour.
const Phases = 3

var tempers = [Phases]canvas.Color{ember, blood, canvas.RGB(0x78b8ff)}

// Temper returns the colour of a boss's lights. Here phases count from 0.
func Temper(phase int) canvas.Color { return tempers[phase] }

func eachPhase[T any](build func(phase int) T) (all [Phases]T) {
	for phase := range all {
		all[phase] = build(phase)
	}
	return all
}

// wound paints a scorched hole with fire in it, and cracks that lead away.
func wound(p *canvas.Pen, x, y, radius float64, color canvas.Color) {
	p.Glow(x, y, radius*2.6, canvas.Black.Fade(0.95))
	var hole canvas.Path
	for i := range 10 {
		luck := hash(int(x)+i, int(y))
		hole = append(hole, canvas.Polygon(radius*(0.4+0.3*luck+0.35*float64(i%2)), 0).Turned(around(i, 10))...)
		if i%2 == 1 {
			crack := strand(0.45, 0.05, func(t float64) (float64, float64) { return radius * t * (1.5 + luck), t * math.Sin(9*t+9*luck) })
			p.Fill(crack.Turned(around(i, 10)).Moved(x, y), canvas.Solid(color))
		}
	}
	p.Fill(hole.Moved(x, y), canvas.Radial(x, y, radius, canvas.Black, color.Shade(0.8)))
	p.Glow(x, y, radius*0.9, color.Mix(amber, 0.5).Light())
}

// Weakness is the colour of an open core.
var Weakness = canvas.RGB(0xffe45a)

// Sunburst is the light that breaks out of a beaten boss.
var Sunburst = sprite(720, 720, func(p *canvas.Pen) {
	for i := range 17 {
		length := 230 + 125*hash(i, 1)
		light := canvas.Radial(0, 0, length, Weakness.Mix(canvas.White, 0.5).Light(), canvas.Color{})
		p.Fill(canvas.Symmetric(0, 0, length, 4+20*hash(i, 2)).Turned(2.4*float64(i)), light)
	}
	p.Glow(0, 0, 240, ember.Light().Fade(0.6))
})

// Every boss has the same weak point: a Core that shines within turning sights, or
// is shut behind an iris.
var (
	Core = animate(12, 64, 64, func(p *canvas.Pen, turn float64) {
		coreSocket(p)
		p.Fill(disc(0, 0, 11.5), func(x, y float64) canvas.Color {
			r := math.Hypot(x, y)
			return canvas.White.Mix(Weakness, r/4-0.3).Mix(ember.Shade(0.85), r/6-0.95+0.35*math.Sin(3*math.Atan2(y, x)+r*0.7-turn))
		})
		p.Glow(0, 0, 30, Weakness.Light().Fade(0.3+0.12*math.Sin(turn)))
		reach := 20.5 + math.Sin(turn)
		for i := range 4 {
			angle := turn/4 + around(i, 4)
			for _, part := range []canvas.Path{canvas.Arc(reach, reach+1.5, -0.42, 0.42), canvas.Symmetric(reach-3.5, 0, reach+5, 2.6)} {
				p.Halo(part.Turned(angle), 1, canvas.Black)
				p.Fill(part.Turned(angle), canvas.Solid(Weakness.Mix(canvas.White, 0.35)))
			}
		}
	})
	ShutCore = still(40, 40, func(p *canvas.Pen) {
		coreSocket(p)
		p.Fill(disc(0, 0, 11.5), canvas.Solid(ember.Shade(0.8)))
		for i := range 6 {
			p.Plate(canvas.Polygon(1.2, 0.6, 12.4, -2.2, 12, 4, 8.6, 9.2).Turned(around(i, 6)), 0.9, metal(steel, 16))
		}
	})
)

func coreSocket(p *canvas.Pen) {
	p.Plate(cog(8, 14.4, 16.6), 1.6, metal(gunmetal.Shade(1.2), 18))
	p.Fill(disc(0, 0, 12.6), canvas.Solid(soot))
}
