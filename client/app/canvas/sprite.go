package canvas

import (
	"image"
	"math"
	"sync"
)

// Sprite is a drawing that is painted once for each resolution, and then copied.
type Sprite struct {
	w, h  float64
	paint func(*Pen)

	mu     sync.Mutex
	cached *raster
}

// NewSprite describes a sprite of the given size. paint runs when it is first
// needed, on any goroutine.
func NewSprite(w, h float64, paint func(*Pen)) *Sprite { return &Sprite{w: w, h: h, paint: paint} }

// raster is a sprite at one scale.
type raster struct {
	scale float64
	pix   []uint32
	w, h  int
	spans []span // for each row, the part that is not empty
}

type span struct{ from, to int }

func (s *Sprite) at(scale float64) *raster {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cached != nil && s.cached.scale == scale {
		return s.cached
	}
	w, h := 2*int(math.Ceil(s.w*scale/2)), 2*int(math.Ceil(s.h*scale/2))
	pen := Pen{pix: make([]Color, w*h), w: w, h: h, scale: scale}
	s.paint(&pen)
	r := &raster{scale: scale, pix: make([]uint32, w*h), w: w, h: h, spans: make([]span, h)}
	for i, color := range pen.pix {
		if r.pix[i] = color.pixel(); r.pix[i] != 0 {
			row := &r.spans[i/w]
			if row.to == 0 {
				row.from = i % w
			}
			row.to = i%w + 1
		}
	}
	s.cached = r
	return r
}

// Prepare paints sprites in the background, so that no frame waits for one.
func (c *Canvas) Prepare(sprites ...*Sprite) {
	scale := c.scale
	go func() {
		for _, s := range sprites {
			s.at(scale)
		}
	}()
}

// Draw draws a sprite with its centre at x, y.
func (c *Canvas) Draw(s *Sprite, x, y float64) { c.DrawLit(s, x, y, 1, Color{}) }

// DrawLit draws a sprite at an opacity, with light added to its solid parts.
func (c *Canvas) DrawLit(s *Sprite, x, y, opacity float64, light Color) {
	r := s.at(c.scale)
	at := image.Pt(c.round(x)-r.w/2, c.round(y)-r.h/2)
	fade, flash := uint32(unit(opacity)*256), light.Light().pixel()
	for py := max(at.Y, c.clip.Min.Y); py < min(at.Y+r.h, c.clip.Max.Y); py++ {
		used := r.spans[py-at.Y]
		x0, x1 := max(at.X+used.from, c.clip.Min.X), min(at.X+used.to, c.clip.Max.X)
		if x0 >= x1 {
			continue
		}
		blend(c.row(py, x0, x1), r.pix[(py-at.Y)*r.w+x0-at.X:][:x1-x0], fade, flash)
	}
}

// Scroll replaces whole rows of the picture with an opaque sprite as high as the
// screen, repeated sideways and moved left by offset.
func (c *Canvas) Scroll(s *Sprite, offset float64) {
	r := s.at(c.scale)
	start := (c.round(offset)%r.w + r.w) % r.w
	for y := c.clip.Min.Y; y < min(c.clip.Max.Y, r.h); y++ {
		dst, src := c.row(y, 0, c.w), r.pix[y*r.w:(y+1)*r.w]
		for from := start; len(dst) > 0; from = 0 {
			dst = dst[copy(dst, src[from:]):]
		}
	}
}
