package maze

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// The ray caster here shares nothing with the projector: it tries each ray against
// every square and sphere of the match, in three dimensions and floating point.

// square is a wall from x, z to x+1, z or else to x, z+1.
type square struct {
	x, z   float64
	alongX bool
}

func wallsOf(p *Plan) (walls []square) {
	for z := range p.Size + 1 {
		for x := range p.Size + 1 {
			if x < p.Size && p.Wall(x, z, South) {
				walls = append(walls, square{float64(x), float64(z), true})
			}
			if z < p.Size && p.Wall(x, z, West) {
				walls = append(walls, square{float64(x), float64(z), false})
			}
		}
	}
	return walls
}

func clearance(walls []square, place fixed.Vec) float64 {
	least := math.Inf(1)
	for _, w := range walls {
		along, across := place.X.Float()-w.x, place.Y.Float()-w.z
		if !w.alongX {
			along, across = across, along
		}
		along = max(-along, along-1, 0)
		least = min(least, along*along+across*across)
	}
	return math.Sqrt(least)
}

// surface is what a pixel shows. The zero value is the floor or the sky.
type surface struct {
	solid bool
	kind  Kind
	seat  int
	// depth is a wall's z.
	depth float64
}

func (a surface) like(b surface) bool {
	return a.solid == b.solid && a.kind == b.kind && a.seat == b.seat && math.Abs(a.depth-b.depth) <= 0.01*a.depth
}

// caster sees a match through one seat's eyes.
type caster struct {
	*match
	walls []square
	seat  int
}

// column returns a function that casts the rays through x/z = u. They all pass over
// the same walls, so it finds those once.
func (c caster) column(u float64) func(v float64) surface {
	eye := c.Creatures[c.seat].Pose
	sin, cos := math.Sincos(float64(eye.Heading) * 2 * math.Pi / 65536)
	ex, ez, dx, dz := eye.At.X.Float(), eye.At.Y.Float(), sin+u*cos, cos-u*sin
	var crossed []surface
	for _, w := range c.walls {
		t, side := (w.x-ex)/dx, either(dx > 0, East, West)
		along := ez + t*dz - w.z
		if w.alongX {
			t, side = (w.z-ez)/dz, either(dz > 0, North, South)
			along = ex + t*dx - w.x
		}
		if t > 0 && along >= 0 && along <= 1 {
			crossed = append(crossed, surface{solid: true, kind: Kind(side), depth: t})
		}
	}
	return func(v float64) (seen surface) {
		nearest := math.Inf(1)
		for _, wall := range crossed {
			if y := 0.5 + wall.depth*v; y >= 0 && y <= 1 && wall.depth < nearest {
				nearest, seen = wall.depth, wall
			}
		}
		try := func(kind Kind, seat int, centre fixed.Vec, radius fixed.Num) {
			cx, cz, r := centre.X.Float()-ex, centre.Y.Float()-ez, radius.Float()
			a, b := dx*dx+v*v+dz*dz, cx*dx+cz*dz
			if reach := b*b - a*(cx*cx+cz*cz-r*r); reach >= 0 && cx*sin+cz*cos >= nearPlane.Float() {
				if t := (b - math.Sqrt(reach)) / a; t > 0 && t < nearest {
					nearest, seen = t, surface{solid: true, kind: kind, seat: seat}
				}
			}
		}
		for seat := range c.Creatures {
			other := &c.Creatures[seat]
			if seat != c.seat && other.Status.Alive() {
				try(KindCreature, seat, other.Pose.At, CreatureRadius)
			}
			if other.Flying {
				try(KindBall, seat, other.Ball.At, BallRadius)
			}
		}
		return seen
	}
}

func either(first bool, a, b Side) Side {
	if first {
		return a
	}
	return b
}

// painted paints the shapes in order at one point, and returns the last and its index.
func painted(picture []Shape, u, v float64) (seen surface, index int) {
	index = -1
	for i, s := range picture {
		x, y := float64(s.X)/Unit, float64(s.Y)/Unit
		if s.IsWall() {
			share := (u - x) / (float64(s.RightX)/Unit - x)
			if top := y + share*(float64(s.RightY)/Unit-y); share >= 0 && share < 1 && math.Abs(v) <= top {
				seen, index = surface{solid: true, kind: s.Kind, depth: 0.5 / top}, i
			}
		} else if along := u*x + 1; along > 0 && along*along >= (u*u+v*v+1)*(x*x+1-y*y) { // inside the disc's ellipse
			seen, index = surface{solid: true, kind: s.Kind, seat: int(s.Seat)}, i
		}
	}
	return seen, index
}

// scatter puts every creature and ball somewhere legal, and most near seat 0.
func scatter(tb *table, walls []square, chance *rand.Rand) {
	size := int32(fixed.Int(tb.Plan.Size))
	var placed []sphere
	place := func(radius fixed.Num) Pose {
		for tries := 0; ; tries++ {
			pose := Pose{At: fixed.Vec{X: fixed.Num(chance.Int32N(size)), Y: fixed.Num(chance.Int32N(size))}, Heading: fixed.Angle(chance.Uint32())}
			switch chance.IntN(8) {
			case 0: // rays through corners, and an eye on a line of the grid
				pose.At.X, pose.At.Y, pose.Heading = pose.At.X&^(fixed.One/2-1), pose.At.Y&^(fixed.One/2-1), pose.Heading&^(fixed.QuarterTurn/2-1)
			case 1, 2: // against a wall
				pose.At = tb.Plan.clearOfWalls(pose.At, radius)
			}
			free := len(placed) == 0 || tries > 20 || within(pose.At, placed[0].centre, 3*fixed.One)
			for _, other := range placed {
				free = free && !within(other.centre, pose.At, radius+other.radius)
			}
			if free && clearance(walls, pose.At) >= radius.Float() {
				placed = append(placed, sphere{centre: pose.At, radius: radius})
				return pose
			}
		}
	}
	for seat := range tb.Creatures {
		c := &tb.Creatures[seat]
		c.Pose, c.Ball, c.Flying = place(CreatureRadius), place(BallRadius), true
	}
}

func eachPosition(t *testing.T, mazes, each int, check func(name string, tb *table, rays caster)) {
	for seed := range uint64(mazes) {
		tb := newTable(t, seed, Seats, game.Options{"size": []string{"small", "medium", "huge"}[seed%3]})
		rays, chance := caster{tb.match, wallsOf(&tb.Plan), 0}, rand.New(rand.NewPCG(seed, 1))
		for i := range each {
			scatter(tb, rays.walls, chance)
			check(fmt.Sprintf("seed %d, position %d", seed, i), tb, rays)
		}
	}
}

func TestThePictureMatchesARayCaster(t *testing.T) {
	const columns, rows = 160, 24
	var pixels, edges, spheres int
	eachPosition(t, 30, 20, func(name string, tb *table, rays caster) {
		picture := tb.scene(0).Picture
		for column := range columns {
			u := math.Tan((2*(float64(column)+0.37)/columns - 1) * math.Atan(Spread))
			cast := rays.column(u)
		row:
			for row := range rows {
				v := math.Pow(2*(float64(row)+0.4)/rows-1, 3) // closer together at the horizon
				got, _ := painted(picture, u, v)
				if pixels++; got.kind >= KindCreature {
					spheres++
				}
				if cast(v).like(got) {
					continue
				}
				// At an edge, a ray less than a screen's pixel away meets something else.
				reach := (1 + u*u) / 1000
				for _, d := range [][2]float64{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
					if !rays.column(u + d[0]*reach)(v + d[1]*reach).like(cast(v)) {
						edges++
						continue row
					}
				}
				t.Fatalf("%s: at %.4f, %.4f the picture has %+v, and the ray meets %+v\n%+v", name, u, v, got, cast(v), picture)
			}
		}
	})
	t.Logf("%d pixels, %d of them on spheres; %d differ, all at an edge", pixels, spheres, edges)
	if edges > pixels/2000 || spheres < pixels/100 {
		t.Error("too many differ, or too few are on spheres")
	}
}

// shows reports whether any of a shape would be left once the picture is painted, with
// balls left out since they are clear.
func shows(picture []Shape, index int) bool {
	s := picture[index]
	opaque := []Shape{s}
	for _, later := range picture[index+1:] {
		if later.Kind != KindBall {
			opaque = append(opaque, later)
		}
	}
	from, to := math.Atan(float64(s.X)/Unit), math.Atan(float64(s.RightX)/Unit)
	if !s.IsWall() {
		half := math.Asin(min(float64(s.Y)/math.Hypot(float64(s.X), Unit), 1))
		from, to = max(from-half, -math.Atan(Spread)), min(from+half, math.Atan(Spread))
	}
	for i := range 401 {
		u := math.Tan(from + (to-from)*(float64(i)+0.01)/400.02)
		for j := range 200 {
			if _, top := painted(opaque, u, float64(j*j)/200/200*float64(max(s.Y, s.RightY))/Unit*1.5); top == 0 {
				return true
			}
		}
	}
	return false
}

func TestNoShapeIsFullyHidden(t *testing.T) {
	var shapes, hidden int
	eachPosition(t, 30, 20, func(_ string, tb *table, _ caster) {
		picture := tb.scene(0).Picture
		for i := range picture {
			if shapes++; !shows(picture, i) {
				hidden++
			}
		}
	})
	// What it takes two creatures together to hide is still sent.
	if t.Logf("%d of %d shapes are painted over", hidden, shapes); hidden > shapes/500 {
		t.Error("that is too many")
	}
}

func TestWallsGoFromFarToNear(t *testing.T) {
	eachPosition(t, 10, 20, func(name string, tb *table, _ caster) {
		for seat := range tb.Creatures {
			tb.Creatures[seat].Flying, tb.Creatures[seat].Status = false, Left
		}
		tb.Creatures[0].Status = Hunting
		last := math.Inf(1)
		for _, s := range tb.scene(0).Picture {
			depth := (0.5*Unit/float64(s.Y) + 0.5*Unit/float64(s.RightY)) / 2
			if depth > last*1.01 {
				t.Fatalf("%s: a wall at %.2f follows one at %.2f", name, depth, last)
			}
			last = depth
		}
	})
}

func TestAWallIsClippedAtTheNearPlane(t *testing.T) {
	tb := hall(t, at(5.99, 4, North), at(1, 1, North)) // nearer than a creature can be
	picture := tb.scene(0).Picture
	wall := picture[len(picture)-1]
	if wantX := int32(Unit * 64 / 100); wall.Kind != Kind(East) || wall.RightY != 32*Unit || abs(wall.RightX-wantX) > 10 {
		t.Errorf("the wall is %+v, and should end at x=%d", wall, wantX)
	}
}
