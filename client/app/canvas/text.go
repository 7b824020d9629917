package canvas

import (
	"image"
	"math"
	"strings"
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

// capHeight is the height of a capital letter, as a share of the size.
const capHeight = 0.72

func (s Style) span(ems float64, gaps int) float64 { return ems*s.Size + float64(gaps)*s.Tracking }

// Measure returns the width of a line of text.
func (c *Canvas) Measure(text string, style Style) float64 {
	l := c.typesetter.line(text, style.Face)
	return style.span(l.width, l.gaps)
}

// Text draws one line with its capitals centred on y, and returns its width.
// Letters that the built-in fonts lack come from the system's.
func (c *Canvas) Text(text string, x, y float64, style Style) float64 {
	l := c.typesetter.line(text, style.Face)
	width := style.span(l.width, l.gaps)
	x -= width * float64(style.Align) / 2
	if style.Shadow {
		drop := 1 + style.Size/24
		c.letters(l, x+drop/2, y+drop, style.In(Black.Fade(0.8*float64(style.Color.A))))
	}
	c.letters(l, x, y, style)
	return width
}

func (c *Canvas) letters(l *line, x, y float64, style Style) {
	baseline, src := c.round(y+style.Size*capHeight/2), spread(style.Color.pixel())
	for _, p := range l.glyphs {
		pen := (x + style.span(p.x, p.gaps)) * c.scale
		left := math.Floor(pen)
		g := c.glyph(glyphKey{p.face, p.id, float32(style.Size * c.scale), uint8((pen - left) * phases)})
		c.stamp(g, image.Pt(int(left), baseline+c.round(p.y*style.Size)), src)
	}
}

// Caret returns how far from the left of a line a cursor stands that has offset
// bytes of it behind it.
func (c *Canvas) Caret(text string, offset int, style Style) float64 {
	x := 0.0
	for i, piece := range c.typesetter.line(text, style.Face).clusters {
		behind := piece.offset < offset
		if !behind && i > 0 {
			break
		}
		if x = style.span(piece.left, piece.gapsBefore); behind != piece.rightToLeft {
			x += style.span(piece.width, piece.gap)
		}
	}
	return x
}

// Fit returns text, cut short with an ellipsis if it is wider than width.
func (c *Canvas) Fit(text string, width float64, style Style) string {
	if c.Measure(text, style) <= width {
		return text
	}
	return text[:c.prefix(text, "…", width, style)] + "…"
}

// Wrap breaks text into lines no wider than width, between words if it can.
func (c *Canvas) Wrap(text string, width float64, style Style) []string {
	var lines []string
	for rest := range strings.SplitSeq(text, "\n") {
		for {
			n := c.prefix(rest, "", width, style)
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

// prefix returns how many bytes of text fit in width, with an ending after them:
// at least one letter.
func (c *Canvas) prefix(text, ending string, width float64, style Style) int {
	clusters, room := c.typesetter.line(text, style.Face).clusters, width-c.Measure(ending, style)
	for i, piece := range clusters {
		if room -= style.span(piece.width, piece.gap); room >= 0 || i == 0 {
			continue
		}
		// A letter that joins the next one may be wider without it.
		for i > 1 && c.Measure(text[:clusters[i].offset]+ending, style) > width {
			i--
		}
		return clusters[i].offset
	}
	return len(text)
}
