package maze

import "github.com/sortie/sortie/pkg/fixed"

// wedge is the directions from left to right, which are less than half a turn apart.
// Directions are compared exactly, so no rounding opens a crack between two walls.
type wedge struct{ left, right fixed.Vec }

// clockwise is above zero if b points to the right of a, and below if to the left.
func clockwise(a, b fixed.Vec) int64 { return int64(a.Y)*int64(b.X) - int64(a.X)*int64(b.Y) }

// holds includes the wedge's left edge, and not its right.
func (w wedge) holds(direction fixed.Vec) bool {
	return clockwise(w.left, direction) >= 0 && clockwise(direction, w.right) > 0
}

func (w wedge) overlap(other wedge) (wedge, bool) {
	switch {
	case w.holds(other.left):
		w.left = other.left
	case !other.holds(w.left):
		return w, false
	}
	if clockwise(other.right, w.right) > 0 {
		w.right = other.right
	}
	return w, true
}

// stretch is a straight run of wall, cut to the part that the eye can see.
type stretch struct {
	wedge
	// side is the direction from the eye to the wall, and distance is how far that is.
	side     Side
	distance fixed.Num
}

// toward returns how far a displacement goes in the direction of the wall.
func (s stretch) toward(v fixed.Vec) int64 {
	return int64([sides]fixed.Num{v.Y, v.X, -v.Y, -v.X}[s.side])
}

// point returns where a direction meets the wall.
func (s stretch) point(direction fixed.Vec) fixed.Vec {
	along := max(s.toward(direction), 1)
	return fixed.Vec{
		X: fixed.Saturate(int64(direction.X) * int64(s.distance) / along),
		Y: fixed.Saturate(int64(direction.Y) * int64(s.distance) / along),
	}
}

// sweep finds the walls in sight by looking from cell to cell through open sides,
// each of which narrows the wedge. It never visits a cell that is out of sight.
type sweep struct {
	plan *Plan
	eye  fixed.Vec
	// found is in order from left to right, with the eye at the origin.
	found []stretch
}

func (s *sweep) look(c cell, through wedge) {
	for side, tries := North, 0; clockwise(through.left, through.right) > 0 && tries < 2*int(sides); side, tries = side.turned(1), tries+1 {
		edge := wedge{c.corner(side).Sub(s.eye), c.corner(side.turned(1)).Sub(s.eye)}
		if !edge.holds(through.left) {
			continue
		}
		part, _ := through.overlap(edge)
		through.left = part.right
		if s.plan.open(c, side) {
			s.look(c.next(side), part)
			continue
		}
		wall := stretch{wedge: part, side: side}
		wall.distance = fixed.Num(wall.toward(edge.left))
		if last := len(s.found) - 1; last >= 0 && s.found[last].side == side && s.found[last].distance == wall.distance {
			s.found[last].right = part.right
		} else {
			s.found = append(s.found, wall)
		}
	}
}

// sphere is a creature or a ball, with the eye at the origin.
type sphere struct {
	Shape
	centre fixed.Vec
	radius fixed.Num
	// wedge is its outline, and tangent the distance to that.
	wedge
	tangent fixed.Num
}

// outline finds the sphere's wedge, or reports that the eye is inside it.
func (s *sphere) outline() bool {
	distance := s.centre.Len()
	if distance <= s.radius {
		return false
	}
	s.tangent = root(dot(s.centre, s.centre) - int64(s.radius)*int64(s.radius))
	along := s.centre.WithLen(s.tangent)
	across := fixed.Vec{X: s.centre.Y, Y: -s.centre.X}.WithLen(s.radius)
	s.wedge = wedge{along.Sub(across), along.Add(across)}
	return true
}

// before reports whether the sphere is nearer than a wall, in a direction that
// meets both. It cuts no wall, so any one of its points will tell.
func (s *sphere) before(wall stretch, direction fixed.Vec) bool {
	return wall.toward(direction)*dot(direction, s.centre) < int64(wall.distance)*dot(direction, direction)
}

// hides reports whether the sphere covers all of a farther one within a wedge. In a
// direction d, an outline's height grows with d·centre/tangent. That is linear in d,
// so it is enough to compare at the wedge's two edges.
func (s *sphere) hides(far *sphere, w wedge) bool {
	taller := func(d fixed.Vec) bool {
		return dot(d, s.centre)/int64(s.tangent) >= dot(d, far.centre)/int64(far.tangent)
	}
	return s.tangent < far.tangent && taller(w.left) && taller(w.right)
}

// hidesWall reports whether all four corners of a wall are behind the sphere.
func (s *sphere) hidesWall(wall stretch) bool {
	covers := func(d fixed.Vec) bool {
		foot := wall.point(d)
		return s.holds(d) && dot(foot, s.centre) >= int64(s.tangent)*int64(root(dot(foot, foot)+int64(eyeHeight)*int64(eyeHeight)))
	}
	return covers(wall.left) && covers(wall.right) && s.before(wall, wall.left)
}

// root returns the length whose square, as dot gives it, is n. It is at least 1.
func root(n int64) fixed.Num {
	var found int64
	for bit := int64(1) << 23; bit != 0; bit >>= 1 {
		if trial := found | bit; trial*trial <= n {
			found = trial
		}
	}
	return fixed.Num(max(found, 1))
}
