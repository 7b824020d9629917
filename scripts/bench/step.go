package main

import (
	"fmt"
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
	medians := goBench(t, "./pkg/games/shooter", "^BenchmarkStepGrowth$", "-benchtime=101x")["StepGrowth"]
	small, large, growth := medians["ns/small"][0]/1000, medians["ns/large"][0]/1000, medians["large/small"][0]
	out.note("swarm=100, swarm=1000", fmt.Sprintf("%.1f µs, %.1f µs", small, large))
	out.row("the second over the first", fmt.Sprintf("%.1f×", growth), "at most 10×", growth <= 10)
}

func tickAllocations(t rig.T, out *table, duration time.Duration) {
	seconds := fmt.Sprintf("-benchtime=%dx", duration/time.Second)
	mean := goBench(t, "./roomd/host", "^BenchmarkTickAllocations$", seconds)["TickAllocations"]["allocs/tick"][0]
	out.row("heap allocations, mean", fmt.Sprintf("%.3f", mean), "none", mean == 0)
}
