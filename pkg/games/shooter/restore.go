package shooter

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/game"
)

// load fills a new match from a save.
func (m *match) load(saved []byte) error {
	const header = len(saveMagic) + 1
	if len(saved) < header+crc32.Size || !bytes.HasPrefix(saved, []byte(saveMagic)) {
		return errors.New("this is not one of its saves")
	}
	if version := saved[header-1]; version != saveVersion {
		return fmt.Errorf("the save has version %d, and this release reads version %d", version, saveVersion)
	}
	body := saved[:len(saved)-crc32.Size]
	if crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(saved[len(body):]) {
		return errors.New("the save is damaged: its checksum is wrong")
	}
	c := &codec{data: body[header:], reading: true}
	if err := m.loadStages(c); err != nil {
		return err
	}
	var matches, campaigns, pilots int
	for len(c.data) > 0 {
		tag, err := c.nextSection()
		if err != nil {
			return err
		}
		switch store := tag - tagComponents; {
		case tag == tagMatch:
			m.fields(c)
			matches++
		case tag == tagPilot:
			m.pilots[pilots%Seats].fields(c)
			pilots++
		case tag == tagCampaign:
			m.campaign.fields(c)
			campaigns++
		case store >= 0 && store < int64(len(m.components)):
			err = m.loadComponent(c, m.components[store])
		}
		if err = cmp.Or(c.err, err); err != nil {
			return fmt.Errorf("section with tag %d: %w", tag, err)
		}
	}
	if matches != 1 || campaigns != 1 || pilots != Seats {
		return fmt.Errorf("the save has %d matches, %d campaigns and %d seats, and must have 1, 1 and %d", matches, campaigns, pilots, Seats)
	}
	m.rules = rulesFor(m.swarm)
	return cmp.Or(m.resume(), m.relist())
}

func (m *match) loadStages(c *codec) error {
	count, ok := c.varint()
	if !ok || count < 0 || count > maxStages {
		return fmt.Errorf("the save has %d stages, and the limit is %d", count, maxStages)
	}
	for range count {
		size, ok := c.varint()
		if !ok || size < 0 || size > int64(len(c.data)) {
			return errors.New("a stage is cut short")
		}
		s, err := savedStage(c.data[:size])
		if err != nil {
			return err
		}
		m.stages, c.data = append(m.stages, s), c.data[size:]
	}
	return nil
}

// resume finds the place in the stage.
func (m *match) resume() error {
	if (m.swarm > 0) != (len(m.stages) == 0) || int(m.number)+len(m.stages) > maxStages+1 {
		return fmt.Errorf("the save has a swarm of %d, and %d stages from number %d on", m.swarm, len(m.stages), m.number)
	}
	if m.swarm > 0 {
		return nil
	}
	s := m.stages[0]
	if s.boss == 0 && (m.act == ActAlarm || m.act == ActBoss) {
		return errors.New("the save is at the boss of a stage that has none")
	}
	if m.act == ActWaves {
		done, _ := slices.BinarySearchFunc(s.orders, m.clock, func(o order, clock uint32) int { return cmp.Compare(o.at, clock) })
		m.orders = s.orders[done:]
	}
	return nil
}

func (m *match) loadComponent(c *codec, store savedStore) error {
	var e ecs.Entity
	field(c, &e, 0, maxSlot)
	if !m.entities.Alive(e) {
		if err := m.entities.CreateAt(e); err != nil {
			return err
		}
	}
	store.load(c, e)
	return nil
}

// relist rebuilds the roster, and checks all that the systems take for granted.
func (m *match) relist() error {
	for e := range m.entities.All() {
		if err := m.checkEntity(e); err != nil {
			return fmt.Errorf("entity %d %w", e, err)
		}
		m.roster = append(m.roster, listing{m.sprites.Get(e).id, e})
	}
	slices.SortFunc(m.roster, func(a, b listing) int { return cmp.Compare(a.id, b.id) })
	for i := 1; i < len(m.roster); i++ {
		if m.roster[i].id == m.roster[i-1].id {
			return fmt.Errorf("two entities have id %d", m.roster[i].id)
		}
	}
	for seat := range int32(Seats) {
		p := &m.pilots[seat]
		_, flying := m.ship(seat)
		_, hasPod := m.entity(idOutfits + uint32(seat))
		if flying != (p.enterAt != 0) || hasPod && !flying || flying && (p.presence != game.Present || p.lives == 0) {
			return fmt.Errorf("seat %d and its ship disagree", seat)
		}
	}
	return nil
}

func (m *match) checkEntity(e ecs.Entity) error {
	s, o := m.sprites.Get(e), m.owners.Get(e)
	if s == nil || !m.positions.Has(e) || !m.hitboxes.Has(e) || !m.bodies.Has(e) || !m.boundaries.Has(e) {
		return errors.New("lacks a component that every entity has")
	}
	class := s.kind.Class()
	if (o != nil) != (class == ClassShip || class == ClassPlayerShot) ||
		m.healths.Has(e) != (s.kind.traits().health > 0) || m.bosses.Has(e) != (planOf(s.kind) != nil) ||
		m.terrain.Has(e) != (class == ClassTerrain) || m.homings.Has(e) != (s.kind == KindMissile) ||
		m.loaded.Has(e) && class != ClassEnemyShot ||
		m.parts.Has(e) && (class != ClassEnemy && !s.kind.is(lasting) || m.bosses.Has(e) || class != ClassEnemy && m.parts.Get(e).slot != 0) ||
		class != ClassEnemy && (m.shooters.Has(e) || m.divers.Has(e) || m.turns.Has(e) || m.cargoes.Has(e)) ||
		class == ClassShip && m.boundaries.Get(e).leavesAt != 0 {
		return fmt.Errorf("has the wrong components for a %s", s.kind)
	}
	var seat int32
	if o != nil {
		seat = o.seat
	}
	_, first, size := idRange(s.kind, seat)
	switch s.kind {
	case KindShip:
		first, size = idPilots+uint32(seat), 1
	case KindPod:
		first, size = idOutfits+uint32(seat), 1
	default:
	}
	if s.id < first || s.id >= first+size {
		return fmt.Errorf("has id %d, which is not one for a %s", s.id, s.kind)
	}
	return nil
}
