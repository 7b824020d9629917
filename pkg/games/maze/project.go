package maze

import (
	"cmp"
	"slices"

	"github.com/sortie/sortie/pkg/fixed"
)

const (
	// Unit is the length in the picture at which x/z or y/z is 1.
	Unit = 4096
	// Spread is the greatest x/z in the picture. That is wider than a screen shows,
	// so that a client can turn at once, without waiting for the room.
	Spread = 3

	eyeHeight = fixed.One / 2
	nearPlane = fixed.One / 64
	// sliver is the least width, under a pixel's, that makes a sphere seen. Two corners
	// in line with the eye leave a slit that nobody could look through.
	sliver = 3
)

// Kind is what a [Shape] is.
type Kind int32

// The kinds. Those below KindCreature are walls: the [Side] to which one looks to
// face the wall squarely.
const (
	KindCreature = Kind(sides) + iota
	KindBall
)

// Shape is a filled polygon or a disc, in units of 1/[Unit], with the origin at the
// middle of the horizon.
type Shape struct {
	Kind Kind
	// A wall has the corners (X, ±Y) and (RightX, ±RightY). The eye is half way up
	// it, so Y is 0.5/z. A disc has its centre at (X, 0) and the radius Y. Like any
	// sphere's outline, it is drawn out into an ellipse away from the middle.
	X, Y, RightX, RightY int32
	// Seat is whose a disc is. Facing is a creature's heading less the viewer's.
	Seat   int32
	Facing fixed.Angle
}

// IsWall reports whether the shape is a polygon.
func (s Shape) IsWall() bool { return s.Kind < KindCreature }

// projector makes pictures, and reuses its memory.
type projector struct {
	eye     Pose
	sweep   sweep
	spheres []sphere
	// items holds a shape for each wall in sight, and then for each sphere.
	items []item
	// covers lists the pairs of items that overlap in the picture.
	covers  []cover
	order   []int
	picture []Shape
}

type item struct {
	Shape
	depth fixed.Num
	// settled is set for an item that is hidden, or is in the picture already.
	settled bool
}

type cover struct{ near, far int }

// begin starts a picture, and finds the walls in sight.
func (p *projector) begin(plan *Plan, eye Pose) {
	// An odd eye is on no line of the grid, so it sees no side edge-on.
	eye.At.X, eye.At.Y = eye.At.X|1, eye.At.Y|1
	p.eye, p.spheres = eye, p.spheres[:0]
	p.sweep = sweep{plan: plan, eye: eye.At, found: p.sweep.found[:0]}
	p.sweep.look(cellAt(eye.At), wedge{
		fixed.Vec{X: -Spread * fixed.One, Y: fixed.One}.Rotate(-eye.Heading),
		fixed.Vec{X: Spread * fixed.One, Y: fixed.One}.Rotate(-eye.Heading),
	})
}

// add puts a creature or a ball in the scene.
func (p *projector) add(kind Kind, seat int, pose Pose) {
	s := sphere{Shape: Shape{Kind: kind, Seat: int32(seat)}, centre: pose.At.Sub(p.eye.At), radius: BallRadius}
	if kind == KindCreature {
		s.radius, s.Facing = CreatureRadius, pose.Heading-p.eye.Heading
	}
	if seen := s.centre.Rotate(p.eye.Heading); seen.Y >= nearPlane && s.outline() {
		s.X, s.Y = divide(seen.X, seen.Y), divide(s.radius, seen.Y)
		p.spheres = append(p.spheres, s)
	}
}

// divide projects a length that is at the depth z.
func divide(length, z fixed.Num) int32 {
	return int32((int64(length)*Unit*2/int64(z) + 1) >> 1)
}

// finish returns what can be seen, from far to near. It lasts until the next picture.
func (p *projector) finish() []Shape {
	p.items, p.covers, p.order, p.picture = p.items[:0], p.covers[:0], p.order[:0], p.picture[:0]
	for _, wall := range p.sweep.found {
		p.items = append(p.items, p.projectWall(wall))
	}
	for i := range p.spheres {
		p.items = append(p.items, p.projectSphere(i))
	}
	for i := range p.items {
		p.order = append(p.order, i)
	}
	slices.SortStableFunc(p.order, func(a, b int) int { return cmp.Compare(p.items[b].depth, p.items[a].depth) })
	for _, i := range p.order {
		p.paint(i)
	}
	return p.picture
}

// paint adds an item to the picture, after all that it covers: a long wall's
// middle may be nearer than a sphere that stands before its far end.
func (p *projector) paint(i int) {
	if p.items[i].settled {
		return
	}
	p.items[i].settled = true
	for _, c := range p.covers {
		if c.near == i {
			p.paint(c.far)
		}
	}
	p.picture = append(p.picture, p.items[i].Shape)
}

func (p *projector) projectWall(wall stretch) item {
	left, right := wall.point(wall.left).Rotate(p.eye.Heading), wall.point(wall.right).Rotate(p.eye.Heading)
	if max(left.Y, right.Y) < nearPlane {
		return item{settled: true}
	}
	left, right = clipped(left, right), clipped(right, left)
	it := item{depth: (left.Y + right.Y) / 2, Shape: Shape{
		Kind: Kind(wall.side), Y: divide(eyeHeight, left.Y), RightY: divide(eyeHeight, right.Y),
		X: p.column(wall.left, left), RightX: p.column(wall.right, right),
	}}
	it.settled = it.X >= it.RightX
	for i := range p.spheres {
		it.settled = it.settled || p.spheres[i].Kind == KindCreature && p.spheres[i].hidesWall(wall)
	}
	return it
}

// clipped moves one end of a line along it, to the near plane if it is nearer.
func clipped(end, other fixed.Vec) fixed.Vec {
	if end.Y >= nearPlane {
		return end
	}
	across := int64(other.X-end.X) * int64(nearPlane-end.Y) / int64(other.Y-end.Y)
	return fixed.Vec{X: end.X + fixed.Num(across), Y: nearPlane}
}

// column returns x/z for a wall's end. Unless that was clipped it uses the end's
// direction, which the next wall shares, so that the two meet exactly.
func (p *projector) column(direction, end fixed.Vec) int32 {
	if end.Y > nearPlane {
		return p.across(direction)
	}
	return divide(end.X, end.Y)
}

// across returns x/z for a direction that is in the picture.
func (p *projector) across(direction fixed.Vec) int32 {
	seen := direction.Rotate(p.eye.Heading)
	return divide(seen.X, max(seen.Y, 1))
}

// projectSphere also notes what the sphere overlaps. A ball is clear, and hides nothing.
func (p *projector) projectSphere(index int) item {
	s, first, seen := &p.spheres[index], len(p.sweep.found), false
	for w, wall := range p.sweep.found {
		shared, overlaps := wall.overlap(s.wedge)
		switch {
		case !overlaps:
		case s.before(wall, shared.left):
			p.covers = append(p.covers, cover{near: first + index, far: w})
			seen = seen || p.across(shared.right)-p.across(shared.left) >= sliver && !p.screened(s, shared)
		default:
			p.covers = append(p.covers, cover{near: w, far: first + index})
		}
	}
	for i := range p.spheres {
		if _, overlaps := s.overlap(p.spheres[i].wedge); overlaps && s.tangent < p.spheres[i].tangent {
			p.covers = append(p.covers, cover{near: first + index, far: first + i})
		}
	}
	if !seen { // nothing about a hidden thing may shape the picture, not even its order
		return item{settled: true}
	}
	return item{Shape: s.Shape, depth: s.centre.Rotate(p.eye.Heading).Y}
}

func (p *projector) screened(s *sphere, part wedge) bool {
	for i := range p.spheres {
		if p.spheres[i].Kind == KindCreature && p.spheres[i].hides(s, part) {
			return true
		}
	}
	return false
}
