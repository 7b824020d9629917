package main

import (
	"fmt"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const scaleRooms = 100

func init() {
	parts["scale"] = part{
		summary: "100 rooms and their 400 bots on this machine",
		scenes: func(s settings) []scene {
			window := s.noShorter(30 * time.Second)
			return []scene{
				{"100 rooms and 400 bots", func(t rig.T, out *table) { scale(t, out, window) }},
				{"100 rooms on Colyseus", func(t rig.T, out *table) {
					if peer := prepareColyseus(t, out); peer != "" {
						run := peer.start(t, rig.NewNet(t), scaleRooms)
						time.Sleep(min(warmUp, window) + window)
						out.note("steps a second in its first room, median", fmt.Sprintf("%.1f", percentile(run.figures(t, "ticks/s"), 50)))
					}
				}},
			}
		},
	}
}

func scale(t rig.T, out *table, window time.Duration) {
	hub, bots := startRooms(t, nil, scaleRooms)
	time.Sleep(min(warmUp, window))
	servers := serverPIDs(hub)
	from, serving, playing := time.Now(), cpuTime(t, servers...), cpuTime(t, bots.PID())
	time.Sleep(window)
	to, serving, playing := time.Now(), cpuTime(t, servers...)-serving, cpuTime(t, bots.PID())-playing
	report := bots.Stop()

	slowest := bots.Trace().SlowestRate(from, to)
	out.row("steps a second, slowest room", fmt.Sprintf("%.1f", slowest), "at least 59", slowest >= 59)
	gaps := bots.Trace().Gaps(from, to)
	out.atMost("snapshot gap, 99th percentile", percentile(gaps, 99), 100*time.Millisecond)
	out.note("gap, median and longest", millis(percentile(gaps, 50))+", "+millis(percentile(gaps, 100)))
	elapsed := to.Sub(from).Seconds()
	out.note("cores used by the servers, by the bots", fmt.Sprintf("%.2f, %.2f", serving.Seconds()/elapsed, playing.Seconds()/elapsed))
	out.unharmed(report)
}
