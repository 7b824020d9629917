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
		if m.step+notice >= d.at {
			m.dive(e, d.speed)
			m.divers.Remove(e)
		}
	}
	for e, b := range m.bosses.All() {
		m.directBoss(e, b)
	}
}

// dive announces an enemy's turn toward a ship.
func (m *match) dive(e ecs.Entity, speed int32) {
	at := m.step + notice
	if from, inside := m.foresee(e, at); inside {
		turn := setOut(at, from, m.aim(from, fixed.Int(speed)/subpixels))
		m.turns.Set(e, turn)
		m.boundaries.Get(e).leavesAt = turn.exit(m.sprites.Get(e).kind.Size())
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
