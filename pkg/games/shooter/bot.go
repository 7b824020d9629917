package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

const (
	// A bot thinks every thinkSteps, and looks at every second step of the next
	// horizon. That stays within the notice that the room gives of any danger.
	thinkSteps = 5
	stride     = 2
	horizon    = 30
	// dashSteps is how long the shorter of a bot's two plans holds its direction.
	dashSteps = 2 * thinkSteps
	// comfort is the clearance, in pixels, beyond which a danger is ignored.
	comfort = 14
)

// headings lists the nine ways to hold the direction buttons.
var headings = [...]game.Input{
	0, InputUp, InputDown, InputLeft, InputRight,
	InputUp | InputLeft, InputUp | InputRight, InputDown | InputLeft, InputDown | InputRight,
}

// bot holds fire, and flies toward a pick-up or into line with an enemy by the
// safest way that it can find. It knows only what a player's screen shows.
type bot struct {
	dice    dice
	heading game.Input
	// wait is the number of steps until it next thinks.
	wait int32
	// quarry is the id of the enemy that it is after.
	quarry uint32

	// The rest is scratch memory.
	things  []thing
	dangers []danger
}

// danger is a hitbox, grown by the ship's, at a number of steps from now.
type danger struct{ ahead, x, y, halfW, halfH int32 }

// Play chooses the input for the step after the predicted one.
func (b *bot) Play(sight game.Sight) (game.Input, string) {
	if b.wait--; b.wait <= 0 {
		r, known := readRules(sight.View)
		if !known {
			return 0, ""
		}
		if readProgress(sight.View).swarm > 0 {
			b.wander()
		} else {
			b.think(sight, &r)
		}
	}
	return b.heading | InputFire, ""
}

// wander is the swarm mode's policy, which is a benchmark's fixed load: another
// direction about four times a second.
func (b *bot) wander() {
	b.wait = b.dice.between(10, 20)
	for last := b.heading; b.heading == last; {
		b.heading = headings[b.dice.between(1, int32(len(headings)-1))]
	}
}

func (b *bot) think(sight game.Sight, r *rules) {
	b.wait = thinkSteps
	now := sight.Step()
	me := predictPilot(sight, r, sight.Seat, now)
	if !me.onField(now) {
		b.heading = 0
		return
	}
	b.things = b.things[:0]
	var t thing
	for i := range sight.View.Len() {
		if t.read(sight.View.At(i)) && t.kind.Class() != ClassPlayerShot {
			b.things = append(b.things, t)
		}
	}
	b.survey(&me, r, now)
	goal := b.goal(me.at(r, now), r, sight.Seat, now)
	held, least := b.heading, int32(-1)
	for _, heading := range headings {
		plan := me.craft
		plan.steer(r, now+1, heading)
		// The way to the goal is judged by where the ship is when it next thinks.
		miss := goal.Sub(plan.at(r, now+thinkSteps))
		cost := abs(miss.X.Floor()) + 2*abs(miss.Y.Floor()) +
			min(b.risk(&plan, r, now, dashSteps), b.risk(&plan, r, now, horizon))
		if heading != held {
			cost += 6 // A steady hand looks better, and costs less bandwidth.
		}
		if least < 0 || cost < least {
			b.heading, least = heading, cost
		}
	}
}

// survey lists the dangers that the ship could reach within the horizon.
func (b *bot) survey(me *pilot, r *rules, now uint32) {
	b.dangers = b.dangers[:0]
	from, ship := me.at(r, now), KindShip.Hitbox()
	for ahead := int32(stride); ahead <= horizon; ahead += stride {
		step, reach := now+uint32(ahead), r.speed*ahead+comfort
		if step+horizon/2 < me.shieldUntil {
			continue
		}
		for i := range b.things {
			t := &b.things[i]
			if !t.kind.Class().Hurts() || !t.onField(step) {
				continue
			}
			at, size := t.leg(step).at(step), t.kind.Hitbox()
			d := danger{ahead, at.X.Round(), at.Y.Round(), int32(size.W+ship.W) / 2, int32(size.H+ship.H) / 2}
			if d.clearance(from) < reach {
				b.dangers = append(b.dangers, d)
			}
		}
	}
}

// clearance returns the pixels between a danger and a ship at a point.
func (d *danger) clearance(ship fixed.Vec) int32 {
	return max(abs(d.x-ship.X.Floor())-d.halfW, abs(d.y-ship.Y.Floor())-d.halfH)
}

// risk scores a plan that is held for some steps, after which the ship stops.
// Near misses count, and sooner ones count for more.
func (b *bot) risk(plan *craft, r *rules, now uint32, held int32) int32 {
	var risk, ahead int32
	var ship fixed.Vec
	for i := range b.dangers {
		d := &b.dangers[i]
		if d.ahead != ahead {
			ahead, ship = d.ahead, plan.at(r, now+uint32(min(d.ahead, held)))
		}
		if near := min(comfort-d.clearance(ship), comfort+2); near > 0 {
			risk += near * near * near * (horizon + thinkSteps - ahead) / 200
		}
	}
	return risk
}

// goal returns where the bot would like to be: on a pick-up, or else where its
// shots will meet an enemy. It keeps to one enemy while that one lasts.
func (b *bot) goal(from fixed.Vec, r *rules, seat int, now uint32) fixed.Vec {
	station := fixed.Vec{X: fixed.Int(70 + 30*int32(seat)), Y: fixed.Int(Height * int32(seat+1) / (Seats + 1))}
	goal, quarry, least := station, uint32(0), int32(-1)
	for i := range b.things {
		t := &b.things[i]
		if !t.onField(now) {
			continue
		}
		at := t.leg(now).at(now)
		switch class, ahead := t.kind.Class(), (at.X - from.X).Floor(); {
		case class == ClassPickup && ahead < 220:
			return at
		case class == ClassEnemy && ahead > 0:
			meeting := now + uint32(ahead*subpixels/max(r.boltSpeed-t.leg(now).vx, 1))
			y := t.leg(meeting).at(meeting).Y
			cost := ahead/3 + abs((y - from.Y).Floor()) + abs((y-station.Y).Floor())/2 + b.dice.between(0, 20)
			if t.id == b.quarry || t.kind == KindCarrier {
				cost /= 2
			}
			if least < 0 || cost < least {
				goal.Y, quarry, least = y, t.id, cost
			}
		}
	}
	b.quarry = quarry
	return goal
}

func abs(n int32) int32 { return max(n, -n) }
