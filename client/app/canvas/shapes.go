package canvas

import (
	"image"
	"math"
)

// Fill paints a rectangle.
func (c *Canvas) Fill(r Rect, color Color) {
	box := c.box(r)
	if r.W > 0 && r.H > 0 { // a hairline stays visible in a small window
		box.Max = image.Pt(max(box.Max.X, box.Min.X+1), max(box.Max.Y, box.Min.Y+1))
	}
	box = box.Intersect(c.clip)
	src := c.plain(box.Dx(), color.pixel())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		blend(c.row(y, box.Min.X, box.Max.X), src, 256, 0)
	}
}

// Fade paints a rectangle that passes from one colour at its left to another.
func (c *Canvas) Fade(r Rect, left, right Color) {
	whole := c.box(r)
	box := whole.Intersect(c.clip)
	from, to := spread(left.pixel()), spread(right.pixel())
	step := 256 << 16 / max(whole.Dx(), 1)
	src := c.scratch(box.Dx())
	for i := range src {
		k := uint32((box.Min.X - whole.Min.X + i) * step >> 16)
		src[i] = (from.times(256-k) + to.times(k)).pixel()
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		blend(c.row(y, box.Min.X, box.Max.X), src, 256, 0)
	}
}

// Panel paints a rectangle with its top left and bottom right corners cut off,
// shaded from top to bottom, inside a thin edge.
func (c *Canvas) Panel(r Rect, cut float64, top, bottom, edge Color) {
	box, corner, line := c.box(r), c.round(cut), max(c.round(1.2), 1)
	rim := spread(edge.pixel())
	for y := max(box.Min.Y, c.clip.Min.Y); y < min(box.Max.Y, c.clip.Max.Y); y++ {
		above, below := y-box.Min.Y, box.Max.Y-1-y
		x0, x1 := box.Min.X+max(corner-above, 0), box.Max.X-max(corner-below, 0)
		c.span(y, x0, x1, spread(top.Mix(bottom, float64(above)/float64(box.Dy())).pixel()))
		if above < line || below < line {
			c.span(y, x0, x1, rim)
			continue
		}
		c.span(y, x0, x0+line, rim)
		c.span(y, x1-line, x1, rim)
	}
}

func (c *Canvas) span(y, x0, x1 int, src lanes) {
	x0, x1 = max(x0, c.clip.Min.X), min(x1, c.clip.Max.X)
	if x0 >= x1 || src == 0 {
		return
	}
	blend(c.row(y, x0, x1), c.plain(x1-x0, src.pixel()), 256, 0)
}

// Glow paints a soft spot that fades from its centre to nothing at the radius.
func (c *Canvas) Glow(x, y, radius float64, color Color) {
	x, y, radius = x*c.scale, y*c.scale, max(radius*c.scale, 1)
	box, src, inverse := c.around(x, y, radius), spread(color.pixel()), 1/(radius*radius)
	for py := box.Min.Y; py < box.Max.Y; py++ {
		dy := float64(py) + 0.5 - y
		rest, dx := 1-dy*dy*inverse, float64(box.Min.X)+0.5-x
		row := c.scratch(box.Dx())
		for i := range row {
			k := rest - dx*dx*inverse
			if row[i] = 0; k > 0.15 {
				row[i] = src.times(uint32(k * k * k * 256)).pixel()
			}
			dx++
		}
		blend(c.row(py, box.Min.X, box.Max.X), row, 256, 0)
	}
}

// Disc paints a filled circle.
func (c *Canvas) Disc(x, y, radius float64, color Color) { c.Ring(x, y, 0, 2*radius, color) }

// Ring paints a circle's outline, of the given thickness.
func (c *Canvas) Ring(x, y, radius, thickness float64, color Color) {
	x, y, radius = x*c.scale, y*c.scale, radius*c.scale
	reach := thickness*c.scale/2 + 0.5
	box, src := c.around(x, y, radius+reach), spread(color.pixel())
	hole := max(radius-reach, 0)
	for py := box.Min.Y; py < box.Max.Y; py++ {
		dy := float64(py) + 0.5 - y
		outer := math.Sqrt(max((radius+reach)*(radius+reach)-dy*dy, 0))
		inner := math.Sqrt(max(hole*hole-dy*dy, 0))
		for px := max(box.Min.X, int(x-outer)); px < min(box.Max.X, int(x+outer)+1); px++ {
			dx := float64(px) + 0.5 - x
			if dx > -inner && dx < inner-1 {
				px = int(x + inner - 1)
				continue
			}
			c.dot(px, py, src, reach-math.Abs(math.Sqrt(dx*dx+dy*dy)-radius))
		}
	}
}

// Line paints a straight stroke with round ends.
func (c *Canvas) Line(x0, y0, x1, y1, thickness float64, color Color) {
	x0, y0, x1, y1 = x0*c.scale, y0*c.scale, x1*c.scale, y1*c.scale
	reach := thickness*c.scale/2 + 0.5
	box, src := c.around(x0, y0, reach).Union(c.around(x1, y1, reach)), spread(color.pixel())
	if !image.Pt(int(x0), int(y0)).In(c.clip) || !image.Pt(int(x1), int(y1)).In(c.clip) {
		box = image.Rect(int(x0), int(y0), int(x1), int(y1)).Inset(-int(reach) - 2).Intersect(c.clip)
	}
	ux, uy := x1-x0, y1-y0
	inverse := 1 / max(ux*ux+uy*uy, 1e-9)
	for py := box.Min.Y; py < box.Max.Y; py++ {
		for px := box.Min.X; px < box.Max.X; px++ {
			dx, dy := float64(px)+0.5-x0, float64(py)+0.5-y0
			t := unit((dx*ux + dy*uy) * inverse)
			dx, dy = dx-t*ux, dy-t*uy
			if d := dx*dx + dy*dy; d < reach*reach {
				c.dot(px, py, src, reach-math.Sqrt(d))
			}
		}
	}
}

func (c *Canvas) dot(x, y int, src lanes, coverage float64) {
	p := &c.pix[y*c.w+x]
	*p = src.times(uint32(unit(coverage) * 256)).over(*p)
}

// Shape paints the inside of a path. For one that is drawn again and again, a
// [Sprite] is faster.
func (c *Canvas) Shape(path Path, color Color) {
	path = path.Scaled(c.scale, c.scale)
	box := path.bounds(1).Intersect(c.clip)
	if box.Empty() {
		return
	}
	c.stencil(c.masks.mask(path, box), box.Min, spread(color.pixel()))
}

// stencil paints through a mask whose top left corner is put at the given pixel.
func (c *Canvas) stencil(mask *image.Alpha, at image.Point, src lanes) {
	box := mask.Rect.Add(at).Intersect(c.clip)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := c.row(y, box.Min.X, box.Max.X)
		for i, a := range mask.Pix[mask.PixOffset(box.Min.X-at.X, y-at.Y):][:len(row)] {
			if a != 0 {
				row[i] = src.times(uint32(a) + uint32(a>>7)).over(row[i])
			}
		}
	}
}
