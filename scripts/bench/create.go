package main

import (
	"fmt"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func init() {
	parts["create"] = part{
		summary: "Time from a create request to the room's first snapshot",
		scenes: func(s settings) []scene {
			return []scene{
				{fmt.Sprintf("create %d rooms, one by one", s.Trials), func(t rig.T, out *table) { create(t, out, s.Trials) }},
				{"the same on Colyseus", func(t rig.T, out *table) {
					if peer := prepareColyseus(t, out); peer != "" {
						median := peer.start(t, rig.NewNet(t), s.Trials).figures(t, "p50")[0]
						out.note("to the first state, median", fmt.Sprintf("%.0f ms", median))
					}
				}},
			}
		},
	}
}

// create leaves each room playing while it makes the next.
func create(t rig.T, out *table, rooms int) {
	hub := rig.StartHub(t, rig.HubOptions{})
	var crews []*rig.Bots
	for range rooms {
		bots := hub.Bots(rig.Swarm(100)...)
		bots.WaitPlay(players, 1)
		crews = append(crews, bots)
	}
	var times []time.Duration
	for _, bots := range crews {
		report := bots.Stop()
		if report.Joined < players || report.Create.P50 == 0 {
			t.Fatalf("a room's creation was not measured: %+v", report)
		}
		times = append(times, time.Duration(report.Create.P50*float64(time.Millisecond)))
	}
	out.atMost("to the first snapshot, median", percentile(times, 50), 30*time.Millisecond)
	out.note("the hub's first room, and the slowest", millis(times[0])+", "+millis(percentile(times, 100)))
}
