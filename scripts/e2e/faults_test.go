package e2e

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func TestMatchSurvivesItsRoomProcess(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal syscall.Signal
		times  int
	}{
		"killed":     {syscall.SIGKILL, 7}, // more than would close a room that crashed by itself
		"terminated": {syscall.SIGTERM, 2},
		"stopped":    {syscall.SIGSTOP, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hub, bots, room := startSwarm(t, rig.HubOptions{})
			port := room.Port
			for range c.times {
				hub.Strike(room, c.signal)
				room = hub.WaitReplaced(room)
				bots.WaitPlay(4, oneSecond)
			}
			if room.Port != port || room.Restarts != c.times || room.LastExit == "" {
				t.Errorf("want port %d, %d restarts and a last exit; got %+v", port, c.times, room)
			}
			if pids := hub.RoomPIDs(); !slices.Equal(pids, []int{room.PID}) {
				t.Errorf("the room processes are %v, want only %d", pids, room.PID)
			}
			wantFlawless(t, bots.Stop())
		})
	}
}

func TestMatchSurvivesItsHub(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "terminated": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hub, bots, room := startSwarm(t, rig.HubOptions{})
			hub.Signal(signal)
			hub.Wait()
			bots.WaitPlay(4, 3*oneSecond)

			hub.Start()
			if adopted := hub.WaitPlaying(1)[0]; adopted.PID != room.PID || adopted.ID != room.ID {
				t.Fatalf("the room was %+v, and the new hub lists %+v", room, adopted)
			}
			rig.Eventually(t, "the players to find the hub again", func() bool { return hub.Status().Players == 4 })

			hub.Strike(room, syscall.SIGKILL) // the new hub must supervise it
			hub.WaitReplaced(room)
			bots.WaitPlay(4, oneSecond)
			wantFlawless(t, bots.Stop())
			hub.WaitEmpty()
		})
	}
}

func TestMatchesSurviveHubAndRoomsTogether(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots(rig.Swarm(100, "--rooms", "3")...)
	bots.WaitPlay(12, oneSecond)
	hub.KillAll()
	hub.Start()
	bots.WaitPlay(12, oneSecond)
	hub.WaitPlaying(3)
	wantFlawless(t, bots.Stop())
}

func TestShutdownKeepsMatchesForTheNextHub(t *testing.T) {
	t.Parallel()
	for name, shutDown := range map[string]func(*rig.Hub){
		"hubctl shutdown": func(hub *rig.Hub) { hub.Ctl("shutdown") },
		"Ctrl-C":          func(hub *rig.Hub) { hub.Signal(os.Interrupt) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hub, bots, room := startSwarm(t, rig.HubOptions{})
			shutDown(hub)
			if result := hub.Wait(); result.Code != 0 {
				t.Errorf("hubd: %v", result)
			}
			if pids := hub.RoomPIDs(); len(pids) > 0 {
				t.Errorf("rooms %v outlived the shutdown", pids)
			}
			hub.Start()
			hub.WaitReplaced(room)
			bots.WaitPlay(4, oneSecond)
			wantFlawless(t, bots.Stop())
		})
	}
}

// Only the next build ever ends a swarm match, so a finished match shows that
// its rule took effect.
func TestLiveUpgrade(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	rig.Binary(t, "roomd-next")
	bots := hub.Bots(rig.Swarm(100, "--matches", "1")...)
	bots.WaitPlay(4, oneSecond)
	old := hub.WaitPlaying(1)[0]

	hub.InstallRoomd("roomd-next")
	hub.Ctl("room", "restart", "1")
	upgraded := hub.Rooms()[0]
	if upgraded.PID == old.PID || rig.Alive(old.PID) {
		t.Errorf("the restart returned with room %+v, and pid %d alive: %v", upgraded, old.PID, rig.Alive(old.PID))
	}

	t.Log("the older build cannot load what the next one saves")
	hub.InstallRoomd("roomd")
	wantFailure(t, hub.TryCtl("room", "restart", "1"), "room 1")

	t.Log("a crash brings back the room's own build, not the one on disk")
	hub.Strike(hub.WaitPlaying(1)[0], syscall.SIGKILL)

	report := bots.Report()
	wantFlawless(t, report)
	if report.Matches != 1 {
		t.Errorf("the next build's rule did not end the match: %+v", report)
	}
}

func TestUpgradeToABrokenBuild(t *testing.T) {
	t.Parallel()
	hub, bots, _ := startSwarm(t, rig.HubOptions{})
	hub.InstallBrokenRoomd()
	wantFailure(t, hub.TryCtl("room", "restart", "1"), hub.Roomd)
	wantFailure(t, hub.TryCtl("room", "restart", "--all"), hub.Roomd)
	bots.WaitPlay(4, oneSecond)

	room := hub.WaitPlaying(1)[0]
	hub.Strike(room, syscall.SIGKILL)
	hub.WaitReplaced(room)
	bots.WaitPlay(4, oneSecond)
	wantFlawless(t, bots.Stop())
}

// The other tests' "no rewind" means something only if a rewind can be seen.
func TestALostJournalShowsAsARewind(t *testing.T) {
	t.Parallel()
	hub, bots, room := startSwarm(t, rig.HubOptions{})
	// Just after a checkpoint there is nothing to lose, but not twice running.
	for range 2 {
		hub.KillWithoutJournal(room)
		room = hub.WaitReplaced(room)
		bots.WaitPlay(4, oneSecond)
	}
	if report := bots.Stop(); report.Rewinds < 4 || report.Dropped > 0 {
		t.Errorf("want a rewind for each bot and nobody dropped, got %+v", report)
	}
}
