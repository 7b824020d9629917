package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// intent is what a bot means to do next.
type intent struct {
	// goal is where it would like to be.
	goal fixed.Vec
	// target is the kind of its quarry, which its shots would meet at meeting.
	target  Kind
	meeting fixed.Vec
	// pursuers and opponents count the enemies that come from behind and ahead.
	pursuers, opponents int32
}

// chooseGoal heads for a pick-up, or else for where the bot's shots will meet an
// enemy. It keeps to one enemy while that one lasts.
func (b *bot) chooseGoal(o *outlook) intent {
	const pickupReach = 230
	station := pixel(90+22*int32(o.seat), Height*int32(o.seat+1)/(Seats+1))
	aim, quarry, least := intent{goal: station}, uint32(0), int32(-1)
	var prize *thing
	for i := range b.things {
		t := &b.things[i]
		if t.class() == ClassEnemyShot {
			continue
		}
		leg := t.leg(o.now)
		at := leg.at(o.now)
		gap := (at.X - o.at.X).Floor()
		switch {
		case t.class() == ClassPickup:
			if t.marks>>(o.seat%Seats)&1 == 0 && gap < pickupReach && at.X > fixed.Int(o.rules.left) && prize == nil {
				prize = t
			}
			continue
		case !vulnerable(t.kind, 0):
			continue
		case gap < 0 && leg.vx > 0:
			aim.pursuers++
			continue
		case gap <= 0 || !t.onField(o.now):
			continue
		}
		aim.opponents++
		step := o.now + uint32(gap*subpixels/max(o.rules.boltSpeed-leg.vx, subpixels))
		meeting := t.leg(step).at(step)
		cost := gap/3 + abs((meeting.Y - o.at.Y).Floor()) + abs((meeting.Y-station.Y).Floor())/2 + b.dice.between(0, 20)
		if t.id == b.quarry {
			cost /= 2
		}
		switch t.kind {
		case KindCore, KindCarrier:
			cost /= 4
		case KindSnakeBody, KindPlate:
			cost *= 3
		default:
		}
		if inField(meeting) && meeting.X < fixed.Int(o.rules.frontier) && (least < 0 || cost < least) {
			aim.goal.Y, aim.target, aim.meeting, quarry, least = meeting.Y, t.kind, meeting, t.id, cost
		}
	}
	if b.quarry = quarry; aim.target == KindCore {
		aim.goal.X = max(aim.goal.X, aim.meeting.X-fixed.Int(300))
	}
	if prize != nil {
		aim.goal = prize.path.at(o.now + thinkSteps)
	}
	return aim
}

// chooseFire charges the beam for a tough enemy, and lets go when in line with it.
func (b *bot) chooseFire(o *outlook, aim *intent) game.Input {
	const toughEnough, inLine = 50, 14
	tough := aim.target == KindCore || aim.target.traits().health >= toughEnough
	if b.hands&InputFire == 0 {
		if tough && aim.opponents < 12 && b.dice.percent(40-10*o.me.power) {
			return InputFire
		}
		return InputRapid
	}
	full := o.now-o.me.chargeAt >= uint32(MaxPower*o.rules.chargeSteps)
	if !tough || full && abs((aim.meeting.Y-o.at.Y).Floor()) < inLine {
		return InputRapid
	}
	return InputFire
}

// choosePod docks the pod toward the enemy, and now and then throws it at a core.
func (b *bot) choosePod(o *outlook, aim *intent) game.Input {
	pod := &o.me.pod
	if b.hands&InputPod != 0 {
		if pod.side != aim.podSide(pod.side) && o.now <= pod.pressAt+uint32(o.rules.podHold) {
			return InputPod // It has yet to be brought round.
		}
		return 0
	}
	throw := aim.target == KindCore && pod.side == ahead && abs((aim.meeting.Y-o.at.Y).Floor()) < TileSize
	switch {
	case pod.launched():
		if o.now-pod.since > 2*stepRate || aim.pursuers > 0 {
			return InputPod
		}
	case pod.docked(o.now) && (pod.side != aim.podSide(pod.side) || throw && b.dice.percent(3)):
		return InputPod
	}
	return 0
}

// podSide returns the end at which the pod is wanted, given where it is.
func (aim *intent) podSide(side int32) int32 {
	switch {
	case aim.pursuers > 2:
		return behind
	case aim.pursuers == 0:
		return ahead
	default:
		return side
	}
}
