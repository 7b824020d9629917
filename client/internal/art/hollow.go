package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

const hollowWidth = 1440

var (
	hollowFog   = canvas.RGB(0x0d4452)
	hollowDark  = canvas.RGB(0x040c1a)
	hollowLight = canvas.RGB(0x38d8c8)
)

// Hollow is a cavern, lit by what grows in it.
var Hollow = &Scenery{
	Tiles: hollowTiles, Accent: canvas.RGB(0x5ff0c8), sky: hollowSky, skyDepth: 0.06,
	motes: motes{color: canvas.RGB(0x70ffd8), rise: 0.3, sway: 26},
	props: []prop{
		{loop: column(1, 34, 0.5), x: 200, y: 360, every: 930, depth: 0.15},
		{loop: toadstools(2, 0.8, 0.45), x: 620, y: 560, every: 1130, depth: 0.18},
		{loop: vines(3, 0.45), x: 480, y: 170, every: 870, depth: 0.21},
		{loop: column(4, 54, 0.22), x: 930, y: 360, every: 1570, depth: 0.3},
		{loop: toadstools(5, 1.25, 0.2), x: 260, y: 470, every: 1370, depth: 0.38},
		{loop: vines(6, 0.12), x: 1150, y: 170, every: 1190, depth: 0.48},
	},
}

var hollowSky = sprite(hollowWidth, canvas.Height, func(p *canvas.Pen) {
	p.Wash(mist(hollowWidth, func(x, y float64) canvas.Color {
		u, depth := x/hollowWidth, (y-390)/300
		tint := hollowFog.Mix(canvas.RGB(0x2c2468), 0.5+0.6*math.Sin(2*math.Pi*u+y/400))
		color := hollowDark.Mix(tint.Shade(1.35), math.Exp(-depth*depth)*(0.45+0.8*clouds(u*5, y/200+9, 5, 4)))
		for i, period := range []int{22, 13} { // two ranks of far stalactites and stalagmites
			reach := clouds(u*float64(period), y/420+20*float64(i+1), period, 4) + 0.42*math.Abs(depth)
			color = color.Mix(hollowDark.Mix(tint, 0.5-0.2*float64(i)), 0.6*ramp(reach, 0.68+0.09*float64(i), 0.71+0.09*float64(i)))
		}
		shaft := ramp(clouds((u+y/4200)*12, 3, 12, 2), 0.52, 0.85) * ramp(y, 700, 0)
		return color.Plus(hollowLight.Fade(0.13 * shaft))
	}))
	for i := range 260 {
		x, y := (hash(i, 11)-0.5)*(hollowWidth-20), sides[i%2]*(350-230*hash(i, 12)*hash(i, 13))
		p.Glow(x, y, 1.5+2*hash(i, 14), hollowLight.Light().Fade(0.4))
	}
})

// column is a pillar of rock from floor to roof.
func column(seed int, waist, haze float64) Animation {
	return backdrop(8*waist, canvas.Height, func(p *canvas.Pen) {
		var left, right canvas.Path
		middle := func(y float64) float64 { return waist * 1.2 * (grain(y/260, 0, seed, 2) - 0.5) }
		half := func(y float64) float64 {
			return waist * (0.2 + 0.9*grain(y/70, 5, seed, 3) + 2*math.Pow(math.Abs(y)/360, 2.4))
		}
		for y := -366.0; y <= 366; y += 6 {
			left, right = append(left, canvas.Point{X: middle(y) - half(y), Y: y}), append(right, canvas.Point{X: middle(-y) + half(-y), Y: -y})
		}
		p.Fill(append(left, right...), func(x, y float64) canvas.Color {
			across := (x - middle(y)) / half(y)
			flute := grain(across*5, y/90, seed, 3)
			lit := (0.5*ramp(across, 0.2, -1)*flute + 0.3*ramp(across, -0.75, -1)) * ramp(math.Abs(y), 460, 60)
			return hollowDark.Mix(hollowLight.Shade(0.55), lit).Mix(canvas.RGB(0x40308c), 0.4*ramp(across, 0.5, 1)*flute).Mix(hollowFog.Shade(0.8), haze)
		})
		for i := range 26 {
			y := 700 * (hash(i, seed) - 0.5)
			p.Glow(middle(y)+half(y)*(1.6*hash(seed, i+40)-0.8), y, 2+3*hash(i, i), hollowLight.Light().Fade(0.6-haze*0.6))
		}
	})
}

// toadstools is a clump of them, as tall as trees.
func toadstools(seed int, size, haze float64) Animation {
	return backdrop(330*size, 410*size, func(p *canvas.Pen) {
		hazy := func(color canvas.Color) canvas.Color { return color.Mix(hollowFog.Shade(0.8), haze) }
		gills := hollowLight.Mix(canvas.RGB(0x6a7cff), hash(seed, 1))
		p.Zoomed(size, func(p *canvas.Pen) {
			for i, shape := range [][3]float64{{-10, -125, 84}, {92, -10, 52}, {-96, 45, 44}} {
				x, y, r := shape[0], shape[1], shape[2]
				stalk := strand(r*0.1, r*0.22, func(t float64) (float64, float64) {
					return x*(1-0.6*t*t) + 12*math.Sin(5*t+float64(i))*t, y + (215-y)*t
				})
				p.Fill(stalk, canvas.Vertical(y, hazy(gills.Shade(0.42)), y+130, hazy(hollowDark)))
				p.Glow(x, y+r*0.1, r*1.3, gills.Light().Fade(0.24))
				p.Fill(canvas.Ellipse(x, y, r*0.94, r*0.2), func(px, py float64) canvas.Color {
					return hazy(gills.Shade(0.42 + 0.12*math.Sin(30*math.Atan2((py-y)*4, px-x))))
				})
				top := canvas.Polygon(-1.15, 0.12, -0.8, -0.42, 0, -0.66, 0.8, -0.42, 1.15, 0.12, 0, -0.16).Rounded().Scaled(r, r).Moved(x, y)
				p.Fill(top, canvas.Radial(x-r/3, y-r*0.6, r*1.2, hazy(canvas.RGB(0x2c3478)), hazy(canvas.RGB(0x0c1030))))
				for spot := range 9 {
					across := 0.17 * float64(spot-4)
					p.Glow(x+r*across, y-r*(0.16+0.36*hash(spot, seed+i)*(1-1.5*across*across)), r*0.07, gills.Light().Fade(0.55-haze/2))
				}
			}
		})
	})
}

// vines is a curtain of creepers, beaded with light.
func vines(seed int, haze float64) Animation {
	return backdrop(300, 344, func(p *canvas.Pen) {
		for i := range 11 {
			x, length := 24*float64(i-5), (130+200*hash(i, seed))*(1-0.07*math.Abs(float64(i-5)))
			at := func(t float64) (float64, float64) { return x + 9*t*math.Sin(t*length/38+float64(i)), length*t - 176 }
			p.Fill(strand(4, 0.7, at), canvas.Solid(hollowDark.Mix(hollowFog, haze)))
			for bead := range 5 {
				bx, by := at(1 - 0.13*float64(bead))
				p.Glow(bx, by, 12-2*float64(bead), hollowLight.Light().Fade(0.16))
				p.Glow(bx, by, 4-0.5*float64(bead), hollowLight.Light().Fade(0.6-haze/2))
			}
		}
	})
}
