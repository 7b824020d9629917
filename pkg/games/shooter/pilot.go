package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/game"
)

const (
	startingLives = 3
	maxLives      = 9
	// lifeBonus is the score for each life that is left at a victory.
	lifeBonus = 1000
	// respawnSteps is the wait between losing a ship and flying the next.
	respawnSteps = 90
	// A ship cannot be hurt for entrySteps after it enters, and for shieldSteps
	// after it takes a shield.
	entrySteps  = 150
	shieldSteps = 8 * stepRate
)

// SetPresence takes a ship off the field, or announces its entry.
func (m *match) SetPresence(seat int, presence game.Presence, _ game.Emit) {
	m.setPresence(int32(seat), presence, m.step+notice)
}

func (m *match) setPresence(seat int32, presence game.Presence, enterAt uint32) {
	p := &m.pilots[seat]
	if presence == p.presence {
		return
	}
	m.withdraw(seat)
	switch {
	case presence == game.Vacant:
		*p = pilot{}
	case p.presence == game.Vacant:
		*p = pilot{craft: craft{power: 1}, lives: startingLives}
	}
	p.presence = presence
	m.enter(seat, enterAt)
}

// ship returns a seat's entity, which exists from when its entry is announced.
func (m *match) ship(seat int32) (ecs.Entity, bool) { return m.entity(idPilots + uint32(seat)) }

// enter announces a ship's entry, if its player is there and has a life.
func (m *match) enter(seat int32, step uint32) {
	p := &m.pilots[seat]
	if p.presence != game.Present || p.lives == 0 {
		return
	}
	p.craft = craft{since: step, x: 64, y: Height * (seat + 1) / (Seats + 1), gunAt: step, enterAt: step, power: p.power}
	p.shieldUntil = max(p.shieldUntil, step+entrySteps)
	e := m.create(idPilots+uint32(seat), KindShip, p.path(&m.rules))
	m.owners.Set(e, owner{seat: seat})
}

// withdraw takes a seat's ship off the field, if it has one.
func (m *match) withdraw(seat int32) {
	if e, flying := m.ship(seat); flying {
		m.destroy(e)
	}
	m.pilots[seat].enterAt = 0
}

// loseShip destroys a seat's ship, which the record with the given id has hit.
func (m *match) loseShip(seat int32, by uint32) {
	p := &m.pilots[seat]
	p.losses = min(p.losses+1, maxCount)
	if m.swarm > 0 {
		// Practice never stops: the next ship takes over on the spot.
		p.shieldUntil = m.step + entrySteps
	} else {
		p.lives, p.power = max(p.lives-1, 0), max(p.power-1, 1)
		m.withdraw(seat)
		m.enter(seat, m.step+respawnSteps)
	}
	m.announce(EventShipLost, seat, int32(m.step), int32(by), p.lives)
}

// collect gives a seat a pick-up. Power and lives go where the team needs them,
// so that friends need not race each other.
func (m *match) collect(seat int32, kind Kind) {
	taker := &m.pilots[seat]
	taker.earn(kind.traits().points)
	switch kind {
	case KindSpreadUp:
		for i := range m.pilots {
			if p := &m.pilots[i]; p.lives > 0 {
				p.power = min(p.power+1, MaxPower)
			}
		}
	case KindShield:
		taker.shieldUntil = m.step + shieldSteps
	case KindLife:
		for fallen := range int32(Seats) {
			if p := &m.pilots[fallen]; p.presence == game.Present && p.lives == 0 {
				p.lives = 1
				m.enter(fallen, m.step+notice)
				return
			}
		}
		taker.lives = min(taker.lives+1, maxLives)
	default:
	}
}

// earn adds to the score, unless the seat has been given up.
func (p *pilot) earn(points int32) {
	if p.presence != game.Vacant {
		p.score = min(p.score+points, maxCount)
	}
}

func (m *match) countPilots(qualifies func(*pilot) bool) int32 {
	var count int32
	for seat := range m.pilots {
		if qualifies(&m.pilots[seat]) {
			count++
		}
	}
	return count
}
