package main

import (
	"fmt"
	"strings"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func init() {
	parts["frame"] = part{
		summary: "What the desktop client's frame takes, with SDL's software renderer at 1280x720",
		scenes: func(settings) []scene {
			return []scene{
				{"the whole campaign, four bots", func(t rig.T, out *table) { frameTime(t, out, "Campaign", "1x") }},
				{"the whole client, swarm=100", func(t rig.T, out *table) { frameTime(t, out, "Swarm/swarm=100", "600x") }},
				{"the whole client, swarm=400", func(t rig.T, out *table) { frameTime(t, out, "Swarm/swarm=400", "600x") }},
			}
		},
	}
}

func frameTime(t rig.T, out *table, name, count string) {
	display := "-exec=env " + strings.Join(rig.StartDisplay(t, "1280x720"), " ")
	figures := goBench(t, "./client/app", "^Benchmark"+name+"$", "-benchtime="+count, display)[name]
	if figures == nil {
		t.Fatalf("%s was not measured", name)
	}
	both := func(which string) string {
		return fmt.Sprintf("%.1f ms (%.1f ms of CPU)", figures[which+"-ms"][0], figures[which+"-cpu-ms"][0])
	}
	out.note("mean frame", both("mean"))
	out.row("in the busiest stretch", both("busiest"), "under 8 ms", figures["busiest-ms"][0] < 8)
}
