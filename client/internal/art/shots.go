package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Danger is the colour that announces a threat.
var Danger = blood.Mix(rose, 0.4)

var rim = canvas.Solid(canvas.RGB(0x0a0008))

// What enemies fire. A Needle points left. An Orb, which no pod stops, is the only
// one that is hollow.
var (
	Pellet = shot(3.9, rose, 0)
	Bomb   = shot(4, canvas.RGB(0xff4a14), 6)
	Needle = animate(2, 28, 16, func(p *canvas.Pen, turn float64) {
		shape := canvas.Symmetric(-8.5, 0, -2, 2.8, 8.5, 0)
		p.Halo(shape.Scaled(1.2, 1.6), 2, rose.Light().Fade(0.9+0.1*math.Cos(turn)))
		p.Fill(shape.Scaled(1.3, 1.45), rim)
		p.Fill(shape, canvas.Solid(rose))
		p.Fill(shape.Scaled(0.7, 0.55), canvas.Solid(canvas.White))
	})
	Orb = animate(8, 26, 26, func(p *canvas.Pen, turn float64) {
		violet := canvas.RGB(0xe23cff)
		p.Glow(0, 0, 13, violet.Light())
		p.Fill(disc(0, 0, 7.6), rim)
		for i := range 4 {
			p.Fill(canvas.Symmetric(9.6, 0, 5.6, 2).Turned(turn/4+around(i, 4)), canvas.Solid(violet.Mix(canvas.White, 0.5)))
		}
		p.Fill(disc(0, 0, 6.4), canvas.Solid(violet))
		p.Fill(disc(0, 0, 5.3), canvas.Solid(canvas.White))
		p.Fill(disc(0, 0, 3.7), canvas.Radial(0, 0, 3.7, canvas.Black, violet.Shade(0.35)))
	})
)

func shot(radius float64, color canvas.Color, spikes int) Animation {
	return animate(6, 4.4*radius, 4.4*radius, func(p *canvas.Pen, turn float64) {
		p.Glow(0, 0, 2.4*radius, color.Light().Fade(1+0.25*math.Sin(turn)))
		p.Fill(disc(0, 0, radius+1.1), rim)
		for i := range spikes {
			p.Fill(canvas.Symmetric(radius+3, 0, radius-1, 1.6).Turned(turn/float64(spikes)+around(i, spikes)), canvas.Solid(color.Mix(amber, 0.4)))
		}
		p.Fill(disc(0, 0, radius), canvas.Radial(0, 0, radius, color.Mix(canvas.White, 0.7), color))
		p.Fill(disc(0, 0, radius*(0.58+0.07*math.Sin(turn))), canvas.Solid(canvas.White))
	})
}

// Arrow points left, the way that a danger will fly in.
var Arrow = still(26, 26, func(p *canvas.Pen) {
	p.Glow(0, 0, 13, Danger.Light().Fade(0.7))
	for i := range 2 {
		chevron := canvas.Symmetric(-8, 0, -1, 8, 3, 8, -3.5, 0).Moved(6.5*float64(i), 0)
		p.Halo(chevron, 1, canvas.Black)
		p.Fill(chevron, canvas.Solid(Danger.Mix(canvas.White, 0.75-0.6*float64(i))))
	}
})

// Laser draws a sheet of light that fills r, and runs along its longer side. time
// is in steps.
func Laser(c *canvas.Canvas, r canvas.Rect, time float64) {
	level, width := r.W > r.H, min(r.W, r.H)
	for _, band := range [...]struct {
		share float64
		color canvas.Color
	}{
		{1.5, rose.Light().Fade(0.1)},
		{1.2, rose.Light().Fade(0.2)},
		{0.92, canvas.Black.Fade(0.75)},
		{0.8, Danger},
		{0.62, rose.Mix(canvas.White, 0.4)},
		{0.38 + 0.05*math.Sin(time*0.5), canvas.White},
	} {
		if margin := width * (1 - band.share) / 2; level {
			c.Fill(r.Inset(0, margin), band.color)
		} else {
			c.Fill(r.Inset(margin, 0), band.color)
		}
	}
	const pitch = 128
	for along := math.Mod(time*14, pitch); along < max(r.W, r.H); along += pitch {
		x, y := r.MidX(), r.Bottom()-along
		if level {
			x, y = r.Right()-along, r.MidY()
		}
		c.Glow(x, y, width*0.8, canvas.White.Light().Fade(0.6))
	}
}
