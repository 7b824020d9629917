package main

import (
	"context"
	"fmt"
	"time"

	"github.com/sortie/sortie/pkg/games/banqi"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// idleTarget is in milliseconds of CPU for each second.
const idleTarget = 1.0

func init() {
	parts["banqi"] = part{
		summary: "What a turn-based room costs while its players think, and how its bots play",
		scenes: func(s settings) []scene {
			return []scene{
				{"a banqi match in which nobody moves", func(t rig.T, out *table) { idleBanqi(t, out, s.lasting(30*time.Second)) }},
				{"banqi's bots, 30 games each", banqiBots},
			}
		},
	}
}

func idleBanqi(t rig.T, out *table, window time.Duration) {
	hub, ctx := rig.StartHub(t, rig.HubOptions{}), context.Background()
	var seats [banqi.Seats]*player.Room
	for i := range seats {
		login, err := player.Dial(ctx, hub.Addr, player.HubOptions{Name: fmt.Sprint("thinker", i)})
		rig.Check(t, err)
		t.Cleanup(login.Close)
		if i == 0 {
			seats[i], err = login.Create(ctx, "Idle", banqi.Name, map[string]string{"clock": "10800"}, player.RoomOptions{})
		} else {
			seats[i], err = login.Join(ctx, hub.Rooms()[0].ID, player.RoomOptions{})
		}
		rig.Check(t, err)
		rig.Check(t, seats[i].SetReady(ctx, true))
	}
	rig.Check(t, seats[0].Start(ctx))
	rig.Check(t, seats[0].Command(ctx, "FLIP a1"))
	pid := hub.WaitPlaying(1)[0].PID
	time.Sleep(min(window, warmUp))

	traffic := func() uint64 { return seats[0].Stats().BytesReceived + seats[0].Stats().BytesSent }
	began, before, bytesBefore := time.Now(), cpuTime(t, pid), traffic()
	time.Sleep(window)
	used, seconds := cpuTime(t, pid)-before, time.Since(began).Seconds()
	if state := seats[1].State(); state.Phase != play.Playing || state.Reconnecting || len(state.Seats) != banqi.Seats {
		t.Fatalf("the match did not last: %+v", state)
	}
	cost := used.Seconds() * 1000 / seconds
	out.row("the room's CPU for each second", fmt.Sprintf("%.2f ms", cost), fmt.Sprintf("under %.0f ms", idleTarget), cost < idleTarget)
	out.note("a player's traffic, both ways", fmt.Sprintf("%.0f bytes/s", float64(traffic()-bytesBefore)/seconds))
}

func banqiBots(t rig.T, out *table) {
	results, weaker := goBench(t, "./pkg/games/banqi", "^BenchmarkBot$", "-benchtime=1x"), "a greedy player"
	for _, level := range []string{"easy", "normal", "hard"} {
		r := results["Bot/"+level]
		out.note(level+" against "+weaker, fmt.Sprintf("won %.0f, drew %.0f, lost %.0f; %.1f ms for a turn of each",
			r["won"][0], r["drawn"][0], r["lost"][0], r["ms/round"][0]))
		weaker = level
	}
}
