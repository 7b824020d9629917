package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	stepsPerSecond = 60
	// aftermath is how long after a fault a gap is still blamed on it.
	aftermath = time.Second
	// ripple is half the time between two snapshots. A gap that exceeds the
	// usual by less has not cost a player a snapshot.
	ripple = 25 * time.Millisecond
)

func init() {
	parts["faults"] = part{summary: "What players notice when a room or the hub dies, hangs or is upgraded", scenes: faultScenes}
}

func faultScenes(s settings) []scene {
	times := fmt.Sprintf(", %d times", s.Trials)
	return []scene{
		{"kill -9 a room" + times, func(t rig.T, out *table) {
			gaps, report := strikeRoom(t, syscall.SIGKILL, s.Trials)
			out.gaps(gaps, 150*time.Millisecond)
			out.unharmed(report)
		}},
		{"kill -9 a room at 100 ms round trip" + times, func(t rig.T, out *table) {
			gaps, report := strikeRoom(t, syscall.SIGKILL, s.Trials, "--rtt", "100ms")
			out.gaps(gaps, 400*time.Millisecond)
			out.unharmed(report)
		}},
		{"restart onto a changed build" + times, func(t rig.T, out *table) { upgrade(t, out, s.Trials) }},
		{"restart onto a broken build", brokenUpgrade},
		{"kill -9 the hub, then start it", killHub},
		{"SIGSTOP a room, 3 times", func(t rig.T, out *table) {
			gaps, report := strikeRoom(t, syscall.SIGSTOP, 3)
			out.atMost("gap, longest", slices.Max(gaps), 3*time.Second)
			out.unharmed(report)
		}},
		{"kill -9 a room whose journal was deleted", loseJournal},
		{"kill -9 the hub and 10 rooms, then start it", killEverything},
		{"a room's UDP port is blocked", blockedPort},
	}
}

func startMatch(hub *rig.Hub, line ...string) (*rig.Bots, rig.Room) {
	bots := hub.Bots(rig.Swarm(100, line...)...)
	bots.WaitPlay(players, stepsPerSecond)
	return bots, hub.WaitPlaying(1)[0]
}

// gapOf returns the longest gap that a fault causes. It forks nothing while it
// watches, so as not to compete with the recovery.
func gapOf(bots *rig.Bots, fault func()) time.Duration {
	time.Sleep(rand.N(2 * time.Second)) // to fall anywhere between ticks and checkpoints
	from := time.Now()
	fault()
	time.Sleep(aftermath)
	bots.WaitPlay(players, 1)
	to := time.Now()
	return bots.Trace().Gap(from, to)
}

func strikeRoom(t rig.T, signal syscall.Signal, times int, line ...string) ([]time.Duration, rig.Report) {
	hub := rig.StartHub(t, rig.HubOptions{})
	bots, room := startMatch(hub, line...)
	var gaps []time.Duration
	for range times {
		gaps = append(gaps, gapOf(bots, func() { hub.Strike(room, signal) }))
		room = hub.WaitReplaced(room)
	}
	return gaps, bots.Stop()
}

// upgrade needs a fresh match for each trial, because there is no way back.
func upgrade(t rig.T, out *table, trials int) {
	rig.Binary(t, "roomd-next")
	hub := rig.StartHub(t, rig.HubOptions{})
	var gaps []time.Duration
	var reports []rig.Report
	for range trials {
		hub.InstallRoomd("roomd")
		bots, room := startMatch(hub)
		hub.InstallRoomd("roomd-next")
		gaps = append(gaps, gapOf(bots, func() { hub.Ctl("room", "restart", strconv.Itoa(room.ID)) }))
		hub.WaitReplaced(room)
		reports = append(reports, bots.Stop())
		hub.WaitEmpty()
	}
	out.gaps(gaps, 150*time.Millisecond)
	out.unharmed(reports...)
}

func brokenUpgrade(t rig.T, out *table) {
	hub := rig.NewHub(t, rig.HubOptions{})
	hub.InstallRoomd("roomd-next")
	hub.Start()
	bots, _ := startMatch(hub)
	try := func(build string) {
		var result rig.Result
		gap := gapOf(bots, func() { result = hub.TryCtl("room", "restart", "1") })
		out.row("a build that "+build, fmt.Sprintf("exit %d, gap %s", result.Code, millis(gap)), "exit 1, plays on", result.Code == 1)
	}
	hub.InstallBrokenRoomd()
	try("does not start")
	hub.InstallRoomd("roomd")
	try("cannot load the match")
	out.unharmed(bots.Stop())
}

func killHub(t rig.T, out *table) {
	hub := rig.StartHub(t, rig.HubOptions{})
	bots, room := startMatch(hub)
	from := time.Now()
	time.Sleep(5 * time.Second)
	to := time.Now()
	usual := bots.Trace().Gap(from, to)

	gap := gapOf(bots, func() {
		hub.Kill()
		time.Sleep(3 * time.Second)
		hub.Launch()
	})
	out.note("longest gap before the fault", millis(usual))
	out.atMost("longest gap during it", gap, usual+ripple)
	rig.Eventually(t, "the hub to answer", func() bool { return hub.TryCtl("status").Code == 0 })
	adopted := hub.WaitPlaying(1)[0]
	out.row("the room's pid before and after", fmt.Sprintf("%d, %d", room.PID, adopted.PID), "the same", room.PID == adopted.PID)
	out.note("gap when the room is then killed", millis(gapOf(bots, func() { hub.Strike(adopted, syscall.SIGKILL) })))
	hub.WaitReplaced(adopted)
	out.unharmed(bots.Stop())
}

func loseJournal(t rig.T, out *table) {
	hub := rig.StartHub(t, rig.HubOptions{})
	bots, room := startMatch(hub)
	hub.KillWithoutJournal(room)
	hub.WaitReplaced(room)
	bots.WaitPlay(players, stepsPerSecond)
	report := bots.Stop()
	out.row("rewinds that the bots counted", strconv.Itoa(report.Rewinds), "one for each bot", report.Rewinds >= players)
	out.row("drops", strconv.Itoa(report.Dropped), "none", report.Dropped == 0)
}

func killEverything(t rig.T, out *table) {
	const rooms = 10
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots(rig.Swarm(100, "--rooms", strconv.Itoa(rooms))...)
	bots.WaitPlay(rooms*players, 3*stepsPerSecond)
	hub.KillAll()
	time.Sleep(2*time.Second + rand.N(time.Second)) // the players have begun to back off

	started := time.Now()
	hub.Launch()
	time.Sleep(aftermath)
	bots.WaitPlay(rooms*players, stepsPerSecond)
	resumed, ok := bots.Trace().Resumed(started)
	if !ok {
		t.Fatalf("a bot never saw a later step")
	}
	out.atMost("from its start until all 40 players play", resumed.Sub(started), time.Second)
	out.unharmed(bots.Stop())
}

func blockedPort(t rig.T, out *table) {
	n := rig.NewNet(t)
	hub := rig.StartHub(t, rig.HubOptions{Net: n})
	n.Nft(`table ip firewall {
		chain input { type filter hook input priority 0; meta l4proto udp drop; }
	}`)
	rig.Binary(t, "sortie-bot")
	started := time.Now()
	bots := hub.Bots("--players", "1")
	said := bots.Wait().Stderr
	out.atMost("from the client's start until it gives up", time.Since(started), 5*time.Second)
	addr := fmt.Sprintf("127.0.0.1:%d", hub.Port+1)
	out.row("it names the host and port", strconv.FormatBool(strings.Contains(said, addr)), "true", strings.Contains(said, addr))
}
