package shooter

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// A save is saveMagic, a version byte, the stages still to be played, sections
// (see [codec]), and a big-endian CRC-32 of all that. The stages are a count and
// then each file's length and text, so a match needs nothing else, and keeps its
// stages through an upgrade. The version rises only with a change that an earlier
// release would misread: added fields and tags need none.
const (
	saveMagic   = "shooter"
	saveVersion = 1
	// maxStages is the most in one match.
	maxStages = 16
	// maxSlot bounds entities' slots, which are taken lowest first.
	maxSlot = maxThings + 2*Seats
)

// The tags of sections.
const (
	tagMatch = iota + 1
	tagPilot
	tagCampaign
	// tagComponents is the tag of the world's first store, and the others follow.
	tagComponents = 16
)

// Save appends the whole state to dst.
func (m *match) Save(dst []byte) []byte {
	c := &m.codec
	*c = codec{data: append(append(dst, saveMagic...), saveVersion)}
	c.data = binary.AppendVarint(c.data, int64(len(m.stages)))
	for _, s := range m.stages {
		c.data = append(binary.AppendVarint(c.data, int64(len(s.source))), s.source...)
	}
	m.fields(c)
	c.endSection(tagMatch)
	m.campaign.fields(c)
	c.endSection(tagCampaign)
	for seat := range m.pilots {
		m.pilots[seat].fields(c)
		c.endSection(tagPilot)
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
	field(c, &m.difficulty, easy, hard)
	field(c, &m.outcome, 0, game.Lost)
	field(c, &m.endAt, 0, lastStep)
	field(c, &m.attrition, 0, fixed.Max)
	for i := range m.issued {
		field(c, &m.issued[i], 0, idEnd)
	}
}

func (p *campaign) fields(c *codec) {
	field(c, &p.number, 1, maxStages)
	field(c, &p.bossesOnly, 0, 1)
	field(c, &p.act, ActIntro, ActClear)
	field(c, &p.actAt, 0, lastStep)
	field(c, &p.clock, 0, game.MaxSteps)
	field(c, &p.mirrors, 0, math.MaxUint32)
	field(c, &p.wave, 0, maxWaves)
	field(c, &p.captionUntil, 0, lastStep)
	field(c, &p.bonus, 0, maxCount)
	field(c, &p.scroll.since, 0, lastStep)
	field(c, &p.scroll.distance, 0, maxCount)
	field(c, &p.scroll.speed, 0, maxSpeed)
	field(c, &p.scroll.before, 0, maxSpeed)
}

func (p *pilot) fields(c *codec) {
	field(c, &p.presence, game.Vacant, game.Absent)
	field(c, &p.score, 0, maxCount)
	field(c, &p.lives, 0, maxLives)
	field(c, &p.losses, 0, maxCount)
	field(c, &p.shieldUntil, 0, lastStep)

	field(c, &p.since, 0, lastStep)
	field(c, &p.x, 0, Width)
	field(c, &p.y, 0, Height)
	field(c, &p.held, 0, buttons)
	field(c, &p.gear, 0, MaxSpeed)
	field(c, &p.enterAt, 0, lastStep)
	field(c, &p.gunAt, 0, lastStep)
	field(c, &p.tapAt, 0, lastStep)
	field(c, &p.chargeAt, 0, lastStep)

	field(c, &p.pod.side, behind, ahead)
	field(c, &p.pod.since, 0, lastStep)
	field(c, &p.pod.x, -maxDistance, maxDistance)
	field(c, &p.pod.y, -maxDistance, maxDistance)
	field(c, &p.pod.steps, 0, maxFlight)
	field(c, &p.pod.goal, 0, Width)
	field(c, &p.pod.pressAt, 0, lastStep)

	field(c, &p.weapon, WeaponCannon, WeaponWave)
	field(c, &p.power, 0, MaxPower)
	field(c, &p.missiles, 0, MaxMissiles)
	field(c, &p.speed, 0, MaxSpeed)
	field(c, &p.speedAt, 0, lastStep)
	p.gun = gunOf(p.weapon, p.power)

	field(c, &p.kills, 0, maxCount)
	field(c, &p.bossDamage, 0, maxCount)
	field(c, &p.blocked, 0, maxCount)
	field(c, &p.chain, 0, maxCount)
	field(c, &p.bestChain, 0, maxCount)
	field(c, &p.chainUntil, 0, lastStep)
	field(c, &p.milestones, 0, math.MaxUint16)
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
