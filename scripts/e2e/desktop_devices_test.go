package e2e

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// practice is a single-player match that cannot be lost.
var practice = []string{"--single", "--option", "swarm=1"}

func TestDesktopKeysKeepTheirPlacesOnAnyLayout(t *testing.T) {
	t.Parallel()
	rig.Need(t, "setxkbmap")
	// The X server's code for the key that a US keyboard calls A.
	const placeOfA = "38"
	for layout, label := range map[string]string{"fr": "Q", "ru": "Ф"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			display := rig.StartDisplay(t, "640x360")
			// The server gives xdotool's keyboard the layout that is set when it first types.
			unopened := &window{t: t, display: display}
			unopened.press("Shift_L")
			rig.Must(t, unopened.tool("setxkbmap", layout))
			dir := rig.TempDir(t)
			w := openWindowOn(t, display, dir, practice...)
			w.reach("Playing")
			fly(w, w, cyanPaint, "Right", onTheRight)
			fly(w, w, cyanPaint, placeOfA, onTheLeft)

			// Giving that key to the first control makes the client name it.
			w.press("Escape", "Down", "Return")
			w.reach("Options")
			w.press("Up", "Return")
			w.reach("Controls")
			w.click(222, 130)
			w.reach("Press a key")
			w.press(placeOfA)
			w.reach("Controls")
			w.expectLogged(label + " was taken from")
			rig.Eventually(t, "the key to be saved by its place", func() bool {
				saved, _ := os.ReadFile(filepath.Join(dir, "settings.toml")) // it is written in the background
				return strings.Contains(string(saved), "move_up = ['a'")
			})
		})
	}
}

func TestDesktopHiddenWindowKeepsItsSeat(t *testing.T) {
	t.Parallel()
	hub := rig.StartHub(t, rig.HubOptions{})
	w := openWindow(t, rig.TempDir(t), "--hub", hub.Addr, "--name", "Ada")
	w.hostPractice("Hidden")
	w.press("Return")
	w.reach("Playing")
	w.xdotool("windowunmap", "--sync", w.id)
	hidden := hub.WaitPlaying(1)[0].Step
	rig.Eventually(t, "four seconds of play", func() bool { return hub.Rooms()[0].Step > hidden+240 })
	w.xdotool("windowmap", "--sync", w.id, "windowfocus", "--sync", w.id)
	w.reach("Playing")
	fly(w, w, cyanPaint, "Right", onTheRight)
}

func TestDesktopSoundIsNeitherSilentNorClipped(t *testing.T) {
	t.Parallel()
	const bytesASecond = 44100 * 2 * 4
	dir := rig.TempDir(t)
	capture := filepath.Join(dir, "sound.raw")
	rig.Check(t, os.WriteFile(filepath.Join(dir, "settings.toml"), []byte("music_volume = 100\neffects_volume = 100\nauto_fire = true\n"), 0o600))
	display := append(rig.StartDisplay(t, "640x360"), "SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE="+capture)
	w := openWindowOn(t, display, dir, "--single", "--bots", "3", "--option", "swarm=150")
	listen := func(what string, seconds int) {
		info, err := os.Stat(capture)
		rig.Check(t, err)
		var raw []byte
		rig.Eventually(t, "the sound of "+what, func() bool {
			raw, _ = os.ReadFile(capture)
			return len(raw) >= int(info.Size())+seconds*bytesASecond
		})
		samples := make([]float32, seconds*bytesASecond/4)
		rig.Check(t, binary.Read(bytes.NewReader(raw[info.Size()&^3:]), binary.NativeEndian, samples))
		var peak, power float64
		for _, v := range samples {
			peak, power = max(peak, math.Abs(float64(v))), power+float64(v*v)
		}
		rms := math.Sqrt(power / float64(len(samples)))
		if t.Logf("%s: peak %.2f, mean %.3f", what, peak, rms); !(peak < 0.95 && rms > 0.02) {
			t.Errorf("%s is silent or clipped", what)
		}
	}
	w.reach("Playing")
	listen("a busy match", 4)
	w.press("Escape", "Up", "Return")
	w.reach("Menu")
	listen("the title", 3)
}

func TestDesktopWithNoAudioDevice(t *testing.T) {
	t.Parallel()
	dir := rig.TempDir(t)
	display := append(rig.StartDisplay(t, "640x360"), "SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE="+filepath.Join(dir, "no", "device"))
	w := openWindowOn(t, display, dir, practice...)
	w.reach("Playing")
	w.press("space")
	fly(w, w, cyanPaint, "Right", onTheRight)
	if warnings := strings.Count(w.Stderr(), "level="); warnings != 1 || !strings.Contains(w.Stderr(), "no sound") {
		t.Errorf("want one warning, got %s", w.Stderr())
	}
}
