package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Drone is a small pincer with one eye.
var Drone = animate(6, 30, 24, func(p *canvas.Pen, turn float64) {
	flame(p, jet(6, 0, 6+math.Sin(2*turn), 1.6), 6, 13, ember)
	for _, side := range sides {
		claw := canvas.Polygon(8, 2, 6, 7.5, -3, 8, -11, 3.5, -3, 4.5, 0, 2).Turned(0.1 * math.Sin(turn))
		p.Plate(claw.Scaled(1, side), 1.1, metal(canvas.RGB(0xd2483c), 12))
	}
	p.Plate(canvas.Ellipse(1, 0, 6.2, 4.6), 2.4, metal(steel, 5))
	lamp(p, -1.4, 0, 2, ember, 1)
})

// Weaver is a ray that beats its fins.
var Weaver = animate(8, 32, 28, func(p *canvas.Pen, turn float64) {
	shell, span := canvas.RGB(0x48d8b8), 0.85+0.2*math.Sin(turn)
	for i := range 4 {
		k := float64(i)
		p.Plate(canvas.Ellipse(13-2.2*k, (3-k)*0.6*math.Cos(turn+k), 1.2+0.4*k, 0.9+0.4*k), 1, canvas.Solid(shell.Shade(0.9)))
	}
	for _, side := range sides {
		p.Plate(canvas.Polygon(-10, 0, -6, 8, 8, 12, 8, 12, 2, 6, 6, 0).Rounded().Scaled(1, side*span), 1.6, metal(shell, 14))
		neon(p, canvas.Polygon(-5, 5, -2, 7.6, 4, 10, -1.5, 6.6).Scaled(1, side*span), canvas.RGB(0xd8ff50))
	}
	p.Plate(canvas.Symmetric(-13, 0, -7, 4.6, 2, 3.6, 9, 0).Rounded(), 2.2, metal(steel.Mix(shell, 0.25), 5))
	lamp(p, -6, 0, 1.7, ember, 1)
})

// Dart is a blade with an engine.
var Dart = animate(4, 44, 20, func(p *canvas.Pen, turn float64) {
	flame(p, jet(9, 0, 9+1.5*math.Sin(turn), 2), 9, 19, ember)
	for _, side := range sides {
		p.Plate(canvas.Polygon(-4, 1, 9, 7.4, 13, 7.4, 7, 1).Scaled(1, side), 0.9, canvas.Solid(steel))
	}
	p.Plate(canvas.Symmetric(-13.5, 0, 3, 3.8, 10, 2), 1.8, canvas.Solid(canvas.RGB(0xf08a24)))
	p.Fill(canvas.Symmetric(-6, 0, 2, 1.9, 6, 0), canvas.Solid(soot))
	neon(p, canvas.Symmetric(-3, 0, 1.6, 0.9, 3.6, 0), blood)
})

// Gunship is an armoured hull with three barrels.
var Gunship = animate(4, 64, 38, func(p *canvas.Pen, turn float64) {
	armour := canvas.RGB(0xa83248)
	for _, side := range sides {
		flame(p, jet(20, 8*side, 8+1.5*math.Sin(turn+side), 2.4), 20, 29, ember)
		p.Plate(box(-19, 7, -4, 9.6).Scaled(1, side), 1, canvas.Solid(steel))
		p.Plate(box(12, 5, 21.5, 11).Scaled(1, side), 1.6, canvas.Solid(gunmetal))
	}
	p.Plate(box(-23, -1.6, -8, 1.6), 1.2, canvas.Solid(steel))
	p.Plate(canvas.Symmetric(-16, 3.5, -9, 9, 16, 9, 19, 4), 2.4, metal(gunmetal.Shade(1.25), 10))
	for _, side := range sides {
		p.Plate(canvas.Polygon(-13, 9, -4, 15, 14, 15, 18, 11, 12, 6.4, -7, 6.4).Scaled(1, side), 1.6, metal(armour, 22))
		for i := range 3 {
			p.Fill(canvas.Polygon(2, 9, 3.6, 9, 5.6, 12.6, 4, 12.6).Moved(3.2*float64(i), 0).Scaled(1, side), canvas.Solid(soot.Fade(0.85)))
		}
	}
	p.Plate(canvas.Symmetric(-11, 2, -6, 4.8, 9, 4.8, 13, 2), 1.8, metal(steel, 6))
	neon(p, box(3, -0.6, 10, 0.6), ember)
	lamp(p, -4, 0, 2.6, blood, 1+0.3*math.Sin(turn))
})

// Lobber is a hovering mortar.
var Lobber = animate(4, 36, 34, func(p *canvas.Pen, turn float64) {
	for _, x := range []float64{-8, 0, 8} {
		p.Glow(x, 11, 5+math.Sin(turn+x), ember.Light())
	}
	p.Plate(box(-3, -12, 3, 0).Turned(-0.5), 2, canvas.Solid(steel))
	p.Plate(box(-4, -12.6, 4, -9.6).Turned(-0.5), 1, canvas.Solid(gunmetal.Shade(1.3)))
	p.Plate(canvas.Ellipse(1, 2, 9.5, 7.5), 3.6, metal(canvas.RGB(0x8f9a3c), 9))
	p.Plate(canvas.Polygon(-14, 6, -10, 3, 11, 3, 14, 6, 11, 10, -11, 10), 1.4, metal(gunmetal.Shade(1.5), 14))
	for i := range 5 {
		p.Fill(canvas.Polygon(-9, 5.2, -7, 5.2, -8.4, 8, -10.4, 8).Moved(4.4*float64(i), 0), canvas.Solid(canvas.RGB(0xe8b030)))
	}
	lamp(p, -2, -0.8, 1.7, blood, 1)
})

// Mine is a spiked ball that turns.
var Mine = animate(8, 32, 32, func(p *canvas.Pen, turn float64) {
	for i := range 8 {
		p.Plate(canvas.Symmetric(13.5, 0, 6, 2.6).Turned((turn+2*math.Pi*float64(i))/8), 0.9, canvas.Solid(steel.Shade(1.15)))
	}
	p.Plate(canvas.Ellipse(0, 0, 8.6, 8.6), 4.5, metal(canvas.RGB(0x6a4a9c), 10))
	for i := range 4 {
		neon(p, canvas.Arc(5.4, 6.2, 0, 0.9).Turned((-turn+2*math.Pi*float64(i))/4), rose)
	}
	lamp(p, 0, 0, 2.6, rose, 1+0.5*math.Sin(turn))
})

// Carrier is a freighter with a shining cargo.
var Carrier = animate(6, 48, 32, func(p *canvas.Pen, turn float64) {
	cargo := canvas.RGB(0x58ffd0)
	flame(p, jet(14, 0, 7+math.Sin(2*turn), 2.6), 14, 22, ember)
	p.Plate(canvas.Symmetric(-17, 2, -12, 6, 12, 6, 16, 3), 2.2, metal(steel, 7))
	for _, side := range sides {
		p.Plate(canvas.Polygon(-11, 7, -6, 12, 8, 12, 13, 7, 8, 5, -7, 5).Scaled(1, side), 1.5, metal(canvas.RGB(0xd9a441), 20))
		p.Fill(box(-4, 8.4, 6, 9.6).Scaled(1, side), canvas.Solid(soot.Fade(0.8)))
	}
	lamp(p, 1, 0, 4.6, cargo, 0.9+0.4*math.Sin(turn))
	neon(p, box(-14.4, -1.6, -13, 1.6), ember)
})

// Turret is a dome on a footing. Its Barrel goes beneath it, and points left.
var (
	Turret = animate(4, 30, 26, func(p *canvas.Pen, turn float64) {
		p.Plate(canvas.Ellipse(0, 1.5, 9, 9.5), 4, metal(crimson.Shade(1.2), 12))
		p.Plate(canvas.Polygon(-13, 11, -10.5, 4, 10.5, 4, 13, 11), 1.2, metal(steel, 18))
		p.Fill(box(-8, 6.4, 8, 9), hazard(5))
		lamp(p, 0, -1.6, 2.4, ember, 1+0.4*math.Sin(turn))
	})
	Barrel = still(36, 12, func(p *canvas.Pen) {
		p.Plate(box(-15, -1.7, 0, 1.7), 1.2, canvas.Solid(steel.Shade(1.2)))
		p.Plate(box(-16.5, -2.7, -12.5, 2.7), 0.9, canvas.Solid(gunmetal.Shade(1.5)))
	})
)

// Emitter is a coil between two horns, which point up.
var Emitter = animate(6, 32, 30, func(p *canvas.Pen, turn float64) {
	p.Plate(box(-4, -6, 4, 6), 2, canvas.Solid(gunmetal))
	for i := range 3 {
		neon(p, box(-4, -3.4, 4, -2.4).Moved(0, 2.6*float64(i)), rose.Shade(0.7+0.3*math.Sin(turn+2*float64(i))))
	}
	for _, side := range sides {
		p.Plate(canvas.Polygon(4.5, -11, 9, -6, 11, 5, 5, 5, 6, -4).Scaled(side, 1), 1.1, metal(steel.Shade(1.2), 14))
	}
	p.Plate(canvas.Polygon(-13, 11, -11, 4.4, 11, 4.4, 13, 11), 1.2, metal(canvas.RGB(0x8a5cc0), 18))
	p.Fill(box(-8, 6.6, 8, 9), hazard(5))
	lamp(p, 0, -7, 2, rose, 1.2+0.4*math.Sin(turn))
})

// Sniper is a long rail gun with wings.
var Sniper = animate(6, 62, 30, func(p *canvas.Pen, turn float64) {
	armour := canvas.RGB(0x8a5cc0)
	flame(p, jet(18, 0, 9+1.5*math.Sin(2*turn), 2.6), 18, 28, ember)
	neon(p, box(-19, -0.6, 0, 0.6), rose.Shade(0.8+0.2*math.Sin(turn)))
	for _, side := range sides {
		p.Plate(canvas.Polygon(-22, 1.6, -16, 4.4, 4, 5, 4, 1.6).Scaled(1, side), 0.9, canvas.Solid(steel.Shade(1.15)))
		for i := range 3 {
			p.Fill(box(-13, 1.6, -11.6, 4.6).Moved(4*float64(i), 0).Scaled(1, side), canvas.Solid(soot.Mix(rose, math.Sin(turn+2*float64(i)))))
		}
		p.Plate(canvas.Polygon(-9, 9.5, 12, 11.5, 21, 11.5, 14, 3, 3, 3, 1, 7).Scaled(1, side), 1.3, metal(armour, 20))
		p.Fill(canvas.Polygon(5, 8.2, 14, 9, 13, 7.6, 5.6, 7).Scaled(1, side), canvas.Solid(pearl.Fade(0.8)))
	}
	p.Plate(canvas.Symmetric(-3, 2.4, 2, 5.4, 14, 5, 19, 2.6), 2, metal(gunmetal.Shade(1.4), 7))
	lamp(p, 6, 0, 2.7, rose, 1)
})

// Press is a forging hammer.
var Press = animate(2, 46, 86, func(p *canvas.Pen, turn float64) {
	p.Plate(box(-17, -32, 17, 32), 3, canvas.Horizontal(-17, steel, 17, gunmetal))
	for _, side := range sides {
		p.Plate(box(9, -28, 14, 28).Scaled(side, 1), 2.4, canvas.Solid(pearl.Shade(0.85)))
		for i := range 4 {
			p.Fill(box(-6, 13, 6, 14.6).Moved(0, 3*float64(i)).Scaled(1, side), canvas.Solid(soot))
		}
		for i := range 5 {
			p.Plate(canvas.Polygon(-19.5, 36, -12.5, 36, -14, 40.5, -18, 40.5).Moved(8*float64(i), 0).Scaled(1, side), 0.8, canvas.Solid(pearl.Shade(0.8)))
		}
		p.Plate(box(-20, 26, 20, 37).Scaled(1, side), 1.2, hazard(10))
	}
	p.Plate(canvas.Symmetric(-20, 6, -16, 10, 16, 10, 20, 6), 1.5, metal(crimson, 14))
	rivet(p, -14, 0, 1.5)
	rivet(p, 14, 0, 1.5)
	lamp(p, 0, 0, 4, ember, 1+0.4*math.Cos(turn))
})
