//go:build systemd

package systemd

import (
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const install = "/src/scripts/install.sh '' /usr/local hubd roomd hubctl sortie-bot"

func TestService(t *testing.T) {
	t.Cleanup(rig.RemoveBuilds)
	m := newMachine(t, rig.Root(t))
	m.boot()
	m.sh(install)
	if complaints := m.sh("systemd-analyze verify sortie.service 2>&1"); complaints != "" {
		t.Errorf("systemd-analyze verify: %s", complaints)
	}
	t.Log(m.sh("systemd-analyze security --threshold=20 sortie.service >/tmp/score; tail -n 1 /tmp/score"))
	m.sh("systemctl enable --now sortie")
	m.sh("hubctl status") // Type=notify: the hub answers as soon as systemctl returns

	bots := rig.StartBots(t, m.net, "127.0.0.1", rig.Swarm(100)...)
	// playing waits for the match to go on, and returns the room's pid.
	playing := func() int {
		t.Helper()
		bots.WaitPlay(4, 60)
		return m.match().PID
	}
	pid := playing()
	sameRoomPlays := func(after string) {
		t.Helper()
		if now := playing(); now != pid {
			t.Fatalf("after %s the room's pid is %d, not %d", after, now, pid)
		}
		t.Log("the match survived", after)
	}
	newRoomPlays := func(after string) {
		t.Helper()
		pid = playing()
		t.Log("the match survived", after)
	}
	noneLeft := func() bool { return m.try("pgrep -u sortie").Code == 1 }

	rig.Eventually(t, "the user sortie to run the hub, a room and a spare", func() bool { return m.sh("pgrep -c -u sortie") == "3" })
	if result := m.try("setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/nonexistent hubctl status"); result.Code != 1 || !strings.Contains(result.Stderr, "sudo") {
		t.Errorf("hubctl should tell another user to use sudo: %v", result)
	}

	m.sh("systemctl reload sortie")
	sameRoomPlays("a reload")

	m.sh("systemctl restart sortie")
	sameRoomPlays("a restart")

	m.sh("systemctl stop sortie")
	bots.WaitPlay(4, 60)
	m.sh("systemctl start sortie")
	sameRoomPlays("a stop and a start")

	m.sh("systemctl kill --kill-whom=main --signal=STOP sortie")
	rig.Eventually(t, "the watchdog to replace the hub", func() bool {
		return m.sh("systemctl show --value -p NRestarts -p ActiveState sortie") == "1\nactive"
	})
	sameRoomPlays("a hung hub")

	t.Log("a healthy hub must outlast the watchdog's 30 s")
	hub := m.sh("systemctl show --value -p MainPID sortie")
	bots.WaitPlay(4, 35*60)
	if now := m.sh("systemctl show --value -p MainPID sortie"); now != hub {
		t.Errorf("the hub's pid went from %s to %s", hub, now)
	}

	m.sh("mv /etc/sortie/hubd.toml /tmp; systemctl kill --kill-whom=main --signal=KILL sortie")
	rig.Eventually(t, "more failed starts than systemd allows by default", func() bool {
		return m.try("test $(systemctl show --value -p NRestarts sortie) -gt 8").Code == 0
	})
	m.sh("mv /tmp/hubd.toml /etc/sortie")
	rig.Eventually(t, "the hub to start by itself", func() bool { return m.try("hubctl status").Code == 0 })
	sameRoomPlays("a hub that could not start for a while")

	m.sh("echo '# mine' >>/etc/sortie/hubd.toml; " + install + "; grep -q '# mine' /etc/sortie/hubd.toml")
	m.sh("systemctl restart sortie; hubctl room restart --all")
	newRoomPlays("an upgrade")

	m.reboot()
	newRoomPlays("a reboot")

	m.sh("hubctl shutdown")
	rig.Eventually(t, "the service to stay down", func() bool {
		return noneLeft() && m.try("systemctl is-active sortie").Stdout == "inactive\n"
	})
	m.sh("systemctl start sortie")
	newRoomPlays("hubctl shutdown")

	m.sh("systemctl stop sortie; systemctl kill sortie")
	rig.Eventually(t, "the rooms to end", noneLeft)
	m.sh("systemctl start sortie")
	newRoomPlays("systemctl kill")

	if report := bots.Stop(); !report.Flawless() {
		t.Errorf("want no drop, rewind, lost or repeated event; got %+v", report)
	}
}
