package canvas

import (
	"image"
	"math"
	"sync"
	"sync/atomic"
)

// Sprite is a drawing that is painted once for each resolution, and then copied.
type Sprite struct {
	w, h  float64
	paint func(*Pen)

	// drawn is the raster last drawn. It can be had while another is being painted.
	drawn atomic.Pointer[raster]
	// mu is held to paint, and guards the raster last painted.
	mu      sync.Mutex
	painted *raster
}

// NewSprite describes a sprite of the given size. paint runs when it is first
// needed, on any goroutine.
func NewSprite(w, h float64, paint func(*Pen)) *Sprite { return &Sprite{w: w, h: h, paint: paint} }

// raster is a sprite at one scale.
type raster struct {
	scale float64
	pix   []uint32
	w, h  int
	spans []span // the parts that are not empty, from the top
}

// span is some pixels of one row.
type span struct{ y, from, to int32 }

// minGap is the number of empty pixels from which it pays to end a span.
const minGap = 32

// at returns the raster to draw.
func (s *Sprite) at(scale float64) *raster {
	r := s.drawn.Load()
	if r == nil || r.scale != scale {
		r = s.prepare(scale)
		s.drawn.Store(r)
	}
	return r
}

func (s *Sprite) prepare(scale float64) *raster {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range [...]*raster{s.drawn.Load(), s.painted} {
		if r != nil && r.scale == scale {
			return r
		}
	}
	w, h := 2*int(math.Ceil(s.w*scale/2)), 2*int(math.Ceil(s.h*scale/2))
	pen := Pen{pix: make([]Color, w*h), w: w, h: h, scale: scale}
	s.paint(&pen)
	r := &raster{scale: scale, pix: make([]uint32, w*h), w: w, h: h}
	for i, color := range pen.pix {
		if r.pix[i] = color.pixel(); r.pix[i] == 0 {
			continue
		}
		x, y := int32(i%w), int32(i/w)
		if n := len(r.spans); n == 0 || r.spans[n-1].y != y || x-r.spans[n-1].to >= minGap {
			r.spans = append(r.spans, span{y: y, from: x})
		}
		r.spans[len(r.spans)-1].to = x + 1
	}
	for i := range r.spans { // blend is fastest on eights, and an empty pixel changes nothing
		used := &r.spans[i]
		length := min((used.to-used.from+7)&^7, int32(w))
		used.to = min(used.from+length, int32(w))
		used.from = used.to - length
	}
	s.painted = r
	return r
}

// Prepare paints sprites now, so that no frame waits for one. Unlike the other
// methods it may be called on any goroutine, and it does not hold up a canvas of
// another size that is drawing them.
func (c *Canvas) Prepare(sprites ...*Sprite) {
	for _, s := range sprites {
		s.prepare(c.scale)
	}
}

// Draw draws a sprite with its centre at x, y.
func (c *Canvas) Draw(s *Sprite, x, y float64) { c.DrawLit(s, x, y, 1, Color{}) }

// DrawLit draws a sprite at an opacity, with light added to its solid parts.
func (c *Canvas) DrawLit(s *Sprite, x, y, opacity float64, light Color) {
	r := s.at(c.scale)
	at := image.Pt(c.round(x)-r.w/2, c.round(y)-r.h/2)
	fade, flash := uint32(unit(opacity)*256), light.Light().pixel()
	if !image.Rect(0, 0, r.w, r.h).Add(at).Overlaps(c.clip) {
		return
	}
	for _, used := range r.spans {
		py, x0, x1 := at.Y+int(used.y), max(at.X+int(used.from), c.clip.Min.X), min(at.X+int(used.to), c.clip.Max.X)
		if x0 < x1 && py >= c.clip.Min.Y && py < c.clip.Max.Y {
			blend(c.row(py, x0, x1), r.pix[int(used.y)*r.w+x0-at.X:][:x1-x0], fade, flash)
		}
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
