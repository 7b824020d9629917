package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

const (
	// missileReload is the steps between salvos.
	missileReload = 72
	// missileSpeed is in pixels a step, along the straight line to the target.
	missileSpeed = 6
	// seekSteps is how often a missile whose target has gone looks for another.
	seekSteps = 12
)

// fireMissiles launches a ship's salvo when one is due, its guns are in use, and
// there is something to aim at.
func (m *match) fireMissiles(seat int32) {
	p := &m.pilots[seat]
	firing := p.held&(InputFire|InputRapid) != 0 || m.step < p.gunAt+missileReload/2
	if p.missiles == 0 || !p.onField(m.step) || !firing || (m.step-p.enterAt)%missileReload != 0 {
		return
	}
	from := p.at(&m.rules, m.step)
	for i := range p.missiles {
		side := fixed.Int(2 - 4*i)
		target, course, found := m.seek(from, side)
		if !found {
			return
		}
		if e, ok := m.launchShot(seat, shot{kind: KindMissile, barrel: barrelMissile, path: course}); ok {
			m.homings.Set(e, homing{target})
		}
	}
}

// steerMissile turns a missile whose target has gone toward another.
func (m *match) steerMissile(e ecs.Entity, h *homing) {
	if m.step%seekSteps != 0 {
		return
	}
	if _, there := m.entity(h.target); there {
		return
	}
	old := m.leg(e, m.step)
	from := old.at(m.step)
	if target, course, found := m.seek(from, from.Y-old.at(m.step-1).Y); found {
		h.target = target
		m.setPath(e, course)
		m.boundaries.Get(e).leavesAt = course.exit(KindMissile.Size())
	}
}

// seek picks the nearest enemy that can be hurt, and returns the arc that sets
// out with about the given climb and meets it. An enemy's path is known, so one
// record does the work of a turn in every step.
func (m *match) seek(from fixed.Vec, climb fixed.Num) (target uint32, course path, found bool) {
	var least, flight int32
	var way fixed.Vec
	for _, l := range m.hazards() {
		kind := m.kindOf(l.entity)
		if !vulnerable(kind, m.marked(l.entity)) {
			continue
		}
		gap := m.positions.Get(l.entity).Sub(from)
		distance := abs(gap.X.Floor()) + abs(gap.Y.Floor())
		steps := clamp(distance/missileSpeed, 16, 120)
		if kind == KindCore {
			distance /= 2
		}
		if found && distance >= least {
			continue
		}
		if at, inside := m.foresee(l.entity, m.step+uint32(steps)); inside && at.X < fixed.Int(m.rules.frontier) {
			target, least, flight, way, found = l.id, distance, steps, at.Sub(from), true
		}
	}
	if !found {
		return 0, path{}, false
	}
	// Gravity is coarse, so it is chosen first, and the climb is then made to fit.
	pull := clamp((way.Y-climb*fixed.Num(flight)).Round()*2*gravityScale/(flight*flight), -maxDistance, maxDistance)
	fall := fixed.Int(pull * flight * flight / (2 * gravityScale))
	course = setOut(m.step, from, fixed.Vec{X: way.X / fixed.Num(flight), Y: (way.Y - fall) / fixed.Num(flight)})
	course.curve, course.bend = ballistic, pull
	return target, course, true
}
