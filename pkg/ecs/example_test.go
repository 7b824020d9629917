package ecs_test

import (
	"fmt"

	"github.com/sortie/sortie/pkg/ecs"
)

// A system ranges over its rarest component and looks up the others.
func Example() {
	type position struct{ X int }
	type velocity struct{ X int }

	var world ecs.Registry
	positions, velocities := ecs.NewStore[position](&world), ecs.NewStore[velocity](&world)
	rock, ship := world.Create(), world.Create()
	positions.Set(rock, position{X: 50})
	positions.Set(ship, position{X: 10})
	velocities.Set(ship, velocity{X: 3})

	for e, v := range velocities.All() {
		if p := positions.Get(e); p != nil {
			p.X += v.X
		}
	}
	fmt.Println(positions.Get(rock).X, positions.Get(ship).X)
	// Output: 50 13
}

// A loop may destroy entities as it goes.
func ExampleStore_All() {
	var world ecs.Registry
	health := ecs.NewStore[int](&world)
	for _, points := range []int{1, 5, 1, 2} {
		health.Set(world.Create(), points)
	}
	for e, points := range health.All() {
		if *points--; *points == 0 {
			world.Destroy(e)
		}
	}
	for e, points := range health.All() {
		fmt.Println("entity", e, "has", *points)
	}
	// Output:
	// entity 1 has 4
	// entity 3 has 1
}

// A save needs only the slots and their components.
func ExampleRegistry_CreateAt() {
	var restored ecs.Registry
	for _, saved := range []ecs.Entity{3, 0, 3} {
		if err := restored.CreateAt(saved); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println(restored.Create(), restored.Create(), restored.Create())
	// Output:
	// entity 3 exists already
	// 1 2 4
}
