package e2e

import (
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

func TestMazeSurvivesItsRoomProcess(t *testing.T) {
	t.Parallel()
	const players = 4
	hub := rig.StartHub(t, rig.HubOptions{})
	bots := hub.Bots(append(rig.WholeMatch(), "--game", "maze", "--players", "4", "--option", "time=20", "--option", "size=huge",
		"--rtt", "100ms", "--jitter", "10ms", "--loss", "0.05")...)
	room := hub.WaitPlaying(1)[0]
	bots.WaitPlay(players, 3*oneSecond) // the countdown
	for range 2 {
		hub.Strike(room, syscall.SIGKILL)
		room = hub.WaitReplaced(room)
		bots.WaitPlay(players, oneSecond/2)
	}
	report := bots.Report()
	if wantFlawless(t, report); report.Matches != 1 || room.Restarts != 2 {
		t.Errorf("want one whole match across two restarts; got %+v in %+v", report, room)
	}
}
