// Package art holds the client's pictures, each drawn by code from vector shapes.
//
// The style has four rules, none of which rests on hue alone. Players fly pale
// hulls trimmed in their seat's colour, and fire streaks of light with no outline.
// Enemies are darker, with one hot light. Only what an enemy fires is white within
// a black rim. Scenery is dim and hazy, and whatever is solid has a bright edge.
package art

import (
	"math"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
)

// Zoom is the number of canvas units in one unit of a craft's drawing.
const Zoom = 2

var (
	pearl    = canvas.RGB(0xdfe8f5)
	steel    = canvas.RGB(0x8794ad)
	gunmetal = canvas.RGB(0x4b5168)
	soot     = canvas.RGB(0x1d1f2e)
	ember    = canvas.RGB(0xff7a1f)
	blood    = canvas.RGB(0xff2d46)
	rose     = canvas.RGB(0xff3fa8)
	amber    = canvas.RGB(0xffc23a)
	bone     = canvas.RGB(0xe6dcc0)
	venom    = canvas.RGB(0xb6ff3c)
	crimson  = canvas.RGB(0xb02c48)
)

var declared []*canvas.Sprite

// Sprites returns every sprite of the shooter, to be painted ahead of a match.
func Sprites() []*canvas.Sprite { return slices.Clip(declared) }

// sprite declares a sprite in canvas units. It is for package variables only.
func sprite(w, h float64, paint func(*canvas.Pen)) *canvas.Sprite {
	s := canvas.NewSprite(w, h, paint)
	declared = append(declared, s)
	return s
}

// still declares a sprite in zoomed units.
func still(w, h float64, paint func(*canvas.Pen)) *canvas.Sprite {
	return sprite(w*Zoom, h*Zoom, func(p *canvas.Pen) { p.Zoomed(Zoom, paint) })
}

// Animation is a loop of sprites.
type Animation []*canvas.Sprite

// At returns the sprite for a moment, counted in loops.
func (a Animation) At(loops float64) *canvas.Sprite {
	n := len(a)
	return a[(int(math.Floor(loops*float64(n)+0.5))%n+n)%n]
}

// animate makes a loop of w by h, in zoomed units. paint is given the angle
// that the loop has reached.
func animate(frames int, w, h float64, paint func(p *canvas.Pen, turn float64)) Animation {
	loop := make(Animation, frames)
	for i := range loop {
		loop[i] = still(w, h, func(p *canvas.Pen) { paint(p, 2*math.Pi*float64(i)/float64(frames)) })
	}
	return loop
}

// sides are the factors that put a part above and below a craft's axis.
var sides = [2]float64{-1, 1}

// metal is paint that is lit from above, over a part of the given half height.
func metal(color canvas.Color, half float64) canvas.Brush {
	return canvas.Vertical(-half, color.Mix(canvas.White, 0.12), half, color.Shade(0.68))
}

// lamp paints a light in a dark socket.
func lamp(p *canvas.Pen, x, y, radius float64, color canvas.Color, brightness float64) {
	p.Fill(canvas.Ellipse(x, y, radius*1.3, radius*1.3), canvas.Solid(soot))
	p.Fill(canvas.Ellipse(x, y, radius, radius), canvas.Radial(x-radius/5, y-radius/5, radius, color.Mix(canvas.White, 0.85), color))
	p.Glow(x, y, radius*3.2, color.Light().Fade(0.55*brightness))
}

// neon paints a glowing inlay.
func neon(p *canvas.Pen, path canvas.Path, color canvas.Color) {
	p.Halo(path, 1.6, color.Light())
	p.Fill(path, canvas.Solid(color.Mix(canvas.White, 0.4)))
}

// jet returns a flame from x, y, that points left for a negative length.
func jet(x, y, length, half float64) canvas.Path {
	return canvas.Symmetric(-length*0.1, half*0.6, length*0.2, half*1.2, length*1.15, 0).Rounded().Moved(x, y)
}

// flame paints an engine's exhaust.
func flame(p *canvas.Pen, shape canvas.Path, from, to float64, color canvas.Color) {
	p.Halo(shape, 2, color.Light())
	p.Fill(shape, canvas.Horizontal(from, canvas.White.Light(), to, color.Light().Fade(0.3)))
}

// box returns a rectangle between two corners.
func box(x0, y0, x1, y1 float64) canvas.Path { return canvas.Polygon(x0, y0, x1, y0, x1, y1, x0, y1) }

// disc returns a circle.
func disc(x, y, radius float64) canvas.Path { return canvas.Ellipse(x, y, radius, radius) }

// around returns the angle of the i-th of n things on a circle.
func around(i, n int) float64 { return 2 * math.Pi * float64(i) / float64(n) }

// strand returns the outline of a curve whose half width passes from one value to
// another. at gives its points, for t from 0 to 1.
func strand(from, to float64, at func(t float64) (x, y float64)) canvas.Path {
	const steps = 18
	path := make(canvas.Path, 2*(steps+1))
	for i := range steps + 1 {
		t := float64(i) / steps
		x, y := at(t)
		nextX, nextY := at(t + 0.01)
		k := (from + (to-from)*t) / math.Hypot(nextX-x, nextY-y)
		dx, dy := (y-nextY)*k, (nextX-x)*k
		path[i], path[len(path)-1-i] = canvas.Point{X: x + dx, Y: y + dy}, canvas.Point{X: x - dx, Y: y - dy}
	}
	return path
}

// rod returns a straight bar between two points.
func rod(x0, y0, x1, y1, half float64) canvas.Path {
	return box(0, -half, math.Hypot(x1-x0, y1-y0), half).Turned(math.Atan2(y1-y0, x1-x0)).Moved(x0, y0)
}

// cog returns a toothed wheel about the origin.
func cog(teeth int, root, tip float64) canvas.Path {
	var path canvas.Path
	pitch := math.Pi * root / float64(teeth)
	for i := range teeth {
		path = append(path, canvas.Polygon(root, -0.6*pitch, tip, -0.36*pitch, tip, 0.36*pitch, root, 0.6*pitch).Turned(around(i, teeth))...)
	}
	return path
}

// hazard is paint in slanting yellow and black stripes, which repeat after period.
func hazard(period float64) canvas.Brush {
	return func(x, y float64) canvas.Color {
		return soot.Mix(amber, 0.5+period/3*math.Sin(2*math.Pi*(x+y)/period))
	}
}

// rivet paints the head of a bolt.
func rivet(p *canvas.Pen, x, y, radius float64) {
	p.Fill(disc(x, y+radius/3, radius*1.25), canvas.Solid(canvas.Black.Fade(0.6)))
	p.Fill(disc(x, y, radius), canvas.Vertical(y-radius, pearl, y+radius, gunmetal))
}

// sphere is paint that makes a disc look round and polished.
func sphere(x, y, radius float64, color canvas.Color) canvas.Brush {
	return func(px, py float64) canvas.Color {
		d := math.Hypot(px-x+0.3*radius, py-y+0.4*radius) / radius
		return color.Shade(1.25-0.7*d).Mix(canvas.White, 0.8-2.4*d)
	}
}
