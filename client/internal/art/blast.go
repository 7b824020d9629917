package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Blast is one kind of explosion, in three sizes.
type Blast struct {
	color canvas.Color
	sizes [len(blastRadii)]Animation
}

// blastRadii are those of a fireball at its largest, in canvas units.
var blastRadii = [...]float64{28, 48, 84}

// Machines burn, and creatures burst.
var (
	Flames = newBlast(Fire, canvas.RGB(0xffe070), canvas.RGB(0xb02818), 1)
	Ichor  = newBlast(canvas.RGB(0x7fe83c), canvas.RGB(0xf0ff90), canvas.RGB(0x14786c), 2)
)

const blastFrames = 16

func newBlast(color, hot, cool canvas.Color, seed int) *Blast {
	b := &Blast{color: color}
	smoke := canvas.RGB(0x241e28)
	for size, radius := range blastRadii {
		for frame := range blastFrames {
			t := (float64(frame) + 0.5) / blastFrames
			reach := radius * (1 - 0.7*math.Pow(1-t, 3.5))
			b.sizes[size] = append(b.sizes[size], sprite(2.3*reach, 2.3*reach, func(p *canvas.Pen) {
				p.Fill(disc(0, 0, 1.15*reach), func(x, y float64) canvas.Color {
					u, v := x/reach, y/reach
					rough := grain(u*4, v*4+t, seed+size, 3) - 0.5
					billow := cellAt(u*2.3+9*float64(size)+0.7*rough, v*2.3+0.7*rough+0.4*t, 64, 64)
					puff, r := 1-math.Hypot(billow.dx, billow.dy)*1.3, math.Hypot(u, v)
					// The cloud thins from its middle and its creases, and cools from its rim.
					body := ramp(r-0.3*puff, 0.84, 0.72) * ramp(puff+0.5*r+rough, 2.6*t-1.5, 2.6*t-0.9)
					heat := 1.42 - 1.75*t - 0.62*r*r + 0.5*(puff-0.5) + 0.4*rough
					shade := smoke.Shade(0.8+1.4*puff).Mix(cool, heat*4).Mix(color, heat*3.5-0.9).Mix(hot, heat*3.5-2).Mix(canvas.White, heat*3.5-3.2)
					shade.A = 0.8
					return shade.Fade(body * (0.55 + 0.45*ramp(heat, -0.1, 0.3)) * ramp(t, 1.05, 0.7))
				})
			}))
		}
	}
	return b
}

// sized returns the smallest fireball that covers something of the given radius.
func (b *Blast) sized(radius float64) Animation {
	for size, covers := range blastRadii {
		if radius*1.25 <= covers {
			return b.sizes[size]
		}
	}
	return b.sizes[len(b.sizes)-1]
}
