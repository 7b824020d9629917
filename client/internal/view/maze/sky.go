package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

var (
	zenithColor = canvas.RGB(0x070a24)
	duskColor   = canvas.RGB(0x3a2468)
	sunsetColor = canvas.RGB(0xd8628a)
)

// planet hangs in the north.
var planet = canvas.NewSprite(330, 190, func(p *canvas.Pen) {
	const radius, tilt = 62, -0.28
	ring := func(from, to float64) {
		p.Fill(canvas.Arc(88, 116, from, to).Scaled(1, 0.24).Turned(tilt), canvas.Solid(canvas.RGB(0xffd9b0).Fade(0.55)))
		p.Fill(canvas.Arc(121, 140, from, to).Scaled(1, 0.24).Turned(tilt), canvas.Solid(canvas.RGB(0xe0a8c8).Fade(0.4)))
	}
	p.Glow(0, 0, 95, sunsetColor.Light().Fade(0.6))
	ring(math.Pi, 2*math.Pi)
	p.Fill(canvas.Ellipse(0, 0, radius, radius), func(x, y float64) canvas.Color {
		latitude := y - x*tilt + x*x/420
		bands := canvas.RGB(0xffc890).Mix(canvas.RGB(0xd8707c), 0.5+0.3*math.Sin(latitude/5)+0.2*math.Sin(latitude/2.1))
		toward := math.Sqrt(clamp(1 - (x*x+y*y)/(radius*radius)))
		return duskColor.Shade(0.6).Mix(bands, 0.15+0.75*toward-0.6*x/radius+0.2*y/radius)
	})
	ring(0, math.Pi)
})

func (m *match) drawSky(c *canvas.Canvas) {
	e, pixels := &m.eye, c.Pixels()
	for y := range min(e.horizon, e.h) {
		height := float64(e.horizon-y) / e.focal
		color := sunsetColor.Mix(duskColor, math.Sqrt(height/0.3)).Mix(zenithColor, (height-0.15)/0.45)
		row := pixels[y*e.w:][:e.w]
		row[0] = over(0, color, 1)
		for filled := 1; filled < len(row); filled *= 2 {
			copy(row[filled:], row[:filled])
		}
	}
	const stars = 420
	for i := range stars {
		seen := rotationBy(2*math.Pi*noise(i, 1) - e.heading).apply(vec{y: 0.08 + 0.5*noise(i, 2), z: 1})
		if seen.z > 0.6 {
			x, y := e.screen(seen)
			size := noise(i, 3)
			c.Disc(x, y, 0.4+size*size*size*1.2, canvas.RGB(0xdce4ff).Light().Fade(clamp(seen.y*3)*(0.7+0.3*math.Sin(m.now*2+float64(i)))))
		}
	}
	if seen := e.facing.undo(vec{x: 0.04, y: 0.35, z: 1}); seen.z > 0.4 {
		x, y := e.screen(seen)
		c.Draw(planet, x, y)
	}
}
