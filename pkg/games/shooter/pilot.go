package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/game"
)

const (
	maxLives = 9
	// respawnSteps is the wait between losing a ship and flying the next.
	respawnSteps = 90
	// A ship cannot be hurt for entrySteps after it enters, and for shieldSteps
	// after it takes a shield.
	entrySteps  = 150
	shieldSteps = 8 * stepRate
	// entryX is where ships enter, and spareX where a lost ship's weapon turns up.
	entryX, spareX = 64, 330
)

// pilot is a seat's ship and standing.
type pilot struct {
	craft
	tally
	presence game.Presence
	score    int32
	lives    int32
	// losses counts the ships lost, so that a client sees each explode.
	losses int32
	// shieldUntil is the first step in which the ship can be hurt.
	shieldUntil uint32
}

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
		*p = m.recruit()
	}
	p.presence = presence
	m.enter(seat, enterAt)
}

// recruit returns a new player's pilot. One who joins a match under way gets a
// weapon, and no more lives than the best-off player has: leaving and coming
// back is no way to refill them.
func (m *match) recruit() pilot {
	p := pilot{lives: scales[m.difficulty].lives}
	switch {
	case m.swarm > 0:
		return p
	case m.bossesOnly != 0:
		p.fit(WeaponLaser, 2)
		p.missiles = 1
	case m.step > 0:
		p.fit(WeaponSpread, 1)
	}
	if m.step > 0 {
		most := int32(1)
		for seat := range m.pilots {
			most = max(most, m.pilots[seat].lives)
		}
		p.lives = min(p.lives, most)
	}
	return p
}

func (o *outfit) fit(weapon Weapon, power int32) {
	o.weapon, o.power, o.gun = weapon, power, gunOf(weapon, power)
}

// ship returns a seat's entity, which exists from when its entry is announced.
func (m *match) ship(seat int32) (ecs.Entity, bool) { return m.entity(idPilots + uint32(seat)) }

// enter announces a ship's entry, if its player is there and has a life.
func (m *match) enter(seat int32, step uint32) {
	p := &m.pilots[seat]
	if p.presence != game.Present || p.lives == 0 {
		return
	}
	y := m.clearLane(step+entrySteps/2, entryX, Height*(seat+1)/(Seats+1))
	p.craft = craft{since: step, x: entryX, y: y, enterAt: step, trigger: trigger{gunAt: step}, outfit: p.outfit}
	p.shieldUntil = max(p.shieldUntil, step+entrySteps)
	m.owners.Set(m.create(idPilots+uint32(seat), KindShip, p.path(&m.rules)), owner{seat: seat})
	if m.swarm == 0 {
		p.pod = pod{side: ahead, since: step}
		m.owners.Set(m.create(idOutfits+uint32(seat), KindPod, p.path(&m.rules)), owner{seat: seat})
	}
}

// withdraw takes a seat's ship and pod off the field, if it has them.
func (m *match) withdraw(seat int32) {
	for _, id := range [...]uint32{idPilots, idOutfits} {
		if e, flying := m.entity(id + uint32(seat)); flying {
			m.destroy(e)
		}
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
		// A capsule for this player alone keeps one death from leading to the next.
		if p.lives = max(p.lives-1, 0); p.weapon != WeaponCannon && p.lives > 0 {
			at := pixel(spareX, m.clearLane(m.step, spareX, Height/2))
			m.drop(KindSpreadUp+Kind(p.weapon-WeaponSpread), at, allSeats&^(1<<seat))
		}
		p.outfit, p.chain = outfit{}, 0
		m.withdraw(seat)
		m.enter(seat, m.step+respawnSteps)
	}
	m.announce(EventShipLost, "", seat, int32(m.step), int32(by), p.lives)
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
