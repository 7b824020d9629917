package canvas

import "testing"

func TestPreparingAnotherSizeLeavesTheOneBeingDrawn(t *testing.T) {
	small, large, paintings := New(320, 180), New(640, 360), 0
	var s *Sprite
	s = NewSprite(40, 40, func(p *Pen) {
		if paintings++; paintings == 2 {
			small.Draw(s, 0, 0) // a frame that falls within the painting
		}
		p.Wash(Solid(White))
	})
	small.Draw(s, 0, 0)
	large.Prepare(s)
	small.Draw(s, 0, 0)
	large.Draw(s, 0, 0)
	if paintings != 2 {
		t.Errorf("it was painted %d times for two sizes", paintings)
	}
}

func TestASpriteWithAHoleIsDrawnWhole(t *testing.T) {
	c, colors := New(Width, Height), func(x, y float64) Color {
		if x*x+y*y < 50*50 {
			return Color{}
		}
		return White
	}
	s := NewSprite(160, 160, func(p *Pen) { p.Wash(colors) })
	c.Draw(s, 60, 70) // partly off the screen
	for i, got := range c.Pixels() {
		x, y, want := float64(i%Width)+0.5-60, float64(i/Width)+0.5-70, uint32(0)
		if x < 80 && y < 80 {
			want = colors(x, y).pixel()
		}
		if got != want {
			t.Fatalf("the pixel at %v, %v is %x, want %x", x, y, got, want)
		}
	}
}
