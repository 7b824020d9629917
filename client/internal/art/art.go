// Package art holds the client's pictures, each drawn by code from vector shapes.
//
// The style has three rules. Players fly pale hulls trimmed in their seat's
// colour. Enemies are darker, with one hot light. Only what an enemy fires is
// round, red or pink, and rimmed in black.
package art

import (
	"math"

	"github.com/sortie/sortie/client/internal/canvas"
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
)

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
		loop[i] = canvas.NewSprite(w*Zoom, h*Zoom, func(p *canvas.Pen) {
			p.Zoomed(Zoom, func(p *canvas.Pen) { paint(p, 2*math.Pi*float64(i)/float64(frames)) })
		})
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
