package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

// pattern is what an enemy fires in one volley. A number never changes its meaning.
type pattern uint8

const (
	unarmed pattern = iota
	// aimed is one pellet at a ship.
	aimed
	// fan is three pellets around a ship.
	fan
	// needles is a fast stream at a ship.
	needles
	// ring is orbs in all directions.
	ring
	// spiral is turning arms of orbs.
	spiral
	// lob is a bomb thrown to come down on a ship.
	lob
	// ray is a sheet of light to the left, and pillar one up and down.
	ray
	pillar
	// broadside alternates a wide fan with orbs that weave.
	broadside
	// fury takes turns at rings, fans and bombs.
	fury
	// bloom is a ring of orbs inside one of pellets.
	bloom
	// hunt is a pillar where a ship is.
	hunt

	patternCount
)

// patternNames are those of stage files.
var patternNames = []string{
	unarmed: "none", aimed: "aimed", fan: "fan", needles: "needles", ring: "ring", spiral: "spiral", lob: "lob",
	ray: "ray", pillar: "pillar", broadside: "broadside", fury: "fury", bloom: "bloom", hunt: "hunt",
}

const (
	// Speeds of enemy shots at the normal difficulty, in pixels a step.
	pelletSpeed = fixed.One * 9 / 4
	needleSpeed = fixed.One * 14 / 4
	orbSpeed    = fixed.One * 6 / 4
	// A ray or a pillar lasts for lightSteps, and then there is none for darkSteps.
	lightSteps, darkSteps = 54, 66
)

func (p pattern) isLight() bool { return p == ray || p == pillar || p == hunt }

func (p pattern) notice() uint32 {
	if p.isLight() {
		return longNotice
	}
	return notice
}

// reload returns the steps to the next volley, at a rate in percent. However hard
// the game, a gate of light opens for long enough to fly through.
func (p pattern) reload(every uint32, rate int32) uint32 {
	if every = every * 100 / uint32(rate); p.isLight() {
		return max(every, lightSteps+darkSteps)
	}
	return every
}

// volley is the shots that one enemy will fire from one point at one step.
type volley struct {
	match *match
	by    ecs.Entity
	at    uint32
	from  fixed.Vec
	// pace is the shots' speed, in percent.
	pace int32
}

// fire announces the n-th volley of a pattern.
func (v *volley) fire(p pattern, n int32) {
	switch p {
	case aimed:
		v.fan(1)
	case fan:
		v.fan(3)
	case needles:
		velocity := v.match.aim(v.from, v.paced(needleSpeed))
		for i := range uint32(3) {
			v.shot(KindNeedle, setOut(v.at+5*i, v.from, velocity))
		}
	case ring:
		v.ring(KindOrb, orbSpeed, 8, fixed.Turns(n, 16))
	case spiral:
		v.ring(KindOrb, orbSpeed, 3, fixed.Turns(n, 25))
	case lob:
		v.lob(0)
	case ray, pillar:
		v.shine(p)
	case broadside:
		v.broadside(n)
	case fury:
		v.fury(n)
	case bloom:
		v.ring(KindOrb, orbSpeed, 12, fixed.Turns(n, 31))
		v.ring(KindPellet, pelletSpeed*7/8, 12, fixed.Turns(n, 31)+fixed.Turns(1, 24))
	case hunt:
		v.light(KindPillar, path{start: v.at, x: v.match.target(v.from).X.Round(), y: Height / 2}, v.at+lightSteps)
	case unarmed, patternCount:
	}
}

func (v *volley) broadside(n int32) {
	if n%2 != 0 {
		v.fan(5)
		return
	}
	for _, amplitude := range [...]int32{-100, -40, 40, 100} {
		weave := setOut(v.at, v.from, fixed.Vec{X: -v.paced(orbSpeed)})
		weave.curve, weave.bend, weave.period = sine, amplitude, 170
		v.shot(KindOrb, weave)
	}
}

func (v *volley) fury(n int32) {
	switch n % 3 {
	case 0:
		v.ring(KindOrb, orbSpeed, 14, fixed.Turns(n, 110))
	case 1:
		v.fan(5)
	default:
		for miss := int32(-60); miss <= 60; miss += 120 {
			v.lob(miss)
		}
	}
}

func (v *volley) paced(speed fixed.Num) fixed.Num { return speed * fixed.Num(v.pace) / 100 }

func (v *volley) shot(kind Kind, p path) {
	if e, ok := v.match.launchHazard(kind, p); ok {
		v.match.loaded.Set(e, loaded{v.match.sprites.Get(v.by).id})
	}
}

// fan fires an odd number of pellets, the middle one at a ship.
func (v *volley) fan(count int32) {
	middle := v.match.aim(v.from, v.paced(pelletSpeed))
	for i := -count / 2; i <= count/2; i++ {
		v.shot(KindPellet, setOut(v.at, v.from, middle.Rotate(fixed.Turns(i, 30))))
	}
}

func (v *volley) ring(kind Kind, speed fixed.Num, count int32, first fixed.Angle) {
	for i := range count {
		v.shot(kind, setOut(v.at, v.from, fixed.Vec{X: v.paced(speed)}.Rotate(first+fixed.Turns(i, count))))
	}
}

// lob throws a bomb to land on a ship, or miss pixels to the right of it.
func (v *volley) lob(miss int32) {
	const flight, pull = 130, 14
	toward := v.match.target(v.from).Sub(v.from)
	toward.X += fixed.Int(miss)
	throw := fixed.Vec{X: toward.X / flight, Y: toward.Y/flight - fixed.One*pull*flight/2/gravityScale}
	p := setOut(v.at, v.from, throw)
	p.curve, p.bend = ballistic, pull
	v.shot(KindBomb, p)
}

// shine fires a ray or a pillar that moves with its source, and so ends before a
// boss's next move.
func (v *volley) shine(p pattern) {
	m, until := v.match, v.at+lightSteps
	for _, b := range m.bosses.All() {
		until = min(until, b.moveEnd)
	}
	switch course := m.leg(v.by, v.at).later(v.at); {
	case until < v.at+lightSteps/2:
	case p == ray:
		course.x -= Width/2 + int32(m.kindOf(v.by).Hitbox().W/2)
		v.light(KindRay, course, until)
	default:
		v.light(KindPillar, path{start: v.at, x: v.from.X.Round(), y: Height / 2, vx: course.vx}, until)
	}
}

// light launches a ray or a pillar, which goes out if its source is destroyed.
func (v *volley) light(kind Kind, p path, until uint32) {
	m := v.match
	if e, ok := m.launchHazard(kind, p); ok {
		m.boundaries.Get(e).leavesAt = until
		m.parts.Set(e, part{of: m.sprites.Get(v.by).id})
	}
}
