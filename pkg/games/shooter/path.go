package shooter

import "github.com/sortie/sortie/pkg/fixed"

const (
	// subpixels is the number of units of velocity in one pixel a step.
	subpixels = 16
	// gravityScale is the number of units of gravity in one pixel a step a step.
	gravityScale = 256
	// usualPeriod is the period, in steps, of a sine path that names none.
	usualPeriod = 120
	// maxFlight is the most steps for which a thing moves along one path.
	maxFlight = 60 * stepRate
)

// curve is a kind of path. A number never changes its meaning.
type curve uint8

const (
	straight curve = iota
	sine
	ballistic

	// curveSlots is the number of curves that a record has room for.
	curveSlots = 4
)

// path gives a thing's position at every step. It holds only small whole
// numbers, so that it is cheap to send and loses nothing on the way.
type path struct {
	curve curve
	// At step start the thing is at pixel x, y.
	start uint32
	x, y  int32
	// vx and vy are in subpixels a step.
	vx, vy int32
	// bend is a sine path's amplitude in pixels, or a ballistic path's gravity.
	bend int32
	// period is a sine path's, in steps, or 0 for usualPeriod.
	period int32
}

// at returns the position at a step. The room and its clients both call it, and
// nothing else moves anything.
func (p *path) at(step uint32) fixed.Vec {
	const one = int64(fixed.One)
	t := min(max(int64(int32(step-p.start)), -maxFlight), maxFlight)
	x := int64(p.x)*one + int64(p.vx)*t*(one/subpixels)
	y := int64(p.y)*one + int64(p.vy)*t*(one/subpixels)
	switch p.curve {
	case sine:
		period := p.period
		if period == 0 {
			period = usualPeriod
		}
		y += int64(p.bend) * int64(fixed.Turns(int32(t), period).Sin())
	case ballistic:
		y += int64(p.bend) * t * t * (one / gravityScale / 2)
	case straight:
	}
	return fixed.Vec{X: fixed.Saturate(x), Y: fixed.Saturate(y)}
}

// exit returns the first step at which a thing of the given size has left the
// field for good, or has flown for maxFlight.
func (p *path) exit(size Size) uint32 {
	// A sine path is followed by its centre line, so that having left is never undone.
	line, halfW, halfH := *p, int32(size.W/2), int32(size.H/2)
	if p.curve == sine {
		line.curve, halfH = straight, halfH+max(p.bend, -p.bend)
	}
	var gravity int32
	if p.curve == ballistic {
		gravity = p.bend
	}
	low, high := int32(1), int32(maxFlight)
	for low < high {
		t := (low + high) / 2
		at, fall := line.at(p.start+uint32(t)), p.vy*(gravityScale/subpixels)+gravity*t
		if at.X <= fixed.Int(-halfW) && p.vx <= 0 || at.X >= fixed.Int(Width+halfW) && p.vx >= 0 ||
			at.Y <= fixed.Int(-halfH) && fall <= 0 && gravity <= 0 ||
			at.Y >= fixed.Int(Height+halfH) && fall >= 0 && gravity >= 0 {
			high = t
		} else {
			low = t + 1
		}
	}
	return p.start + uint32(low)
}

// setOut returns a straight path from the whole pixel nearest to a point, with
// the velocity nearest to one given in pixels a step.
func setOut(start uint32, from, velocity fixed.Vec) path {
	return path{
		start: start, x: from.X.Round(), y: from.Y.Round(),
		vx: (velocity.X * subpixels).Round(), vy: (velocity.Y * subpixels).Round(),
	}
}

// box is a rectangle, by its centre and half its size.
type box struct{ centre, half fixed.Vec }

func halfOf(size Size) fixed.Vec {
	return fixed.Vec{X: fixed.Int(int32(size.W / 2)), Y: fixed.Int(int32(size.H / 2))}
}

// hitboxAt returns the box that collides for a kind of thing at a point.
func hitboxAt(kind Kind, centre fixed.Vec) box { return box{centre, halfOf(kind.Hitbox())} }

// overlaps reports whether two boxes share more than an edge.
func (a box) overlaps(b box) bool {
	dx, dy := int64(a.centre.X)-int64(b.centre.X), int64(a.centre.Y)-int64(b.centre.Y)
	return max(dx, -dx) < int64(a.half.X+b.half.X) && max(dy, -dy) < int64(a.half.Y+b.half.Y)
}
