package ecs

import (
	"fmt"
	"iter"
	"slices"
)

// Store holds one component of type T for each entity that has one. A pointer
// to a component is good until the next call of Set on its store.
type Store[T any] struct {
	registry *Registry
	present  bitset
	values   []T
}

// NewStore adds a kind of component to a registry.
func NewStore[T any](r *Registry) *Store[T] {
	s := &Store[T]{registry: r}
	r.stores = append(r.stores, s)
	return s
}

// Set gives an entity the component, in place of any that it had. It panics if
// the entity does not exist.
func (s *Store[T]) Set(e Entity, value T) {
	if !s.registry.Alive(e) {
		panic(fmt.Sprintf("ecs: entity %d does not exist", e))
	}
	if int(e) >= len(s.values) {
		// It grows with the registry, so that a rare component does not do so late.
		words := 2 * len(s.registry.alive.words)
		s.values = append(s.values, make([]T, words*wordBits-len(s.values))...)
		s.present.words = slices.Grow(s.present.words, words-len(s.present.words))
	}
	s.values[e] = value
	s.present.set(e)
}

// Get returns the entity's component, or nil if it has none.
func (s *Store[T]) Get(e Entity) *T {
	if !s.present.has(e) {
		return nil
	}
	return &s.values[e]
}

// Has reports whether the entity has the component.
func (s *Store[T]) Has(e Entity) bool { return s.present.has(e) }

// Remove takes the component from the entity, if it has one.
func (s *Store[T]) Remove(e Entity) {
	if s.present.clear(e) {
		var zero T
		s.values[e] = zero
	}
}

// Len returns the number of entities that have the component.
func (s *Store[T]) Len() int { return s.present.count }

// All yields each entity that has the component, in order of slot. The loop may
// change the registry: it visits those that qualify when it reaches their slots.
func (s *Store[T]) All() iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		for e, ok := s.present.next(0); ok && yield(e, &s.values[e]); {
			e, ok = s.present.next(e + 1)
		}
	}
}
