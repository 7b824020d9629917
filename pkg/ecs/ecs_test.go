package ecs_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/ecs"
)

// The model is two maps, which have no history. The registry must match it
// whether or not it is rebuilt, in any order, along the way.
func TestRegistryMatchesAModelWithNoHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		world := new(ecs.Registry)
		store := ecs.NewStore[int](world)
		alive, values := map[ecs.Entity]bool{}, map[ecs.Entity]int{}
		slot := rapid.Map(rapid.IntRange(0, 200), func(n int) ecs.Entity { return ecs.Entity(n) })
		t.Repeat(map[string]func(*rapid.T){
			"create": func(t *rapid.T) {
				for range rapid.IntRange(1, 70).Draw(t, "count") {
					var want ecs.Entity
					for alive[want] {
						want++
					}
					if got := world.Create(); got != want {
						t.Fatalf("created %d, want %d", got, want)
					}
					alive[want] = true
				}
			},
			"destroy": func(t *rapid.T) {
				e := slot.Draw(t, "entity")
				world.Destroy(e)
				delete(alive, e)
				delete(values, e)
			},
			"set": func(t *rapid.T) {
				if e := slot.Draw(t, "entity"); alive[e] {
					values[e] = rapid.Int().Draw(t, "value")
					store.Set(e, values[e])
				}
			},
			"remove": func(t *rapid.T) {
				e := slot.Draw(t, "entity")
				store.Remove(e)
				delete(values, e)
			},
			"rebuild": func(t *rapid.T) {
				world = new(ecs.Registry)
				store = ecs.NewStore[int](world)
				for _, e := range rapid.Permutation(slices.Sorted(maps.Keys(alive))).Draw(t, "order") {
					if err := world.CreateAt(e); err != nil {
						t.Fatal(err)
					}
					if value, has := values[e]; has {
						store.Set(e, value)
					}
				}
			},
			"": func(t *rapid.T) {
				want := slices.Sorted(maps.Keys(alive))
				if got := slices.Collect(world.All()); !slices.Equal(got, want) || world.Len() != len(want) {
					t.Fatalf("entities are %v (%d), want %v", got, world.Len(), want)
				}
				var visited []ecs.Entity
				for e, value := range store.All() {
					if *value != values[e] || value != store.Get(e) {
						t.Fatalf("entity %d has %d, want %d", e, *value, values[e])
					}
					visited = append(visited, e)
				}
				if want = slices.Sorted(maps.Keys(values)); !slices.Equal(visited, want) || store.Len() != len(want) {
					t.Fatalf("visited %v (%d), want %v", visited, store.Len(), want)
				}
				e := slot.Draw(t, "probe")
				if _, has := values[e]; store.Has(e) != has || (store.Get(e) != nil) != has || world.Alive(e) != alive[e] {
					t.Fatalf("wrong answer about entity %d", e)
				}
			},
		})
	})
}

func TestALoopSeesChangesAheadOfIt(t *testing.T) {
	var world ecs.Registry
	store := ecs.NewStore[int](&world)
	for range 3 {
		store.Set(world.Create(), 0)
	}
	var visited []ecs.Entity
	for e := range store.All() {
		if visited = append(visited, e); e == 0 {
			store.Set(world.Create(), 0)
			world.Destroy(1)
		}
	}
	if want := []ecs.Entity{0, 2, 3}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v", visited, want)
	}
}

func TestMisuseIsRefused(t *testing.T) {
	var world ecs.Registry
	if world.CreateAt(ecs.MaxEntities) == nil {
		t.Error("made an entity past the limit")
	}
	defer func() {
		if recover() == nil {
			t.Error("gave a component to an entity that does not exist")
		}
	}()
	ecs.NewStore[int](&world).Set(0, 1)
}

func TestSteadyUseDoesNotAllocate(t *testing.T) {
	var world ecs.Registry
	store := ecs.NewStore[[4]int](&world)
	churn := func() {
		for range 500 {
			store.Set(world.Create(), [4]int{})
		}
		for e := range store.All() {
			world.Destroy(e)
		}
	}
	if allocs := testing.AllocsPerRun(1, churn); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
