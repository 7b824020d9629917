package canvas

import (
	"bytes"
	"image"
	"image/png"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/draw"
)

const (
	// maxGlyphs bounds the cache, whatever text other players send.
	maxGlyphs = 8192
	// phases is the number of places within a pixel where a glyph can start.
	phases = 4
)

type glyphKey struct {
	face  *font.Face
	id    font.GID
	size  float32
	phase uint8
}

// glyph is a mask, or an emoji's own colours. offset is from the pen to its corner.
type glyph struct {
	mask   image.Alpha
	colors *image.RGBA
	offset image.Point
}

func (c *Canvas) glyph(key glyphKey) *glyph {
	if g, cached := c.glyphs[key]; cached {
		return g
	}
	if c.glyphs == nil || len(c.glyphs) >= maxGlyphs {
		c.glyphs = map[glyphKey]*glyph{}
	}
	g := new(glyph)
	c.glyphs[key] = g
	scale := key.size / float32(key.face.Upem())
	if bitmap, ok := key.face.GlyphDataBitmap(key.id); ok && bitmap.Format == font.PNG {
		extents, _ := key.face.GlyphExtents(key.id)
		g.decode(bitmap.Data, extents, scale)
	} else if outline, ok := key.face.GlyphDataOutline(key.id); ok {
		g.trace(&c.masks, outline, scale, float32(key.phase)/phases)
	}
	return g
}

func (g *glyph) decode(file []byte, extents font.GlyphExtents, scale float32) {
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return
	}
	pixels := func(units float32) int { return int(math.Round(float64(units * scale))) }
	g.offset = image.Pt(pixels(extents.XBearing), pixels(-extents.YBearing))
	g.colors = image.NewRGBA(image.Rect(0, 0, max(pixels(extents.Width), 0), max(pixels(-extents.Height), 0)))
	draw.BiLinear.Scale(g.colors, g.colors.Rect, picture, picture.Bounds(), draw.Src, nil)
}

func (g *glyph) trace(m *masker, outline font.GlyphOutline, scale, shift float32) {
	var corners Path
	for _, segment := range outline.Segments {
		for _, p := range segment.ArgsSlice() {
			corners = append(corners, Point{float64(p.X*scale + shift), float64(-p.Y * scale)})
		}
	}
	box := corners.bounds(1)
	if box.Empty() {
		return
	}
	at := func(p font.SegmentPoint) (x, y float32) {
		return p.X*scale + shift - float32(box.Min.X), -p.Y*scale - float32(box.Min.Y)
	}
	r := &m.rasterizer
	r.Reset(box.Dx(), box.Dy())
	for _, segment := range outline.Segments {
		ax, ay := at(segment.Args[0])
		bx, by := at(segment.Args[1])
		cx, cy := at(segment.Args[2])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(ax, ay)
		case opentype.SegmentOpLineTo:
			r.LineTo(ax, ay)
		case opentype.SegmentOpQuadTo:
			r.QuadTo(ax, ay, bx, by)
		case opentype.SegmentOpCubeTo:
			r.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	r.ClosePath()
	g.mask, g.offset = *image.NewAlpha(box.Sub(box.Min)), box.Min
	r.Draw(&g.mask, g.mask.Rect, image.Opaque, image.Point{})
}

// stamp draws a glyph with the pen at a pixel.
func (c *Canvas) stamp(g *glyph, pen image.Point, src lanes) {
	at := g.offset.Add(pen)
	if g.colors == nil {
		c.stencil(&g.mask, at, src)
		return
	}
	box := g.colors.Rect.Add(at).Intersect(c.clip)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := c.row(y, box.Min.X, box.Max.X)
		for i := range row {
			p := g.colors.RGBAAt(box.Min.X+i-at.X, y-at.Y)
			row[i] = spread(uint32(p.A)<<24 | uint32(p.R)<<16 | uint32(p.G)<<8 | uint32(p.B)).times(uint32(src >> 48)).over(row[i])
		}
	}
}
