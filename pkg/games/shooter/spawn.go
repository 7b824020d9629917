package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

const (
	// maxStageThings is the number of things in play beyond which a stage's enemies
	// and their shots are left out. The built-in stages stay under a fifth of it.
	maxStageThings = 2000
	// segmentGap is the pixels between a snake's segments.
	segmentGap = 17
)

// spawn is the fifth system. It announces the enemies and terrain that are due.
func (m *match) spawn() {
	switch {
	case m.outcome != 0:
	case m.swarm > 0:
		m.refillSwarm()
	default:
		m.direct()
		m.reward()
	}
}

func (m *match) carryOut(o *order) {
	w, start := &m.stages[0].waves[o.wave], m.step+longNotice
	switch {
	case o.squad != nil:
		s := *o.squad
		if w.mirror && m.mirrors>>(o.wave%30)&1 != 0 {
			s.mirror()
		}
		m.send(&s, o.n)
	case o.column != tiles{}:
		if e, ok := m.launch(KindTerrain, 0, path{start: start, x: terrainX, y: Height / 2, vx: -w.scroll}); ok {
			m.terrain.Set(e, o.column)
		}
	default:
		m.scroll.change(start, w.scroll)
		if w.caption != "" {
			m.wave, m.captionUntil = o.wave, m.step+captionSteps
		}
	}
}

// mirror turns a squad upside down, unless it has to do with gravity.
func (s *squad) mirror() {
	p := &s.path
	if p.curve == ballistic || s.gun.pattern == lob {
		return
	}
	p.y, p.vy, s.dy = Height-p.y, -p.vy, -s.dy
	if p.curve != straight {
		p.period = -p.period
	}
}

// send announces the n-th enemy of a squad.
func (m *match) send(s *squad, n int32) {
	if m.difficulty < s.difficulty || m.crew() < s.players {
		return
	}
	p := s.path
	p.start = m.step + longNotice
	p.x += n*s.dx + m.dice.between(-s.scatterX, s.scatterX)
	p.y += n*s.dy + m.dice.between(-s.scatterY, s.scatterY)
	e, ok := m.launchHazard(s.kind, p)
	if !ok {
		return
	}
	m.toughen(e)
	gun := s.gun
	if gun.pattern == unarmed && (s.kind == KindDrone || s.kind == KindWeaver) && m.dice.percent(m.scale().snipers) {
		gun = shooter{pattern: aimed, nextAt: uint32(m.dice.between(20, 100)), every: 300}
	}
	if gun.nextAt += p.start; gun.pattern != unarmed {
		m.shooters.Set(e, gun)
	}
	if edge := m.boundaries.Get(e); s.kind == KindSpore && gun.pattern != unarmed {
		edge.leavesAt = min(edge.leavesAt, gun.nextAt+1)
	}
	if s.dives {
		m.divers.Set(e, diver{p.start + s.dive.at, s.dive.speed})
	}
	if s.marks != 0 {
		m.marks.Set(e, marks{s.marks})
	}
	if s.cargo == anyWeapon {
		m.cargoes.Set(e, cargo{m.anyWeapon()})
	} else if s.cargo != 0 {
		m.cargoes.Set(e, cargo{s.cargo})
	}
	m.trail(e, p, s.length)
	if s.kind == KindDrone || s.kind == KindWeaver {
		m.escort(s.kind, p, n)
	}
}

// escort sends unarmed wingmen with the n-th of a squad: half as many again for
// each player beyond the first, so that all have something to shoot at.
func (m *match) escort(kind Kind, p path, n int32) {
	const gap = 20
	others := m.crew() - 1
	p.start += gap / 4
	for i := range (n+1)*others/2 - n*others/2 {
		wingman, side := p, gap*(1-(n+i)%2*2)
		if abs(p.vx) >= abs(p.vy) {
			wingman.y += side
		} else {
			wingman.x += side
		}
		if e, ok := m.launchHazard(kind, wingman); ok {
			m.toughen(e)
		}
	}
}

// trail sends a snake's segments along its head's path, each a little later.
func (m *match) trail(head ecs.Entity, p path, segments int32) {
	if segments == 0 {
		return
	}
	var flown fixed.Num
	for t := range uint32(stepRate) {
		flown += p.at(p.start + 2*t + 2).Sub(p.at(p.start + 2*t)).Len()
	}
	gap := uint32(clamp(segmentGap*2*stepRate/max(flown.Round(), 1), 2, 30))
	for range segments {
		p.start += gap
		if e, ok := m.launchHazard(KindSnakeBody, p); ok {
			m.toughen(e)
			m.parts.Set(e, part{of: m.sprites.Get(head).id})
		}
	}
}

// toughen scales a new enemy's health to the difficulty and the players.
func (m *match) toughen(e ecs.Entity) {
	switch h := m.healths.Get(e); {
	case h == nil:
	case h.points >= toughHealth:
		h.points = h.points * m.scale().armour / 100
	default:
		h.points += frailBonus * max(m.crew()-1, 0)
	}
}
