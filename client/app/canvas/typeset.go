package canvas

import (
	"slices"

	textbidi "golang.org/x/text/unicode/bidi"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	// maxLines bounds the cache of lines, whatever text other players send.
	maxLines = 2048
	// em is the size that lines are set at. They are scaled to any other.
	em = 1024
)

// line is some text as it is set, from left to right, in shares of its size.
type line struct {
	glyphs []placed
	// clusters are the smallest pieces that the text can be cut into, in the order
	// in which they are read.
	clusters []cluster
	width    float64
	// gaps counts the places where a style's tracking goes.
	gaps int
}

type placed struct {
	face *font.Face
	id   font.GID
	x, y float64
	gaps int
}

type cluster struct {
	// offset is in bytes of the text.
	offset          int
	left, width     float64
	gapsBefore, gap int
	rightToLeft     bool
}

type lineKey struct {
	text string
	face Face
}

// typesetter chooses fonts, joins letters and orders mixed directions.
type typesetter struct {
	lines     map[lineKey]*line
	fonts     fontPicker
	paragraph bidi.Paragraph
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

func (t *typesetter) line(text string, face Face) *line {
	if t.fonts.refresh() || t.lines == nil || len(t.lines) >= maxLines {
		t.lines = map[lineKey]*line{}
	}
	l := t.lines[lineKey{text, face}]
	if l == nil {
		l = t.set(text, face)
		t.lines[lineKey{text, face}] = l
	}
	return l
}

func (t *typesetter) set(text string, face Face) *line {
	var (
		l       line
		runes   []rune
		offsets []int
	)
	for i, r := range text {
		if r < ' ' || r == 0x85 || r == 0x2028 || r == 0x2029 { // these would end the paragraph
			r = ' '
		}
		runes, offsets = append(runes, r), append(offsets, i)
	}
	t.fonts.use(face)
	for _, piece := range t.pieces(runes) {
		shaped := t.shaper.Shape(piece)
		own := piece.Face == t.fonts.own[face]
		for i, g := range shaped.Glyphs {
			if i == 0 || g.TextIndex() != shaped.Glyphs[i-1].TextIndex() {
				next := cluster{offset: offsets[g.TextIndex()], left: l.width, gapsBefore: l.gaps, rightToLeft: piece.Direction == di.DirectionRTL}
				if own { // tracking would break up the scripts that join their letters
					next.gap = 1
				}
				l.clusters, l.gaps = append(l.clusters, next), l.gaps+next.gap
			}
			current := &l.clusters[len(l.clusters)-1]
			l.glyphs = append(l.glyphs, placed{piece.Face, g.GlyphID, l.width + ems(g.XOffset), -ems(g.YOffset), current.gapsBefore})
			l.width, current.width = l.width+ems(g.Advance), current.width+ems(g.Advance)
		}
	}
	slices.SortFunc(l.clusters, func(a, b cluster) int { return a.offset - b.offset })
	return &l
}

func ems(v fixed.Int26_6) float64 { return float64(v) / 64 / em }

// pieces splits text by direction, script and font, and returns the pieces from
// left to right.
func (t *typesetter) pieces(text []rune) []shaping.Input {
	if len(text) == 0 {
		return nil
	}
	var (
		pieces []shaping.Input
		levels []int
	)
	runs := t.paragraph.Segment(text, directionOf(text))
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		whole := shaping.Input{Text: text, RunStart: run.Start, RunEnd: run.End, Size: fixed.I(em)}
		if !run.IsLeftToRight() {
			whole.Direction = di.DirectionRTL
		}
		for _, piece := range t.segmenter.Split(whole, &t.fonts) {
			piece.Direction = whole.Direction
			pieces, levels = append(pieces, piece), append(levels, int(run.Level))
		}
	}
	// From the deepest level of nesting up, each stretch at or below it is reversed.
	for level := slices.Max(append(levels, 0)); level > 0; level-- {
		for from := 0; from < len(pieces); from++ {
			to := from
			for to < len(pieces) && levels[to] >= level {
				to++
			}
			slices.Reverse(pieces[from:to])
			from = to
		}
	}
	return pieces
}

// directionOf returns the direction of the first letter that has one.
func directionOf(text []rune) bidi.Direction {
	for _, r := range text {
		switch properties, _ := textbidi.LookupRune(r); properties.Class() {
		case textbidi.L:
			return bidi.LeftToRight
		case textbidi.R, textbidi.AL:
			return bidi.RightToLeft
		}
	}
	return bidi.LeftToRight
}
