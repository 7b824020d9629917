package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func (h *hub) get(route string) (status int, body string) {
	response, err := http.Get("http://" + h.status().MetricsListen + route)
	check(h.T, err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// begin starts hubctl, and returns a function that waits for its output.
func (h *hub) begin(args ...string) func() (string, error) {
	var output strings.Builder
	cmd := h.command("hubctl", args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	check(h.T, cmd.Start())
	return func() (string, error) {
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		err := cmd.Wait()
		return output.String(), err
	}
}

func TestLoginSeatAndMatchOutlastTheHub(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	client, room := h.play("Ann")
	token, id := client.State().Token, h.players()[0].ID
	for _, c := range []struct {
		signal   syscall.Signal
		roomStop bool
	}{{syscall.SIGKILL, false}, {syscall.SIGTERM, false}, {syscall.SIGINT, true}} {
		pid := h.rooms()[0].PID
		if err := h.stop(c.signal); err != nil && c.signal != syscall.SIGKILL {
			t.Errorf("%v: %v", c.signal, err)
		}
		if running(pid) == c.roomStop {
			t.Fatalf("after %v, is the room running? %v", c.signal, !c.roomStop)
		}
		eventually(t, "the client notices", func() bool { return !client.State().Online })
		if !c.roomStop {
			advances(t, room)
		}
		h.start()
		eventually(t, "Ann is back, in her seat", func() bool {
			players := h.players()
			return client.State().Online && len(players) == 1 && players[0].Address != "" && players[0].State == "playing"
		})
		advances(t, room)
		if client.State().Token != token || h.players()[0].ID != id || (h.rooms()[0].PID != pid) != c.roomStop {
			t.Errorf("after %v: %+v, %+v", c.signal, h.players(), h.rooms())
		}
	}
	for _, file := range append(must(filepath.Glob(h.dir+"/hub.db*")), h.home+"/log") {
		if bytes.Contains(must(os.ReadFile(file)), []byte(token)) {
			t.Errorf("the token is in %s", file)
		}
	}
	if stats := room.Stats(); stats.Rewinds != 0 {
		t.Errorf("%d rewinds", stats.Rewinds)
	}
}

func TestRoomThatEndedWhileTheHubWasAway(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	_, room := h.play("Ann")
	check(t, h.stop(syscall.SIGINT))
	check(t, os.RemoveAll(filepath.Join(h.dir, "rooms")))
	h.start()
	closedFor(t, room, play.ReasonClosed)
}

func TestDrain(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--metrics-listen=127.0.0.1:0")
	_, room := h.play("Ann")
	bob := h.dial("Bob")
	waiting := h.create(bob, "Waiting")

	cancelled := h.begin("drain")
	eventually(t, "the hub drains", func() bool { return h.status().Draining })
	if _, err := bob.Create(t.Context(), "New", "shooter", nil, player.RoomOptions{}); lobby.CodeOf(err) != lobby.CodeDraining {
		t.Errorf("a new room: %v", err)
	}
	if err := waiting.Start(t.Context()); err == nil {
		t.Error("a new match started")
	}
	ready, _ := h.get("/readyz")
	if alive, _ := h.get("/healthz"); ready != http.StatusServiceUnavailable || alive != http.StatusOK {
		t.Errorf("ready: %d; alive: %d", ready, alive)
	}
	h.ctl("drain", "--cancel")
	if output, err := cancelled(); err == nil || !strings.Contains(output, "the drain was cancelled") {
		t.Errorf("%v: %s", err, output)
	}
	h.create(bob, "New")

	contains(t, h.ctl("drain", "--timeout=100ms"), "1 match will resume")
	check(t, h.wait())
	h.start()
	advances(t, room)
	if ready, _ := h.get("/readyz"); ready != http.StatusOK {
		t.Errorf("after a restart, ready: %d", ready)
	}

	finished := h.begin("drain")
	eventually(t, "the hub drains", func() bool { return h.status().Draining })
	advances(t, room)
	check(t, room.Stop(t.Context()))
	if output, err := finished(); err != nil || strings.Contains(output, "will resume") {
		t.Errorf("%v: %s", err, output)
	}
	check(t, h.wait())
}

func TestReload(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	room := func(name string) string { return fmt.Sprintf("[[room]]\nname = %q\ngame = 'shooter'\n", name) }
	lists := func(want string) {
		t.Helper()
		eventually(t, "the rooms are "+want, func() bool {
			got := ""
			for _, room := range h.rooms() {
				got += fmt.Sprint(room.ID, room.Name, " ")
			}
			return got == want
		})
	}
	h.configure(room("a") + room("b"))
	h.start()
	lists("1a 2b ")
	check(t, h.stop(syscall.SIGTERM))
	h.start()
	lists("1a 2b ")

	h.configure("max_connections = 1\nlog_lvl = 'debug'\n")
	h.signal(syscall.SIGHUP)
	eventually(t, "status has the problem", func() bool { return !h.status().Healthy })
	contains(t, h.log(), "old settings stay", "hubd.toml, line 2", "log_level")
	lists("1a 2b ")
	ann := h.dial("Ann")
	h.dial("Bob").Close() // the good line of a broken file has no effect

	h.ctl("room", "kill", "1")
	lists("2b ")
	must(ann.Join(t.Context(), 2, player.RoomOptions{}))
	h.configure("max_connections = 1\n" + room("a") + room("c"))
	h.signal(syscall.SIGHUP)
	eventually(t, "the new rooms open", func() bool { return len(h.rooms()) == 3 && h.status().Healthy })
	if _, err := player.Dial(t.Context(), h.addr, player.HubOptions{Name: "Cy"}); lobby.CodeOf(err) != lobby.CodeBusy {
		t.Errorf("past the new limit: %v", err)
	}
	check(t, ann.Leave(t.Context()))
	eventually(t, "the retired room goes with its last player", func() bool { return len(h.rooms()) == 2 })

	h.configure("metrics_listen = '127.0.0.1:0'")
	h.signal(syscall.SIGHUP)
	eventually(t, "status asks for a restart", func() bool { return strings.Contains(h.ctl("status"), "must restart to change metrics_listen") })
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	ann, room := h.play("Ann")
	before, pins := ann.State(), new(player.Pins)
	must(player.Dial(t.Context(), h.addr, player.HubOptions{Name: "Pin", Pins: pins})).Close()
	h.ctl("backup", "hub.tar.gz")
	advances(t, room)
	ann.Close()
	h.ctl("shutdown")
	check(t, h.wait())

	// A new machine has a new key, and after a crash a log beside its database.
	h.dir = filepath.Join(h.home, "new")
	h.start()
	_, err := player.Dial(t.Context(), h.addr, player.HubOptions{Name: "Pin", Pins: pins})
	if changed, ok := errors.AsType[*player.PinError](err); !ok || changed.Pinned != before.Fingerprint || changed.Offered != h.status().Fingerprint {
		t.Fatalf("with a new key: %v", err)
	}
	h.dial("Stranger").Close()
	_ = h.stop(syscall.SIGKILL)

	archive := must(os.ReadFile(filepath.Join(h.home, "hub.tar.gz")))
	cut := h.command("hubd", "restore", "-")
	cut.Stdin = bytes.NewReader(archive[:len(archive)-4])
	if output, err := cut.CombinedOutput(); err == nil || !bytes.Contains(output, []byte("nothing was changed")) {
		t.Errorf("a cut backup: %v: %s", err, output)
	}
	contains(t, string(must(h.command("hubd", "restore", "hub.tar.gz").Output())), "Restored", "replaced-")
	h.start()
	back, err := player.Dial(t.Context(), h.addr, player.HubOptions{Name: "Nobody", Token: before.Token, Pins: pins})
	check(t, err)
	defer back.Close()
	if back.State().Name != "Ann" {
		t.Errorf("logged in as %s", back.State().Name)
	}
}

func TestConfiguredCertificate(t *testing.T) {
	t.Parallel()
	donor, h := startHub(t), startHub(t)
	h.configure(fmt.Sprintf("tls_cert = %q\ntls_key = %[1]q", filepath.Join(donor.dir, "hub-key.pem")))
	h.signal(syscall.SIGHUP)
	want := donor.status().Fingerprint
	eventually(t, "the hub has the new key", func() bool { return h.status().Fingerprint == want })
	if got := h.dial("Ann").State().Fingerprint; got != want {
		t.Errorf("a player sees %s", got)
	}
}

func TestMetricsAndLogs(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--metrics-listen=127.0.0.1:0", "--log-format=json")
	h.play("Ann")
	noise := must(net.Dial("udp", fmt.Sprint("127.0.0.1:", h.rooms()[0].Port)))
	defer noise.Close()
	var page string
	eventually(t, "a drop is counted", func() bool {
		must(noise.Write(make([]byte, 1300)))
		_, page = h.get("/metrics")
		return strings.Contains(page, `sortie_room_drops_total{game="shooter",reason="oversized",room="1"}`)
	})
	contains(t, page, `sortie_hub_rooms{phase="playing"} 1`, `sortie_hub_players{state="playing"} 1`, "sortie_hub_connections 1",
		`sortie_hub_requests_total{code="ok",request="create"} 1`, `sortie_room_up{game="shooter",room="1"} 1`, "process_resident_memory_bytes")
	contains(t, h.log(), `"msg":"a player entered a room","player":"Ann"`, `"room":1`)

	follower := h.command("hubctl", "room", "logs", "1", "--follow")
	lines := must(follower.StdoutPipe())
	check(t, follower.Start())
	defer time.AfterFunc(patience, func() { _ = follower.Process.Kill() }).Stop()
	must(lines.Read(make([]byte, 1)))
	h.ctl("room", "kill", "1")
	must(io.ReadAll(lines))
	check(t, follower.Wait())
}

func TestSystemdIsNotified(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	name := fmt.Sprint("@hubd-test-", os.Getpid())
	socket := must(net.ListenPacket("unixgram", name))
	defer socket.Close()
	h.env = []string{"NOTIFY_SOCKET=" + name, "WATCHDOG_USEC=900000"}
	hears := func(want string) {
		t.Helper()
		check(t, socket.SetDeadline(time.Now().Add(patience)))
		for buffer := make([]byte, 256); ; {
			n, _, err := socket.ReadFrom(buffer)
			if check(t, err); strings.HasPrefix(string(buffer[:n]), want) {
				return
			}
		}
	}
	h.start()
	hears("READY=1")
	hears("WATCHDOG=1")
	h.signal(syscall.SIGHUP)
	hears("RELOADING=1")
	hears("READY=1")
	h.signal(syscall.SIGTERM)
	hears("STOPPING=1")
	check(t, h.wait())
}

// isolated reports whether the test is in mount and network namespaces of its
// own. If it is not, it runs the test again in them.
func isolated(t *testing.T) bool {
	t.Helper()
	if os.Getenv("HUBD_TEST_ISOLATED") != "" {
		check(t, exec.Command("ip", "link", "set", "lo", "up").Run())
		return true
	}
	unshare := []string{"--mount", "--net"}
	if os.Getuid() != 0 {
		unshare = append(unshare, "--map-root-user")
	}
	if output, err := exec.Command("unshare", append(unshare, "ip", "link")...).CombinedOutput(); err != nil {
		t.Skipf("this needs namespaces and iproute2: %v: %s", err, output)
	}
	cmd := exec.Command("unshare", append(unshare, os.Args[0], "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), "HUBD_TEST_ISOLATED=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	if !isolated(t) {
		return
	}
	h := newHub(t)
	check(t, os.Mkdir(h.dir, 0o700))
	check(t, syscall.Mount("tmpfs", h.dir, "tmpfs", 0, "size=64m"))
	defer syscall.Unmount(h.dir, syscall.MNT_DETACH) //nolint:errcheck // The namespace ends with the test.
	h.start()
	_, room := h.play("Ann")
	bob := h.dial("Bob")
	token := bob.State().Token
	bob.Close()

	filler := must(os.Create(filepath.Join(h.dir, "filler")))
	defer filler.Close()
	fill := func() {
		for _, err := filler.Write(make([]byte, 4096)); err == nil; {
			_, err = filler.Write(make([]byte, 4096))
		}
	}
	eventually(t, "status names the room and the database", func() bool {
		fill()
		_, err := player.Dial(t.Context(), h.addr, player.HubOptions{Name: "Cy"})
		problems := strings.Join(h.status().Problems, "\n")
		return lobby.CodeOf(err) == lobby.CodeUnavailable && strings.Contains(err.Error(), "disk") &&
			strings.Contains(problems, "the database takes no writes") && strings.Contains(problems, "unprotected")
	})
	h.refuses(player.HubOptions{Name: "Di", Password: password, SignUp: true}, lobby.CodeUnavailable, "disk may be full")
	advances(t, room)
	must(player.Dial(t.Context(), h.addr, player.HubOptions{Token: token})).Close()
	if err := h.command("hubctl", "backup", "hub.tar.gz").Run(); err == nil || len(must(filepath.Glob(h.home+"/*tar.gz*"))) != 0 {
		t.Errorf("a backup with no room to make it: %v", err)
	}

	check(t, filler.Truncate(0))
	eventually(t, "the hub is healthy", func() bool { return h.status().Healthy })
	h.signUp("Di").Close()
	_ = h.stop(syscall.SIGKILL)
	h.start()
	h.enter(player.HubOptions{Name: "Di", Password: password})
	back := must(player.Dial(t.Context(), h.addr, player.HubOptions{Token: token}))
	defer back.Close()
	if back.State().Name != "Bob" || len(ask[[]admin.Result](h, "results")) != 0 {
		t.Errorf("after the disk was full: %+v", back.State())
	}
}
