package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// hostPractice goes from an empty lobby to the waiting room of a new room. Its
// match is endless and nearly empty, so that a slow machine cannot lose it.
func (w *window) hostPractice(name string) {
	w.t.Helper()
	w.reach("Lobby (0 rooms)")
	w.press("c")
	w.reach("New room")
	w.write(name)
	w.press("Tab", "Tab", "Tab", "Tab", "Tab", "1", "Return") // Swarm
	w.reach("Waiting room (1 seated, 0 ready)")
}

func TestDesktopTwoWindowsShareAMatch(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	adaDir := rig.TempDir(t)
	ada, bo := openWindow(t, adaDir), openWindow(t, rig.TempDir(t))
	for _, w := range []*window{ada, bo} {
		w.reach("Menu")
		w.press("Down", "Return")
		w.reach("Multiplayer")
	}
	ada.write(hub.Addr)
	bo.write("not an address")
	bo.press("ctrl+a")
	bo.paste(hub.Addr + "\n")
	for w, name := range map[*window]string{ada: "Ada", bo: "Bo"} {
		w.press("Tab")
		w.write(name)
		w.press("Return")
	}
	bo.reach("Lobby (0 rooms)")

	ada.hostPractice("Night shift")
	bo.reach("Lobby (1 room)") // pushed, with no refresh
	bo.press("Return")
	bo.reach("Waiting room (2 seated, 0 ready)")
	for _, ready := range []int{1, 0, 1} {
		bo.press("Return")
		for _, w := range []*window{ada, bo} {
			w.reach(fmt.Sprintf("Waiting room (2 seated, %d ready)", ready))
		}
	}
	ada.press("Return")
	ada.reach("Playing")
	bo.reach("Playing")
	if room := hub.WaitPlaying(1)[0]; room.Name != "Night shift" || room.Players != 2 {
		t.Errorf("the hub lists %+v", room)
	}

	bo.see("Bo to see Ada's ship at the start", cyanPaint, onTheLeft)
	fly(ada, bo, cyanPaint, "Right", onTheRight)
	ada.see("Ada to see Bo's ship still at the start", yellowPaint, onTheLeft)
	fly(bo, ada, yellowPaint, "d", onTheRight)

	ada.press("Escape")
	ada.reach("Match menu")
	ada.press("Up", "Up", "Return")
	for _, w := range []*window{ada, bo} {
		w.reach("Result: Match ended")
		w.press("Return")
		w.reach("Waiting room (2 seated, 0 ready)")
	}
	ada.Signal(syscall.SIGINT)
	if result := ada.Wait(); result.Code != 0 {
		t.Errorf("Ctrl-C: %v", result)
	}
	bo.reach("Waiting room (1 seated, 0 ready)")

	// The form remembers the address and the name, and a click joins.
	if saved, err := os.ReadFile(filepath.Join(adaDir, "settings.toml")); !strings.Contains(string(saved), hub.Addr) {
		t.Fatalf("the settings are %q, %v", saved, err)
	}
	ada = openWindow(t, adaDir)
	ada.press("Down", "Return", "Return")
	ada.reach("Lobby (1 room)")
	ada.click(200, 108)
	ada.reach("Waiting room (2 seated, 0 ready)")
	names := ""
	for _, player := range hub.Players() {
		names += player.Name + " "
	}
	if !strings.Contains(names, "Ada ") || !strings.Contains(names, "Bo ") || strings.Contains(names, "Pilot") {
		t.Errorf("the hub's players are %s", names)
	}
}

func TestDesktopSingleplayerToTheResult(t *testing.T) {
	t.Parallel()
	w := openWindow(t, rig.TempDir(t))
	w.reach("Menu")
	w.press("Return")
	w.reach("Singleplayer")
	w.press("Up", "Up", "Up", "Right", "Up", "Up", "Right", "Return") // only the bosses, on hard
	w.reach("Playing")
	w.see("the ship at the start", cyanPaint, onTheLeft)
	fly(w, w, cyanPaint, "Right", onTheRight) // where it soon loses its lives
	w.reach("Result: Game over")
	w.press("Escape")
	w.reach("Menu")
	w.press("Up", "Return")
	if result := w.Wait(); result.Code != 0 {
		t.Errorf("Quit: %v", result)
	}
}

func TestDesktopOutlivesItsHubAndIsToldOfAKilledRoom(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	w := openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--name", "Ada", "--rtt", "100ms", "--jitter", "10ms", "--loss", "0.05")
	w.hostPractice("Doomed")
	w.press("Return")
	w.reach("Playing")
	room := hub.WaitPlaying(1)[0]
	rig.Eventually(t, "the room to measure the imitated round trip", func() bool { return hub.Players()[0].RTT >= 80 })

	hub.Kill()
	w.see("the ship at the start", cyanPaint, onTheLeft)
	fly(w, w, cyanPaint, "Right", onTheRight)

	// With no hub to replace it, a stopped room stays silent.
	rig.Check(t, syscall.Kill(room.PID, syscall.SIGSTOP))
	w.reach("Reconnecting")
	rig.Check(t, syscall.Kill(room.PID, syscall.SIGCONT))
	w.reach("Playing")
	fly(w, w, cyanPaint, "Left", onTheLeft)

	hub.Start()
	hub.WaitPlaying(1)
	hub.Ctl("room", "kill", fmt.Sprint(room.ID))
	w.reach("The room has closed")
	w.expectLogged("the operator closed the room")
	w.press("Return")
	w.reach("Lobby (0 rooms)") // online again, with nothing typed
}

func TestDesktopUnreachableHubThenMissingRoom(t *testing.T) {
	t.Parallel()
	hub := rig.NewHub(t, rig.HubOptions{})
	dir := rig.TempDir(t)
	w := openWindow(t, dir, "--hub", hub.Addr)
	w.reach("Cannot connect")
	w.expectLogged(hub.Addr, "refused")
	w.press("Return")
	w.reach("Multiplayer")
	hub.Start()
	w.press("Return")
	w.reach("Lobby (0 rooms)")

	other := openWindow(t, dir, "--join", "7") // on the hub that was used last
	other.reach("Cannot join")
	other.expectLogged("room 7")
	w.hostPractice("Found")
	openWindow(t, dir, "--join", "1").reach("Waiting room (2 seated, 0 ready)")
}

func TestDesktopAsksAboutAChangedKey(t *testing.T) {
	t.Parallel()
	hub, dir := rig.StartHub(t, rig.HubOptions{}), rig.TempDir(t)
	pins := filepath.Join(dir, "known_hubs")
	lastPin := func() string {
		text, err := os.ReadFile(pins)
		rig.Check(t, err)
		fields := strings.Fields(string(text))
		return fields[len(fields)-1]
	}
	w := openWindow(t, dir, "--hub", hub.Addr)
	w.reach("Lobby (0 rooms)")
	old := lastPin()

	hub.Kill()
	w.reach("Lobby (hub offline)")
	rig.Check(t, os.RemoveAll(hub.DataDir)) // as if reinstalled
	hub.Start()
	w.reach("The hub's key has changed")
	w.press("Return") // the answer that has the focus refuses
	w.reach("Multiplayer")
	if lastPin() != old {
		t.Fatal("the new key was pinned without consent")
	}
	w.press("Return")
	w.reach("The hub's key has changed")
	w.press("Right", "Return")
	w.reach("Lobby (0 rooms)")
	if lastPin() == old {
		t.Fatal("the accepted key was not pinned")
	}
	w.expectLogged(old, lastPin())

	openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--trust", old).reach("The hub's key has changed")
}

func TestDesktopLetterboxesAResizedWindow(t *testing.T) {
	t.Parallel()
	w := openWindow(t, rig.TempDir(t))
	w.reach("Menu")
	w.xdotool("windowmove", w.id, "0", "0", "windowsize", w.id, "480", "360")
	rig.Eventually(t, "the picture to shrink between black bars", func() bool {
		var lit image.Rectangle
		img := w.screenshot()
		for y := range 360 {
			for x := range 480 {
				if img.RGBAAt(x, y).B > 0 {
					lit = lit.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		return lit == image.Rect(0, 45, 480, 315)
	})
	w.click(240, 45+192) // where the third button is now
	w.reach("Options")
}

func TestDesktopWithNoDisplay(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	unseen(t, 1, "no display")
	unseen(t, 2, "--loss", "--loss", "5")
	unseen(t, 2, "need --hub", "--join", "1")
	unseen(t, 2, "not an address", "--hub", "a/b")
	unseen(t, 2, "--name", "--name", strings.Repeat("x", 25))
	unseen(t, 2, "it has shooter", "--single", "--game", "chess")
	unseen(t, 2, "takes from 0 to 3", "--bots", "4")
	unseen(t, 2, `no option "swam"`, "--option", "swam=1")
	unseen(t, 0, "UDP", "doctor", hub.Addr)
	hub.Kill()
	unseen(t, 1, "FAIL", "doctor", hub.Addr)
}
