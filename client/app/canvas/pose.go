package canvas

import (
	"cmp"
	"image"
	"math"
)

// Pose stretches a sprite about its centre, and then turns it. The zero value
// leaves it as it is.
type Pose struct {
	// Wide and Tall multiply its size, where 0 stands for 1. A negative one mirrors it.
	Wide, Tall float64
	// Angle is clockwise, in radians.
	Angle float64
}

// minStretch is the factor below which a sprite is too thin to draw.
const minStretch = 1.0 / 64

// DrawPosed is [Canvas.DrawLit] in a pose. Each pixel costs several times as much.
func (c *Canvas) DrawPosed(s *Sprite, x, y float64, pose Pose, opacity float64, light Color) {
	wide, tall := cmp.Or(pose.Wide, 1), cmp.Or(pose.Tall, 1)
	if wide == 1 && tall == 1 && pose.Angle == 0 {
		c.DrawLit(s, x, y, opacity, light)
		return
	}
	sin, cos := math.Sincos(pose.Angle)
	if !(math.Abs(wide) >= minStretch && math.Abs(tall) >= minStretch) || math.IsNaN(sin+x+y) {
		return
	}
	r := s.at(c.scale)
	if len(r.pix) == 0 {
		return
	}
	x, y = x*c.scale, y*c.scale
	halfW, halfH := math.Abs(wide)*float64(r.w)/2, math.Abs(tall)*float64(r.h)/2
	reachX, reachY := halfW*math.Abs(cos)+halfH*math.Abs(sin), halfW*math.Abs(sin)+halfH*math.Abs(cos)
	box := image.Rect(int(x-reachX), int(y-reachY), int(x+reachX)+1, int(y+reachY)+1).Intersect(c.clip)

	du, dv := int(cos/wide*fixedOne), int(-sin/tall*fixedOne)
	fade, flash := uint32(unit(opacity)*256), light.Light().pixel()
	for py := box.Min.Y; py < box.Max.Y; py++ {
		dx, dy := float64(box.Min.X)+0.5-x, float64(py)+0.5-y
		u := int(((dx*cos+dy*sin)/wide + float64(r.w-1)/2) * fixedOne)
		v := int(((dy*cos-dx*sin)/tall + float64(r.h-1)/2) * fixedOne)
		src := c.scratch(box.Dx())
		sample(src, r.pix, r.w, r.h, u, v, du, dv)
		blend(c.row(py, box.Min.X, box.Max.X), src, fade, flash)
	}
}
