// Package canvas draws a game's picture, and the client's, into plain memory.
//
// Callers work in units of a fixed [Width] by [Height] screen. The canvas maps
// them to its own pixels, and rasterises sprites and text at that resolution,
// so they are sharp in a window of any size. Drawing here, and not through
// SDL, gives every platform the same picture, polygons and glow included, and
// lets a test draw any screen with no display.
package canvas

import (
	"image"
	"math"

	"github.com/sortie/sortie/client/internal/letterbox"
)

// The size of the screen, in the units that every drawing call takes.
const (
	Width  = 1280
	Height = 720
)

// Rect is an upright rectangle.
type Rect struct{ X, Y, W, H float64 }

// Screen is the whole canvas.
var Screen = Rect{W: Width, H: Height}

// Contains reports whether a point is in r.
func (r Rect) Contains(x, y float64) bool {
	return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H
}

// Inset returns r with each side moved inwards.
func (r Rect) Inset(dx, dy float64) Rect { return Rect{r.X + dx, r.Y + dy, r.W - 2*dx, r.H - 2*dy} }

// Right returns the x of the right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom returns the y of the lower edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// MidX returns the x of the centre.
func (r Rect) MidX() float64 { return r.X + r.W/2 }

// MidY returns the y of the centre.
func (r Rect) MidY() float64 { return r.Y + r.H/2 }

// Canvas is one picture. One goroutine draws on it.
type Canvas struct {
	pix        []uint32
	w, h       int
	scale      float64
	clip       image.Rectangle
	glyphs     map[glyphKey]*glyph
	typesetter typesetter
	masks      masker
	spare      []uint32
}

// New returns a black canvas for a window of the given size in pixels. A view is
// given its canvas, and needs another only in tests.
func New(windowW, windowH int) *Canvas {
	w, h := letterbox.PictureSize(windowW, windowH)
	return &Canvas{pix: make([]uint32, w*h), w: w, h: h, scale: float64(w) / Width, clip: image.Rect(0, 0, w, h)}
}

// Size returns the size of the picture in pixels.
func (c *Canvas) Size() image.Point { return image.Pt(c.w, c.h) }

// Pixels returns the picture, row by row, as 0x??RRGGBB. A view may write to
// it until its Draw returns.
func (c *Canvas) Pixels() []uint32 { return c.pix }

// Image returns a copy of the picture.
func (c *Canvas) Image() *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, c.w, c.h))
	for i, p := range c.pix {
		copy(img.Pix[4*i:], []uint8{uint8(p >> 16), uint8(p >> 8), uint8(p), 0xff})
	}
	return img
}

// Within calls draw with all drawing confined to r.
func (c *Canvas) Within(r Rect, draw func()) {
	outer := c.clip
	c.clip = outer.Intersect(c.box(r))
	draw()
	c.clip = outer
}

func (c *Canvas) round(v float64) int { return int(math.Floor(v*c.scale + 0.5)) }

func (c *Canvas) box(r Rect) image.Rectangle {
	return image.Rectangle{Min: image.Pt(c.round(r.X), c.round(r.Y)), Max: image.Pt(c.round(r.Right()), c.round(r.Bottom()))}
}

// around returns the visible pixels within reach of a point, all in pixels.
func (c *Canvas) around(x, y, reach float64) image.Rectangle {
	return image.Rect(int(x-reach), int(y-reach), int(x+reach)+1, int(y+reach)+1).Intersect(c.clip)
}

func (c *Canvas) row(y, x0, x1 int) []uint32 { return c.pix[y*c.w+x0 : y*c.w+x1] }
