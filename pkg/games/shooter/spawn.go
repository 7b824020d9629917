package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// order brings one enemy into a stage. A match saves the orders that it has
// left, so it does not depend on how this release lays a stage out.
type order struct {
	// at is the time on the stage's clock at which the enemy is announced.
	at   uint32
	wave int32
	kind Kind
	path path
	// The steps in gun and dive count from the enemy's appearance.
	gun  shooter
	dive diver
	// cargo is a kind of pick-up, or 0.
	cargo Kind
}

// spawn is the fifth system. It announces the enemies that are due.
func (m *match) spawn() {
	if m.outcome != 0 {
		return
	}
	if m.swarm > 0 {
		m.refillSwarm()
		return
	}
	if m.countPilots(func(p *pilot) bool { return p.presence == game.Present && p.lives > 0 }) == 0 {
		return // The stage waits for a player to come back.
	}
	for m.clock++; len(m.orders) > 0 && m.orders[0].at <= m.clock; m.orders = m.orders[1:] {
		m.carryOut(m.orders[0])
	}
}

func (m *match) carryOut(o order) {
	if o.wave > m.wave {
		m.wave = o.wave
		m.announce(EventWave, m.wave, m.waves)
	}
	start := m.step + notice
	o.path.start = start
	e, ok := m.launch(o.kind, 0, o.path)
	if !ok {
		return
	}
	if o.gun.pattern != unarmed {
		o.gun.nextAt += start
		m.shooters.Set(e, o.gun)
	}
	if o.dive.speed != 0 {
		o.dive.at += start
		m.divers.Set(e, o.dive)
	}
	if o.cargo != 0 {
		m.cargoes.Set(e, cargo{o.cargo})
	}
	if o.kind == KindDreadnought {
		m.awaken(e)
	} else if h := m.healths.Get(e); h != nil && h.points > 3 {
		// Armour grows by half with each ship beyond the first.
		h.points += h.points * max(m.countPilots(func(p *pilot) bool { return p.enterAt != 0 })-1, 0) / 2
	}
}

// drop sets a pick-up adrift, where a ship can reach it.
func (m *match) drop(kind Kind, at fixed.Vec) {
	p := setOut(m.step, m.rules.confine(at), fixed.Vec{X: -fixed.One})
	p.curve, p.bend = sine, 12
	m.launch(kind, 0, p)
}
