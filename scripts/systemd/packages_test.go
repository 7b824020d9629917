//go:build systemd && dist

package systemd

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// TestShippedPackages takes the files in dist/ through their life. The machine
// sees only those and an older build of them, and nothing of the checkout.
func TestShippedPackages(t *testing.T) {
	t.Cleanup(rig.RemoveBuilds)
	const older = "v0.0.0-older"
	src := rig.TempDir(t)
	rig.MustBuild(t, exec.Command(filepath.Join(rig.Root(t), "scripts/dist/build.sh"), filepath.Join(src, "old"), older, runtime.GOARCH))
	rig.Must(t, exec.Command("cp", "-R", filepath.Join(rig.Root(t), "dist"), filepath.Join(src, "new")))
	m := newMachine(t, src)
	m.boot()
	m.sh("cd /src/new; sha256sum --check --strict SHA256SUMS")

	apt := func(words string) {
		t.Helper()
		words = strings.ReplaceAll(words, "ARCH", runtime.GOARCH)
		if out := m.sh("DEBIAN_FRONTEND=noninteractive apt-get -qq -y " + words + " 2>&1"); strings.Contains(out, "did not start") {
			t.Fatalf("apt-get %s:\n%s", words, out)
		}
	}
	const nobody = "setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/tmp/nobody "
	wantNoProcess := func(after string) {
		t.Helper()
		// A process that has exited may still be waiting for init to reap it.
		if left := m.try("pgrep -a -u sortie --runstates=D,R,S,T"); left.Code != 1 {
			t.Fatalf("after %s: %v", after, left)
		}
	}

	apt("install /src/old/sortie-server_*_ARCH.deb /src/old/sortie-service_*.deb")
	m.sh("systemctl is-enabled sortie")
	m.playAMatch()
	t.Log("the service is installed, and has hosted a match")

	bots := rig.StartBots(t, m.net, "127.0.0.1", rig.Swarm(100)...)
	bots.WaitPlay(4, 60)
	before := m.match()
	m.sh("echo '# mine' >>/etc/sortie/hubd.toml")
	apt("install /src/new/sortie-server_*_ARCH.deb /src/new/sortie-service_*.deb")
	bots.WaitPlay(4, 60)
	version := strings.TrimPrefix(m.sh("hubd --version"), "hubd ")
	if after := m.match(); before.Version != older || version == older || after.Version != version || after.Step < before.Step {
		t.Errorf("the upgrade to %s turned the room %+v into %+v", version, before, after)
	}
	m.sh("hubctl status --json | grep -F '" + version + "'; grep '# mine' /etc/sortie/hubd.toml")
	t.Log("the match survived the upgrade to", version)

	for _, first := range []string{"true", "systemctl stop sortie"} { // with a hub, and with only its rooms
		m.sh(first)
		apt("remove sortie-service")
		wantNoProcess("removal")
		apt("install /src/new/sortie-service_*.deb")
		bots.WaitPlay(4, 60)
	}
	if report := bots.Stop(); !report.Flawless() {
		t.Errorf("want no drop, rewind, lost or repeated event; got %+v", report)
	}
	t.Log("removal stopped the match, and the next installation resumed it")

	apt("purge sortie-service")
	wantNoProcess("a purge")
	m.sh(`test -s /var/lib/sortie/hub.db; test ! -e /etc/sortie/hubd.toml; test -z "$(find /etc/systemd -name 'sortie*')"`)

	apt("install /src/new/sortie_*.deb")
	m.sh("test -s /usr/share/applications/sortie.desktop; test -s /usr/share/icons/hicolor/scalable/apps/sortie.svg")
	m.sh("grep -q 'Bigelow & Holmes' /usr/share/doc/sortie/THIRD-PARTY.txt; grep -q Mozilla /usr/share/doc/sortie-server/THIRD-PARTY.txt")
	hub := rig.Start(t, m.command(nobody+"hubd"))
	rig.Eventually(t, "a user's own hub", func() bool { return m.try(nobody+"hubctl status").Code == 0 })
	client := rig.Start(t, m.command(nobody+"SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy sortie --hub localhost --name Ada"))
	rig.Eventually(t, "the client to log in", func() bool {
		if client.Exited() {
			t.Fatalf("sortie: %v", client.Wait())
		}
		return strings.Contains(m.sh(nobody+"hubctl players"), "Ada")
	})
	m.sh(nobody + "hubctl shutdown")
	hub.Wait()
	apt("purge sortie sortie-server")
	m.sh(`test -z "$(find /usr -name 'sortie*' -o -name 'hubd*' -o -name roomd -o -name hubctl)"`)
	t.Log("the client ran on a user's own hub with no service, and a purge left no program")

	// These are the commands of docs/installing.md.
	m.sh(`cd /src/new
		tar -xf sortie-server-*-linux-` + runtime.GOARCH + `.tar.gz -C /usr/local --strip-components=1 --no-overwrite-dir
		install -D -m 644 /usr/local/share/doc/sortie-server/hubd.toml /etc/sortie/hubd.toml
		systemd-sysusers
		systemctl enable --now sortie`)
	m.playAMatch()
	t.Log("the tarball's service has hosted a match")
}

// playAMatch has the machine's own bots play on its hub, to a result.
func (m *machine) playAMatch() {
	m.t.Helper()
	var report rig.Report
	out := rig.MustBuild(m.t, m.command("sortie-bot --hub localhost --json "+strings.Join(rig.ShortMatch(), " ")))
	rig.Check(m.t, json.Unmarshal([]byte(out), &report))
	if !report.Flawless() || report.Matches != 1 {
		m.t.Fatalf("want one flawless match, got %+v", report)
	}
}
