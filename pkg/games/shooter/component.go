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
type position struct {
	fixed.Vec
	// before is where it was a step earlier. Physics sets it, so it is not saved.
	before fixed.Vec
}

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
	field(c, &r.x, -2*maxDistance, 2*maxDistance)
	field(c, &r.y, -2*maxDistance, 2*maxDistance)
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

// sway adds a vertical sine wave, or a circle, to a kinematic body's motion.
type sway struct {
	curve                    curve
	amplitude, period, phase int32
}

func (s *sway) fields(c *codec) {
	field(c, &s.amplitude, -maxDistance, maxDistance)
	field(c, &s.period, -maxFlight, maxFlight)
	field(c, &s.phase, -maxFlight, maxFlight)
	field(c, &s.curve, sine, orbit)
}

// boundary says what the edge of the field does to an entity.
type boundary struct {
	// leavesAt is the step at which the entity has crossed the edge and is
	// removed. It is 0 for a boss's parts, which stay, and for ships and pods.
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
	field(c, &s.every, 0, 4*maxFlight)
	field(c, &s.volleys, 0, math.MaxUint16)
}

// loaded marks a shot that is announced and not yet fired, with the record id
// of the enemy whose death would cancel it.
type loaded struct{ by uint32 }

func (l *loaded) fields(c *codec) { field(c, &l.by, 0, idEnd-1) }

// part joins an entity to another, named by its record id, and dies with that one.
type part struct {
	of uint32
	// slot is its place in a boss's plan, counting from 1, or else 0.
	slot int32
}

func (p *part) fields(c *codec) {
	field(c, &p.of, 0, idEnd-1)
	field(c, &p.slot, 0, maxCount)
}

// owner is the seat that flies a ship or a pod, or that fired a shot.
type owner struct{ seat, barrel int32 }

func (o *owner) fields(c *codec) {
	field(c, &o.seat, 0, Seats-1)
	field(c, &o.barrel, 0, barrelCount-1)
}

// marks is what a view shows of an entity beside its path and health: see [thing].
type marks struct{ bits int32 }

func (m *marks) fields(c *codec) { field(c, &m.bits, 0, maxCount) }

// diver makes an enemy turn toward a ship at a step, at a speed in subpixels.
// With no speed, it falls as soon after that step as a ship comes near.
type diver struct {
	at    uint32
	speed int32
}

func (d *diver) fields(c *codec) {
	field(c, &d.at, 0, lastStep)
	field(c, &d.speed, 0, maxSpeed)
}

// homing steers a missile. target is a record id, or 0 while it has none.
type homing struct{ target uint32 }

func (h *homing) fields(c *codec) { field(c, &h.target, 0, idEnd-1) }

// cargo is the pick-up that an enemy drops.
type cargo struct{ kind Kind }

func (g *cargo) fields(c *codec) { field(c, &g.kind, KindSpreadUp, KindLife) }

// tiles is one column of terrain.
type tiles struct{ solid, breakable rows }

func (t *tiles) fields(c *codec) {
	field(c, &t.solid, 0, allRows)
	field(c, &t.breakable, 0, allRows)
}

// boss is a boss's place in its routine.
type boss struct {
	// health counts down from bossHealth, and toughness is the damage from one
	// player that takes all of it.
	health, toughness int32
	// phase follows the health at once. The moves follow it when the one under way
	// ends: they are those of routine, which began at step routineAt.
	phase, routine int32
	routineAt      uint32
	// moves counts those announced in this routine, and the last ends at moveEnd.
	moves   int32
	moveEnd uint32
	bornAt  uint32
	// core is the record id of its weak point.
	core uint32
}

func (b *boss) fields(c *codec) {
	field(c, &b.health, 1, bossHealth)
	field(c, &b.toughness, 1, maxCount)
	field(c, &b.phase, 1, bossPhases)
	field(c, &b.routine, 0, bossPhases)
	field(c, &b.routineAt, 0, lastStep)
	field(c, &b.moves, 0, maxCount)
	field(c, &b.moveEnd, 0, lastStep)
	field(c, &b.bornAt, 0, lastStep)
	field(c, &b.core, 0, idEnd-1)
}

// A path is itself a component: a turn that has been announced.
func (p *path) fields(c *codec) {
	field(c, &p.curve, straight, orbit)
	field(c, &p.start, 0, lastStep)
	field(c, &p.x, -2*maxDistance, 2*maxDistance)
	field(c, &p.y, -2*maxDistance, 2*maxDistance)
	field(c, &p.vx, -maxSpeed, maxSpeed)
	field(c, &p.vy, -maxSpeed, maxSpeed)
	field(c, &p.bend, -maxDistance, maxDistance)
	field(c, &p.period, -maxFlight, maxFlight)
	field(c, &p.phase, -maxFlight, maxFlight)
}
