package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// openLANWindow starts a sortie that listens for hubs, and goes to Multiplayer.
func openLANWindow(t *testing.T, machine *rig.Net, configDir, name string) *window {
	t.Helper()
	w := startWindow(t, rig.StartDisplay(t, "640x360"), machine.Enter(rig.Command(t, "sortie", "--config-dir", configDir, "--name", name)))
	w.reach("Menu")
	w.press("Down", "Return")
	return w
}

func TestSocialWindowFindsAHubAcrossABridge(t *testing.T) {
	t.Parallel()
	left, right := bridged(t)
	w := openLANWindow(t, right, rig.TempDir(t), "Ada")
	w.reach("Multiplayer")
	hub := rig.StartHub(t, rig.HubOptions{Net: left, AllAddresses: true, Args: []string{"--announce"}})
	w.reach("Multiplayer (1 nearby)")
	w.press("Down", "Return")
	w.reach("Lobby (0 rooms)")
	w.press("c")
	w.reach("New room")
	w.press("Return")
	w.reach("Waiting room (1 seated, 0 ready)")
	if players := hub.Players(); len(players) != 1 || players[0].Name != "Ada" {
		t.Errorf("the hub has %+v", players)
	}
}

func TestSocialHostAGame(t *testing.T) {
	t.Parallel()
	rig.Binary(t, "hubd") // beside sortie
	rig.Binary(t, "roomd")
	left, right := bridged(t)
	dir := rig.TempDir(t)
	t.Cleanup(func() { rig.KillUnder(t, dir) })
	host, guest := openLANWindow(t, left, dir, "Ada"), openLANWindow(t, right, rig.TempDir(t), "Bo")
	startHosting := func() {
		host.reach("Multiplayer")
		host.click(100, 310)
		host.reach("Lobby (0 rooms)")
	}
	stopped := func() bool { return len(left.UDPPorts()) == 0 && len(rig.ProcessesUnder(dir)) == 0 }

	startHosting()
	host.press("Escape")
	host.reach("Stop hosting?")
	host.keepScreenshot("stop-hosting")
	host.press("Right", "Return")
	startHosting() // on the same port, and in the same folder

	guest.reach("Multiplayer (1 nearby)")
	guest.keepScreenshot("nearby")
	guest.press("Down", "Return")
	guest.reach("Lobby (0 rooms)")
	guest.press("6", "c") // which is no tab for them
	guest.reach("New room")
	guest.press("Return")
	guest.reach("Waiting room (1 seated, 0 ready)")

	host.reach("Lobby (1 room)")
	host.keepScreenshot("hosting")
	host.press("m")
	host.reach("Room 1")
	host.press("Up", "Return") // Start the match
	guest.reach("Playing")
	if stopped() {
		t.Fatal("the room was not seen on the host's machine")
	}

	host.Signal(syscall.SIGINT)
	if result := host.Wait(); result.Code != 0 {
		t.Errorf("the host's client: %v", result)
	}
	guest.reach("The host has left")
	guest.keepScreenshot("host-left")
	rig.Eventually(t, "the hub and its room to end", stopped)
}

func TestSocialKilledWindowGetsItsSeatBack(t *testing.T) {
	t.Parallel()
	hub, dir := rig.StartHub(t, rig.HubOptions{}), rig.TempDir(t)
	ann := hub.Text("", "--name", "ann")
	room := ann.Do("CREATE banqi Table")[0]
	w := openWindow(t, dir, "--hub", hub.Addr, "--join", room) // under a name that it makes up
	w.reach("Waiting room (2 seated, 0 ready)")
	w.press("Return")
	ann.Do("WAIT READY")
	ann.Do("START")
	ann.Do("FLIP a1")
	w.reach("Playing")
	w.Kill()
	ann.Expect("AWAY")

	w = openWindow(t, dir, "--hub", hub.Addr)
	w.reach("Playing")
	w.seeBanqi("b1", true)
	w.seeBanqi("a1", false)
	w.click(banqiSquare("g3"))
	if line := ann.Expect(`EVENT "Pilot`); !strings.Contains(line, "flips g3") {
		t.Errorf("the other player saw %q", line)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "hubs", "guest-*"))
	if len(files) != 1 {
		t.Fatalf("the guests' files are %q", files)
	}
	if info, err := os.Stat(files[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file is %v, %v", info, err)
	}
}

func TestSocialWindowSleepsPastItsGraceThenIsBanned(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{Args: []string{"--seat-grace-s", "3"}})
	ann := hub.Text("", "--name", "ann")
	room := ann.Do("CREATE shooter Table")[0]
	w := openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--name", "Bo", "--join", room)
	w.reach("Waiting room (2 seated, 0 ready)")
	hub.WaitRoom(1, "to seat both", func(r rig.Room) bool { return r.Players == 2 })
	w.Signal(syscall.SIGSTOP)
	hub.WaitRoom(1, "to free the seat", func(r rig.Room) bool { return r.Players == 1 })
	w.Signal(syscall.SIGCONT)
	w.reach("You have lost your seat")
	w.keepScreenshot("lost-seat")
	w.expectLogged("away too long")
	w.press("Return")
	w.reach("Lobby (1 room)")

	hub.Ctl("ban", "Bo", "--for", "7d", "--reason", "snoring")
	w.reach("You are banned")
	w.press("Return")
	w.reach("Multiplayer")
	hub.Kill()
	hub.Start()
	w.press("Return")
	w.reach("You are banned")
	if log := w.Stderr(); strings.Count(log, " UTC: snoring") != 2 {
		t.Errorf("the ban's end and reason were not given both times:\n%s", log)
	}
}

func TestSocialWindowIsToldOfAShutdownAndReturns(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	w := openWindow(t, rig.TempDir(t), "--hub", hub.Addr)
	w.reach("Lobby (0 rooms)")
	hub.Ctl("shutdown")
	w.reach("Lobby (hub offline)")
	w.keepScreenshot("offline")
	w.expectLogged("shutting down")
	hub.Wait()
	hub.Start()
	w.reach("Lobby (0 rooms)")
}
