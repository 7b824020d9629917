package shooter

import (
	"cmp"

	"github.com/sortie/sortie/pkg/fixed"
)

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
	// orbit circles a point that moves straight.
	orbit

	// curveSlots is the number of curves that a record has room for.
	curveSlots = 8
)

// path gives a thing's position at every step. It holds only small whole
// numbers, so that it is cheap to send and loses nothing on the way.
type path struct {
	curve curve
	// At step start the thing, or the point that it swings about, is at pixel x, y.
	start uint32
	x, y  int32
	// vx and vy are in subpixels a step.
	vx, vy int32
	// bend is a sine path's amplitude or an orbit's radius, in pixels, or a
	// ballistic path's gravity.
	bend int32
	// period is the steps in one swing, or 0 for usualPeriod. An orbit goes
	// clockwise from the right of its centre, or the other way if this is negative.
	period int32
	// phase is the number of steps of its swing that the thing has made at start.
	phase int32
}

// angle returns how far a sine path or an orbit has swung, t steps after its start.
func (p *path) angle(t int64) fixed.Angle {
	return fixed.Turns(int32(t)+p.phase, cmp.Or(p.period, usualPeriod))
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
		y += int64(p.bend) * int64(p.angle(t).Sin())
	case orbit:
		angle := p.angle(t)
		x, y = x+int64(p.bend)*int64(angle.Cos()), y+int64(p.bend)*int64(angle.Sin())
	case ballistic:
		y += int64(p.bend) * t * t * (one / gravityScale / 2)
	case straight:
	}
	return fixed.Vec{X: fixed.Saturate(x), Y: fixed.Saturate(y)}
}

// exit returns the first step at which a thing of the given size has left the
// field for good, or has flown for maxFlight.
func (p *path) exit(size Size) uint32 {
	// A path that swings is followed by its centre, so that having left is never undone.
	line, halfW, halfH, gravity := *p, int32(size.W/2), int32(size.H/2), int32(0)
	switch p.curve {
	case sine:
		line.curve, halfH = straight, halfH+abs(p.bend)
	case orbit:
		line.curve, halfW, halfH = straight, halfW+abs(p.bend), halfH+abs(p.bend)
	case ballistic:
		gravity = p.bend
	case straight:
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

// later returns the rest of the path from a step on, to the nearest pixel.
func (p path) later(step uint32) path {
	line, t := p, int32(min(step-p.start, maxFlight))
	switch p.curve {
	case sine, orbit:
		line.curve, p.phase = straight, (p.phase+t)%cmp.Or(p.period, usualPeriod)
	case ballistic:
		p.vy = clamp(p.vy+p.bend*t/(gravityScale/subpixels), -maxSpeed, maxSpeed)
	case straight:
	}
	at := line.at(step)
	p.start, p.x, p.y = step, clamp(at.X.Round(), -maxDistance, maxDistance), clamp(at.Y.Round(), -maxDistance, maxDistance)
	return p
}

func abs(n int32) int32 { return max(n, -n) }

func clamp[T cmp.Ordered](n, low, high T) T { return min(max(n, low), high) }

func pixel(x, y int32) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func inField(at fixed.Vec) bool {
	return at.X > 0 && at.X < fixed.Int(Width) && at.Y > 0 && at.Y < fixed.Int(Height)
}

// setOut returns a straight path from the whole pixel nearest to a point, with
// the velocity nearest to one given in pixels a step.
func setOut(start uint32, from, velocity fixed.Vec) path {
	return path{
		start: start, x: clamp(from.X.Round(), -maxDistance, maxDistance), y: clamp(from.Y.Round(), -maxDistance, maxDistance),
		vx: clamp((velocity.X * subpixels).Round(), -maxSpeed, maxSpeed), vy: clamp((velocity.Y * subpixels).Round(), -maxSpeed, maxSpeed),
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
