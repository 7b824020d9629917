package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

// hurt deals the damage of a player's ship, pod or shot to an enemy, unless that
// is armoured.
func (m *match) hurt(enemy, by ecs.Entity) {
	seat, d, h := m.owners.Get(by).seat, m.damages.Get(by), m.healths.Get(enemy)
	switch {
	case d == nil || !vulnerable(m.kindOf(enemy), m.marked(enemy)):
	case h == nil:
		m.hurtBoss(seat, d.points)
	case h.points > d.points:
		h.points -= d.points
	default:
		m.kill(enemy, seat)
	}
}

// kill destroys an enemy for a seat, with its parts and the shots that it has
// not yet fired.
func (m *match) kill(enemy ecs.Entity, seat int32) {
	s, at := *m.sprites.Get(enemy), m.positions.Get(enemy).Vec
	if m.healths.Has(enemy) {
		m.credit(seat, s.kind)
	}
	if c := m.cargoes.Get(enemy); c != nil {
		m.drop(c.kind, at, 0)
	}
	m.destroy(enemy)
	for shot, l := range m.loaded.All() {
		if l.by == s.id {
			m.destroy(shot)
		}
	}
	for e, p := range m.parts.All() {
		if p.of == s.id {
			m.kill(e, seat)
		}
	}
	if s.kind == KindBoulder {
		m.shatter(at)
	}
}

// shatter throws out a boulder's shards. They cannot hurt until their notice has
// run, so their paths start where they will be by then.
func (m *match) shatter(at fixed.Vec) {
	const shards, pull = 5, 5
	for i := range int32(shards) {
		throw := fixed.Vec{X: -fixed.One * 3 / 2}.Rotate(fixed.Turns(i*10+m.dice.between(0, 8)-10, 100))
		p := setOut(m.step, at, throw.Sub(fixed.Vec{X: fixed.One / 2}))
		p.curve, p.bend = ballistic, pull
		m.launchHazard(KindShard, p.later(m.step+notice))
	}
}

// launchHazard launches an enemy or a shot of a stage, which terrain stops if it
// is a shot or falls.
func (m *match) launchHazard(kind Kind, p path) (ecs.Entity, bool) {
	if len(m.roster) >= maxStageThings {
		return 0, false
	}
	e, ok := m.launch(kind, 0, p)
	if ok && !kind.is(phasing) && (kind.Class() == ClassEnemyShot || p.curve == ballistic) {
		m.endOnTerrain(e, &p)
	}
	return e, ok
}

// sweep destroys all that hurts, or only enemies' shots.
func (m *match) sweep(shotsOnly bool) {
	for e, s := range m.sprites.All() {
		if class := s.kind.Class(); class == ClassEnemyShot || class.Hurts() && !shotsOnly {
			m.destroy(e)
		}
	}
}
