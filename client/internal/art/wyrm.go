package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

var (
	wyrmShells = [Phases]canvas.Color{canvas.RGB(0x3cc0a0), canvas.RGB(0x4c94e8), canvas.RGB(0xe8683c)}
	wyrmLights = [Phases]canvas.Color{venom, amber, venom}
)

// The Wyrm's head and each of its coils, heading left.
var (
	WyrmHead = eachPhase(func(phase int) Animation {
		return animate(6, 92, 76, func(p *canvas.Pen, turn float64) { wyrmHead(p, phase, turn) })
	})
	WyrmCoil = eachPhase(func(phase int) *canvas.Sprite {
		return still(50, 58, func(p *canvas.Pen) { wyrmCoil(p, phase) })
	})
)

// horn returns a spike that sets out from x, y along dx, dy and curves by bend.
func horn(x, y, dx, dy, bend, half float64) canvas.Path {
	return strand(half, 0.1, func(t float64) (float64, float64) { return x + dx*t - dy*bend*t*t, y + dy*t + dx*bend*t*t })
}

func wyrmHead(p *canvas.Pen, phase int, turn float64) {
	light, shell, gape := wyrmLights[phase], wyrmShells[phase], 0.5+0.5*math.Sin(turn)
	ivory := canvas.Radial(0, 0, 40, bone.Shade(0.45), bone.Shade(1.1))
	p.Fill(canvas.Ellipse(-18, 0, 11, 10+2*gape), canvas.Radial(-20, 0, 12, light, crimson.Shade(0.4)))
	p.Glow(-26, 0, 15, light.Light().Fade(0.3+0.4*gape))
	for _, side := range sides {
		part := func(path canvas.Path) canvas.Path { return path.Scaled(1, side) }
		p.Fill(part(canvas.Polygon(-4, 14, 12, 30, 19, 24, 33, 28, 30, 18, 40, 14, 20, 4)), canvas.Radial(4, 0, 36, crimson.Shade(0.4), light.Mix(crimson, 0.5).Fade(0.85)))
		p.Plate(part(horn(-4, 14, 10, 22, -0.5, 3.6)), 1.4, ivory)
		p.Plate(part(horn(8, 12, 24, 22, -0.25, 4)), 1.4, ivory)
		p.Plate(part(horn(16, 6, 26, 11, -0.1, 3.4)), 1.4, ivory)
		jaw := func(path canvas.Path) canvas.Path { return part(path.Turned(-0.3*gape).Moved(-8, 13)) }
		for i := range 3 {
			p.Plate(jaw(horn(-11-6*float64(i), 2-0.8*float64(i*i), -2, -8+float64(i), 0, 1.8)), 0.7, canvas.Solid(bone))
		}
		p.Plate(jaw(horn(0, 0, -27, 12, 0.72, 5.6)), 2, ivory)
	}
	p.Plate(canvas.Symmetric(-24, 3, -18, 15, 2, 22, 24, 17, 31, 0).Rounded(), 4.5, metal(shell.Shade(0.75), 30))
	for _, side := range sides {
		p.Plate(canvas.Polygon(0, 6, 4, 19, 22, 17, 27, 6).Rounded().Scaled(1, side), 2.4, metal(shell, 34))
		p.Fill(canvas.Polygon(-20, 5, -8, 6.4, 1, 16.5, -12, 14).Scaled(1, side), canvas.Solid(soot))
		neon(p, canvas.Polygon(-17.5, 6.6, -9, 8, -3, 14.4, -11.6, 12.4).Scaled(1, side), light)
		p.Fill(canvas.Ellipse(-10.5, 10.2*side, 0.9, 2.5), canvas.Solid(canvas.Black))
		p.Plate(canvas.Polygon(-23, 2.6, -7, 3.6, 6, 16, -8, 7.6).Scaled(1, side), 0.9, canvas.Solid(shell.Mix(bone, 0.45)))
		for i := range 3 {
			neon(p, disc(9+5*float64(i), (14-1.6*float64(i))*side, 1.4-0.2*float64(i)), light)
		}
	}
	for i := range 4 {
		p.Plate(canvas.Symmetric(-7, 0, 3, 5.4-0.7*float64(i), 10, 0).Moved(20-11*float64(i), 0), 1.6, metal(shell.Mix(bone, 0.65), 8))
	}
	for _, at := range [][2]float64{{13, -11}, {8, 11}}[:phase] {
		wound(p, at[0], at[1], 4, light)
	}
}

func wyrmCoil(p *canvas.Pen, phase int) {
	light, shell := wyrmLights[phase], wyrmShells[phase]
	for _, side := range sides {
		p.Fill(canvas.Polygon(-5, 12, 9, 25, 11, 19, 19, 19, 10, 8).Scaled(1, side), canvas.Radial(0, 0, 26, crimson.Shade(0.4), light.Mix(crimson, 0.5).Fade(0.85)))
		p.Plate(horn(-6, 12, 7, 18, -0.5, 3.4).Scaled(1, side), 1.2, canvas.Solid(bone))
		p.Plate(horn(5, 9, 11, 13, -0.25, 2.6).Scaled(1, side), 1, canvas.Solid(bone.Shade(0.85)))
	}
	p.Plate(canvas.Ellipse(3, 0, 18, 15), 5, metal(crimson.Shade(0.6), 20))
	for i := range 2 {
		x, k := 4-10*float64(i), 0.88+0.12*float64(i)
		p.Plate(canvas.Symmetric(-16, 0, -10, 17, 9, 20, 7, 9, 13, 0).Rounded().Scaled(k, k).Moved(x, 0), 3.4, metal(shell.Shade(k*k), 26))
	}
	for _, side := range sides {
		lamp(p, -6, 10.5*side, 2.1, light, 1.2)
	}
	p.Plate(canvas.Symmetric(-15, 0, -2, 4.4, 14, 0), 1.6, metal(shell.Mix(bone, 0.65), 7))
	if phase == 2 {
		wound(p, 6, -8, 3, light)
	}
}
