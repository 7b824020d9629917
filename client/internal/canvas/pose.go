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
	x, y = x*c.scale, y*c.scale
	halfW, halfH := math.Abs(wide)*float64(r.w)/2, math.Abs(tall)*float64(r.h)/2
	reachX, reachY := halfW*math.Abs(cos)+halfH*math.Abs(sin), halfW*math.Abs(sin)+halfH*math.Abs(cos)
	box := image.Rect(int(x-reachX), int(y-reachY), int(x+reachX)+1, int(y+reachY)+1).Intersect(c.clip)

	const one = 1 << 16 // u and v are the place in the sprite, in fixed point
	du, dv := int(cos/wide*one), int(-sin/tall*one)
	fade, flash := uint32(unit(opacity)*256), spread(light.Light().pixel())
	for py := box.Min.Y; py < box.Max.Y; py++ {
		dx, dy := float64(box.Min.X)+0.5-x, float64(py)+0.5-y
		u := int(((dx*cos+dy*sin)/wide+float64(r.w-1)/2)*one) - du
		v := int(((dy*cos-dx*sin)/tall+float64(r.h-1)/2)*one) - dv
		row := c.row(py, box.Min.X, box.Max.X)
		for i := range row {
			u, v = u+du, v+dv
			if uint(u>>16) >= uint(r.w-1) || uint(v>>16) >= uint(r.h-1) {
				continue
			}
			at := v>>16*r.w + u>>16
			nw, ne, sw, se := r.pix[at], r.pix[at+1], r.pix[at+r.w], r.pix[at+r.w+1]
			if nw|ne|sw|se == 0 {
				continue
			}
			across, down := lanes(u>>8&0xff), lanes(v>>8&0xff)
			src := spread(nw).toward(spread(ne), across).toward(spread(sw).toward(spread(se), across), down).times(fade)
			if row[i] = src.over(row[i]); flash != 0 {
				row[i] = flash.times(uint32(src >> 48)).over(row[i])
			}
		}
	}
}

// toward goes k/256 of the way to other.
func (l lanes) toward(other, k lanes) lanes { return (l*(256-k) + other*k) >> 8 & laneMask }
