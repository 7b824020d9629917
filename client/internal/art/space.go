package art

import (
	"math"
	"math/rand/v2"

	"github.com/sortie/sortie/client/app/canvas"
)

// Space draws the menus' sky, moved on by distance: a nebula, a planet, and stars at
// many depths. The nearest things move by about that distance.
func Space(c *canvas.Canvas, distance float64) {
	c.Scroll(nebula, distance*0.05)
	drawStars(c, stars[:farStars], distance)
	const planetLoop = 3 * canvas.Width
	c.Draw(planet, wrap(1080-distance*0.085, -300, planetLoop), 540)
	drawStars(c, stars[farStars:], distance)
}

func wrap(x, from, length float64) float64 { return x - length*math.Floor((x-from)/length) }

type star struct {
	x, y, depth, twinkle float64
	color                canvas.Color
}

const farStars, nearStars = 170, 46

var stars = func() []star {
	random := rand.New(rand.NewPCG(7, 11))
	tints := []canvas.Color{canvas.White, canvas.RGB(0xa8c8ff), canvas.RGB(0xffe2c0), canvas.RGB(0xc8e8ff)}
	all := make([]star, farStars+nearStars)
	for i := range all {
		depth := 0.055 + 0.025*random.Float64()
		if i >= farStars {
			depth = 0.15 + 0.85*math.Pow(random.Float64(), 2.5)
		}
		all[i] = star{random.Float64() * 2 * canvas.Width, random.Float64() * canvas.Height, depth, random.Float64(), tints[i%len(tints)].Light()}
	}
	return all
}()

func drawStars(c *canvas.Canvas, layer []star, distance float64) {
	for _, s := range layer {
		x := wrap(s.x-distance*s.depth, -40, canvas.Width+80)
		if s.depth > 0.3 {
			c.Line(x, s.y, x+22*s.depth*s.depth, s.y, 1.2, s.color.Fade(0.42))
			continue
		}
		shine := 0.75 + 0.25*math.Sin(distance*0.012*(1+s.twinkle)+40*s.twinkle)
		c.Glow(x, s.y, 1.6+2*s.twinkle*s.twinkle, s.color.Fade(shine*(0.35+0.65*s.twinkle)))
		if s.twinkle > 0.96 {
			c.Glow(x, s.y, 12, s.color.Fade(0.16*shine))
			c.Line(x-6, s.y, x+6, s.y, 0.6, s.color.Fade(0.3*shine))
			c.Line(x, s.y-6, x, s.y+6, 0.6, s.color.Fade(0.3*shine))
		}
	}
}

const (
	nebulaWidth = 1600
	// nebulaPeriod is the number of the noise's cells in the nebula's width.
	nebulaPeriod = 5
)

var nebula = canvas.NewSprite(nebulaWidth, canvas.Height, func(p *canvas.Pen) {
	const k = float64(nebulaPeriod) / nebulaWidth
	p.Wash(mist(nebulaWidth, func(x, y float64) canvas.Color { return gas(x*k, y*k) }))
})

func gas(x, y float64) canvas.Color {
	swirl := clouds(x+2, y+7, nebulaPeriod, 3) - 0.5
	density := clouds(x+0.9*swirl, y+20+0.9*swirl, nebulaPeriod, 6)
	lane := y - 1.05 - 0.45*math.Sin(2*math.Pi*x/nebulaPeriod+0.6)
	density = max(density*(0.62+0.62*math.Exp(-1.5*lane*lane))-0.26, 0) * 1.7
	dust := min(max(clouds(2*x+swirl, 2*y+40, 2*nebulaPeriod, 4)*2.6-0.55, 0.25), 1)
	tint := canvas.RGB(0x4a2a92).Mix(canvas.RGB(0x0f5c86), clouds(x, y+60, nebulaPeriod, 2)*3-1)
	return canvas.RGB(0x04050f).Plus(tint.Fade(density * dust * 0.85)).Plus(canvas.RGB(0x7080c0).Fade(math.Pow(density, 4) * dust * 0.22))
}

var planet = canvas.NewSprite(580, 300, func(p *canvas.Pen) {
	const radius = 128
	air := canvas.RGB(0x4f9fe8)
	sin, cos := math.Sincos(0.3)
	p.Wash(func(x, y float64) canvas.Color {
		u, v, r := x*cos-y*sin, x*sin+y*cos, math.Hypot(x, y)/radius
		lit := -0.62*x/radius - 0.6*y/radius
		color := air.Light().Fade(math.Exp(-max(r-1, 0)*32) * max(0.16+0.4*lit, 0))
		if r < 1.01 {
			z := math.Sqrt(max(1-r*r, 0))
			bands := clouds(u/150+9, v/(13+9*z)+30+clouds(u/40+9, v/40+9, 64, 2), 64, 3)
			ground := canvas.RGB(0x1c2c66).Mix(canvas.RGB(0x4a7fa8), bands*1.8-0.4).Shade(0.07 + 0.85*max(lit+0.42*z, 0))
			color = color.Mix(ground.Plus(air.Light().Fade((1-z)*(1-z)*(1-z)*max(0.2+0.55*lit, 0))), (1-r)*radius+0.5)
		}
		if orbit := math.Hypot(u, v*4.6); orbit > 165 && orbit < 280 && (v > 0 || r > 1) {
			thickness := math.Sin(math.Pi*(orbit-165)/115) * clouds(orbit/9, 3, 64, 2)
			ring := canvas.RGB(0x7f96c8).Shade(0.62 - u/620).Fade(min(thickness, 0.6))
			color = ring.Plus(color.Fade(1 - float64(ring.A)))
		}
		return color
	})
})
