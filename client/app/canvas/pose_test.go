package canvas

import (
	"math"
	"testing"
)

func TestPosePutsASpritesCornerInItsPlace(t *testing.T) {
	flag := NewSprite(64, 64, func(p *Pen) { p.Fill(Ellipse(20, -10, 4, 4), Solid(White)) })
	for pose, want := range map[Pose]Point{
		{}:                             {20, -10},
		{Wide: -1}:                     {-20, -10},
		{Tall: -1}:                     {20, 10},
		{Wide: 2, Tall: 3}:             {40, -30},
		{Angle: math.Pi / 2}:           {10, 20},
		{Wide: -1, Angle: math.Pi / 2}: {10, -20},
	} {
		c := New(Width/2, Height/2)
		c.DrawPosed(flag, 200, 100, pose, 1, Color{})
		var x, y, sum float64
		for i, p := range c.Pixels() {
			level := float64(p & 0xff)
			x, y, sum = x+level*(float64(i%c.w)+0.5), y+level*(float64(i/c.w)+0.5), sum+level
		}
		if got := (Point{2*x/sum - 200, 2*y/sum - 100}); !(math.Hypot(got.X-want.X, got.Y-want.Y) < 0.5) {
			t.Errorf("%+v put the spot at %v, not %v", pose, got, want)
		}
	}
}

func TestPoseOffTheCanvasOrWithNoSizeDrawsNothing(t *testing.T) {
	c, block := New(Width/4, Height/4), NewSprite(40, 40, func(p *Pen) { p.Wash(Solid(White)) })
	c.DrawPosed(block, -100, 9000, Pose{Angle: 1}, 1, White)
	c.DrawPosed(block, 100, 100, Pose{Wide: 1e-9}, 1, White)
	c.DrawPosed(block, 100, 100, Pose{Angle: math.NaN()}, 1, White)
	for i, p := range c.Pixels() {
		if p != 0 {
			t.Fatalf("pixel %d is %#x", i, p)
		}
	}
}
