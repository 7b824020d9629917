package shooter

// physics is the second system. It applies gravity, velocity and boundaries.
//
// It works out each position afresh from the entity's path, where most games
// would add to the last one. That is what lets a client compute any step's
// positions from a record that it was sent once.
func (m *match) physics() {
	for e, turn := range m.turns.All() {
		if m.step >= turn.start {
			m.setPath(e, *turn)
			m.turns.Remove(e)
		}
	}
	var p path
	for e, edge := range m.boundaries.All() {
		if edge.leavesAt != 0 && m.step >= edge.leavesAt {
			m.destroy(e)
			continue
		}
		m.readPath(e, &p)
		at := p.at(m.step)
		switch m.kindOf(e) {
		case KindShip:
			at = m.rules.confine(at)
		case KindPod:
			at = m.pilots[m.owners.Get(e).seat].podAt(&m.rules, m.step)
		default:
		}
		place := m.positions.Get(e)
		*place = position{Vec: at, before: place.Vec}
	}
}
