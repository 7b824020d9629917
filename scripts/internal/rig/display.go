package rig

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// StartDisplay starts an Xvfb of the given size, such as "1280x720", on a free
// display number. It returns the variables that send a program there, with no
// sound card.
func StartDisplay(t T, size string) (env []string) {
	t.Helper()
	Need(t, "Xvfb")
	server := Start(t, exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-nolisten", "tcp", "-noreset"))
	t.Cleanup(func() {
		server.Signal(syscall.SIGTERM) // so that it removes its socket
		server.Wait()
	})
	Eventually(t, "Xvfb to start", func() bool {
		if server.Exited() {
			t.Fatalf("Xvfb: %v", server.Wait())
		}
		return strings.HasSuffix(server.Stdout(), "\n")
	})
	return []string{
		"DISPLAY=:" + strings.TrimSpace(server.Stdout()),
		"WAYLAND_DISPLAY=",
		"XAUTHORITY=" + os.DevNull,
		"SDL_VIDEODRIVER=x11",
		"SDL_AUDIODRIVER=dummy",
		"SDL_FRAMEBUFFER_ACCELERATION=0",
	}
}
