package shooter

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// A save is saveMagic, a version byte, sections (see [codec]), and a big-endian
// CRC-32 of all that. The version rises only with a change that an earlier
// release would misread: added fields and tags need none.
const (
	saveMagic   = "shooter"
	saveVersion = 1
	// maxOrders is the most enemies in a stage.
	maxOrders = 1 << 16
	// maxSlot bounds entities' slots, which are taken lowest first.
	maxSlot = maxThings + Seats
)

// The tags of sections.
const (
	tagMatch = iota + 1
	tagPilot
	tagOrder
	tagOrderPath
	tagOrderGun
	tagOrderDive
	// tagComponents is the tag of the world's first store, and the others follow.
	tagComponents = 16
)

// Save appends the whole state to dst.
func (m *match) Save(dst []byte) []byte {
	c := &m.codec
	*c = codec{data: append(append(dst, saveMagic...), saveVersion)}
	m.fields(c)
	c.endSection(tagMatch)
	for seat := range m.pilots {
		m.pilots[seat].fields(c)
		c.endSection(tagPilot)
	}
	for i := range m.orders {
		m.orders[i].save(c)
	}
	for i, store := range m.components {
		store.save(c, tagComponents+int64(i))
	}
	saved := binary.BigEndian.AppendUint32(c.data, crc32.ChecksumIEEE(c.data[len(dst):]))
	c.data = nil
	return saved
}

func (m *match) fields(c *codec) {
	high, low := uint32(m.dice>>32), uint32(m.dice)
	field(c, &high, 0, math.MaxUint32)
	field(c, &low, 0, math.MaxUint32)
	m.dice = dice(high)<<32 | dice(low)
	field(c, &m.step, 0, game.MaxSteps)
	field(c, &m.swarm, 0, maxSwarm)
	field(c, &m.clock, 0, game.MaxSteps)
	field(c, &m.wave, 0, maxCount)
	field(c, &m.waves, 0, maxCount)
	field(c, &m.outcome, 0, game.Lost)
	field(c, &m.endAt, 0, lastStep)
	for i := range m.issued {
		field(c, &m.issued[i], 0, idEnd)
	}
	field(c, &m.attrition, 0, fixed.Int(maxThings))
}

func (p *pilot) fields(c *codec) {
	field(c, &p.presence, game.Vacant, game.Absent)
	field(c, &p.since, 0, lastStep)
	field(c, &p.x, 0, Width)
	field(c, &p.y, 0, Height)
	field(c, &p.held, 0, directions|InputFire)
	field(c, &p.gunAt, 0, lastStep)
	field(c, &p.enterAt, 0, lastStep)
	field(c, &p.power, 0, MaxPower)
	field(c, &p.score, 0, maxCount)
	field(c, &p.lives, 0, maxLives)
	field(c, &p.losses, 0, maxCount)
	field(c, &p.shieldUntil, 0, lastStep)
}

func (o *order) fields(c *codec) {
	field(c, &o.at, 0, game.MaxSteps)
	field(c, &o.wave, 0, maxCount)
	field(c, &o.kind, KindDrone, KindDreadnought)
	field(c, &o.cargo, 0, KindLife)
}

// save writes an order, and then its parts, each of which may grow on its own.
func (o *order) save(c *codec) {
	o.fields(c)
	c.endSection(tagOrder)
	o.path.fields(c)
	c.endSection(tagOrderPath)
	if o.gun != (shooter{}) {
		o.gun.fields(c)
		c.endSection(tagOrderGun)
	}
	if o.dive != (diver{}) {
		o.dive.fields(c)
		c.endSection(tagOrderDive)
	}
}

// savedStore is a store of any component.
type savedStore interface {
	save(c *codec, tag int64)
	load(c *codec, e ecs.Entity)
}

// component is a pointer to a T that can be saved.
type component[T any] interface {
	*T
	fields(*codec)
}

// storeOf saves each component as a section that begins with its entity.
type storeOf[T any, P component[T]] struct{ *ecs.Store[T] }

func addStore[T any, P component[T]](w *world) *ecs.Store[T] {
	store := ecs.NewStore[T](&w.entities)
	w.components = append(w.components, storeOf[T, P]{store})
	return store
}

func (s storeOf[T, P]) save(c *codec, tag int64) {
	for e, value := range s.All() {
		field(c, &e, 0, maxSlot)
		P(value).fields(c)
		c.endSection(tag)
	}
}

func (s storeOf[T, P]) load(c *codec, e ecs.Entity) {
	var value T
	P(&value).fields(c)
	s.Set(e, value)
}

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
	var matches, pilots int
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
		case tag >= tagOrder && tag <= tagOrderDive:
			err = m.loadOrder(c, tag)
		case store >= 0 && store < int64(len(m.components)):
			err = m.loadComponent(c, m.components[store])
		}
		if err = cmp.Or(c.err, err); err != nil {
			return fmt.Errorf("section with tag %d: %w", tag, err)
		}
	}
	if matches != 1 || pilots != Seats {
		return fmt.Errorf("the save has %d matches and %d seats, and must have 1 and %d", matches, pilots, Seats)
	}
	return m.relist()
}

func (m *match) loadOrder(c *codec, tag int64) error {
	if tag == tagOrder {
		m.orders = append(m.orders, order{})
	}
	if len(m.orders) == 0 || len(m.orders) > maxOrders {
		return fmt.Errorf("it belongs to enemy %d of the stage, which must be from 1 to %d", len(m.orders), maxOrders)
	}
	switch o := &m.orders[len(m.orders)-1]; tag {
	case tagOrderPath:
		o.path.fields(c)
	case tagOrderGun:
		o.gun.fields(c)
	case tagOrderDive:
		o.dive.fields(c)
	default:
		if o.fields(c); o.cargo != 0 && o.cargo.Class() != ClassPickup {
			return fmt.Errorf("an enemy carries a %s, which is not a pick-up", o.cargo)
		}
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
		if _, flying := m.ship(seat); flying != (p.enterAt != 0) || flying && (p.presence != game.Present || p.lives == 0) {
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
		m.healths.Has(e) != (class == ClassEnemy) || m.bosses.Has(e) != (s.kind == KindDreadnought) ||
		m.loaded.Has(e) && class != ClassEnemyShot ||
		class != ClassEnemy && (m.shooters.Has(e) || m.divers.Has(e) || m.turns.Has(e)) ||
		class == ClassShip && m.boundaries.Get(e).leavesAt != 0 {
		return fmt.Errorf("has the wrong components for a %s", s.kind)
	}
	var seat int32
	if o != nil {
		seat = o.seat
	}
	_, first, size := idRange(s.kind, seat)
	if class == ClassShip {
		first, size = idPilots+uint32(seat), 1
	}
	if s.id < first || s.id >= first+size {
		return fmt.Errorf("has id %d, which is not one for a %s", s.id, s.kind)
	}
	return nil
}
