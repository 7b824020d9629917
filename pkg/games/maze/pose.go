package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// The buttons. Opposite ones cancel.
const (
	InputForward game.Input = 1 << iota
	InputBack
	InputLeft
	InputRight
	InputFire
)

// Sizes, in cells.
const (
	CreatureRadius = fixed.One * 22 / 100
	BallRadius     = fixed.One * 6 / 100
)

// Speeds, for one step. A ball goes less than its width, so it jumps no wall.
const (
	forwardSpeed = fixed.One * 2 / StepRate
	backSpeed    = forwardSpeed * 3 / 4
	ballSpeed    = fixed.One * 11 / 100

	// A turn starts at half a degree a step, so that a tap aims finely, and speeds
	// up over maxSpin steps to 140 degrees a second.
	firstTurn = 91
	turnGain  = 37
	maxSpin   = 10
)

// Pose is where a creature, a ball or a camera is, and which way it faces.
type Pose struct {
	At fixed.Vec
	// Heading is measured clockwise from north.
	Heading fixed.Angle
	// Spin counts the steps for which it has been turning: below zero to the left.
	Spin int32
}

// Turned returns the pose after the turning of one step. The room moves creatures
// with it, and a client can use it to foresee its own heading.
func (p Pose) Turned(input game.Input) Pose {
	switch input & (InputLeft | InputRight) {
	case InputRight:
		p.Spin = min(max(p.Spin, 0)+1, maxSpin)
		p.Heading += fixed.Angle(firstTurn + (p.Spin-1)*turnGain)
	case InputLeft:
		p.Spin = max(min(p.Spin, 0)-1, -maxSpin)
		p.Heading -= fixed.Angle(firstTurn + (-p.Spin-1)*turnGain)
	default:
		p.Spin = 0
	}
	return p
}

// ahead returns the place at a distance in front.
func (p Pose) ahead(distance fixed.Num) fixed.Vec {
	return p.At.Add(fixed.Vec{Y: distance}.Rotate(-p.Heading))
}

// local returns a place as the pose sees it: X to the right, and Y in front.
func (p Pose) local(place fixed.Vec) fixed.Vec { return place.Sub(p.At).Rotate(p.Heading) }

// turnTo returns the button, if any, that brings the heading nearer to a place.
func (p Pose) turnTo(place fixed.Vec) game.Input {
	now, button := p.local(place), InputRight
	if now.X < 0 {
		button = InputLeft
	}
	if now.Y > 0 && abs(p.Turned(button).local(place).X) >= abs(now.X) {
		return 0
	}
	return button
}

// walkTo returns the buttons that lead to a place.
func (p Pose) walkTo(place fixed.Vec) game.Input {
	if seen := p.local(place); seen.Y > abs(seen.X) {
		return p.turnTo(place) | InputForward
	}
	return p.turnTo(place)
}

// walk returns a creature's pose after one step. It slides along walls.
func (p *Plan) walk(pose Pose, input game.Input) Pose {
	pose = pose.Turned(input)
	switch input & (InputForward | InputBack) {
	case InputForward:
		pose.At = p.clearOfWalls(pose.ahead(forwardSpeed), CreatureRadius)
	case InputBack:
		pose.At = p.clearOfWalls(pose.ahead(-backSpeed), CreatureRadius)
	}
	return pose
}

// clearOfWalls returns the place nearby at which a sphere cuts no wall.
func (p *Plan) clearOfWalls(place fixed.Vec, radius fixed.Num) fixed.Vec {
	c := cellAt(place)
	low, high := c.corner(West), c.corner(East)
	if !p.open(c, North) {
		place.Y = min(place.Y, high.Y-radius)
	}
	if !p.open(c, East) {
		place.X = min(place.X, high.X-radius)
	}
	if !p.open(c, South) {
		place.Y = max(place.Y, low.Y+radius)
	}
	if !p.open(c, West) {
		place.X = max(place.X, low.X+radius)
	}
	for side := range sides { // the walls of other cells can be touched only at their ends
		left := side.turned(3)
		if p.open(c, side) && p.open(c, left) && (!p.open(c.next(side), left) || !p.open(c.next(left), side)) {
			place = pushedFrom(c.corner(side), place, radius)
		}
	}
	return place
}

// pushedFrom moves a place straight away from another, to at least a distance.
func pushedFrom(other, place fixed.Vec, distance fixed.Num) fixed.Vec {
	if !within(other, place, distance) {
		return place
	}
	const rounding = 2
	return other.Add(place.Sub(other).WithLen(distance + rounding))
}

func within(a, b fixed.Vec, distance fixed.Num) bool {
	gap := a.Sub(b)
	return dot(gap, gap) < int64(distance)*int64(distance)
}

func dot(a, b fixed.Vec) int64 { return int64(a.X)*int64(b.X) + int64(a.Y)*int64(b.Y) }

// fly returns where a ball is one step on, or false if it bursts on a wall instead.
func (p *Plan) fly(ball Pose) (Pose, bool) {
	to := ball.ahead(ballSpeed)
	// A centre that has just crossed a wall is still within its radius of it.
	if !p.holds(cellAt(to)) || p.clearOfWalls(to, BallRadius) != to {
		return ball, false
	}
	ball.At = to
	return ball, true
}

// reaches reports whether a ball could fly from one place to another.
func (p *Plan) reaches(from, to fixed.Vec) bool {
	stride := to.Sub(from).WithLen(ballSpeed)
	for at := from; !within(at, to, CreatureRadius); at = at.Add(stride) {
		if !p.holds(cellAt(at)) || p.clearOfWalls(at, BallRadius) != at {
			return false
		}
	}
	return true
}
