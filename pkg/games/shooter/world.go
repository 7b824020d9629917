package shooter

import (
	"cmp"
	"slices"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// maxThings is the most enemies, shots and pick-ups at once. It leaves room in a
// view for the other records.
const maxThings = game.MaxRecords - idPickups

// The ranges of record ids that things take. Each seat's bolts have their own.
const (
	rangePickups = Seats + iota
	rangeHazards
	rangeTerrain
	rangeCount
)

// world is the entities of a match and their components.
type world struct {
	entities   ecs.Registry
	sprites    *ecs.Store[sprite]
	positions  *ecs.Store[position]
	hitboxes   *ecs.Store[hitbox]
	bodies     *ecs.Store[rigidbody]
	boundaries *ecs.Store[boundary]
	velocities *ecs.Store[velocity]
	gravities  *ecs.Store[gravity]
	sways      *ecs.Store[sway]
	turns      *ecs.Store[path]
	healths    *ecs.Store[health]
	damages    *ecs.Store[damage]
	shooters   *ecs.Store[shooter]
	loaded     *ecs.Store[loaded]
	owners     *ecs.Store[owner]
	divers     *ecs.Store[diver]
	cargoes    *ecs.Store[cargo]
	bosses     *ecs.Store[boss]
	parts      *ecs.Store[part]
	marks      *ecs.Store[marks]
	homings    *ecs.Store[homing]
	terrain    *ecs.Store[tiles]
	// components lists the stores above, for saving and restoring.
	components []savedStore

	// roster lists every entity in order of record id, which is a view's order.
	roster []listing
	// issued is the number of ids given out in each range since it last wrapped.
	issued [rangeCount]uint32
}

type listing struct {
	id     uint32
	entity ecs.Entity
}

// init makes the stores. A store's place in this order is its tag in a save, so
// new ones go at the end.
func (w *world) init() {
	w.sprites = addStore[sprite](w)
	w.positions = addStore[position](w)
	w.hitboxes = addStore[hitbox](w)
	w.bodies = addStore[rigidbody](w)
	w.boundaries = addStore[boundary](w)
	w.velocities = addStore[velocity](w)
	w.gravities = addStore[gravity](w)
	w.sways = addStore[sway](w)
	w.turns = addStore[path](w)
	w.healths = addStore[health](w)
	w.damages = addStore[damage](w)
	w.shooters = addStore[shooter](w)
	w.loaded = addStore[loaded](w)
	w.owners = addStore[owner](w)
	w.divers = addStore[diver](w)
	w.cargoes = addStore[cargo](w)
	w.bosses = addStore[boss](w)
	w.parts = addStore[part](w)
	w.marks = addStore[marks](w)
	w.homings = addStore[homing](w)
	w.terrain = addStore[tiles](w)
}

// find returns the place in the roster that an id has, or would have.
func (w *world) find(id uint32) (int, bool) {
	return slices.BinarySearchFunc(w.roster, id, func(l listing, id uint32) int { return cmp.Compare(l.id, id) })
}

// entity returns the entity that has a record id.
func (w *world) entity(id uint32) (ecs.Entity, bool) {
	place, found := w.find(id)
	if !found {
		return 0, false
	}
	return w.roster[place].entity, true
}

// hazards returns the part of the roster that holds enemies and their shots.
func (w *world) hazards() []listing {
	first, _ := w.find(idHazards)
	return w.roster[first : len(w.roster)-w.terrain.Len()]
}

func (w *world) kindOf(e ecs.Entity) Kind { return w.sprites.Get(e).kind }

// marked returns an entity's marks, which are 0 if it has none.
func (w *world) marked(e ecs.Entity) int32 {
	if m := w.marks.Get(e); m != nil {
		return m.bits
	}
	return 0
}

// idRange returns the range for a kind of thing: its number, first id and size.
func idRange(kind Kind, seat int32) (number int32, first, size uint32) {
	switch kind.Class() {
	case ClassPlayerShot:
		return seat, idBolts + uint32(seat)*boltIDs, boltIDs
	case ClassPickup:
		return rangePickups, idPickups, idBolts - idPickups
	case ClassTerrain:
		return rangeTerrain, idTerrain, idEnd - idTerrain
	default:
		return rangeHazards, idHazards, idTerrain - idHazards
	}
}

// launch puts a new thing on a path. seat matters only for a player's shot. It reports
// false if there is no room for another.
func (w *world) launch(kind Kind, seat int32, p path) (ecs.Entity, bool) {
	if len(w.roster) >= maxThings {
		return 0, false
	}
	number, first, size := idRange(kind, seat)
	for range size {
		id := first + w.issued[number]%size
		w.issued[number] = (w.issued[number] + 1) % size
		if _, taken := w.find(id); !taken {
			e := w.create(id, kind, p)
			w.boundaries.Get(e).leavesAt = p.exit(kind.Size())
			return e, true
		}
	}
	return 0, false
}

// create makes an entity with a free id, and the components of its kind.
func (w *world) create(id uint32, kind Kind, p path) ecs.Entity {
	e := w.entities.Create()
	place, _ := w.find(id)
	w.roster = slices.Insert(w.roster, place, listing{id, e})
	w.sprites.Set(e, sprite{id, kind})
	w.positions.Set(e, position{Vec: p.at(p.start)})
	w.hitboxes.Set(e, hitbox{halfOf(kind.Hitbox())})
	w.boundaries.Set(e, boundary{})
	w.setPath(e, p)
	if points := kind.traits().health; points > 0 {
		w.healths.Set(e, health{points})
	}
	if kind == KindTerrain {
		w.terrain.Set(e, tiles{})
	}
	if kind.Class() != ClassPickup {
		w.damages.Set(e, damage{touchDamage})
	}
	return e
}

func (w *world) destroy(e ecs.Entity) {
	if place, listed := w.find(w.sprites.Get(e).id); listed {
		w.roster = slices.Delete(w.roster, place, place+1)
	}
	w.entities.Destroy(e)
}

// setPath takes a path apart into components.
func (w *world) setPath(e ecs.Entity, p path) {
	body := rigidbody{motion: kinematic, start: p.start, x: p.x, y: p.y}
	w.gravities.Remove(e)
	w.sways.Remove(e)
	switch {
	case p.curve == ballistic:
		body.motion = dynamic
		w.gravities.Set(e, gravity{p.bend})
	case p.curve != straight:
		w.sways.Set(e, sway{p.curve, p.bend, p.period, p.phase})
	case p.vx == 0 && p.vy == 0:
		body.motion = static
	}
	w.bodies.Set(e, body)
	w.velocities.Set(e, velocity{p.vx, p.vy})
}

// readPath puts together the path that an entity is on.
func (w *world) readPath(e ecs.Entity, p *path) {
	body := w.bodies.Get(e)
	*p = path{start: body.start, x: body.x, y: body.y}
	if v := w.velocities.Get(e); v != nil && body.motion != static {
		p.vx, p.vy = v.x, v.y
	}
	switch body.motion {
	case dynamic:
		if g := w.gravities.Get(e); g != nil {
			p.curve, p.bend = ballistic, g.pull
		}
	case kinematic:
		if s := w.sways.Get(e); s != nil {
			p.curve, p.bend, p.period, p.phase = s.curve, s.amplitude, s.period, s.phase
		}
	case static:
	}
}

// leg returns the path that an entity will be on at a step.
func (w *world) leg(e ecs.Entity, step uint32) (p path) {
	if turn := w.turns.Get(e); turn != nil && step >= turn.start {
		return *turn
	}
	w.readPath(e, &p)
	return p
}

// foresee returns where an entity will be at a step, and whether it will be in
// the field then.
func (w *world) foresee(e ecs.Entity, step uint32) (fixed.Vec, bool) {
	p, leavesAt := w.leg(e, step), w.boundaries.Get(e).leavesAt
	at := p.at(step)
	return at, inField(at) && step >= p.start && (leavesAt == 0 || step <= leavesAt)
}

// describe fills in a thing's record.
func (w *world) describe(l listing, t *thing) {
	e := l.entity
	t.id, t.until, t.kind, t.detail, t.marks = l.id, w.boundaries.Get(e).leavesAt, w.kindOf(e), 0, w.marked(e)
	w.readPath(e, &t.path)
	t.turn.start = 0
	if turn := w.turns.Get(e); turn != nil {
		t.turn = *turn
	}
	if h := w.healths.Get(e); h != nil {
		t.detail = h.points - t.kind.traits().health
	} else if o := w.owners.Get(e); o != nil {
		t.detail = o.barrel
	} else if column := w.terrain.Get(e); column != nil {
		t.detail, t.marks = int32(column.breakable), int32(column.solid)
	}
}
