package canvas

import (
	"image"
	"image/draw"
	"math"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Face is a typeface.
type Face uint8

// The typefaces.
const (
	Regular Face = iota
	Bold
	Display
)

// Align says which part of a line of text is at the x that it is drawn at.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// Style is the look of some text.
type Style struct {
	Face  Face
	Size  float64
	Color Color
	Align Align
	// Tracking is extra space after each letter.
	Tracking float64
	// Shadow keeps the text readable on a busy picture.
	Shadow bool
}

// In returns the style in another colour.
func (s Style) In(color Color) Style { s.Color = color; return s }

// Aligned returns the style with another alignment.
func (s Style) Aligned(align Align) Style { s.Align = align; return s }

// Sized returns the style at another size.
func (s Style) Sized(size float64) Style { s.Size = size; return s }

const (
	// maxGlyphs bounds the cache, whatever text other players send.
	maxGlyphs = 8192
	// phases is the number of places within a pixel where a glyph can start.
	phases = 4
	// capHeight is the height of a capital letter, as a share of the size.
	capHeight = 0.72
)

var fonts = sync.OnceValue(func() (parsed [3]*opentype.Font) {
	for face, file := range [][]byte{Regular: gomedium.TTF, Bold: gobold.TTF, Display: gobolditalic.TTF} {
		var err error
		if parsed[face], err = opentype.Parse(file); err != nil {
			panic("canvas: a built-in font is damaged: " + err.Error())
		}
	}
	return parsed
})

type glyphKey struct {
	size  float32
	r     rune
	face  Face
	phase uint8
}

type glyph struct {
	mask    *image.Alpha
	offset  image.Point
	advance float64
}

type glyphCache map[glyphKey]*glyph

func (c *Canvas) glyph(style Style, r rune, phase int) *glyph {
	key := glyphKey{float32(style.Size), r, style.Face, uint8(phase)}
	if g, cached := c.glyphs[key]; cached {
		return g
	}
	if c.glyphs == nil || len(c.glyphs) >= maxGlyphs {
		c.glyphs = glyphCache{}
	}
	g := &glyph{mask: &image.Alpha{}}
	c.glyphs[key] = g
	face, err := opentype.NewFace(fonts()[style.Face], &opentype.FaceOptions{Size: style.Size * c.scale, DPI: 72, Hinting: font.HintingNone})
	if err != nil {
		return g
	}
	// A letter that the font lacks comes back as its box for missing letters.
	box, mask, from, advance, _ := face.Glyph(fixed.Point26_6{X: fixed.Int26_6(phase * 64 / phases)}, r)
	g.offset, g.advance = box.Min, float64(advance)/64
	if mask != nil {
		g.mask = image.NewAlpha(box.Sub(box.Min))
		draw.Draw(g.mask, g.mask.Rect, mask, from, draw.Src)
	}
	return g
}

// Measure returns the width of a line of text.
func (c *Canvas) Measure(text string, style Style) float64 {
	width := 0.0
	for _, r := range text {
		width += c.glyph(style, r, 0).advance/c.scale + style.Tracking
	}
	return width
}

// Text draws one line with its capitals centred on y, and returns its width.
func (c *Canvas) Text(text string, x, y float64, style Style) float64 {
	width := c.Measure(text, style)
	x -= width * float64(style.Align) / 2
	if style.Shadow {
		drop := 1 + style.Size/24
		c.letters(text, x+drop/2, y+drop, style.In(Black.Fade(0.8*float64(style.Color.A))))
	}
	c.letters(text, x, y, style)
	return width
}

func (c *Canvas) letters(text string, x, y float64, style Style) {
	pen, baseline, src := x*c.scale, c.round(y+style.Size*capHeight/2), spread(style.Color.pixel())
	for _, r := range text {
		left := math.Floor(pen)
		g := c.glyph(style, r, int((pen-left)*phases))
		c.stencil(g.mask, g.offset.Add(image.Pt(int(left), baseline)), src)
		pen += g.advance + style.Tracking*c.scale
	}
}

// Fit returns text, cut short with an ellipsis if it is wider than width.
func (c *Canvas) Fit(text string, width float64, style Style) string {
	if c.Measure(text, style) <= width {
		return text
	}
	return text[:c.prefix(text, width-c.Measure("…", style), style)] + "…"
}

// Wrap breaks text into lines no wider than width, between words if it can.
func (c *Canvas) Wrap(text string, width float64, style Style) []string {
	var lines []string
	for rest := range strings.SplitSeq(text, "\n") {
		for {
			n := c.prefix(rest, width, style)
			if n == len(rest) {
				lines = append(lines, rest)
				break
			}
			if space := strings.LastIndexByte(rest[:n+1], ' '); space > 0 {
				n = space
			}
			lines, rest = append(lines, rest[:n]), strings.TrimLeft(rest[n:], " ")
		}
	}
	return lines
}

// prefix returns how many bytes of text fit in width: at least one letter.
func (c *Canvas) prefix(text string, width float64, style Style) int {
	for i, r := range text {
		if width -= c.glyph(style, r, 0).advance/c.scale + style.Tracking; width < 0 && i > 0 {
			return i
		}
	}
	return len(text)
}
