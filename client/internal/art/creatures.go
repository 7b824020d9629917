package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Spike is a crystal that points down.
var Spike = animate(4, 22, 34, func(p *canvas.Pen, turn float64) {
	ice := canvas.RGB(0xffb8a0)
	p.Glow(0, 0, 11, ember.Light().Fade(0.4+0.15*math.Sin(turn)))
	for _, side := range sides {
		p.Plate(canvas.Polygon(1, -14, 7.5, -14, 6, 0).Scaled(side, 1), 0.8, canvas.Solid(crimson.Mix(ice, 0.35)))
	}
	p.Plate(canvas.Polygon(-4, -14, 4, -14, 5, -7, 0, 15, -5, -7), 0.7, canvas.Vertical(-14, crimson.Shade(1.2), 9, ice))
	p.Fill(canvas.Polygon(-4, -14, -0.6, -8, 0, 15, -5, -7), canvas.Solid(canvas.White.Fade(0.38)))
	p.Glow(-0.5, -8+5*turn/2, 3.5, canvas.White.Light().Fade(0.7))
})

// Spore is a jellyfish, full of eggs.
var Spore = animate(10, 38, 42, func(p *canvas.Pen, turn float64) {
	flesh, beat := canvas.RGB(0xff8a5c), 0.07*math.Sin(turn)
	p.Glow(0, -2, 19, flesh.Light().Fade(0.45))
	for i := range 6 {
		x := 3.2 * (float64(i) - 2.5)
		p.Fill(strand(1.1, 0.2, func(t float64) (float64, float64) {
			return x*(1+beat) + 2.4*t*math.Sin(5*t-turn+x), 2 + (17-0.6*math.Abs(x))*t
		}), canvas.Vertical(2, flesh.Shade(0.7), 16, amber))
	}
	bell := canvas.Polygon(-14, 5, -13, -7, -5, -14, 5, -14, 13, -7, 14, 5, 0, 3).Rounded().Scaled(1+beat, 1-beat)
	p.Plate(bell, 3.5, canvas.Radial(0, -3, 14, crimson.Shade(0.7), flesh))
	for i := range 5 {
		sin, cos := math.Sincos(turn/5 + around(i, 5))
		neon(p, disc(6*cos, -4.5+3.6*sin, 1.3), amber)
	}
	for i := range 7 {
		x := 3.7 * float64(i-3) * (1 + beat)
		p.Fill(disc(x, 3.6-0.008*x*x, 2), sphere(x, 3.6, 2.2, flesh.Mix(bone, 0.5)))
	}
})

var scales = canvas.RGB(0xa4d03c)

// SnakeHead and SnakeBody are the parts of a centipede, heading left.
var (
	SnakeHead = animate(6, 38, 32, func(p *canvas.Pen, turn float64) {
		for _, side := range sides {
			p.Plate(canvas.Polygon(0, 3, -4, 10, -13, 8.5, -17, 2, -10, 5.4).Turned(0.16*math.Sin(turn)).Scaled(1, side), 1, canvas.Solid(bone))
			p.Plate(canvas.Polygon(0, 5, 7, 11.5, 16, 13, 9, 4).Scaled(1, side), 1, canvas.Solid(ember.Shade(0.9)))
		}
		p.Plate(canvas.Symmetric(-13, 0, -7, 7, 6, 10.5, 14, 4).Rounded(), 3, metal(scales, 12))
		p.Plate(canvas.Symmetric(-6, 0, 5, 3.4, 13, 0), 1.2, canvas.Solid(scales.Mix(bone, 0.5)))
		for _, side := range sides {
			p.Fill(canvas.Polygon(-9, 2, -1, 3.4, 2, 7.4, -5, 6).Scaled(1, side), canvas.Solid(soot))
			neon(p, canvas.Polygon(-7.4, 2.9, -1.8, 4, 0, 6.2, -4.6, 5.2).Scaled(1, side), blood)
		}
	})
	SnakeBody = animate(6, 26, 30, func(p *canvas.Pen, turn float64) {
		for _, side := range sides {
			p.Plate(canvas.Polygon(-3, 5, -1, 10.5, 4, 13, 2, 5).Turned(0.3*math.Sin(turn)).Scaled(1, side), 0.8, canvas.Solid(bone))
		}
		p.Plate(canvas.Ellipse(2, 0, 8.5, 7.6), 3, metal(scales.Shade(0.65), 10))
		p.Plate(canvas.Symmetric(-11, 0, -6, 9, 5, 9.5, 3, 4, 7, 0).Rounded(), 2.6, metal(scales, 11))
		neon(p, canvas.Symmetric(-5, 0, 0, 3.4, -1.6, 0), amber)
	})
)
