package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// Ship is the look of one seat's craft.
type Ship struct {
	Color canvas.Color
	// Banks holds the hull climbing, level and diving.
	Banks [5]*canvas.Sprite
	// Exhaust goes behind the hull, and Shield over it, with the same centre.
	Exhaust, Shield Animation
	// Pod is its companion.
	Pod Animation
	Arms
	// Icon is a small picture for counting lives, and Portrait a large one.
	Icon, Portrait *canvas.Sprite
}

// Hull returns the ship rolled by bank: -1 when climbing, 1 when diving.
func (s *Ship) Hull(bank float64) *canvas.Sprite {
	return s.Banks[min(max(int(math.Round(2*bank))+2, 0), len(s.Banks)-1)]
}

// Ships holds the craft of the four seats.
var Ships = [4]*Ship{
	newShip(canvas.RGB(0x22ccff), arrow, 0),
	newShip(canvas.RGB(0xffcc22), fork, -4.6, 4.6),
	newShip(canvas.RGB(0x3cf06a), crescent, 0),
	newShip(canvas.RGB(0xa070ff), talon, -2.2, 2.2),
}

// hull paints a ship. wing places a part, drawn below the axis, on one side of
// the rolled ship.
type hull func(p *canvas.Pen, trim canvas.Color, wing func(side float64, part canvas.Path) canvas.Path)

func newShip(color canvas.Color, paint hull, engines ...float64) *Ship {
	drawn := func(zoom, bank float64) *canvas.Sprite {
		return sprite(38*zoom, 26*zoom, func(p *canvas.Pen) {
			p.Zoomed(zoom, func(p *canvas.Pen) {
				paint(p, color, func(side float64, part canvas.Path) canvas.Path {
					return part.Scaled(1, side*(1-0.16*math.Abs(bank)-0.14*bank*side))
				})
			})
		})
	}
	s := &Ship{Color: color, Icon: drawn(0.66, 0), Portrait: drawn(4, 0), Pod: pod(color), Arms: newArms(color)}
	for i := range s.Banks {
		s.Banks[i] = drawn(Zoom, float64(i-2)/2)
	}
	s.Exhaust = animate(4, 72, 24, func(p *canvas.Pen, turn float64) {
		for _, y := range engines {
			length := 15 + 3*math.Sin(turn+y)
			flame(p, jet(-14, y, -length, 2.6/math.Sqrt(float64(len(engines)))), -14, -14-length, color.Mix(canvas.RGB(0x4080ff), 0.4))
		}
	})
	s.Shield = animate(6, 48, 40, func(p *canvas.Pen, turn float64) {
		light := color.Mix(canvas.White, 0.45).Light()
		p.Wash(func(x, y float64) canvas.Color {
			r := math.Hypot(x/21, y/16)
			rim := math.Pow(min(r, 1), 7) * max(0, 1-max(r-1, 0)*14)
			return light.Fade(rim * (0.5 + 0.25*math.Sin(3*math.Atan2(y, x)+turn)))
		})
	})
	return s
}

// pod is a gyroscope: three vanes that circle a lamp.
func pod(color canvas.Color) Animation {
	return animate(10, 28, 28, func(p *canvas.Pen, turn float64) {
		p.Glow(0, 0, 14, color.Light().Fade(0.6))
		p.Fill(disc(0, 0, 6), canvas.Solid(color.Shade(0.25)))
		for i := range 3 {
			angle := turn/3 + around(i, 3)
			p.Plate(canvas.Polygon(6.5, -3.5, 11, 2, 7, 2).Turned(angle), 0.5, canvas.Solid(color))
			p.Plate(canvas.Arc(5.2, 8, -0.8, 0.8).Turned(angle), 0.9, metal(pearl, 10))
		}
		p.Fill(canvas.Symmetric(4.2, 0, 0, 4.2, -4.2, 0), sphere(0, 0, 4.5, color))
		p.Glow(0, 0, 7, color.Light().Fade(0.4+0.15*math.Sin(turn)))
	})
}

func canopy(p *canvas.Pen, x, length, half float64) {
	glass := canvas.Symmetric(length, 0, 0, half*1.3, -length*0.7, half*0.7).Rounded().Moved(x, 0)
	p.Plate(glass, 1.2, canvas.Vertical(-half, canvas.RGB(0x5fa8e8), half*0.6, canvas.RGB(0x0a1638)))
}

// arrow is a delta-winged interceptor.
func arrow(p *canvas.Pen, trim canvas.Color, wing func(float64, canvas.Path) canvas.Path) {
	for _, side := range sides {
		p.Plate(wing(side, box(-11, 7.6, -1, 8.6)), 0.5, canvas.Solid(steel))
		p.Plate(wing(side, canvas.Polygon(6, 1.5, -10, 9.6, -15, 9.6, -10.5, 1.5)), 0.9, metal(trim, 14))
		p.Fill(wing(side, canvas.Polygon(-3, 4, -10, 7.6, -12, 7.6, -6, 4)), canvas.Solid(pearl.Fade(0.9)))
	}
	p.Plate(canvas.Symmetric(-10, 2.8, -15.5, 2.2), 1.2, metal(gunmetal, 3))
	p.Plate(canvas.Symmetric(17, 0, 7, 2.6, -4, 3.6, -12.5, 2.8), 2, metal(pearl, 4))
	p.Fill(canvas.Symmetric(-2, 0, -4, 0.9, -12, 0.9), canvas.Solid(trim))
	canopy(p, 4.5, 5.5, 1.9)
}

// fork carries its guns on two long booms.
func fork(p *canvas.Pen, trim canvas.Color, wing func(float64, canvas.Path) canvas.Path) {
	for _, side := range sides {
		p.Plate(wing(side, canvas.Polygon(0, 0, -3, 6, -10, 10, -14, 10, -10, 0)), 0.8, metal(steel, 12))
		p.Plate(wing(side, box(-15.5, 3.2, -10, 6.2)), 1, canvas.Solid(gunmetal))
		p.Plate(wing(side, canvas.Polygon(17, 3.6, 6, 7.2, -12.5, 7.2, -12.5, 2.8, 4, 2.8)), 1.4, metal(trim, 16))
		p.Fill(wing(side, canvas.Polygon(-3, 3.2, -1, 3.2, -3, 6.8, -5, 6.8)), canvas.Solid(soot.Fade(0.8)))
	}
	p.Plate(canvas.Symmetric(10, 0, 4, 3.6, -8, 3.6, -12, 0).Rounded(), 2, metal(pearl, 4))
	canopy(p, 1, 5, 2)
}

// crescent is a flying wing.
func crescent(p *canvas.Pen, trim canvas.Color, wing func(float64, canvas.Path) canvas.Path) {
	for _, side := range sides {
		p.Plate(wing(side, canvas.Polygon(12, -1, 10, 5, 0, 10, -17, 10, -17, 10, -6, 6, -6, -1).Rounded()), 1.4, metal(trim, 15))
		p.Fill(wing(side, canvas.Polygon(6, 4.5, -1, 8, -9, 9, -1, 6.6)), canvas.Solid(pearl.Fade(0.9)))
	}
	p.Plate(canvas.Symmetric(-8, 2.6, -15, 2), 1.2, metal(gunmetal, 3))
	p.Plate(canvas.Symmetric(19, 0, 9, 4, -4, 4, -14, 1.5).Rounded(), 2.2, metal(pearl, 4))
	canopy(p, 6, 5, 2.1)
}

// talon has wings that sweep forwards.
func talon(p *canvas.Pen, trim canvas.Color, wing func(float64, canvas.Path) canvas.Path) {
	for _, side := range sides {
		p.Plate(wing(side, canvas.Polygon(-9, 2, -13, 7, -16, 7, -14, 2)), 0.7, metal(steel, 10))
		p.Plate(wing(side, canvas.Polygon(-1, 2, 1, 6.6, 11, 9.6, -4, 9.6, -11, 2)), 1, metal(trim, 15))
		p.Fill(wing(side, canvas.Polygon(7, 8.6, -3, 8.6, -4.2, 7.4, 1.5, 7.4)), canvas.Solid(pearl.Fade(0.9)))
		p.Plate(wing(side, box(-15.5, 0.6, -9, 3.6)), 1, canvas.Solid(gunmetal))
	}
	p.Plate(canvas.Symmetric(17, 0, 10, 2.8, 3, 2, -5, 3.8, -12, 2), 1.8, metal(pearl, 4))
	p.Fill(canvas.Symmetric(0, 0, -5, 1.8, -10, 0), canvas.Solid(trim))
	canopy(p, 8, 4.6, 1.7)
}
