package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// movement is the first system. It turns inputs into ships' velocities, and
// announces the turns that enemies will make.
func (m *match) movement(inputs []game.Input) {
	for seat := range int32(Seats) {
		if p := &m.pilots[seat]; p.steer(&m.rules, m.step, inputs[seat]) {
			if e, flying := m.ship(seat); flying {
				m.setPath(e, p.path(&m.rules))
			}
		}
	}
	for e, d := range m.divers.All() {
		if m.step+notice >= d.at && (d.speed != 0 || m.approached(e)) {
			m.dive(e, d.speed)
			m.divers.Remove(e)
		}
	}
	for e, h := range m.homings.All() {
		m.steerMissile(e, h)
	}
	for e, b := range m.bosses.All() {
		m.directBoss(e, b)
	}
}

// approached reports whether a ship is about where an entity would come down.
func (m *match) approached(e ecs.Entity) bool {
	const near, far = 30, 120
	x := m.positions.Get(e).X
	return m.bodies.Get(e).start <= m.step && m.countPilots(func(p *pilot) bool {
		gap := (x - p.at(&m.rules, m.step).X).Floor()
		return p.onField(m.step) && gap > near && gap < far
	}) > 0
}

// dive announces an enemy's turn toward a ship, or with no speed its fall.
func (m *match) dive(e ecs.Entity, speed int32) {
	const pull = 22
	at := m.step + notice
	from, inside := m.foresee(e, at)
	if !inside {
		return
	}
	turn := setOut(at, from, fixed.Vec{})
	if speed == 0 {
		turn.curve, turn.bend, turn.vx = ballistic, pull, m.leg(e, at).vx
	} else {
		turn = setOut(at, from, m.aim(from, fixed.Int(speed)/subpixels))
	}
	m.turns.Set(e, turn)
	if m.boundaries.Get(e).leavesAt = turn.exit(m.kindOf(e).Size()); speed == 0 {
		m.endOnTerrain(e, &turn)
	}
}

// target returns where a ship chosen by chance is now. With none on the field, it
// returns the point on the left edge that is level with from.
func (m *match) target(from fixed.Vec) fixed.Vec {
	chosen, candidates := fixed.Vec{Y: from.Y}, int32(0)
	for seat := range m.pilots {
		if p := &m.pilots[seat]; p.onField(m.step) {
			if candidates++; m.dice.between(1, candidates) == 1 {
				chosen = p.at(&m.rules, m.step)
			}
		}
	}
	return chosen
}

// aim returns a velocity from a point toward a ship.
func (m *match) aim(from fixed.Vec, speed fixed.Num) fixed.Vec {
	toward := m.target(from).Sub(from)
	if toward == (fixed.Vec{}) {
		return fixed.Vec{X: -speed}
	}
	return toward.WithLen(speed)
}
