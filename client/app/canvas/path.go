package canvas

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

// Point is a position.
type Point struct{ X, Y float64 }

// Path is a closed outline, as the corners of a polygon.
type Path []Point

// Polygon makes a path from x, y pairs.
func Polygon(xy ...float64) Path {
	path := make(Path, len(xy)/2)
	for i := range path {
		path[i] = Point{xy[2*i], xy[2*i+1]}
	}
	return path
}

// Symmetric makes a path from the x, y pairs of one half and their reflection
// in the x axis.
func Symmetric(xy ...float64) Path {
	half := Polygon(xy...)
	for _, p := range slices.Backward(half) {
		if p.Y != 0 {
			half = append(half, Point{p.X, -p.Y})
		}
	}
	return half
}

// Ellipse makes an ellipse from its centre and radii.
func Ellipse(x, y, rx, ry float64) Path {
	path := make(Path, 24+int(max(rx, ry)))
	for i := range path {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(path)))
		path[i] = Point{x + rx*cos, y + ry*sin}
	}
	return path
}

// Arc makes the part of a ring about the origin that lies between two angles.
func Arc(inner, outer, from, to float64) Path {
	const steps = 20
	path := make(Path, 2*(steps+1))
	for i := range steps + 1 {
		sin, cos := math.Sincos(from + (to-from)*float64(i)/steps)
		path[i], path[len(path)-1-i] = Point{outer * cos, outer * sin}, Point{inner * cos, inner * sin}
	}
	return path
}

// Rounded returns the path with its corners worn into curves.
func (p Path) Rounded() Path {
	for range 3 {
		cut := make(Path, 0, 2*len(p))
		for i, a := range p {
			b := p[(i+1)%len(p)]
			cut = append(cut, Point{(3*a.X + b.X) / 4, (3*a.Y + b.Y) / 4}, Point{(a.X + 3*b.X) / 4, (a.Y + 3*b.Y) / 4})
		}
		p = cut
	}
	return p
}

// Moved returns the path shifted.
func (p Path) Moved(dx, dy float64) Path { return p.mapped(1, 0, dx, 0, 1, dy) }

// Scaled returns the path stretched about the origin.
func (p Path) Scaled(kx, ky float64) Path { return p.mapped(kx, 0, 0, 0, ky, 0) }

// Leaning returns the path with its top pushed to the right, as in italics.
func (p Path) Leaning(slope float64) Path { return p.mapped(1, -slope, 0, 0, 1, 0) }

// Turned returns the path rotated clockwise about the origin, in radians.
func (p Path) Turned(angle float64) Path {
	sin, cos := math.Sincos(angle)
	return p.mapped(cos, -sin, 0, sin, cos, 0)
}

func (p Path) mapped(xx, xy, x0, yx, yy, y0 float64) Path {
	out := make(Path, len(p))
	for i, a := range p {
		out[i] = Point{xx*a.X + xy*a.Y + x0, yx*a.X + yy*a.Y + y0}
	}
	return out
}

// bounds returns the whole pixels that hold the path, with a margin.
func (p Path) bounds(margin int) image.Rectangle {
	var box image.Rectangle
	for _, a := range p {
		x, y := int(math.Floor(a.X)), int(math.Floor(a.Y))
		box = box.Union(image.Rect(x-margin, y-margin, x+1+margin, y+1+margin))
	}
	return box
}

// masker turns paths into coverage, and reuses its memory.
type masker struct {
	rasterizer vector.Rasterizer
	alpha      image.Alpha
}

// mask returns the path's coverage of box, valid until the next call.
func (m *masker) mask(path Path, box image.Rectangle) *image.Alpha {
	w, h := box.Dx(), box.Dy()
	m.alpha = image.Alpha{Pix: slices.Grow(m.alpha.Pix[:0], w*h)[:w*h], Stride: w, Rect: image.Rect(0, 0, w, h)}
	m.rasterizer.Reset(w, h)
	m.rasterizer.DrawOp = draw.Src
	to := m.rasterizer.MoveTo
	for _, a := range path {
		to(float32(a.X)-float32(box.Min.X), float32(a.Y)-float32(box.Min.Y))
		to = m.rasterizer.LineTo
	}
	m.rasterizer.ClosePath()
	m.rasterizer.Draw(&m.alpha, m.alpha.Rect, image.Opaque, image.Point{})
	return &m.alpha
}
