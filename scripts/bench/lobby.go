package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	smallCrowd, largeCrowd = 1_000, 10_000
	// listedRooms are open beside the one that plays.
	listedRooms = 15
	// While it measures, the benchmark asks for the list and chats this often.
	listEvery, chatEvery = 20 * time.Millisecond, 5 * time.Second
	// loginPatience is for the whole crowd, each of whom costs a synced write.
	loginPatience = 15 * time.Minute
)

func init() {
	parts["lobby"] = part{
		summary: "A hub's memory, CPU and answers with 1,000 and 10,000 players logged in",
		scenes: func(s settings) []scene {
			return []scene{{"A crowded lobby", func(t rig.T, out *table) { crowdedLobby(t, out, s.noShorter(30*time.Second)) }}}
		},
	}
}

// crowdCost is what one connection adds to a hub's own cost.
type crowdCost struct {
	memoryKiB float64
	// login is the CPU time to let it in, and upkeep that for each second after,
	// both in seconds.
	login, upkeep float64
}

func crowdedLobby(t rig.T, out *table, length time.Duration) {
	// Noise and the collector's timing move a cost by this much between runs.
	const linear = 1.25
	small, large := holdCrowd(t, out, smallCrowd, length), holdCrowd(t, out, largeCrowd, length)
	growth := func(what string, small, large float64, unit string) {
		out.row(what, fmt.Sprintf("%.0f, %.0f %s: x%.2f", small, large, unit, large/small), fmt.Sprintf("at most x%g", linear), large/small <= linear)
	}
	growth("memory for each, among 1,000 and 10,000", small.memoryKiB, large.memoryKiB, "KiB")
	growth("CPU for each login", small.login*1e6, large.login*1e6, "µs")
	growth("CPU for each, a second", small.upkeep*1e6, large.upkeep*1e6, "µs")
}

func holdCrowd(t rig.T, out *table, crowd int, length time.Duration) crowdCost {
	ctx, hub := context.Background(), rig.StartHub(t, rig.HubOptions{})
	dial := func(name string) *player.Hub {
		client, err := player.Dial(ctx, hub.Addr, player.HubOptions{Name: name})
		rig.Check(t, err)
		t.Cleanup(client.Close)
		return client
	}
	for i := range listedRooms {
		_, err := dial(fmt.Sprint("Owner ", i)).Create(ctx, fmt.Sprint("Room ", i), "shooter", nil, player.RoomOptions{})
		rig.Check(t, err)
	}
	asker, bots := dial("Asker"), hub.Bots(rig.Swarm(100)...)
	bots.WaitPlay(4, 60)
	_, ownUpkeep := browse(t, hub, asker, length/3)
	ownMemory, ownCPU, present := peakMemory(t, hub.PID()), cpuTime(t, hub.PID()), hub.Status().Players

	idle := hub.Bots("--idle", strconv.Itoa(crowd))
	var waited float64 // connection-seconds, for which the early ones cost their upkeep
	for start, polled := time.Now(), time.Now(); ; time.Sleep(time.Second) {
		last, err := asker.Who(ctx, "")
		rig.Check(t, err)
		waited, polled = waited+float64(last.Total-present)*time.Since(polled).Seconds(), time.Now()
		if last.Total == present+crowd {
			break
		}
		if time.Since(start) > loginPatience || idle.Stderr() != "" {
			t.Fatalf("only %d of %d logged in: %.500s", last.Total-present, crowd, idle.Stderr())
		}
	}
	login := cpuTime(t, hub.PID()) - ownCPU

	from := time.Now()
	answers, upkeep := browse(t, hub, asker, length)
	gap, memory := bots.Trace().Gap(from, time.Now()), peakMemory(t, hub.PID())
	held := -present
	for _, p := range hub.Players() {
		if p.State != "away" {
			held++
		}
	}
	out.row("connections held", strconv.Itoa(held), strconv.Itoa(crowd), held == crowd)
	out.row("  the hub's peak memory", fmt.Sprintf("%.0f MiB", memory), "at most 900 MiB", memory <= 900)
	out.atMost("  a room list, 99th percentile", percentile(answers, 99), 20*time.Millisecond)
	out.note("  a room list, median", fmt.Sprintf("%.2f ms of %d", percentile(answers, 50).Seconds()*1000, len(answers)))
	out.atMost("  the match's longest gap", gap, 150*time.Millisecond)
	out.unharmed(bots.Stop())
	idle.Kill()
	hub.Ctl("shutdown")
	n := float64(crowd)
	each := (upkeep - ownUpkeep).Seconds() / n
	return crowdCost{(memory - ownMemory) * 1024 / n, (login.Seconds() - waited*each) / n, each}
}

// browse asks for the room list again and again, and now and then speaks to the
// whole lobby. It returns the answers' times, and the hub's CPU time a second.
func browse(t rig.T, hub *rig.Hub, asker *player.Hub, length time.Duration) (answers []time.Duration, cpu time.Duration) {
	ctx, start, before := context.Background(), time.Now(), cpuTime(t, hub.PID())
	for spoke := start.Add(-chatEvery); time.Since(start) < length; time.Sleep(listEvery) {
		if time.Since(spoke) >= chatEvery {
			spoke = time.Now()
			rig.Check(t, asker.Say(ctx, "Anybody for a match?"))
		}
		asked := time.Now()
		rig.Check(t, asker.Refresh(ctx))
		answers = append(answers, time.Since(asked))
	}
	if rooms := asker.Rooms(); len(rooms) != listedRooms+1 || !slices.ContainsFunc(rooms, func(room lobby.Room) bool { return room.Phase == "playing" }) {
		t.Fatalf("the list is %+v", rooms)
	}
	return answers, time.Duration(float64(cpuTime(t, hub.PID())-before) / time.Since(start).Seconds())
}

var peakLine = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMemory returns the most that a process has ever had resident, in MiB.
func peakMemory(t rig.T, pid int) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := peakLine.FindSubmatch(text)
	if match == nil {
		t.Fatalf("process %d ended while it was being measured", pid)
	}
	kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
	rig.Check(t, err)
	return kibibytes / 1024
}
