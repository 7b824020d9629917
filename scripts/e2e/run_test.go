package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// startRun starts what `make run` starts, in a namespace because it takes the
// usual ports. All its programs and data are beneath dir.
func startRun(t *testing.T, env []string, programs ...string) (run *rig.Process, dir string) {
	t.Helper()
	n := rig.NewNet(t)
	dir = rig.TempDir(t)
	t.Cleanup(func() { rig.KillUnder(t, dir) })
	for _, name := range append(programs, "hubd", "hubctl", "roomd") {
		rig.Install(t, rig.Binary(t, name), filepath.Join(dir, name))
	}
	// A checkout may lie deeper than the path of a Unix socket can reach.
	cmd := rig.Command(t, "run", dir, filepath.Join(strings.Repeat("deep/", 25), ".run"))
	cmd.Dir, cmd.Env = dir, append(cmd.Env, env...)
	return rig.Start(t, n.Enter(cmd)), dir
}

func pressCtrlC(t *testing.T, run *rig.Process, dir string) {
	t.Helper()
	rig.Check(t, syscall.Kill(-run.PID(), syscall.SIGINT))
	if result := run.Wait(); result.Code != 0 {
		t.Errorf("after Ctrl-C: %v", result)
	}
	if pids := rig.ProcessesUnder(dir); len(pids) > 0 {
		t.Errorf("Ctrl-C left processes %v", pids)
	}
}

func TestRunWithoutADisplay(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) (*rig.Process, string) {
		run, dir := startRun(t, []string{"DISPLAY=", "WAYLAND_DISPLAY="}, "sortie-bot")
		rig.Eventually(t, "a match in the room table", func() bool {
			if run.Exited() {
				t.Fatalf("it ended early: %v", run.Wait())
			}
			return strings.Contains(run.Stdout(), "playing")
		})
		if pids := rig.ProcessesUnder(dir); len(pids) < 3 {
			t.Fatalf("want a hub, a room and bots, got processes %v", pids)
		}
		return run, dir
	}
	t.Run("Ctrl-C", func(t *testing.T) {
		run, dir := start(t)
		pressCtrlC(t, run, dir)
	})
	t.Run("killed", func(t *testing.T) {
		run, dir := start(t)
		run.Kill()
		rig.Eventually(t, "every process to end", func() bool { return len(rig.ProcessesUnder(dir)) == 0 })
	})
}

func TestRunWithADisplay(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xdotool")
	display := rig.StartDisplay(t, "1280x720")
	run, dir := startRun(t, display, "sortie")
	rig.Eventually(t, "the client's window", func() bool {
		if run.Exited() {
			t.Fatalf("it ended early: %v", run.Wait())
		}
		search := exec.Command("xdotool", "search", "--name", "Sortie")
		search.Env = display
		return search.Run() == nil
	})
	pressCtrlC(t, run, dir)
}
