package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// allSeats is a pick-up's marks when it is for nobody.
const allSeats = 1<<Seats - 1

// drop sets a pick-up adrift with the terrain, for all but the seats in taken.
func (m *match) drop(kind Kind, at fixed.Vec, taken int32) {
	p := setOut(m.step, m.rules.confine(at), fixed.Vec{})
	p.curve, p.bend, p.vx = sine, 8, -max(m.scroll.speed, subpixels)
	if e, ok := m.launch(kind, 0, p); ok {
		m.marks.Set(e, marks{taken})
	}
}

func (m *match) anyWeapon() Kind { return Kind(m.dice.between(int32(KindSpreadUp), int32(KindWaveUp))) }

// collect gives a seat a pick-up. Each player may take each one once, so that
// friends need not race each other.
func (m *match) collect(seat int32, e ecs.Entity) {
	taken := m.marked(e)
	if taken&(1<<seat) != 0 {
		return
	}
	m.marks.Set(e, marks{taken | 1<<seat})
	p, kind := &m.pilots[seat], m.kindOf(e)
	p.earn(kind.traits().points)
	switch kind {
	case KindSpreadUp, KindLaserUp, KindWaveUp:
		p.fit(WeaponSpread+Weapon(kind-KindSpreadUp), min(p.power+1, MaxPower))
	case KindMissileUp:
		p.missiles = min(p.missiles+1, MaxMissiles)
	case KindSpeedUp:
		if p.speed < MaxSpeed {
			p.speed, p.speedAt = p.speed+1, m.step+notice
		}
	case KindShield:
		p.shieldUntil = m.step + shieldSteps
	case KindLife:
		for fallen := range int32(Seats) {
			if friend := &m.pilots[fallen]; friend.presence == game.Present && friend.lives == 0 {
				m.grantLife(fallen)
				return
			}
		}
		m.grantLife(seat)
	default:
	}
}

// grantLife adds a life, which brings a fallen player back.
func (m *match) grantLife(seat int32) {
	p := &m.pilots[seat]
	if p.lives = min(p.lives+1, maxLives); p.enterAt == 0 {
		m.enter(seat, m.step+notice)
	}
}
