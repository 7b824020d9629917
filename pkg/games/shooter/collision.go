package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

// grindSteps is how often a pod hurts an enemy that it keeps touching.
const grindSteps = 8

// collision is the third system. It finds what the players' ships, pods and
// shots touch, and then resolves each contact and deals its damage.
func (m *match) collision() {
	m.grid.reset()
	for e := range m.owners.All() {
		if m.bodies.Get(e).start <= m.step {
			m.grid.insert(e, m.boxOf(e))
		}
	}
	m.contacts = m.contacts[:0]
	for e, body := range m.bodies.All() {
		if body.start > m.step || m.owners.Has(e) {
			continue
		}
		for _, friend := range m.grid.overlapping(m.boxOf(e)) {
			m.contacts = append(m.contacts, contact{m.sprites.Get(friend).id, m.sprites.Get(e).id})
		}
	}
	before := len(m.hazards())
	for _, c := range m.contacts {
		m.resolve(c)
	}
	if m.swarm > 0 {
		m.attrition += fixed.Int(int32(before-len(m.hazards()))) - m.attrition/notice
	}
}

// contact is something of a player's, and something that it touches. It names them
// by record id, because resolving one contact may free an entity's slot for another.
type contact struct{ friend, other uint32 }

func (m *match) boxOf(e ecs.Entity) box {
	return box{m.positions.Get(e).Vec, m.hitboxes.Get(e).half}
}

// justMet reports whether two entities that touch did not in the step before.
func (m *match) justMet(friend, other ecs.Entity) bool {
	was := func(e ecs.Entity) box { return box{m.positions.Get(e).before, m.hitboxes.Get(e).half} }
	justFired := m.kindOf(friend) != KindPod && m.bodies.Get(friend).start+1 == m.step
	justCame := m.bodies.Get(other).start == m.step || m.kindOf(friend) != KindPod && was(other).centre.X > fixed.Int(m.rules.frontier)
	return justFired || justCame || !was(friend).overlaps(was(other))
}

func (m *match) resolve(c contact) {
	friend, friendLives := m.entity(c.friend)
	other, otherLives := m.entity(c.other)
	if !friendLives || !otherLives || m.bodies.Get(friend).start > m.step {
		return
	}
	switch m.kindOf(friend) {
	case KindShip:
		m.shipMeets(friend, other)
	case KindPod:
		m.podMeets(friend, other)
	default:
		m.shotMeets(friend, other)
	}
}

func (m *match) shipMeets(ship, other ecs.Entity) {
	seat, s := m.owners.Get(ship).seat, *m.sprites.Get(other)
	switch class := s.kind.Class(); {
	case class == ClassPickup:
		m.collect(seat, other)
		return
	case m.step < m.pilots[seat].shieldUntil,
		class == ClassTerrain && m.terrain.Get(other).filled()&rowsUnder(m.boxOf(ship)) == 0:
		return
	case m.healths.Has(other):
		m.hurt(other, ship)
	case class == ClassEnemyShot && !s.kind.is(lasting):
		m.destroy(other)
	}
	m.loseShip(seat, s.id)
}

func (m *match) podMeets(pod, other ecs.Entity) {
	switch kind := m.kindOf(other); kind.Class() {
	case ClassTerrain:
		m.crumble(other, pod)
	case ClassEnemyShot:
		if !kind.is(heavy) {
			m.destroy(other)
			add(&m.pilots[m.owners.Get(pod).seat].blocked, 1)
		}
	case ClassEnemy:
		if m.step%grindSteps == 0 || m.justMet(pod, other) {
			m.hurt(other, pod)
		}
	default:
	}
}

func (m *match) shotMeets(shot, other ecs.Entity) {
	own, kind, spent := m.kindOf(shot), m.kindOf(other), false
	switch kind.Class() {
	case ClassTerrain:
		walled := m.terrain.Get(other).solid&rowAt(m.positions.Get(shot).Vec) != 0
		spent = m.crumble(other, shot) && !own.is(piercing) || walled && !own.is(phasing)
	case ClassEnemyShot:
		if own == KindBeam && m.marked(shot) == MaxPower && !kind.is(lasting) {
			m.destroy(other)
		}
	case ClassEnemy:
		if m.positions.Get(other).X > fixed.Int(m.rules.frontier) {
			return
		}
		if spent = !own.is(piercing) || kind.is(massive); spent || m.justMet(shot, other) {
			m.hurt(other, shot)
		}
	default:
	}
	if spent {
		m.destroy(shot)
	}
}

// crumble breaks the tiles of a column that a shot or a pod touches, and reports
// whether there were any.
func (m *match) crumble(column, by ecs.Entity) bool {
	t := m.terrain.Get(column)
	broken := t.breakable & rowsUnder(m.boxOf(by))
	if t.breakable &^= broken; broken != 0 {
		m.pilots[m.owners.Get(by).seat].earn(KindTerrain.traits().points)
	}
	return broken != 0
}
