package e2e

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// Each case is a system that has only the programs listed, as small scripts.
func TestSetUpOnOtherSystems(t *testing.T) {
	t.Parallel()
	const root, user = "echo 0", "echo 1000"
	for name, c := range map[string]struct {
		programs map[string]string
		code     int
		says     string
	}{
		"nothing missing": {map[string]string{"go": "", "Xvfb": "", "xdotool": ""}, 0, ""},
		"no Go":           {nil, 1, "needs Go"},
		"Debian, a user":  {map[string]string{"go": "", "Xvfb": "", "dpkg": "", "apt-get": "exit 9", "id": user, "sudo": `echo "sudo $*"`}, 0, "sudo env DEBIAN_FRONTEND=noninteractive apt-get install"},
		"Debian, no sudo": {map[string]string{"go": "", "dpkg": "", "apt-get": "exit 9", "id": user}, 1, "su -c 'apt-get update && apt-get install xvfb xdotool'"},
		"apt fails":       {map[string]string{"go": "", "Xvfb": "", "dpkg": "", "apt-get": "exit 9", "env": "exit 9", "id": root}, 1, "    apt-get install xdotool\n"},
		"Fedora":          {map[string]string{"go": "", "dnf": "exit 9"}, 1, "sudo dnf install xorg-x11-server-Xvfb xdotool\n"},
		"Arch":            {map[string]string{"go": "", "pacman": "exit 9"}, 1, "sudo pacman -S --needed xorg-server-xvfb xdotool\n"},
		"no font":         {map[string]string{"go": "", "Xvfb": "", "xdotool": "", "find": ""}, 1, ": fonts-dejavu-core\n"},
		"unknown":         {map[string]string{"go": ""}, 1, "xvfb xdotool\n"},
	} {
		t.Run(name, func(t *testing.T) {
			path := rig.TempDir(t)
			programs := map[string]string{"xwd": "", "xclip": "", "setxkbmap": "", "find": "echo DejaVuSans.ttf"}
			maps.Copy(programs, c.programs)
			for program, body := range programs {
				source := filepath.Join(rig.TempDir(t), program)
				rig.Check(t, os.WriteFile(source, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
				rig.Install(t, source, filepath.Join(path, program))
			}
			cmd := exec.Command(filepath.Join(rig.Root(t), "scripts/setup.sh"), "desktop")
			cmd.Env = []string{"PATH=" + path}
			result := rig.Finish(t, cmd)
			if result.Code != c.code || !strings.Contains(result.Stderr, c.says) || (c.says == "") != (result.Stderr == "") {
				t.Errorf("want exit status %d and %q, got %v", c.code, c.says, result)
			}
		})
	}
}
