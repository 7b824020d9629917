package main

import (
	"fmt"
	"math"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const players = 4

// tolerance is how far the bots' count of bytes may be from the kernel's,
// beyond the share that their simulated line loses in between.
const tolerance = 0.03

type traffic struct {
	swarm    int
	line     []string
	loss     float64
	down, up float64 // targets in kB/s per player
}

func init() {
	parts["bandwidth"] = part{summary: "Traffic per player, by the bots' count and the kernel's", scenes: bandwidthScenes}
}

func bandwidthScenes(s settings) []scene {
	poor := []string{"--rtt", "100ms", "--jitter", "10ms", "--loss", "0.05"}
	add := func(title string, tr traffic) scene {
		return scene{title, func(t rig.T, out *table) { tr.measure(t, out, s.lasting(30*time.Second)) }}
	}
	return []scene{
		add("swarm=100, clean line", traffic{swarm: 100, down: 3.0, up: 2.5}),
		add("swarm=100, 100 ms, 10 ms jitter, 5% loss", traffic{swarm: 100, line: poor, loss: 0.05, down: 5.5, up: 3.0}),
		add("swarm=1000, clean line", traffic{swarm: 1000, down: 10, up: 2.5}),
	}
}

func (tr traffic) measure(t rig.T, out *table, duration time.Duration) {
	n := rig.NewNet(t)
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	n.Nft(`table ip traffic {
		counter down {}; counter up {}
		chain input {
			type filter hook input priority 0
			udp sport %[1]d counter name down
			udp dport %[1]d counter name up
		}
	}`, hub.Port+1)

	bots := hub.Bots(rig.Swarm(tr.swarm, tr.line...)...)
	bots.WaitPlay(players, 1)
	time.Sleep(duration)
	report := bots.Stop()
	counters := n.Counters()

	// The kernel has counted every byte, joining included. Dividing by the time
	// of play alone errs on the high side. The bots divide by all their time in
	// the room, so the check of one count against the other must too.
	var played time.Duration
	for _, snapshots := range bots.Trace() {
		played += snapshots[len(snapshots)-1].At.Sub(snapshots[0].At)
	}
	seated := played.Seconds() + players*report.Create.P50/1000
	judge := func(way string, byBots, limit float64) {
		byBots /= 1000
		kilobytes := float64(counters[way].Bytes) / 1000
		byKernel, worse := kilobytes/seated, max(byBots, kilobytes/played.Seconds())
		out.row(way+", kB/s per player", fmt.Sprintf("%.2f", worse), fmt.Sprintf("at most %.1f", limit), worse <= limit)
		allowed := tolerance + tr.loss
		out.row("  by the bots, by the kernel", fmt.Sprintf("%.2f, %.2f", byBots, byKernel),
			fmt.Sprintf("within %.0f%%", allowed*100), math.Abs(byBots-byKernel) <= allowed*byKernel)
	}
	judge("down", report.Down, tr.down)
	judge("up", report.Up, tr.up)
	out.note("entities in view, mean", fmt.Sprintf("%.0f", report.Entities))
	out.unharmed(report)
}
