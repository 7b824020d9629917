package art

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// clouds is fractal noise from 0 to 1, which repeats along x after period.
func clouds(x, y float64, period, octaves int) float64 {
	sum, total, weight := 0.0, 0.0, 1.0
	for range octaves {
		cx, cy := math.Floor(x), math.Floor(y)
		u, v := x-cx, y-cy
		u, v = u*u*(3-2*u), v*v*(3-2*v)
		x0, y0 := (int(cx)%period+period)%period, int(cy)
		x1 := (x0 + 1) % period
		sum += weight * ((hash(x0, y0)*(1-u)+hash(x1, y0)*u)*(1-v) + (hash(x0, y0+1)*(1-u)+hash(x1, y0+1)*u)*v)
		x, y, period, total, weight = 2*x+0.37, 2*y+0.61, 2*period, total+weight, weight*0.55
	}
	return sum / total
}

func hash(x, y int) float64 {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77 + 0x51
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h^h>>15) / (1 << 32)
}

// grain is noise with no period worth speaking of, different for each seed.
func grain(x, y float64, seed, octaves int) float64 {
	return clouds(x+50, y+50+17*float64(seed), 1024, octaves)
}

// cell is the nearest of some scattered points.
type cell struct {
	// dx and dy lead from it, and border is how much farther the next nearest is.
	dx, dy, border float64
	// luck is its own number, from 0 to 1.
	luck float64
}

// cellAt scatters one point in each unit square, repeating after columns and rows.
func cellAt(x, y float64, columns, rows int) cell {
	var nearest cell
	first, second := 9.0, 9.0
	for i := range 9 {
		cx, cy := int(math.Floor(x))+i%3-1, int(math.Floor(y))+i/3-1
		u, v := (cx%columns+columns)%columns, (cy%rows+rows)%rows
		dx, dy := x-float64(cx)-0.1-0.8*hash(u, v), y-float64(cy)-0.1-0.8*hash(u+99, v)
		if d := dx*dx + dy*dy; d < first {
			first, second, nearest = d, first, cell{dx: dx, dy: dy, luck: hash(u, v+99)}
		} else {
			second = min(second, d)
		}
	}
	nearest.border = math.Sqrt(second) - math.Sqrt(first)
	return nearest
}

// ramp passes smoothly from 0 at from to 1 at to.
func ramp(v, from, to float64) float64 {
	t := min(max((v-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

// mist returns an opaque brush for a sprite as high as the screen. Being soft
// and large, color is worked out on a coarse grid, from the top left corner.
func mist(width int, color canvas.Brush) canvas.Brush {
	const pitch, rows = 4, canvas.Height/4 + 3
	columns := width/pitch + 3
	grid := make([]canvas.Color, columns*rows)
	for i := range grid {
		grid[i] = color(float64(i%columns*pitch), float64(i/columns*pitch))
	}
	return func(x, y float64) canvas.Color {
		u, v := max((x+float64(width)/2)/pitch, 0), max((y+canvas.Height/2)/pitch, 0)
		i := min(int(v), rows-2)*columns + min(int(u), columns-2)
		s, t := float32(u-math.Floor(u)), float32(v-math.Floor(v))
		nw, ne, sw, se := &grid[i], &grid[i+1], &grid[i+columns], &grid[i+columns+1]
		a, b, c, d := (1-s)*(1-t), s*(1-t), (1-s)*t, s*t
		dither := float32(hash(int(x*3), int(y*3))) * 0.005 // hides the steps of a dark gradient
		return canvas.Color{
			R: nw.R*a + ne.R*b + sw.R*c + se.R*d + dither,
			G: nw.G*a + ne.G*b + sw.G*c + se.G*d + dither,
			B: nw.B*a + ne.B*b + sw.B*c + se.B*d + dither,
			A: 1,
		}
	}
}
