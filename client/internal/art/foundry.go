package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

const foundryWidth = 1440

var (
	foundrySmoke = canvas.RGB(0x3c1c1c)
	foundryDark  = canvas.RGB(0x0b0910)
	furnace      = canvas.RGB(0xe0601c)
)

// Foundry is the inside of a war machine, over a lake of molten steel.
var Foundry = &Scenery{
	Tiles: foundryTiles, Accent: canvas.RGB(0xffa640), sky: foundrySky, skyDepth: 0.05,
	motes: motes{color: canvas.RGB(0xffa040), rise: 1.3, sway: 14},
	props: []prop{
		{loop: ladle, x: 820, y: 360, every: 1210, depth: 0.12, rate: 1.0 / 24},
		{loop: flywheel, x: 300, y: 170, every: 1490, depth: 0.19, rate: 1.0 / 40},
		{loop: flywheel, x: 1100, y: 610, every: 1490, depth: 0.19, rate: -1.0 / 40},
		{loop: stack, x: 560, y: 500, every: 1030, depth: 0.27},
		{loop: gantry, x: 0, y: 112, every: gantryWidth - 2, depth: 0.42},
		{loop: gantry, x: 200, y: 640, every: gantryWidth - 2, depth: 0.42},
		{loop: pylon, x: 100, y: 360, every: 2 * (gantryWidth - 2), depth: 0.42},
	},
}

var foundrySky = sprite(foundryWidth, canvas.Height, func(p *canvas.Pen) {
	air := func(y float64) canvas.Color {
		return canvas.RGB(0x0c0a18).Mix(foundrySmoke, y/400).Mix(furnace.Shade(0.72), math.Pow(max(y, 0)/canvas.Height, 3))
	}
	p.Wash(mist(foundryWidth, func(x, y float64) canvas.Color {
		return air(y).Shade(0.6 + 0.9*clouds(x/foundryWidth*6+y/500, y/150+9, 6, 5))
	}))
	for rank, count := range []int{30, 18, 10} {
		pitch, dark := foundryWidth/float64(count), 0.2+0.2*float64(rank)
		iron := func(_, y float64) canvas.Color { return air(y+360).Mix(foundryDark, dark*ramp(y, 480, 60)) }
		for i := range count {
			half := pitch * (0.2 + 0.2*hash(i, rank))
			x := pitch*(float64(i)+0.5) - foundryWidth/2
			for _, side := range sides {
				end := side * (20 + 50*float64(rank) + 60*(1-side) + 170*hash(i, rank+int(side)+9))
				p.Fill(canvas.Polygon(-half, side*370, -half, end+side*half*0.6, -half*0.5, end, half*0.6, end, half*0.6, end+side*30, half, end+side*30, half, side*370).Moved(x, 0), iron)
				p.Fill(box(x-half*0.2, end-side*46*hash(rank, i), x, end+side), iron)
				for light := range 24 {
					if lx, ly := x+half*0.4*(float64(light%4)-1.7), end+side*(40+13*float64(light/4)); hash(light+31*i, rank) > 0.62 {
						p.Fill(box(lx, ly, lx+half*0.2, ly+2), canvas.Solid(furnace.Mix(amber, hash(light, i)).Light().Fade(0.16+0.08*float64(rank))))
					}
				}
			}
		}
	}
})

// heated is dark iron that the lake lights from below, over a part of the given
// half height.
func heated(half, haze float64) canvas.Brush {
	return canvas.Vertical(-half, canvas.RGB(0x161624).Mix(foundrySmoke, haze), half, canvas.RGB(0x30181a).Mix(foundrySmoke, haze))
}

// ladle pours steel from the roof.
var ladle = animate(6, 70, canvas.Height/Zoom, func(p *canvas.Pen, turn float64) {
	p.Fill(box(-20, -72, 20, 180), func(x, y float64) canvas.Color {
		ripple := math.Sin(y/7-turn+3*math.Sin(x*1.3)) * math.Sin(y/17-turn+x)
		stream := ramp(math.Abs(x), 3.6+y/90+0.4*ripple, 1.5)
		return furnace.Light().Fade(0.16*ramp(math.Abs(x), 20, 0)*ramp(y, -72, -50)).Mix(furnace.Mix(amber, 0.2+0.2*ripple).Shade(0.66), stream*0.55)
	})
	iron := heated(100, 0.35)
	for _, side := range sides {
		p.Fill(box(19*side, -180, 21*side, -98), iron)
	}
	p.Fill(canvas.Polygon(-24, -112, 24, -112, 20, -80, 6, -68, -6, -68, -20, -80), canvas.Vertical(-112, foundryDark.Mix(foundrySmoke, 0.5), -60, furnace.Shade(0.36)))
	p.Fill(box(-26, -104, 26, -99), iron)
	p.Fill(box(-22, -113, 22, -111.5), canvas.Solid(furnace.Shade(0.7)))
})

var flywheel = animate(20, 150, 150, func(p *canvas.Pen, turn float64) {
	const teeth, spokes = 24, 12
	angle, iron, glint := turn/spokes, heated(75, 0.25), canvas.Solid(furnace.Shade(0.36))
	for i, brush := range []canvas.Brush{glint, iron} {
		lower := 1 - float64(i)
		wheel := append(cog(teeth, 66, 73), cog(teeth, 66, 73)[0])
		hole := disc(0, 0, 53).Scaled(1, -1) // it runs the other way round, and so is cut out
		p.Fill(append(append(wheel, hole...), hole[0]).Turned(angle).Moved(0, lower), brush)
		for spoke := range spokes {
			p.Fill(canvas.Symmetric(14, 3, 55, 2).Turned(angle+around(spoke, spokes)).Moved(0, lower), brush)
		}
		p.Fill(disc(0, lower, 20), brush)
	}
	p.Fill(disc(0, 0, 8), canvas.Vertical(-8, foundryDark, 10, furnace.Shade(0.36)))
})

// stack is a blast furnace.
var stack = backdrop(240, 444, func(p *canvas.Pen) {
	round := func(half float64) canvas.Brush {
		return func(x, y float64) canvas.Color {
			return heated(220, 0.1)(x, y).Shade(1.25-0.5*math.Abs(x/half+0.3)).Mix(furnace.Shade(0.45), 0.6*ramp(x/half, 0.6, 1.1)*ramp(y, -260, 200))
		}
	}
	for _, side := range sides {
		p.Fill(strand(9, 9, func(t float64) (float64, float64) {
			return side * (30 + 76*math.Sin(min(t*3, 1)*math.Pi/2)), -110 + 340*t*t
		}), heated(220, 0.1))
	}
	p.Fill(box(-26, -215, 26, -100), round(26))
	p.Fill(canvas.Polygon(-30, -130, 30, -130, 72, -50, 72, 224, -72, 224, -72, -50), round(72))
	for _, band := range [][2]float64{{-216, 31}, {-170, 29}, {-52, 77}, {0, 76}, {110, 76}} {
		p.Fill(box(-band[1], band[0], band[1], band[0]+8), canvas.Vertical(band[0], canvas.RGB(0x342c3c), band[0]+8, foundryDark))
	}
	p.Glow(0, 60, 90, furnace.Light().Fade(0.22))
	for i := range 6 {
		p.Fill(box(-38, 34, -31, 86).Moved(14*float64(i), 0), canvas.Vertical(30, furnace.Shade(0.25), 90, furnace.Mix(amber, 0.25).Shade(0.7)))
	}
})

const gantryWidth = 482

// gantry is a length of truss, which joins up with the next.
var gantry = backdrop(gantryWidth, 64, func(p *canvas.Pen) {
	for i, brush := range []canvas.Brush{canvas.Solid(furnace.Shade(0.34)), canvas.Solid(canvas.RGB(0x13111b))} {
		lower := 1.5 * float64(1-i)
		for bay := range 8 {
			x := 60*float64(bay) - 240
			p.Fill(rod(x, 22, x+30, -22, 3).Moved(0, lower), brush)
			p.Fill(rod(x+30, -22, x+60, 22, 3).Moved(0, lower), brush)
		}
		for _, side := range sides {
			p.Fill(box(-250, 20*side+lower, 250, 29*side+lower), brush)
		}
	}
	for _, x := range []float64{-120, 120} {
		p.Glow(x, 24, 6, canvas.RGB(0x50b8d8).Light().Fade(0.7))
	}
})

// pylon holds the gantries up.
var pylon = backdrop(84, canvas.Height, func(p *canvas.Pen) {
	for i, brush := range []canvas.Brush{canvas.Vertical(-360, furnace.Shade(0.15), 360, furnace.Shade(0.45)), canvas.Solid(canvas.RGB(0x13111b))} {
		aside := 1.5 * float64(1-i)
		for _, side := range sides {
			for bay := range 10 {
				y := 72*float64(bay) - 360
				p.Fill(rod(-30*side, y, 30*side, y+72, 2.6).Moved(aside, 0), brush)
			}
			p.Fill(box(27*side+aside, -364, 38*side+aside, 364), brush)
		}
	}
})
