package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

// collision is the third system. It finds what the players' ships and bolts
// touch, and then resolves each contact and deals its damage.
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
	m.attrition += fixed.Int(int32(before-len(m.hazards()))) - m.attrition/notice
}

// contact is a ship or a bolt, and something that it touches. It names them by
// record id, because resolving one contact may free an entity's slot for another.
type contact struct{ friend, other uint32 }

func (m *match) boxOf(e ecs.Entity) box {
	return box{m.positions.Get(e).Vec, m.hitboxes.Get(e).half}
}

func (m *match) resolve(c contact) {
	friend, friendLives := m.entity(c.friend)
	other, otherLives := m.entity(c.other)
	if !friendLives || !otherLives {
		return
	}
	seat, kind := m.owners.Get(friend).seat, m.sprites.Get(other).kind
	switch {
	case m.sprites.Get(friend).kind != KindShip:
		if m.healths.Has(other) {
			m.hurt(other, friend, seat)
			m.destroy(friend)
		}
	case kind.Class() == ClassPickup:
		m.destroy(other)
		m.collect(seat, kind)
	case m.damages.Has(other) && m.step >= m.pilots[seat].shieldUntil:
		if m.healths.Has(other) {
			m.hurt(other, friend, seat)
		} else {
			m.destroy(other)
		}
		m.loseShip(seat, c.other)
	}
}

// hurt deals the damage of a seat's ship or bolt to an enemy.
func (m *match) hurt(enemy, by ecs.Entity, seat int32) {
	h := m.healths.Get(enemy)
	if d := m.damages.Get(by); d != nil {
		h.points -= d.points
	}
	isBoss := m.bosses.Has(enemy)
	if isBoss {
		m.pilots[seat].earn(bossHitPoints)
	}
	if h.points > 0 {
		return
	}
	s := *m.sprites.Get(enemy)
	m.pilots[seat].earn(s.kind.traits().points)
	if isBoss {
		m.announce(EventBoss, 0)
	}
	for shot, l := range m.loaded.All() {
		if l.by == s.id {
			m.destroy(shot)
		}
	}
	if c := m.cargoes.Get(enemy); c != nil {
		m.drop(c.kind, m.positions.Get(enemy).Vec)
	}
	m.destroy(enemy)
}
