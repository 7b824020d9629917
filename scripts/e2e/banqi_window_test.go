package e2e

import (
	"image/color"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// banqiSquare returns the middle of a square, in a window of 640 by 360.
func banqiSquare(name string) (x, y int) { return 209 + 54*int(name[0]-'a'), 259 - 54*int(name[1]-'1') }

// seeBanqi waits until a square shows a piece that is face down, or face up.
func (w *window) seeBanqi(square string, faceDown bool) {
	w.t.Helper()
	jade := func(c color.RGBA) bool { return c.R < 60 && c.G > 80 && c.G < 140 }
	rig.Eventually(w.t, "the piece on "+square, func() bool {
		x, y := banqiSquare(square)
		return jade(w.screenshot().RGBAAt(x+17, y)) == faceDown
	})
}

func TestBanqiWindowPlaysATextClient(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	ann := hub.Text("", "--name", "ann")
	room := ann.Do("CREATE banqi Table")[0]
	bob := openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--name", "bob", "--join", room)
	ann.Do("WAIT FULL")
	bob.reach("Waiting room (2 seated, 0 ready)")
	bob.press("Return")
	ann.Do("WAIT READY")
	ann.Do("START")
	bob.reach("Playing")
	bob.seeBanqi("a1", true)

	ann.Do("FLIP a1")
	bob.seeBanqi("a1", false)
	bob.click(banqiSquare("g3"))
	ann.Expect("EVENT bob flips g3")
	ann.Do("FLIP b1")
	bob.seeBanqi("b1", false)
	bob.press("Right", "Up", "space")
	ann.Expect("EVENT bob flips h4")
	bob.press("d")
	ann.Expect("OFFER bob")
	ann.Do("DECLINE")
	bob.press("r", "y")
	ann.Expect("EVENT ann wins: bob resigned")
	bob.reach("Result: Defeat")
}
