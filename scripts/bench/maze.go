package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	mazePlayers = 8
	// mazeLimit is in kB/s per player.
	mazeLimit = 20.0
)

func init() {
	parts["maze"] = part{summary: "Traffic to each of the maze's eight players", scenes: func(s settings) []scene {
		add := func(title string, line ...string) scene {
			return scene{title, func(t rig.T, out *table) { measureMaze(t, out, s.noShorter(20*time.Second), line) }}
		}
		return []scene{
			add("maze, 8 players, clean line"),
			add("maze, 8 players, 100 ms, 10 ms jitter, 5% loss", "--rtt", "100ms", "--jitter", "10ms", "--loss", "0.05"),
		}
	}}
}

// measureMaze opens the watchers' view, so that one who is eliminated still gets a hunter's picture.
func measureMaze(t rig.T, out *table, duration time.Duration, line []string) {
	n := rig.NewNet(t)
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	n.Nft(`table ip traffic {
		counter down {}
		chain input {
			type filter hook input priority 0
			udp sport %d counter name down
		}
	}`, hub.Port+1)

	bots := hub.Bots(append([]string{"--game", "maze", "--players", strconv.Itoa(mazePlayers), "--option", "watch=open"}, line...)...)
	bots.WaitPlay(mazePlayers, 3*60) // the countdown, in which little moves
	before, start := n.Counters()["down"].Bytes, time.Now()
	time.Sleep(duration)
	down := float64(n.Counters()["down"].Bytes-before) / time.Since(start).Seconds() / mazePlayers / 1000
	report := bots.Stop()

	out.row("down, kB/s per player", fmt.Sprintf("%.2f", down), fmt.Sprintf("at most %.0f", mazeLimit), down <= mazeLimit)
	out.note("between views, median and 99th percentile", fmt.Sprintf("%.0f ms, %.0f ms", report.SnapshotGap.P50, report.SnapshotGap.P99))
	out.unharmed(report)
}
