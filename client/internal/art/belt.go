package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Belt is a field of rubble over a blue planet, at sunrise.
var Belt = &Scenery{
	Tiles: beltTiles, Accent: canvas.RGB(0x5fd0ff), sky: beltSky,
	motes: motes{color: canvas.RGB(0xb8d8ff)},
	props: beltProps(),
}

func beltProps() []prop {
	props := []prop{{loop: brokenMoon, x: 1010, y: 215, every: 2400, depth: 0.03}}
	for layer, band := range []struct {
		count                       int
		radius, spread, depth, haze float64
	}{{70, 5, 90, 0.07, 0.6}, {26, 12, 150, 0.15, 0.5}, {9, 27, 260, 0.3, 0.36}, {3, 66, 330, 0.52, 0.22}} {
		var shapes [4]Animation
		for i := range shapes {
			shapes[i] = coldStone(band.radius*(0.6+0.25*float64(i)), 10+4*layer+i, band.haze)
		}
		for i := range band.count {
			const every = 2300
			off := hash(i, layer+20) + hash(i, layer+30) - 1
			if layer == 3 { // the largest keep to the edges, clear of the fight
				off = sides[i%2] * (0.85 + 0.15*off)
			}
			props = append(props, prop{
				loop: shapes[(i+layer)%len(shapes)], x: every * (float64(i) + hash(i, layer)) / float64(band.count), y: 350 + band.spread*off,
				every: every, depth: band.depth * (1 + 0.3*float64(i)/float64(band.count)),
			})
		}
	}
	return props
}

func coldStone(radius float64, seed int, haze float64) Animation {
	return backdrop(2.5*radius, 2.5*radius, func(p *canvas.Pen) {
		p.Wash(stone(radius, seed, 0, func(lit, _ float64) canvas.Color {
			return canvas.RGB(0x060a1c).Mix(canvas.RGB(0x4a6498), lit*lit*1.1+0.15*lit).Mix(canvas.RGB(0x1a2a58), haze)
		}))
	})
}

// brokenMoon is where the rubble came from.
var brokenMoon = backdrop(420, 300, func(p *canvas.Pen) {
	const radius = 96
	tint := func(lit float64) canvas.Color { return canvas.RGB(0x111838).Mix(canvas.RGB(0x7880b0), lit) }
	p.Glow(0, 0, 150, canvas.RGB(0x303c80).Light().Fade(0.5))
	p.Wash(func(x, y float64) canvas.Color {
		// The pieces on the right have drifted apart, and the farther the smaller.
		piece := cellAt(x/44+7+0.5*grain(x/30, y/30, 1, 2), y/44+3, 64, 64)
		middle := x - piece.dx*44 - 0.5*(y-piece.dy*44)
		gap := ramp(middle, -10, 190) * 0.75
		squeezed := x / (1 + 0.8*ramp(x, 10, 200))
		r := math.Hypot(squeezed, y) / radius
		cover := ramp(r, 1.006, 0.994)
		if gap > 0 {
			cover *= ramp(piece.border, gap-0.02, gap+0.02)
		}
		if cover == 0 {
			return canvas.Color{}
		}
		pit := cellAt(x/21, y/21, 64, 64)
		crater := ramp(math.Hypot(pit.dx, pit.dy), 0.42*pit.luck, 0.3*pit.luck) * (pit.dx - 0.5*pit.dy)
		lit := (-0.75*squeezed+0.3*y)/radius + 0.4*math.Sqrt(max(1-r*r, 0))
		color := tint(max(lit, 0.12-0.4*piece.dx*gap)*(0.35+0.75*grain(x/26, y/26, 2, 4)+crater) + 0.04)
		return color.Mix(canvas.RGB(0xb0603c), 0.6*ramp(piece.border-gap, 0.09, 0)*ramp(middle, -45, 5)*ramp(x, 150, 20)).Fade(cover)
	})
})

var beltSky = sprite(canvas.Width, canvas.Height, func(p *canvas.Pen) {
	// The planet's middle, and the sun on its rim, from the middle of the screen.
	const planetX, planetY, radius, sunX, sunY = 160.0, 1290.0, 1160.0, -330.0, 236.0
	air, dawn := canvas.RGB(0x3a8cf0), canvas.RGB(0xffb070)
	p.Wash(mist(canvas.Width, func(x, y float64) canvas.Color {
		swirl := grain(x/260, y/260, 1, 3) - 0.5
		lane := (y - 400 + 0.26*x + 260*swirl) / 210
		density := ramp(grain(x/300+swirl, y/220+swirl, 2, 6), 0.25, 0.85) * math.Exp(-lane*lane)
		dust := ramp(grain(x/130+2*swirl, y/110, 3, 5), 0.3, 0.6)
		tint := canvas.RGB(0x1c6c9c).Mix(canvas.RGB(0x6a34a0), x/900-0.2+swirl)
		sky := canvas.RGB(0x03040f).Mix(canvas.RGB(0x0c1c48), y/600)
		return sky.Plus(tint.Fade(density * (0.3 + 0.7*dust))).Plus(canvas.RGB(0x9090d0).Fade(density * density * density * dust * 0.3))
	}))
	for i := range 700 {
		x, y, size := (hash(i, 1)-0.5)*canvas.Width, (hash(i, 2)-0.5)*canvas.Height, math.Pow(hash(i, 3), 6)
		color := canvas.RGB(0xa8c8ff).Mix(canvas.RGB(0xffe2c0), hash(i, 4)).Light()
		p.Glow(x, y, 1.3+1.5*size, color.Fade(0.3+0.6*size))
		if size > 0.85 {
			p.Glow(x, y, 11, color.Fade(0.14))
		}
	}
	p.Fill(box(-canvas.Width, 0, canvas.Width, canvas.Height), func(x, y float64) canvas.Color {
		u, v := (x-planetX)/radius, (y-planetY)/radius
		height, warmth := (math.Hypot(u, v)-1)*radius, math.Exp(-math.Abs(x-sunX)/230)
		glow := air.Mix(dawn, warmth*0.8).Light().Fade(0.45 + 0.22*warmth)
		if height > 0 {
			return glow.Fade((0.65*math.Exp(-height/7) + 0.35*math.Exp(-height/40)) * ramp(height, 130, 60))
		}
		z := math.Sqrt(1 - u*u - v*v)
		east, north := math.Atan2(u, -v)*9, z*17
		swirl := grain(east, north, 4, 2)
		land := ramp(grain(east*1.3, north*1.3, 5, 5), 0.52, 0.56)
		cloud := ramp(grain(east*1.6+2*swirl, north*2+2*swirl, 6, 5), 0.48, 0.75)
		ground := canvas.RGB(0x0c2c6c).Mix(canvas.RGB(0x1c4c58), land).Mix(canvas.RGB(0x8ca8d8).Mix(dawn, warmth*0.6), cloud*0.8)
		return ground.Shade(0.35 + 0.6*math.Exp(-math.Abs(x-sunX)/800)*(1-z)).Plus(glow.Fade(0.6*math.Exp(height/6) + 0.4*math.Exp(height/45)))
	})
	p.Glow(sunX, sunY, 300, dawn.Light().Fade(0.12))
	p.Glow(sunX, sunY, 60, dawn.Light().Fade(0.4))
	p.Glow(sunX, sunY, 22, canvas.White.Light())
	for i, length := range []float64{260, 70, 120, 70} {
		p.Fill(canvas.Symmetric(length, 0, 0, 1.6, -length, 0).Turned(around(i, 8)-0.43).Moved(sunX, sunY), canvas.Radial(sunX, sunY, length, dawn.Light().Fade(0.5), canvas.Color{}))
	}
})
