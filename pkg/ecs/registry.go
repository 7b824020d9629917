// Package ecs is an entity-component registry for deterministic games.
//
// An entity is a slot number, and each kind of component is a sparse array
// indexed by it. A new entity takes the lowest free slot, and iteration goes in
// order of slot. So all that a registry will do follows from what is in it now,
// and not from how it got there: one that is rebuilt from a save behaves exactly
// as the original. Once its arrays have grown, it does not allocate.
package ecs

import (
	"fmt"
	"iter"
)

// MaxEntities is the most entities that one registry holds.
const MaxEntities = 1 << 20

// Entity is a slot in a [Registry]. A slot is used again once its entity is
// destroyed, so do not keep an Entity beyond that.
type Entity uint32

// Registry owns a set of entities. The zero value is empty and ready for use.
// It must not be copied once it has a [Store].
type Registry struct {
	alive bitset
	// searchFrom is a slot below which none is free. It only saves time.
	searchFrom Entity
	stores     []interface{ Remove(Entity) }
}

// Create makes an entity with no components, in the lowest free slot. It panics
// if the registry holds MaxEntities.
func (r *Registry) Create() Entity {
	e := r.alive.firstClear(r.searchFrom)
	if e >= MaxEntities {
		panic(fmt.Sprintf("ecs: the registry is full, with %d entities", MaxEntities))
	}
	r.alive.set(e)
	r.searchFrom = e + 1
	return e
}

// CreateAt makes an entity in the given slot, as restoring a save needs.
func (r *Registry) CreateAt(e Entity) error {
	if e >= MaxEntities {
		return fmt.Errorf("entity %d is past the limit of %d", e, MaxEntities)
	}
	if r.alive.has(e) {
		return fmt.Errorf("entity %d exists already", e)
	}
	r.alive.set(e)
	return nil
}

// Destroy removes an entity and all its components, if it exists.
func (r *Registry) Destroy(e Entity) {
	if !r.alive.clear(e) {
		return
	}
	for _, store := range r.stores {
		store.Remove(e)
	}
	r.searchFrom = min(r.searchFrom, e)
}

// Alive reports whether the entity exists.
func (r *Registry) Alive(e Entity) bool { return r.alive.has(e) }

// Len returns the number of entities.
func (r *Registry) Len() int { return r.alive.count }

// All yields the entities in order of slot. The loop may create and destroy
// entities: it visits those that exist when it reaches their slots.
func (r *Registry) All() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for e, ok := r.alive.next(0); ok && yield(e); {
			e, ok = r.alive.next(e + 1)
		}
	}
}
