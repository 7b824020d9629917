package canvas

import (
	"image"
	"image/color"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/client/internal/letterbox"
)

func TestLetterbox(t *testing.T) {
	for _, test := range []struct {
		window, picture image.Point
		want            image.Rectangle
	}{
		{image.Pt(1280, 720), image.Pt(1280, 720), image.Rect(0, 0, 1280, 720)},
		{image.Pt(1024, 768), image.Pt(1024, 576), image.Rect(0, 96, 1024, 672)},
		{image.Pt(3440, 1440), image.Pt(2560, 1440), image.Rect(440, 0, 3000, 1440)},
		{image.Pt(7680, 4320), image.Pt(3840, 2160), image.Rect(0, 0, 7680, 4320)},
		{image.Pt(0, 0), image.Pt(320, 180), image.Rect(-1, 0, 1, 1)},
	} {
		if got := letterbox.Place(test.window.X, test.window.Y); got != test.want {
			t.Errorf("a window of %v shows the picture at %v, want %v", test.window, got, test.want)
		}
		if got := New(test.window.X, test.window.Y).Size(); got != test.picture {
			t.Errorf("a window of %v gets a picture of %v, want %v", test.window, got, test.picture)
		}
	}
}

func TestPaintCoversAndLightAdds(t *testing.T) {
	c := New(320, 180)
	for _, step := range []struct {
		paint Color
		want  color.RGBA
	}{
		{RGB(0xc08040), color.RGBA{0xc0, 0x80, 0x40, 0xff}},
		{Black.Fade(0.5), color.RGBA{0x60, 0x40, 0x20, 0xff}},
		{RGB(0xf01000).Light(), color.RGBA{0xff, 0x50, 0x20, 0xff}}, // red stops at full, and spills nowhere
	} {
		c.Fill(Screen, step.paint)
		if got := c.Image().RGBAAt(9, 9); got != step.want {
			t.Fatalf("after %v the pixel is %v, want %v", step.paint, got, step.want)
		}
	}
}

// Positions come from the network, so any may be drawn at.
func TestNothingIsDrawnOutsideTheClip(t *testing.T) {
	sprite := NewSprite(90, 50, func(p *Pen) { p.Plate(Ellipse(0, 0, 60, 20), 3, Solid(White)) })
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.OneOf(rapid.Float64Range(-200, 1500), rapid.Float64Range(-1e9, 1e9))
		x, y, size := place.Draw(t, "x"), place.Draw(t, "y"), rapid.Float64Range(0, 400).Draw(t, "size")
		c, clip := New(rapid.IntRange(320, 400).Draw(t, "width"), 400), Rect{300, 200, 500, 300}
		c.Within(clip, func() {
			c.Fill(Rect{x, y, size, size}, White)
			c.Fade(Rect{x, y, size, size}, White, Black)
			c.Panel(Rect{x, y, size, size}, 12, White, White, White)
			c.Glow(x, y, size, White)
			c.Ring(x, y, size, 5, White)
			c.Line(x, y, x+size, y-size, 4, White)
			c.Shape(Ellipse(x, y, size, size/2), White)
			c.DrawLit(sprite, x, y, 0.5, White)
			c.Text("Ag漢\u0301", x, y, Style{Size: 40, Color: White, Shadow: true})
		})
		for i, p := range c.Pixels() {
			if at := image.Pt(i%c.w, i/c.w); p != 0 && !at.In(c.box(clip)) {
				t.Fatalf("pixel %v was painted", at)
			}
		}
	})
}

func TestSpriteIsCentredAtEveryResolution(t *testing.T) {
	sprite := NewSprite(60, 60, func(p *Pen) { p.Fill(Polygon(-20, -10, 20, -10, 20, 10, -20, 10), Solid(White)) })
	for _, width := range []int{640, 1920, 1280} {
		c := New(width, 2000)
		c.Draw(sprite, 400, 300)
		var painted image.Rectangle
		for i, p := range c.Pixels() {
			if p != 0 {
				painted = painted.Union(image.Rect(i%width, i/width, i%width+1, i/width+1))
			}
		}
		if want := c.box(Rect{380, 290, 40, 20}); painted != want {
			t.Errorf("at width %d the sprite covers %v, want %v", width, painted, want)
		}
	}
}
