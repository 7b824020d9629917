package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func init() {
	parts["step"] = part{
		summary: "How a step's time grows with the scene, and what a tick allocates",
		scenes: func(s settings) []scene {
			return []scene{
				{"one step of the shooter", stepTime},
				{"a steady tick, swarm=100", func(t rig.T, out *table) { tickAllocations(t, out, s.lasting(30*time.Second)) }},
			}
		},
	}
}

func stepTime(t rig.T, out *table) {
	results := goBench(t, "./pkg/games/shooter", "^BenchmarkSwarm$/^step$", "-count=5", "-benchtime=300ms")
	// Other work on the machine only ever adds time.
	fastest := func(swarm int) float64 {
		runs := results[fmt.Sprintf("Swarm/step/swarm=%d", swarm)]["ns/op"]
		if len(runs) == 0 {
			t.Fatalf("swarm=%d was not measured: %v", swarm, results)
		}
		return slices.Min(runs) / 1000
	}
	small, large := fastest(100), fastest(1000)
	out.note("swarm=100, swarm=1000", fmt.Sprintf("%.1f µs, %.1f µs", small, large))
	out.row("the second over the first", fmt.Sprintf("%.1f×", large/small), "at most 10×", large <= 10*small)
}

func tickAllocations(t rig.T, out *table, duration time.Duration) {
	seconds := fmt.Sprintf("-benchtime=%dx", duration/time.Second)
	mean := goBench(t, "./roomd/host", "^BenchmarkTickAllocations$", seconds)["TickAllocations"]["allocs/tick"][0]
	out.row("heap allocations, mean", fmt.Sprintf("%.3f", mean), "none", mean == 0)
}
