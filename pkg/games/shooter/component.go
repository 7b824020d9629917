package shooter

import (
	"math"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// Each component's fields method lists what is saved of it, with the legal
// range. See [codec] before changing one.

// Ranges of saved values. They are far above real use, and low enough that no
// arithmetic on a restored value overflows.
const (
	lastStep    = game.MaxSteps + 1<<20
	maxDistance = 4096
	maxSpeed    = 64 * subpixels
	maxCount    = 1 << 30
)

// sprite says what an entity is, and names its record. Every entity has one, and
// a position, a hitbox, a rigidbody and a boundary.
type sprite struct {
	id   uint32
	kind Kind
}

func (s *sprite) fields(c *codec) {
	field(c, &s.id, idPilots, idEnd-1)
	field(c, &s.kind, 0, kindCount-1)
}

// position is where the physics system last put an entity.
type position struct{ fixed.Vec }

func (p *position) fields(c *codec) {
	field(c, &p.X, fixed.Min, fixed.Max)
	field(c, &p.Y, fixed.Min, fixed.Max)
}

// hitbox is half the size of the box that collides.
type hitbox struct{ half fixed.Vec }

func (h *hitbox) fields(c *codec) {
	field(c, &h.half.X, 0, fixed.Int(Width))
	field(c, &h.half.Y, 0, fixed.Int(Height))
}

// motion says what moves a rigidbody.
type motion uint8

const (
	// static bodies stand still.
	static motion = iota
	// kinematic bodies follow their velocity, and their sway if they have one.
	kinematic
	// dynamic bodies follow their velocity, and gravity acts on them.
	dynamic
)

// rigidbody is when and where an entity set out. With its velocity, and its
// gravity or sway, that makes a [path].
type rigidbody struct {
	motion motion
	start  uint32
	x, y   int32
}

func (r *rigidbody) fields(c *codec) {
	field(c, &r.motion, static, dynamic)
	field(c, &r.start, 0, lastStep)
	field(c, &r.x, -maxDistance, maxDistance)
	field(c, &r.y, -maxDistance, maxDistance)
}

// velocity is in subpixels a step, as the entity set out.
type velocity struct{ x, y int32 }

func (v *velocity) fields(c *codec) {
	field(c, &v.x, -maxSpeed, maxSpeed)
	field(c, &v.y, -maxSpeed, maxSpeed)
}

// gravity pulls a dynamic body down, in units of 1/gravityScale.
type gravity struct{ pull int32 }

func (g *gravity) fields(c *codec) { field(c, &g.pull, -maxDistance, maxDistance) }

// sway adds a vertical sine wave to a kinematic body's motion.
type sway struct{ amplitude, period int32 }

func (s *sway) fields(c *codec) {
	field(c, &s.amplitude, -maxDistance, maxDistance)
	field(c, &s.period, 0, maxFlight)
}

// boundary says what the edge of the field does to an entity.
type boundary struct {
	// leavesAt is the step at which the entity has crossed the edge and is
	// removed. It is 0 for a boss, which stays, and for a ship, which is confined.
	leavesAt uint32
}

func (b *boundary) fields(c *codec) { field(c, &b.leavesAt, 0, lastStep) }

// health is the damage that an entity can take.
type health struct{ points int32 }

func (h *health) fields(c *codec) { field(c, &h.points, 1, maxCount) }

// damage is what an entity does to the health of an opponent that it touches.
type damage struct{ points int32 }

func (d *damage) fields(c *codec) { field(c, &d.points, 0, maxCount) }

// shooter is an enemy's gun. A ship's is part of its [craft], to be predicted.
type shooter struct {
	pattern pattern
	// nextAt is the step of the next volley, and every the cooldown after it.
	nextAt, every uint32
	// volleys counts those fired, for patterns that turn or alternate.
	volleys uint16
}

func (s *shooter) fields(c *codec) {
	field(c, &s.pattern, unarmed, patternCount-1)
	field(c, &s.nextAt, 0, lastStep)
	field(c, &s.every, 0, maxFlight)
	field(c, &s.volleys, 0, math.MaxUint16)
}

// loaded marks a shot that is announced and not yet fired, with the record id
// of the enemy whose death would cancel it.
type loaded struct{ by uint32 }

func (l *loaded) fields(c *codec) { field(c, &l.by, 0, idEnd-1) }

// owner is the seat that flies a ship, or the seat and barrel that fired a bolt.
type owner struct{ seat, barrel int32 }

func (o *owner) fields(c *codec) {
	field(c, &o.seat, 0, Seats-1)
	field(c, &o.barrel, 0, MaxPower-1)
}

// diver makes an enemy turn toward a ship at a step, at a speed in subpixels.
type diver struct {
	at    uint32
	speed int32
}

func (d *diver) fields(c *codec) {
	field(c, &d.at, 0, lastStep)
	field(c, &d.speed, 0, maxSpeed)
}

// cargo is the pick-up that an enemy drops.
type cargo struct{ kind Kind }

func (g *cargo) fields(c *codec) { field(c, &g.kind, KindSpreadUp, KindLife) }

// boss is a boss's place in its routine.
type boss struct {
	maxHealth, phase int32
	// move is the one under way or announced, and moveEnd the step when it ends.
	move    bossMove
	moveEnd uint32
}

func (b *boss) fields(c *codec) {
	field(c, &b.maxHealth, 1, maxCount)
	field(c, &b.phase, 1, bossPhases)
	field(c, &b.move, approach, lunge)
	field(c, &b.moveEnd, 0, lastStep)
}

// A path is itself a component: a turn that has been announced.
func (p *path) fields(c *codec) {
	field(c, &p.curve, straight, ballistic)
	field(c, &p.start, 0, lastStep)
	field(c, &p.x, -maxDistance, maxDistance)
	field(c, &p.y, -maxDistance, maxDistance)
	field(c, &p.vx, -maxSpeed, maxSpeed)
	field(c, &p.vy, -maxSpeed, maxSpeed)
	field(c, &p.bend, -maxDistance, maxDistance)
	field(c, &p.period, 0, maxFlight)
}
