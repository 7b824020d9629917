package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	costRooms = 20
	// longestWindow keeps the warm-up and the window within the floor's minute.
	longestWindow = 40 * time.Second
	// warmUp lets a compiler settle, buffers grow and two checkpoints pass.
	warmUp = 10 * time.Second
	// memoryTarget is in MiB of PSS for each room.
	memoryTarget = 6.0
)

func init() {
	parts["cost"] = part{
		summary: "CPU, memory and traffic for each of 20 rooms, beside the peers",
		scenes: func(s settings) []scene {
			return []scene{{fmt.Sprintf("%d rooms, beside the peers", costRooms), func(t rig.T, out *table) { compareCosts(t, out, s) }}}
		},
	}
}

// cost is that of one room in one round.
type cost struct {
	cpu    float64 // ms per second
	memory float64 // MiB
	down   float64 // kB/s per player
}

// A contender is a server, and what it cost in each round.
type contender struct {
	name   string
	round  func(rig.T) cost
	rounds []cost
}

// each returns one figure from each round.
func (c *contender) each(figure func(cost) float64) (values []float64) {
	for _, round := range c.rounds {
		values = append(values, figure(round))
	}
	return values
}

var (
	cpuOf    = func(c cost) float64 { return c.cpu }
	memoryOf = func(c cost) float64 { return c.memory }
	downOf   = func(c cost) float64 { return c.down }
)

func compareCosts(t rig.T, out *table, s settings) {
	window, where := min(s.lasting(10*time.Second), longestWindow), machine()
	var reports []rig.Report
	var roomMemory, sortieRate, colyseusRate []float64
	recording := true

	sortie := &contender{name: "Sortie", round: func(t rig.T) cost {
		n := rig.NewNet(t)
		hub, bots := startRooms(t, n, costRooms)
		rig.Eventually(t, "the hub's spare to start", func() bool { return len(hub.SparePIDs()) == 1 })
		from := time.Now().Add(min(warmUp, window))
		c := measureCost(t, n, hub.Port, window, serverPIDs(hub))
		roomMemory = append(roomMemory, pss(t, hub.RoomPIDs()...)/costRooms)
		recording = recording && recordsReplays(hub)
		reports = append(reports, bots.Stop())
		sortieRate = append(sortieRate, bots.Trace().SlowestRate(from, from.Add(window)))
		return c
	}}
	all := []*contender{sortie}
	var least, positions *contender
	if f := prepareFloor(t, out); f != "" {
		least = &contender{name: "floor (no game)", round: func(t rig.T) cost {
			n := rig.NewNet(t)
			return measureCost(t, n, peerPort, window, f.start(t, n, costRooms))
		}}
		all = append(all, least)
	}
	if peer := prepareColyseus(t, out); peer != "" {
		with := func(env ...string) func(rig.T) cost {
			return func(t rig.T) cost {
				n := rig.NewNet(t)
				run := peer.start(t, n, costRooms, env...)
				c := measureCost(t, n, peerPort, window, []int{run.server})
				colyseusRate = append(colyseusRate, percentile(run.figures(t, "ticks/s"), 50))
				return c
			}
		}
		positions = &contender{name: "Colyseus, positions", round: with()}
		all = append(all, positions, &contender{name: "Colyseus, paths", round: with("TRAJ=1")})
	}

	// They take turns, so that a slow spell of the machine falls on all alike.
	for range s.Rounds {
		for _, c := range all {
			if !rig.Run(func(t rig.T) { c.rounds = append(c.rounds, c.round(t)) }) {
				t.Fatalf("%s could not be measured", c.name)
			}
		}
	}

	median := func(c *contender, figure func(cost) float64) float64 { return percentile(c.each(figure), 50) }
	for _, c := range all {
		out.note(c.name, fmt.Sprintf("%.1f ms/s (%.1f to %.1f), %.1f MiB, %.1f kB/s down", median(c, cpuOf),
			slices.Min(c.each(cpuOf)), slices.Max(c.each(cpuOf)), median(c, memoryOf), median(c, downOf)))
	}
	over := func(peer *contender, limit float64) {
		if peer != nil {
			ratio := median(sortie, cpuOf) / median(peer, cpuOf)
			out.row("CPU over that of "+peer.name, fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("at most %g×", limit), ratio <= limit)
		}
	}
	over(least, 2)
	over(positions, 0.5)
	// A server that is starved of CPU skips work, and so looks cheap.
	keptUp := func(name string, rates []float64, least float64) {
		slowest := slices.Min(rates)
		out.row(name+" kept up: its steps a second", fmt.Sprintf("%.1f", slowest), fmt.Sprintf("at least %g", least), slowest >= least)
	}
	keptUp("Sortie", sortieRate, 59)
	if positions != nil {
		keptUp("Colyseus", colyseusRate, 50)
	}
	judgeMemory(out, "a room's own memory", percentile(roomMemory, 50))
	out.row("replays were being recorded", strconv.FormatBool(recording), "true", recording)
	out.unharmed(reports...)

	if s.Plot != "" {
		caption := fmt.Sprintf("%d rooms of 4 players. Bars are medians of %d × %v, and lines their range. Shorter is better.", costRooms, s.Rounds, window)
		rig.Check(t, os.WriteFile(s.Plot, plotCosts(all, caption, where), 0o644))
		out.note("the plot", s.Plot)
	}
}

// startRooms starts a hub, and returns once its rooms are all playing.
func startRooms(t rig.T, n *rig.Net, rooms int) (*rig.Hub, *rig.Bots) {
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	bots := hub.Bots(rig.Swarm(100, "--rooms", strconv.Itoa(rooms))...)
	bots.WaitPlay(rooms*players, 1)
	return hub, bots
}

// serverPIDs lists all of a hub's processes.
func serverPIDs(hub *rig.Hub) []int {
	return slices.Concat(hub.RoomPIDs(), hub.SparePIDs(), []int{hub.PID()})
}

func recordsReplays(hub *rig.Hub) bool {
	return slices.ContainsFunc(hub.Files(), func(path string) bool { return strings.HasSuffix(path, control.RecordingSuffix) })
}

func judgeMemory(out *table, what string, mebibytes float64) {
	out.row(what, fmt.Sprintf("%.2f MiB", mebibytes), fmt.Sprintf("at most %g MiB", memoryTarget), mebibytes <= memoryTarget)
}

// measureCost measures every server in the same way. It sends from port, or
// from those just above.
func measureCost(t rig.T, n *rig.Net, port int, window time.Duration, pids []int) cost {
	time.Sleep(min(warmUp, window))
	n.Nft(`table ip traffic {
		counter down {}
		chain input {
			type filter hook input priority 0
			th sport %d-%d counter name down
		}
	}`, port, port+costRooms)
	sent := n.Counters()["down"].Bytes
	from, used := time.Now(), cpuTime(t, pids...)
	time.Sleep(window)
	used, elapsed := cpuTime(t, pids...)-used, time.Since(from)
	sent, counted := n.Counters()["down"].Bytes-sent, time.Since(from)
	if sent == 0 {
		t.Fatalf("the server sent nothing in %v", window)
	}
	return cost{
		cpu:    used.Seconds() * 1000 / elapsed.Seconds() / costRooms,
		memory: pss(t, pids...) / costRooms,
		down:   float64(sent) / 1000 / counted.Seconds() / (costRooms * players),
	}
}
