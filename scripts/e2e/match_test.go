package e2e

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// oneSecond is a second of the shooter, in steps.
const oneSecond = 60

// startSwarm has four bots play an endless match in one room.
func startSwarm(t *testing.T, options rig.HubOptions) (*rig.Hub, *rig.Bots, rig.Room) {
	t.Helper()
	hub := rig.StartHub(t, options)
	bots := hub.Bots(rig.Swarm(100)...)
	bots.WaitPlay(4, oneSecond)
	return hub, bots, hub.WaitPlaying(1)[0]
}

func wantFlawless(t *testing.T, report rig.Report) {
	t.Helper()
	if !report.Flawless() {
		t.Errorf("want all joined, some events, and no drop, rewind, lost or repeated event; got %+v", report)
	}
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s does not say %q:\n%s", what, part, text)
		}
	}
}

func TestKillingOneRoomLeavesTheOther(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	doomed := hub.Bots(rig.Swarm(100)...)
	doomed.WaitPlay(4, 1)
	spared := hub.Bots(rig.Swarm(100)...)
	spared.WaitPlay(4, oneSecond)

	rooms := hub.WaitPlaying(2)
	for i, room := range rooms {
		if room.ID != i+1 || room.Port != hub.Port+i+1 || room.Players != 4 || room.Seats != 4 || room.Game != "shooter" {
			t.Errorf("want room %d of the shooter on port %d with 4 of 4 players, got %+v", i+1, hub.Port+i+1, room)
		}
	}
	if want := slices.Sorted(slices.Values([]int{rooms[0].PID, rooms[1].PID})); !slices.Equal(hub.RoomPIDs(), want) {
		t.Errorf("the room processes are %v, but the hub lists %v", hub.RoomPIDs(), want)
	}
	if status := hub.Status(); status.Rooms != 2 || status.Players != 8 || !status.Healthy {
		t.Errorf("status = %+v, want 2 rooms, 8 players and health", status)
	}
	seated := map[int]int{}
	for _, player := range hub.Players() {
		seated[player.Room]++
	}
	if seated[1] != 4 || seated[2] != 4 {
		t.Errorf("players by room = %v, want 4 in each", seated)
	}

	hub.Ctl("room", "kill", "1")
	if pids := hub.RoomPIDs(); !slices.Equal(pids, []int{rooms[1].PID}) {
		t.Errorf("after the kill the room processes are %v, want only %d", pids, rooms[1].PID)
	}
	if report := doomed.Report(); report.Dropped != 4 {
		t.Errorf("the killed room's bots report %+v, want 4 dropped", report)
	}
	wantText(t, "sortie-bot", doomed.Stderr(), play.ReasonKilled.String())

	spared.WaitPlay(4, 2*oneSecond)
	if left := hub.Rooms(); len(left) != 1 || left[0].PID != rooms[1].PID {
		t.Errorf("rooms = %+v, want only room 2 with pid %d", left, rooms[1].PID)
	}
	wantFlawless(t, spared.Stop())
}

func TestAnEmptyRoomIsReclaimed(t *testing.T) {
	t.Parallel()
	hub, bots, _ := startSwarm(t, rig.HubOptions{Net: rig.NewNet(t)})
	wantFlawless(t, bots.Stop())
	hub.WaitEmpty()
	if ports := hub.Options.Net.UDPPorts(); len(ports) > 0 {
		t.Errorf("UDP ports %v are still open", ports)
	}
	rig.Eventually(t, "the room's files to go", func() bool {
		return !slices.ContainsFunc(hub.Files(), func(path string) bool { return strings.Contains(path, "/rooms/") })
	})
}

func TestOfflineMatchesFollowTheirSeed(t *testing.T) {
	t.Parallel()
	type match struct {
		Outcome string
		Steps   int
		Hash    string `json:"state_hash"`
	}
	offline := func(seed int) (m match) {
		out := rig.Must(t, rig.Command(t, "sortie-bot", "--offline", "--json", "--seed", strconv.Itoa(seed)))
		rig.Check(t, json.Unmarshal([]byte(out), &m))
		return m
	}
	first, again, other := offline(1), offline(1), offline(2)
	if first != again || first.Hash == other.Hash || first.Steps == 0 || first.Outcome == "" {
		t.Errorf("seed 1 gave %+v, then %+v; seed 2 gave %+v", first, again, other)
	}
}
