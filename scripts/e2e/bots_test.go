package e2e

import (
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/scripts/internal/rig"
)

func TestBotsReportWhatTheyMeasured(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots(rig.Swarm(100, "--rooms", "2", "--players", "2", "--rtt", "100ms", "--jitter", "10ms", "--loss", "0.05")...)
	bots.WaitPlay(4, 3*oneSecond)
	r := bots.Stop()
	// Creating, joining and starting each take a round trip on the imitated line.
	if !r.Flawless() || r.Bots != 4 || r.Matches != 0 || r.Create.P50 < 200 || r.SnapshotGap.P50 <= 0 ||
		r.Down <= 0 || r.Up <= 0 || r.Entities < 100 || r.Entities > 160 {
		t.Errorf("report: %+v", r)
	}
}

func TestIdleBotsOutlastAHub(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots("--idle", "40")
	loggedIn := func() bool { return len(hub.Players()) == 40 }
	rig.Eventually(t, "the bots to log in", loggedIn)
	hub.Kill()
	hub.Start()
	rig.Eventually(t, "the bots to log in again", loggedIn)
	if r := bots.Stop(); r.Joined != 40 || r.Dropped != 0 || len(hub.Rooms()) != 0 {
		t.Errorf("report: %+v", r)
	}
	if r := hub.Bots("--idle", "2", "--duration", "100ms").Report(); r.Joined != 2 {
		t.Errorf("report of a timed run: %+v", r)
	}
}

func TestBotsJoinAPersonForSomeMatches(t *testing.T) {
	t.Parallel()
	hub, ctx := rig.StartHub(t, rig.HubOptions{}), t.Context()
	person, err := player.Dial(ctx, hub.Addr, player.HubOptions{Name: "Host"})
	rig.Check(t, err)
	defer person.Close()
	room, err := person.Create(ctx, "Practice", "shooter", game.Options{"swarm": "10"}, player.RoomOptions{})
	rig.Check(t, err)

	bots := hub.Bots("--join", "1", "--players", "2", "--matches", "2")
	for range 2 {
		rig.Eventually(t, "both bots to be ready", func() bool {
			state, ready := room.State(), 0
			for _, seat := range state.Seats {
				if seat.Ready && !seat.Owner {
					ready++
				}
			}
			return ready == 2 && state.Phase != play.Playing
		})
		rig.Check(t, room.Start(ctx))
		bots.WaitPlay(2, oneSecond/2)
		rig.Check(t, room.Stop(ctx))
	}
	if r := bots.Report(); r.Joined != 2 || r.Dropped != 0 || r.Matches != 2 || r.EventsLost+r.EventsRepeated+r.Rewinds != 0 {
		t.Errorf("report: %+v", r)
	}
	rig.Eventually(t, "the bots' seats to be freed", func() bool { return len(room.State().Seats) == 1 })
}

func TestBotsSayWhichOptionWasRefused(t *testing.T) {
	t.Parallel()
	bots := rig.StartHub(t, rig.HubOptions{}).Bots("--option", "swarm=lots")
	if r := bots.Report(); r.Joined != 0 || !strings.Contains(bots.Stderr(), `swarm is "lots"`) {
		t.Errorf("report: %+v\n%s", r, bots.Stderr())
	}
}
