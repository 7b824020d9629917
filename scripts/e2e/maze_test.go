package e2e

import (
	"image"
	"strings"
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

// changedShare returns the share of the pixels that differ markedly, below the HUD.
func changedShare(a, b *image.RGBA) float64 {
	changed, from := 0, len(a.Pix)*2/5/4*4
	for i := from; i < len(a.Pix); i += 4 {
		if d := int(a.Pix[i+2]) - int(b.Pix[i+2]); d*d > 20*20 {
			changed++
		}
	}
	return float64(4*changed) / float64(len(a.Pix)-from)
}

func TestMazeIsPlayedAloneInAWindow(t *testing.T) {
	t.Parallel()
	w := openWindow(t, rig.TempDir(t), "--single", "--game", "maze", "--bots", "1",
		"--option", "time=10", "--option", "size=huge", "--option", "skill=easy")
	w.reach("Playing")
	var before *image.RGBA
	rig.Eventually(t, "the picture to settle", func() bool {
		last := before
		before = w.screenshot()
		return last != nil && changedShare(last, before) < 0.01
	})
	w.xdotool("keydown", "Right")
	rig.Eventually(t, "the picture to turn", func() bool { return changedShare(before, w.screenshot()) > 0.2 })
	w.xdotool("keyup", "Right")
	rig.Eventually(t, "the result", func() bool { return strings.HasPrefix(w.screen(), "Result: ") })
}
