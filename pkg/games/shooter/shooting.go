package shooter

import "github.com/sortie/sortie/pkg/ecs"

// shooting is the fourth system. It fires the ships' guns, and announces the
// volleys that enemies will fire.
func (m *match) shooting() {
	for seat := range int32(Seats) {
		for _, s := range m.pilots[seat].fire(&m.rules, m.step, &m.salvo) {
			m.launchShot(seat, s)
		}
		m.fireMissiles(seat)
	}
	for e := range m.loaded.All() {
		if m.bodies.Get(e).start <= m.step+1 {
			m.loaded.Remove(e) // It flies before anything can next destroy its source.
		}
	}
	for e, gun := range m.shooters.All() {
		at := m.step + gun.pattern.notice()
		if at < gun.nextAt {
			continue
		}
		scale := m.scale()
		gun.nextAt = at + gun.pattern.reload(gun.every, scale.fireRate)
		if from, inside := m.foresee(e, at); inside {
			gun.volleys++
			v := volley{match: m, by: e, at: at, from: from, pace: scale.shotSpeed}
			v.fire(gun.pattern, int32(gun.volleys))
		}
	}
}

func (m *match) launchShot(seat int32, s shot) (ecs.Entity, bool) {
	e, ok := m.launch(s.kind, seat, s.path)
	if ok {
		m.owners.Set(e, owner{seat, s.barrel})
		m.damages.Set(e, damage{shotDamage(s.kind, s.level)})
		m.marks.Set(e, marks{s.level})
	}
	return e, ok
}
