package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// container is a hub whose hub-init is PID 1 of a namespace, as in the image.
// Its pids are as the test sees them.
type container struct {
	*rig.Hub
	t      *testing.T
	config string
	init   int
}

func newContainer(t *testing.T) *container {
	c := &container{Hub: rig.NewHub(t, rig.HubOptions{}), t: t, config: filepath.Join(rig.TempDir(t), "hubd.toml")}
	if result := rig.Finish(t, asPID1(exec.Command("true"))); result.Code != 0 {
		t.Skipf("cannot make a PID namespace: %s", result.Stderr)
	}
	c.configure("")
	return c
}

func asPID1(cmd *exec.Cmd) *exec.Cmd {
	args := []string{"--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	inside := exec.Command("unshare", append(args, cmd.Args...)...)
	inside.Env = cmd.Env
	return inside
}

func (c *container) configure(text string) {
	rig.Check(c.t, os.WriteFile(c.config, []byte(text), 0o600))
}

func (c *container) launch(flags ...string) {
	c.Process = rig.Start(c.t, asPID1(rig.Command(c.t, "hub-init", slices.Concat([]string{"run"}, flags, []string{
		rig.Binary(c.t, "hubd"), "--config", c.config, "--data-dir", c.DataDir, "--roomd", c.Roomd,
		"--listen", c.Addr, "--room-port-base", strconv.Itoa(c.Port),
	})...)))
}

func (c *container) start(flags ...string) {
	c.t.Helper()
	c.launch(flags...)
	c.waitNewHub(0)
}

// waitNewHub waits until another hubd than old answers, and returns it.
func (c *container) waitNewHub(old int) (hubd int) {
	c.t.Helper()
	rig.Eventually(c.t, "a new hub to answer", func() bool {
		if c.Exited() {
			c.t.Fatalf("the container ended: %v", c.Wait())
		}
		c.init = childCalled(c.PID(), "hub-init")
		hubd = childCalled(c.init, "hubd")
		return hubd != 0 && hubd != old && c.TryCtl("status").Code == 0
	})
	return hubd
}

// strikeHub signals hubd, and returns it.
func (c *container) strikeHub(signal syscall.Signal) int {
	c.t.Helper()
	hubd := c.waitNewHub(0)
	rig.Check(c.t, syscall.Kill(hubd, signal))
	return hubd
}

func (c *container) waitLog(text string) {
	c.t.Helper()
	rig.Eventually(c.t, "the log to say "+text, func() bool { return strings.Contains(c.Stderr(), text) })
}

// terminate stops the container as a runtime does, and returns its exit status.
func (c *container) terminate() int {
	c.t.Helper()
	rig.Check(c.t, syscall.Kill(c.init, syscall.SIGTERM))
	return c.Wait().Code
}

// resume starts the container again, and checks that its one room had saved
// itself, and was not killed.
func (c *container) resume(bots *rig.Bots) {
	c.t.Helper()
	c.start()
	bots.WaitPlay(4, oneSecond)
	if log := c.Ctl("room", "logs", "1"); !strings.Contains(log, "room saved and stopped") {
		c.t.Errorf("the room did not stop in order:\n%s", log)
	}
	wantFlawless(c.t, bots.Stop())
}

func childCalled(parent int, name string) int {
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		status, _ := os.ReadFile(file)
		if parent != 0 && strings.HasPrefix(string(status), "Name:\t"+name+"\n") && strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			return pid
		}
	}
	return 0
}

func TestContainerSparesItsRooms(t *testing.T) {
	t.Parallel()
	c := newContainer(t)
	c.start()
	bots := c.Bots(rig.Swarm(10)...)
	bots.WaitPlay(4, oneSecond)
	rooms := c.RoomPIDs()

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} { // a failure, and a success that leaves rooms
		c.waitNewHub(c.strikeHub(signal))
		bots.WaitPlay(4, oneSecond)
		if now := c.RoomPIDs(); len(now) != 1 || !slices.Equal(now, rooms) {
			t.Fatalf("after hubd was %v, the rooms went from %v to %v", signal, rooms, now)
		}
	}
	wantText(t, "the log", c.Stderr(), "hubd ended (signal: killed)\nhub-init: starting hubd again in 0s")

	rig.Check(t, syscall.Kill(rooms[0], syscall.SIGKILL))
	rig.Eventually(t, "the orphan to be reaped", func() bool { return syscall.Kill(rooms[0], 0) != nil })
	bots.WaitPlay(4, oneSecond)

	c.configure("[[room]]\nname = 'Reloaded'\ngame = 'shooter'\n")
	rig.Check(t, syscall.Kill(c.init, syscall.SIGHUP))
	rig.Eventually(t, "the reload", func() bool { return strings.Contains(c.Ctl("rooms"), "Reloaded") })

	if code := c.terminate(); code != 0 {
		t.Errorf("exit status %d after SIGTERM", code)
	}
	wantText(t, "the log", c.Stderr(), "rooms_stop_too=true")
	c.resume(bots)
}

func TestContainerReplacesOnlyAStuckHub(t *testing.T) {
	t.Parallel()
	c := newContainer(t)
	c.start("--watchdog", "5s")
	first := c.waitNewHub(0)
	bots := c.Bots(rig.Swarm(10)...)
	bots.WaitPlay(4, 7*oneSecond)
	rooms := c.RoomPIDs()
	if stuck := c.strikeHub(syscall.SIGSTOP); stuck != first {
		t.Fatal("a healthy hub was replaced")
	}
	c.waitLog("stuck for 5s")
	c.waitNewHub(first)
	bots.WaitPlay(4, oneSecond)
	if now := c.RoomPIDs(); len(now) != 1 || !slices.Equal(now, rooms) {
		t.Fatalf("the rooms went from %v to %v", rooms, now)
	}

	c.strikeHub(syscall.SIGSTOP)
	if code := c.terminate(); code == 0 {
		t.Error("the exit status hides that the hub had to be killed")
	}
	c.resume(bots)
}

func TestContainerWhoseHubCannotStart(t *testing.T) {
	t.Parallel()
	const mistake, complaint = "max_roms = 8", `there is no key "max_roms"`
	c := newContainer(t)
	c.configure(mistake)
	c.launch()
	if result := c.Wait(); result.Code != 1 || strings.Count(result.Stderr, complaint) != 1 {
		t.Fatalf("with no match to keep, want one try and its error; got %v", result)
	}

	c.configure("")
	c.start()
	bots := c.Bots(rig.Swarm(10)...)
	bots.WaitPlay(4, oneSecond)
	c.configure(mistake)
	broken := c.strikeHub(syscall.SIGKILL)
	c.waitLog("again in 800ms")
	wantText(t, "the log", c.Stderr(), complaint)
	bots.WaitPlay(4, oneSecond)
	c.configure("")
	c.waitNewHub(broken)

	c.configure(mistake)
	c.strikeHub(syscall.SIGKILL)
	c.terminate()
	c.configure("")
	c.resume(bots)
}

// A preStop hook runs hubctl inside the container, which ends with PID 1.
func TestContainerEndsWithADrain(t *testing.T) {
	t.Parallel()
	c := newContainer(t)
	c.start()
	bots := c.Bots(rig.Swarm(10)...)
	bots.WaitPlay(4, oneSecond)

	args := []string{"--target", strconv.Itoa(c.init), "--pid"}
	if os.Geteuid() != 0 {
		args = append(args, "--user", "--preserve-credentials")
	}
	hook := exec.Command("nsenter", append(args, rig.Binary(t, "hubctl"), "--data-dir", c.DataDir, "drain", "--timeout", "1s")...)
	wantText(t, "hubctl drain", rig.Must(t, hook), "1 match will resume")
	if result := c.Wait(); result.Code != 0 || strings.Count(result.Stderr, "the hub is ready") != 1 {
		t.Fatalf("want success, and no second hub; got %v", result)
	}
	c.resume(bots)
}

func TestInitPassesOnWhatHubdSays(t *testing.T) {
	t.Parallel()
	hubd := rig.Binary(t, "hubd")
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"run", hubd, "--version"}, 0, "hubd "},
		{[]string{"run", hubd, "--no-such-flag"}, 2, "hubd: unknown flag"},
		{[]string{"run", hubd, "check-config", "--database", "postgres://ann@db.invalid/games"}, 0, "ann@db.invalid/games"},
		{[]string{"run", "/no/such/hubd"}, 1, "/no/such/hubd"},
		{[]string{"run", "--watchdog", "0s", hubd}, 2, "at least 1s"},
		{[]string{"chown", "65532", hubd}, 1, "not a directory"},
	} {
		cmd := rig.Command(t, "hub-init", c.args...)
		cmd.Env = append(cmd.Env, "SORTIE_ROOMD="+rig.Binary(t, "roomd"))
		if result := rig.Finish(t, cmd); result.Code != c.code || !strings.Contains(result.Stdout+result.Stderr, c.want) {
			t.Errorf("hub-init %v: want status %d and %q; got %v", c.args, c.code, c.want, result)
		}
	}
}
