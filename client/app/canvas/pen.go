package canvas

import (
	"image"
	"math"
)

// Brush gives the colour at each point of a sprite.
type Brush func(x, y float64) Color

// Solid returns a brush of one colour.
func Solid(color Color) Brush { return func(_, _ float64) Color { return color } }

// Vertical returns a brush that passes from one colour at y0 to another at y1.
func Vertical(y0 float64, from Color, y1 float64, to Color) Brush {
	return func(_, y float64) Color { return from.Mix(to, (y-y0)/(y1-y0)) }
}

// Horizontal returns a brush that passes from one colour at x0 to another at x1.
func Horizontal(x0 float64, from Color, x1 float64, to Color) Brush {
	return func(x, _ float64) Color { return from.Mix(to, (x-x0)/(x1-x0)) }
}

// Radial returns a brush that passes from one colour at a point to another at a radius.
func Radial(cx, cy, radius float64, centre, rim Color) Brush {
	return func(x, y float64) Color { return centre.Mix(rim, math.Hypot(x-cx, y-cy)/radius) }
}

// Pen paints a [Sprite], back to front. The origin is the sprite's centre.
type Pen struct {
	pix   []Color
	w, h  int
	scale float64
	masks masker
}

// Zoomed calls paint with everything k times as large.
func (p *Pen) Zoomed(k float64, paint func(*Pen)) {
	p.scale *= k
	paint(p)
	p.scale /= k
}

// Wash paints the whole sprite.
func (p *Pen) Wash(brush Brush) {
	p.each(image.Rect(0, 0, p.w, p.h), func(_ int, x, y float64) Color { return brush(x, y) })
}

// Fill paints the inside of a path, flat.
func (p *Pen) Fill(path Path, brush Brush) {
	box, cover := p.cover(path, 1)
	p.each(box, func(i int, x, y float64) Color {
		if cover[i] == 0 {
			return Color{}
		}
		return brush(x, y).Fade(cover[i])
	})
}

// Halo paints a path out of focus: a glow or a shadow.
func (p *Pen) Halo(path Path, blur float64, color Color) {
	box, cover := p.cover(path, int(2*blur*p.scale)+2)
	soft := blurred(cover, box.Dx(), box.Dy(), blur*p.scale)
	p.each(box, func(i int, _, _ float64) Color { return color.Fade(soft[i]) })
}

// Glow paints a soft spot that fades from its centre to nothing at the radius.
func (p *Pen) Glow(cx, cy, radius float64, color Color) {
	box := p.place(Polygon(cx-radius, cy-radius, cx+radius, cy+radius)).bounds(0).Intersect(image.Rect(0, 0, p.w, p.h))
	p.each(box, func(_ int, x, y float64) Color {
		k := unit(1 - ((x-cx)*(x-cx)+(y-cy)*(y-cy))/(radius*radius))
		return color.Fade(k * k * k)
	})
}

// Plate paints a path as a solid part, lit from the upper left: its edge is
// rounded over the given width, it shines, and it shades what is behind it.
func (p *Pen) Plate(path Path, bevel float64, brush Brush) {
	p.Halo(path.Moved(0.2, 0.7), 1.1, Black.Fade(0.9))
	radius := max(bevel*p.scale, 1)
	box, cover := p.cover(path, int(2*radius)+2)
	w := box.Dx()
	height := blurred(cover, w, box.Dy(), radius)
	p.each(box, func(i int, x, y float64) Color {
		if cover[i] == 0 || i < w || i+w >= len(cover) {
			return Color{}
		}
		nx, ny := (height[i-1]-height[i+1])*radius*1.3, (height[i-w]-height[i+w])*radius*1.3
		length := math.Sqrt(nx*nx + ny*ny + 1)
		diffuse := unit((-0.3*nx - 0.68*ny + 0.67) / length)
		gloss := unit((-0.2*nx - 0.5*ny + 0.843) / length)
		for range 5 {
			gloss *= gloss
		}
		return brush(x, y).Shade(0.38 + 0.85*diffuse).Plus(White.Light().Fade(0.4 * gloss)).Fade(cover[i])
	})
}

// place maps a path to the pen's pixels.
func (p *Pen) place(path Path) Path {
	return path.mapped(p.scale, 0, float64(p.w)/2, 0, p.scale, float64(p.h)/2)
}

// cover returns the pixels near a path, and the share of each that it covers.
func (p *Pen) cover(path Path, margin int) (image.Rectangle, []float64) {
	path = p.place(path)
	box := path.bounds(margin).Intersect(image.Rect(0, 0, p.w, p.h))
	if box.Empty() {
		return box, nil
	}
	cover := make([]float64, box.Dx()*box.Dy())
	for i, a := range p.masks.mask(path, box).Pix {
		cover[i] = float64(a) / 255
	}
	return box, cover
}

// each paints box with what color returns for its i-th pixel, which is at x, y.
func (p *Pen) each(box image.Rectangle, color func(i int, x, y float64) Color) {
	i := 0
	for py := box.Min.Y; py < box.Max.Y; py++ {
		y := (float64(py) + 0.5 - float64(p.h)/2) / p.scale
		for px := box.Min.X; px < box.Max.X; px++ {
			src, dst := color(i, (float64(px)+0.5-float64(p.w)/2)/p.scale, y), &p.pix[py*p.w+px]
			*dst = src.Plus(dst.Fade(1 - float64(src.A)))
			i++
		}
	}
}

// blurred returns a copy of a w by h field, smoothed over about radius pixels.
func blurred(field []float64, w, h int, radius float64) []float64 {
	out, turned := make([]float64, len(field)), make([]float64, len(field))
	for range 2 {
		blurAndTranspose(turned, field, w, h, radius*0.6)
		blurAndTranspose(out, turned, h, w, radius*0.6)
		field = out
	}
	return out
}

// blurAndTranspose averages each row of src over a sliding window, whose
// outermost two samples count in part, and writes it as a column of dst.
func blurAndTranspose(dst, src []float64, w, h int, radius float64) {
	whole := int(radius)
	part := radius - float64(whole)
	for y := range h {
		row := src[y*w : (y+1)*w]
		at := func(x int) float64 {
			if x < 0 || x >= w {
				return 0
			}
			return row[x]
		}
		sum := 0.0
		for x := range whole {
			sum += at(x)
		}
		for x := range w {
			sum += at(x+whole) - at(x-whole-1)
			dst[x*h+y] = (sum + part*(at(x-whole-1)+at(x+whole+1))) / (2*radius + 1)
		}
	}
}
