package shooter

import (
	"math/bits"

	"github.com/sortie/sortie/pkg/fixed"
)

const (
	// A bot looks at every third step of the next horizon, which is within the
	// notice that the room gives of any danger.
	stride  = 3
	samples = 10
	horizon = stride * samples
	// comfort is the clearance, in pixels, beyond which a danger is ignored.
	comfort = 14
	// wallSlack is how much nearer a bot will go to terrain, which holds no surprises.
	wallSlack = 3
)

// danger is a hitbox, grown by the ship's, at one of the samples.
type danger struct{ sample, x, y, halfW, halfH int32 }

// clearance returns the pixels between a danger and a ship at a point.
func (d *danger) clearance(x, y int32) int32 { return max(abs(d.x-x)-d.halfW, abs(d.y-y)-d.halfH) }

// dodge chooses the heading that best trades nearing a goal against risk.
func (b *bot) dodge(o *outlook, goal fixed.Vec) {
	b.survey(o)
	held, least := b.heading, int32(-1)
	for _, heading := range headings {
		plan := o.me.craft
		plan.steer(&o.rules, o.now+1, heading)
		var route [samples][2]int32
		for i := range route {
			at := plan.at(&o.rules, o.now+uint32(i+1)*stride)
			route[i] = [2]int32{at.X.Floor(), at.Y.Floor()}
		}
		// The way to the goal is judged by where the ship is when it next thinks.
		next := route[thinkSteps/stride-1]
		cost := abs(goal.X.Floor()-next[0]) + 2*abs(goal.Y.Floor()-next[1])
		if heading != held {
			cost += 6 // A steady hand looks better, and costs less bandwidth.
		}
		if least >= 0 && cost >= least {
			continue
		}
		if cost += min(b.risk(&route, thinkSteps/stride), b.risk(&route, samples/2), b.risk(&route, samples)); least < 0 || cost < least {
			b.heading, least = heading, cost
		}
	}
}

// risk scores a route that is followed for some samples, after which the ship
// stops. Near misses count, and sooner ones count for more.
func (b *bot) risk(route *[samples][2]int32, followed int32) (risk int32) {
	for i := range b.dangers {
		d := &b.dangers[i]
		at := route[min(d.sample, followed-1)]
		if near := min(comfort-d.clearance(at[0], at[1]), comfort+2); near > 0 {
			risk += near * near * near * (samples + 2 - d.sample) / 45
		}
	}
	return risk
}

// survey lists the dangers that the ship could reach within the horizon.
func (b *bot) survey(o *outlook) {
	b.dangers = b.dangers[:0]
	ship, x, y := KindShip.Hitbox(), o.at.X.Floor(), o.at.Y.Floor()
	speed := (o.rules.speed + o.me.speed*o.rules.boost) / subpixels
	consider := func(d danger) {
		d.halfW, d.halfH = d.halfW+int32(ship.W/2), d.halfH+int32(ship.H/2)
		if step := o.now + uint32(d.sample+1)*stride; step+horizon >= o.me.shieldUntil && d.clearance(x, y) < speed*(d.sample+1)*stride+comfort {
			b.dangers = append(b.dangers, d)
		}
	}
	for i := range b.things {
		t := &b.things[i]
		size := t.kind.Hitbox()
		for sample := int32(0); sample < samples && t.class().Hurts(); sample++ {
			step := o.now + uint32(sample+1)*stride
			// A ray or a pillar is shunned from when its warning shows.
			if t.onField(step) || t.kind.is(lasting) && step < t.until {
				at := t.leg(step).at(step)
				d := danger{sample, at.X.Round(), at.Y.Round(), int32(size.W / 2), int32(size.H / 2)}
				if sample == 0 && d.clearance(x, y) > 10*horizon {
					break
				}
				if t.onField(step) || step+horizon > t.path.start {
					consider(d)
				}
			}
		}
	}
	for i := range b.columns {
		t := &b.columns[i]
		for sample := int32(0); sample < samples && abs(t.path.at(o.now).X.Floor()-x) < 6*horizon; sample++ {
			at := t.path.at(o.now + uint32(sample+1)*stride).X.Round()
			for filled := uint32(t.tiles().filled()); filled != 0; {
				top := int32(bits.TrailingZeros32(filled))
				count := int32(bits.TrailingZeros32(^(filled >> top)))
				filled &^= 1<<(top+count) - 1
				consider(danger{sample, at, (2*top + count) * TileSize / 2, TileSize/2 - wallSlack, count*TileSize/2 - wallSlack})
			}
		}
	}
}

// navigate moves a goal to the nearest row that leads on through the terrain.
// Breakable tiles count as open, for the bot's fire and pod will clear them.
func (b *bot) navigate(o *outlook, goal fixed.Vec) fixed.Vec {
	const lookAhead = 5 * TileSize
	row := clamp(o.at.Y.Floor()/TileSize, 0, rowCount-1)
	// From the right, onward becomes the rows of each column from which there is a way on.
	var near [12]rows
	count, onward := 0, allRows
	for i := len(b.columns) - 1; i >= 0; i-- {
		t := &b.columns[i]
		gap, open := (t.path.at(o.now).X - o.at.X).Floor(), allRows&^t.tiles().solid
		if gap < -TileSize {
			break
		}
		if onward = (onward & open).spread(open); onward == 0 {
			onward = open
		}
		if gap < lookAhead*-t.path.vx/subpixels && count < len(near) {
			near[count] = onward
			count++
		}
	}
	if count == 0 {
		return goal
	}
	lanes := near[count-1]
	if own := rows(1 << lanes.nearest(row)).spread(lanes); own != 0 {
		lanes = own
	}
	for i := count - 2; i >= 0 && lanes&near[i] != 0; i-- {
		lanes &= near[i]
	}
	wanted := clamp(goal.Y.Floor()/TileSize, 0, rowCount-1)
	if lane := lanes.inner().nearest(wanted); lane != wanted {
		goal.Y = fixed.Int(rowCentre(lane))
	}
	return goal
}

// spread returns the open rows that can be reached from r by going up or down.
func (r rows) spread(open rows) rows {
	for {
		wider := (r | r<<1 | r>>1) & open
		if wider == r {
			return r
		}
		r = wider
	}
}
