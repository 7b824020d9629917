package shooter

import "github.com/sortie/sortie/pkg/game"

// A ship's barrels. With the seat and the step, one names a shot before the room
// has given it an id.
const (
	// gunBarrels is the most that a gun has. They count from 0.
	gunBarrels = 8

	barrelPod     = gunBarrels
	barrelBeam    = gunBarrels + 1
	barrelMissile = gunBarrels + 2
	barrelCount   = gunBarrels + 3
)

// touchDamage is what a bolt does, and a ship or a pod that touches an enemy.
const touchDamage = 4

// gun is what a weapon fires at some power. It travels in the view, so a client
// needs no table of weapons. With no barrels it is the plain cannon.
type gun struct {
	kind Kind
	// Each barrel's shot has vx speed, and a vy of fan more than its neighbour's.
	barrels, speed, fan int32
	// If there is a sway, the shots weave, and every other one the other way.
	sway, period int32
}

func gunOf(weapon Weapon, power int32) gun {
	switch weapon {
	case WeaponSpread:
		return gun{kind: KindSpark, barrels: 2 + power, speed: 9 * subpixels, fan: 18 - 2*power}
	case WeaponLaser:
		return gun{kind: KindLance, barrels: 1, speed: 14 * subpixels}
	case WeaponWave:
		return gun{kind: KindRipple, barrels: 2, speed: 8 * subpixels, sway: 8 + 6*power, period: 32}
	default:
		return gun{}
	}
}

// shotDamage returns what a player's shot of some level does to an enemy.
func shotDamage(kind Kind, level int32) int32 {
	switch kind {
	case KindSpark:
		return 3 + level/2
	case KindLance:
		return 4 + 2*level
	case KindRipple:
		return 3 + level
	case KindMissile:
		return 6
	case KindBeam:
		return [...]int32{0, 22, 56, 120}[level]
	default:
		return touchDamage
	}
}

// trigger says when a ship fires.
type trigger struct {
	// gunAt is the first step at which the gun can fire. During rapid fire, it
	// fires then and every reload after.
	gunAt uint32
	// tapAt is the step of the shot for the last press, and chargeAt that of the press.
	tapAt, chargeAt uint32
	// released is the level of the beam let go in the step just steered. It lasts
	// for that step alone, so it is neither saved nor sent.
	released int32
}

func repeating(held game.Input) bool { return held&(InputRapid|InputFire) == InputRapid }

// pull applies a change of buttons at a step.
func (t *trigger) pull(r *rules, step uint32, held, input game.Input) {
	if repeating(held) && !repeating(input) && t.gunAt < step {
		lastShot := step - 1 - (step-1-t.gunAt)%uint32(r.reload)
		t.gunAt = lastShot + uint32(r.tapReload)
	}
	switch {
	case input&^held&InputFire != 0:
		// A press that comes too soon is kept until the gun is ready.
		if t.chargeAt = step; t.tapAt < step {
			t.tapAt = max(t.gunAt, step)
			t.gunAt = t.tapAt + uint32(r.tapReload)
		}
	case held&^input&InputFire != 0:
		if t.released = int32(min((step-t.chargeAt)/uint32(r.chargeSteps), MaxPower)); t.released > 0 {
			t.gunAt = step + uint32(r.reload)
		}
	}
	if repeating(input) && !repeating(held) {
		t.gunAt = max(t.gunAt, step)
	}
}

// shot is one that a ship or its pod fires.
type shot struct {
	kind          Kind
	barrel, level int32
	path          path
}

// salvo has room for all that a ship fires in one step.
type salvo [barrelCount]shot

// fire returns the shots of a step that has been steered, missiles apart.
func (c *craft) fire(r *rules, step uint32, memory *salvo) []shot {
	shots := memory[:0]
	repeats := repeating(c.held) && step >= c.gunAt && (step-c.gunAt)%uint32(r.reload) == 0
	if !c.onField(step) || !repeats && step != c.tapAt && c.released == 0 {
		return shots
	}
	from := c.at(r, step)
	muzzle := path{start: step, x: from.X.Floor() + r.muzzle, y: from.Y.Floor()}
	if c.released > 0 {
		muzzle.x, muzzle.vx = muzzle.x+r.muzzle, r.beamSpeed
		return append(shots, shot{KindBeam, barrelBeam, c.released, muzzle})
	}
	g := c.gun
	if g.barrels == 0 {
		g = gun{kind: KindBolt, barrels: 1, speed: r.boltSpeed}
	}
	for barrel := range g.barrels {
		p := muzzle
		p.vx, p.vy = g.speed, (2*barrel+1-g.barrels)*g.fan/2
		if g.sway != 0 {
			p.curve, p.bend, p.period = sine, g.sway*(1-barrel%2*2), g.period
		}
		shots = append(shots, shot{g.kind, barrel, c.power, p})
	}
	// A pod fires away from its ship, except as a shield in front.
	if pod := &c.pod; pod.launched() || pod.side == behind {
		at := c.podAt(r, step)
		shots = append(shots, shot{KindBolt, barrelPod, 0, path{start: step, x: at.X.Floor(), y: at.Y.Floor(), vx: pod.side * r.boltSpeed}})
	}
	return shots
}
