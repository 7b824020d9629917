package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// unseen runs sortie with no display, and checks how it ends.
func unseen(t *testing.T, code int, says string, args ...string) rig.Result {
	t.Helper()
	cmd := rig.Command(t, "sortie", args...)
	cmd.Env = append(cmd.Env, "DISPLAY=", "WAYLAND_DISPLAY=", "SDL_VIDEODRIVER=", "XDG_RUNTIME_DIR="+rig.TempDir(t))
	result := rig.Finish(t, cmd)
	if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, says) {
		t.Errorf("sortie %q: %v\nwant status %d and %q", args, result, code, says)
	}
	return result
}

func TestDesktopPlaysAHubsReplay(t *testing.T) {
	t.Parallel()
	hub, dir := rig.StartHub(t, rig.HubOptions{}), rig.TempDir(t)
	ada := hub.Text("")
	for _, command := range []string{"GUEST Ada", "CREATE shooter Recorded swarm=1", "START"} {
		ada.Do("%s", command)
	}
	rig.Eventually(t, "six seconds of play", func() bool { return hub.WaitPlaying(1)[0].Step > 360 })
	ada.Do("STOP")
	var files []string
	rig.Eventually(t, "the replay", func() bool {
		files, _ = filepath.Glob(filepath.Join(hub.DataDir, "replays", "*.replay"))
		return len(files) > 0
	})
	whole, err := os.ReadFile(files[0])
	rig.Check(t, err)
	cut, stub := filepath.Join(dir, "cut.replay"), filepath.Join(dir, "stub.replay")
	rig.Check(t, os.WriteFile(cut, whole[:len(whole)-5], 0o600))
	rig.Check(t, os.WriteFile(stub, whole[:40], 0o600))
	unseen(t, 1, stub+": it ends before its first frame", "replay", stub)
	unseen(t, 1, "no such file", "replay", filepath.Join(dir, "none"))

	w := openWindow(t, dir, "replay", cut)
	w.press("Home", "space", "Home", "Right")
	w.reach("Replay (paused at 0:05)")
	w.see("the recorded ship", cyanPaint, onTheLeft)
	w.press("Left")
	w.reach("Replay (paused at 0:00)")
	w.press("Down", "Down", "Down", "space")
	w.reach("Replay (0.125×)")
	w.press("Up", "Up", "Up", "Up", "Up", "Up")
	w.reach("Replay (ended)")
	w.xdotool("keydown", "Escape")
	if result := w.Wait(); result.Code != 0 {
		t.Errorf("leaving: %v", result)
	}
}

func TestDesktopStageFiles(t *testing.T) {
	t.Parallel()
	dir := rig.TempDir(t)
	stage := unseen(t, 0, "", "print-stage", "belt").Stdout
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		rig.Check(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	good := write("mon étape.toml", "\ufeff"+strings.ReplaceAll(strings.TrimSpace(stage), "\n", "\r\n"))
	wrong, huge := write("wrong.toml", "\n\nnaem = 'x'\n"+stage), write("huge.toml", strings.Repeat("#\n", 1<<20))
	unseen(t, 0, good+": ok", "check-stage", good)
	unseen(t, 1, wrong+":3:", "check-stage", wrong)
	unseen(t, 1, wrong+":3:", "--single", "--stage", wrong)
	unseen(t, 1, "larger than the limit", "check-stage", huge)
	unseen(t, 1, "belt", "print-stage", "nowhere")
	unseen(t, 2, "takes no stage files", "--game", "banqi", "--stage", good)

	// Starting again reads the file afresh.
	w := openWindow(t, dir, "--single", "--stage", good)
	w.reach("Playing")
	w.press("Escape")
	w.reach("Paused")
	write("mon étape.toml", "\nnaem = 'x'\n"+stage)
	w.press("Down", "Down", "Return")
	w.reach("Cannot start the match")
	w.expectLogged("mon étape.toml:2:")
}
