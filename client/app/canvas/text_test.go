package canvas

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-text/typesetting/fontscan"
	"pgregory.net/rapid"
)

// withSystemFonts returns a canvas that has the system's fonts for the tests' letters.
func withSystemFonts(t *testing.T) *Canvas {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	c := New(Width, Height)
	for face := range Display + 1 {
		c.Measure("한🚀 بع مرحبا אבג שלום გამარჯობა Բարեւ", Style{Face: face})
	}
	system.wait()
	t.Cleanup(system.wait)
	return c
}

func (f *fontFinder) wait() {
	for working := true; working; time.Sleep(time.Millisecond) {
		f.mu.Lock()
		working = f.working
		f.mu.Unlock()
	}
}

func TestNoFrameWaitsForAFont(t *testing.T) {
	c, slow, index := withSystemFonts(t), make(chan struct{}), system.index
	system.known, system.index = nil, func() *fontscan.FontMap { <-slow; return index() }
	c.typesetter = typesetter{}
	if c.typesetter.line("א", Regular).glyphs[0].id != 0 {
		t.Error("a letter was set before its font was found")
	}
	close(slow)
	system.wait()
	system.index = index
	if lookUp(index(), letter{r: 'א'}) != nil && c.typesetter.line("א", Regular).glyphs[0].id == 0 {
		t.Error("the box stayed after the font was found")
	}
}

func TestWrapAndFitKeepWithinTheWidth(t *testing.T) {
	c, style := withSystemFonts(t), Style{Size: 20, Tracking: 1}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("  Wié1(한🚀بعא"))).Draw(t, "text")
		width := rapid.Float64Range(60, 300).Draw(t, "width")
		lines := c.Wrap(text, width, style)
		if got, want := strings.ReplaceAll(strings.Join(lines, ""), " ", ""), strings.ReplaceAll(text, " ", ""); got != want {
			t.Fatalf("wrapping gave %q", lines)
		}
		for _, line := range append(lines, c.Fit(text, width, style)) {
			if !utf8.ValidString(line) || c.Measure(line, style) > width+1e-6 {
				t.Fatalf("%q is cut inside a character, or is wider than %v", line, width)
			}
		}
	})
}

func TestAnyTextCanBeDrawn(t *testing.T) {
	c := withSystemFonts(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "bytes"))
		for _, line := range c.Wrap(text, 100, Style{Size: 20}) {
			if width := c.Text(line, 0, 50, Style{Size: 20, Color: White}); !(width >= 0) {
				t.Fatalf("%q is %v wide", line, width)
			}
		}
	})
}

func TestOtherScriptsComeFromTheSystem(t *testing.T) {
	c := withSystemFonts(t)
	if c.typesetter.line("א", Regular).glyphs[0].id == 0 {
		t.Skip("this system has no font for Hebrew: install DejaVu")
	}
	for _, text := range []string{"שלום", "مرحبا", "გამარჯობა", "Բարեւ", "e\u0301"} {
		for face := range Display + 1 {
			if slices.ContainsFunc(c.typesetter.line(text, face).glyphs, func(p placed) bool { return p.id == 0 }) {
				t.Errorf("%q has a box for a letter in face %d", text, face)
			}
		}
	}
	joined, alone := c.typesetter.line("ببب", Regular).glyphs, c.typesetter.line("ب", Regular).glyphs[0]
	if joined[0].id == joined[1].id || joined[1].id == joined[2].id || joined[1].id == alone.id {
		t.Errorf("Arabic letters do not change shape to join: %v", joined)
	}
	c.Text("ש", 100, 100, Style{Size: 40, Color: White})
	if !slices.ContainsFunc(c.Pixels(), func(p uint32) bool { return p&0xffffff == 0xffffff }) {
		t.Error("a system font's letter left no ink")
	}
}

func TestMixedDirectionsAreOrdered(t *testing.T) {
	c, style := withSystemFonts(t), Style{Size: 20}
	for text, want := range map[string]string{"aאב12גz": "aג12באz", "אב ab": "ab בא"} {
		clusters := slices.Clone(c.typesetter.line(text, Regular).clusters)
		slices.SortFunc(clusters, func(a, b cluster) int { return int(1000 * (a.left - b.left)) })
		got := ""
		for _, piece := range clusters {
			r, _ := utf8.DecodeRuneInString(text[piece.offset:])
			got += string(r)
		}
		if got != want {
			t.Errorf("%+q is drawn as %+q, want %+q", text, got, want)
		}
	}
	if start, end := c.Caret("אב", 0, style), c.Caret("אב", 4, style); end != 0 || start != c.Measure("אב", style) {
		t.Errorf("in Hebrew the cursor goes from %v to %v", start, end)
	}
}

func TestTextCachesAreBounded(t *testing.T) {
	c := New(320, 180)
	for i := range maxGlyphs + 100 {
		c.Text(strconv.Itoa(i), 0, 0, Style{Size: 4 + float64(i)/1000})
	}
	if len(c.glyphs) > maxGlyphs || len(c.typesetter.lines) > maxLines {
		t.Errorf("the caches hold %d glyphs and %d lines", len(c.glyphs), len(c.typesetter.lines))
	}
}
