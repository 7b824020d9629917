//go:build systemd

// Package systemd holds the service's unit, and tests it in a container whose
// first process is the real systemd. `make test-systemd` runs the test, as root.
package systemd

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// machine is a Debian system that sees one folder of ours, at /src. Its network
// outlasts a reboot, so players can wait there.
type machine struct {
	t       *testing.T
	root    string
	src     string
	net     *rig.Net
	cgroups []string
	nspawn  *rig.Process
	init    int
}

func newMachine(t *testing.T, src string) *machine {
	if os.Geteuid() != 0 {
		t.Fatal(`this test needs root: put sudo env PATH="$PATH" before make`)
	}
	m := &machine{t: t, src: src, root: filepath.Join(rig.TempDir(t), "root"), net: rig.NewNet(t)}
	m.cgroups = rig.ChildCgroups(t, func(hierarchy string) bool { return hierarchy == "name=systemd" || hierarchy == "" })
	rig.Must(t, exec.Command("cp", "-a", debianRoot(t), m.root))
	// Debian's installer writes this file, and debootstrap does not.
	rig.Check(t, os.WriteFile(filepath.Join(m.root, "etc/hosts"), []byte("127.0.0.1 localhost\n"), 0o644))
	return m
}

// debianRoot returns a minimal system, which it downloads the first time.
func debianRoot(t *testing.T) string {
	cache, err := os.UserCacheDir()
	rig.Check(t, err)
	const packages = "systemd,dbus,procps,libsdl2-2.0-0"
	root := filepath.Join(cache, "sortie", "bookworm-"+packages)
	if _, err := os.Stat(root); err == nil {
		return root
	}
	t.Logf("installing Debian in %s, once; this takes about two minutes", root)
	rig.Check(t, os.RemoveAll(root+".new"))
	rig.Check(t, os.MkdirAll(root+".new", 0o755))
	rig.MustBuild(t, exec.Command("unshare", "--mount", "debootstrap", "--variant=minbase", "--include="+packages, "bookworm", root+".new"))
	rig.Check(t, os.Rename(root+".new", root))
	return root
}

const bootScript = `set -e
root=$1 src=$2; shift 2
for cgroup; do mkdir "$cgroup/$$"; echo $$ >"$cgroup/$$/cgroup.procs"; done
mount -t tmpfs tmpfs /run
exec systemd-nspawn -D "$root" --bind-ro="$src:/src" --boot --register=no --keep-unit \
	--link-journal=no --resolv-conf=off --console=read-only`

func (m *machine) boot() {
	t := m.t
	args := append([]string{"--mount", "sh", "-c", bootScript, "sh", m.root, m.src}, m.cgroups...)
	nspawn := rig.Start(t, m.net.Enter(exec.Command("unshare", args...)))
	m.nspawn = nspawn
	t.Cleanup(func() {
		if nspawn.Exited() {
			return
		}
		if t.Failed() {
			t.Log(m.try("journalctl --no-pager -n 80 -u sortie").Stdout)
		}
		nspawn.Signal(syscall.SIGTERM) // an orderly power-off
		nspawn.Wait()
	})
	rig.Eventually(t, "systemd to boot", func() bool {
		if nspawn.Exited() {
			t.Fatalf("systemd-nspawn: %v", nspawn.Wait())
		}
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", nspawn.PID()))
		m.init, _ = strconv.Atoi(strings.TrimSpace(string(children)))
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", m.init)); string(name) != "systemd\n" {
			return false
		}
		state := m.try("systemctl is-system-running").Stdout
		return state == "running\n" || state == "degraded\n"
	})
}

func (m *machine) reboot() {
	m.try("systemctl reboot") // the reboot may end the command itself
	m.nspawn.Wait()
	m.boot()
}

func (m *machine) command(script string) *exec.Cmd {
	cmd := exec.Command("nsenter", "--all", "--target", strconv.Itoa(m.init), "/bin/sh", "-ec", script)
	cmd.Env = []string{"PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root"}
	return cmd
}

// try runs a shell script in the machine, as root.
func (m *machine) try(script string) rig.Result { return rig.Finish(m.t, m.command(script)) }

// sh is try for a script that must succeed.
func (m *machine) sh(script string) string {
	m.t.Helper()
	return strings.TrimSpace(rig.Must(m.t, m.command(script)))
}

// match returns the hub's only room, which must be playing.
func (m *machine) match() rig.Room {
	m.t.Helper()
	var rooms []rig.Room
	rig.Check(m.t, json.Unmarshal([]byte(m.sh("hubctl rooms --json")), &rooms))
	if len(rooms) != 1 || rooms[0].Phase != "playing" {
		m.t.Fatalf("rooms = %+v, want one match", rooms)
	}
	return rooms[0]
}
