package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// losses is how many times a node is lost, in each way.
const losses = 3

func init() {
	parts["cluster"] = part{summary: "Moves, lost nodes and the cost of a cluster, with two hubs on PostgreSQL", scenes: clusterScenes}
}

func clusterScenes(s settings) []scene {
	moves, times := fmt.Sprintf(", %d times", s.Trials), fmt.Sprintf(", %d times", losses)
	return []scene{
		{"move a room" + moves, func(t rig.T, out *table) { moveRoom(t, out, s.Trials) }},
		{"move a room at 100 ms round trip" + moves, func(t rig.T, out *table) { moveRoom(t, out, s.Trials, "--rtt", "100ms") }},
		{"move a room at 100 ms, 5% loss" + moves, func(t rig.T, out *table) { moveRoom(t, out, s.Trials, "--rtt", "100ms", "--loss", "0.05") }},
		{"drain a hub with 20 rooms", drainHub},
		{"kill a hub and its rooms for good" + times, func(t rig.T, out *table) { loseNode(t, out, syscall.SIGKILL) }},
		{"silence a hub and its rooms" + times, func(t rig.T, out *table) { loseNode(t, out, syscall.SIGSTOP) }},
		{"what 20 rooms cost the database", func(t rig.T, out *table) { databaseCost(t, out, s.lasting(20*time.Second)) }},
		{"a hub's work for one change of the list", listCost},
	}
}

// database is a PostgreSQL server of Debian's making, on loopback, that syncs its writes.
type database struct {
	t    rig.T
	url  string
	made int
}

func startDatabase(t rig.T) *database {
	rig.Need(t, "pg_virtualenv", "psql")
	cmd := exec.Command("pg_virtualenv", "-t", "-o", "fsync=on", "-c", "--encoding=UTF8 --locale=C",
		"sh", "-c", `echo "postgres://$PGUSER:$PGPASSWORD@127.0.0.1:$PGPORT/"; exec cat`)
	keep, err := cmd.StdinPipe()
	rig.Check(t, err)
	output, err := cmd.StdoutPipe()
	rig.Check(t, err)
	rig.Check(t, cmd.Start())
	t.Cleanup(func() { _, _ = keep.Close(), cmd.Wait() }) // It removes the server when its command ends.
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "postgres://") {
			return &database{t: t, url: lines.Text()}
		}
	}
	t.Fatalf("pg_virtualenv started no server")
	return nil
}

func (d *database) ask(name, query string) string {
	return strings.TrimSpace(rig.Must(d.t, exec.Command("psql", "-XAtc", query, d.url+name)))
}

func (d *database) number(name, query string) float64 {
	n, err := strconv.ParseFloat(d.ask(name, query), 64)
	rig.Check(d.t, err)
	return n
}

// hubs prepares two hubs on a fresh database, and starts the first.
func (d *database) hubs() (a, b *rig.Hub, name string) {
	d.made++
	name = fmt.Sprint("cluster", d.made)
	d.ask("postgres", "CREATE DATABASE "+name)
	options := rig.HubOptions{Args: []string{"--database", d.url + name}}
	return rig.StartHub(d.t, options), rig.NewHub(d.t, options), name
}

func join(t rig.T, a, b *rig.Hub) {
	b.Start()
	rig.Eventually(t, "the hubs to hear each other", func() bool {
		return strings.Count(a.Ctl("hubs", "--json")+b.Ctl("hubs", "--json"), `"state": "up"`) == 4
	})
}

func moveRoom(t rig.T, out *table, times int, line ...string) {
	a, b, _ := startDatabase(t).hubs()
	join(t, a, b)
	bots, room := startMatch(a, line...)
	var gaps []time.Duration
	for range times {
		gaps = append(gaps, gapOf(bots, func() { a.Ctl("room", "move", strconv.Itoa(room.ID)) }))
	}
	out.atMost("gap, longest", slices.Max(gaps), 500*time.Millisecond)
	out.note("gap, median", millis(percentile(gaps, 50)))
	out.unharmed(bots.Stop())
}

func drainHub(t rig.T, out *table) {
	const rooms = 20
	a, b, _ := startDatabase(t).hubs()
	bots := a.Bots(rig.Swarm(100, "--rooms", strconv.Itoa(rooms))...)
	bots.WaitPlay(rooms*players, stepsPerSecond)
	join(t, a, b)
	var took time.Duration
	gap := gapOf(bots, func() {
		began := time.Now()
		a.Ctl("drain")
		took = time.Since(began)
	})
	b.WaitPlaying(rooms)
	out.note("until the hub has stopped", millis(took))
	out.atMost("gap, longest", gap, 500*time.Millisecond)
	out.unharmed(bots.Stop())
}

// loseNode's bots are given only the first hub's address. A stopped process stands
// for a machine that has vanished, since nothing tells its peers.
func loseNode(t rig.T, out *table, signal syscall.Signal) {
	server := startDatabase(t)
	var silence, rewind time.Duration
	dropped := 0
	for range losses {
		a, b, _ := server.hubs()
		join(t, a, b)
		bots, _ := startMatch(a)
		time.Sleep(5*time.Second + rand.N(4*time.Second)) // to fall anywhere between checkpoints
		pids := append([]int{a.PID()}, a.RoomPIDs()...)
		for _, pid := range pids {
			rig.Check(t, syscall.Kill(pid, signal))
		}
		struck := time.Now()
		time.Sleep(aftermath)
		bots.WaitPlay(players, stepsPerSecond)
		for _, snapshots := range bots.Trace() {
			i := slices.IndexFunc(snapshots, func(s rig.Snapshot) bool { return s.At.After(struck.Add(aftermath)) })
			silence = max(silence, snapshots[i].At.Sub(struck))
			rewind = max(rewind, time.Duration(snapshots[i-1].Step-snapshots[i].Step)*time.Second/stepsPerSecond)
		}
		dropped += bots.Stop().Dropped
		a.KillAll()
		b.KillAll()
	}
	out.atMost("until all play on, longest", silence, 15*time.Second)
	out.atMost("rewind, longest", rewind, 10*time.Second)
	out.row("drops", strconv.Itoa(dropped), "none", dropped == 0)
}

func databaseCost(t rig.T, out *table, length time.Duration) {
	const rooms = 20
	server := startDatabase(t)
	a, b, name := server.hubs()
	join(t, a, b)
	bots := a.Bots(rig.Swarm(100, "--rooms", strconv.Itoa(rooms))...)
	bots.WaitPlay(rooms*players, 10*stepsPerSecond)
	var pids []int
	for pid := range strings.FieldsSeq(server.ask(name, `SELECT pid FROM pg_stat_activity WHERE backend_type NOT LIKE '%worker' AND pid <> pg_backend_pid()`)) {
		n, err := strconv.Atoi(pid)
		rig.Check(t, err)
		pids = append(pids, n)
	}
	const position = `SELECT pg_current_wal_lsn() - '0/0'`
	logged, began := server.number(name, position), time.Now()
	serverCPU, hubCPU := runTime(t, pids), cpuTime(t, a.PID(), b.PID())
	time.Sleep(length)
	each := time.Since(began).Seconds() * rooms
	out.note("the server's CPU, for each room", fmt.Sprintf("%.2f ms/s", (runTime(t, pids)-serverCPU).Seconds()*1000/each))
	out.note("both hubs' CPU, for each room", fmt.Sprintf("%.2f ms/s", (cpuTime(t, a.PID(), b.PID())-hubCPU).Seconds()*1000/each))
	out.note("its log, for each room", fmt.Sprintf("%.2f kB/s", (server.number(name, position)-logged)/1000/each))
	out.note("a room's copy", fmt.Sprintf("%.1f kB", server.number(name, `SELECT avg(length(checkpoint) + length(summary)) FROM cluster_rooms`)/1000))
	out.unharmed(bots.Stop())
}

// runTime is cpuTime for another user's processes, which have one thread each.
func runTime(t rig.T, pids []int) (sum time.Duration) {
	for _, pid := range pids {
		var used time.Duration
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
		rig.Check(t, err)
		_, err = fmt.Sscan(string(text), &used)
		rig.Check(t, err)
		sum += used
	}
	return sum
}

func listCost(t rig.T, out *table) {
	merging := goBench(t, "./hub/internal/cluster", "^BenchmarkRooms$", "-count=3")
	listing := goBench(t, "./hub/internal/lobby", "^BenchmarkRefresh$", "-count=3")
	for _, rooms := range []int{250, 2500, 25000} {
		merge, list := merging[fmt.Sprint("Rooms/", rooms)], listing[fmt.Sprint("Refresh/", rooms)]
		out.note(fmt.Sprintf("among %d rooms", rooms), fmt.Sprintf("%.1f ms, and a list of %.0f kB",
			(slices.Min(merge["ns/op"])+slices.Min(list["ns/op"]))/1e6, list["list-bytes"][0]/1000))
	}
}
