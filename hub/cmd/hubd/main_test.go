package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

const (
	patience = 60 * time.Second
	// A test's ports are a block: its first is held as a claim, the next is the
	// hub's TCP port, and the rooms' UDP ports start there too.
	firstBlock, blockSize, blocks = 31000, 16, 100
	// builtVariable tells a test that runs itself again where the programs are.
	builtVariable = "HUBD_TEST_PROGRAMS"
)

// TestMain puts the real hubd, hubctl, roomd and sortie-bot on PATH, and testroomd, whose
// game ends or crashes on command.
func TestMain(m *testing.M) {
	testscript.Main(withPrograms{m}, map[string]func(){"hubd": main})
}

type withPrograms struct{ *testing.M }

func (m withPrograms) Run() int {
	if os.Getenv(builtVariable) == "" {
		dir := must(os.MkdirTemp("", "hubd-test"))
		defer os.RemoveAll(dir)
		if output, err := exec.Command("go", "build", "-o", dir,
			"../hubctl", "../../../roomd/cmd/roomd", "../../../roomd/internal/testroomd", "../../../client/cmd/sortie-bot").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "%v\n%s", err, output)
			return 1
		}
		_ = os.Setenv(builtVariable, dir)
		_ = os.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	}
	return m.M.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func claimPorts(cleanup func(func())) (base int) {
	for range 10 * blocks {
		base = firstBlock + blockSize*rand.IntN(blocks)
		if claim, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", base)); err == nil {
			cleanup(func() { _ = claim.Close() })
			return base
		}
	}
	panic("no block of ports is free")
}

// processesIn lists those that run a program kept in a data directory of the test's own.
func processesIn(dir string) (pids []int) {
	for _, exe := range must(filepath.Glob("/proc/[0-9]*/exe")) {
		if path, _ := os.Readlink(exe); strings.HasPrefix(path, dir+"/") {
			pids = append(pids, must(strconv.Atoi(strings.Split(exe, "/")[2])))
		}
	}
	return pids
}

// killRooms is needed since rooms outlive their hub.
func killRooms(dir string) {
	for _, pid := range processesIn(dir) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func running(pid int) bool {
	_, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)) // a zombie has none
	return err == nil
}

// hub is a real hubd, on loopback.
type hub struct {
	*testing.T
	home, dir, addr string
	base            int
	args, env       []string
	process         *exec.Cmd
}

func newHub(t *testing.T, args ...string) *hub {
	h := &hub{T: t, home: t.TempDir(), base: claimPorts(t.Cleanup)}
	h.dir, h.addr = filepath.Join(h.home, "data"), fmt.Sprint("127.0.0.1:", h.base+1)
	h.args = append([]string{"--listen", h.addr, "--room-port-base", strconv.Itoa(h.base), "--max-rooms=8"}, args...)
	h.configure("")
	t.Cleanup(func() {
		if h.process != nil {
			_ = h.stop(syscall.SIGKILL)
		}
		killRooms(h.home)
		if strings.Contains(h.log(), "WARNING: DATA RACE") { // Under -race, hubd is built with it too.
			t.Error("the hub has a data race")
		}
		if t.Failed() {
			t.Log(h.log())
		}
	})
	return h
}

func startHub(t *testing.T, args ...string) *hub {
	t.Helper()
	h := newHub(t, args...)
	h.start()
	return h
}

func (h *hub) configure(text string) {
	check(h.T, os.WriteFile(filepath.Join(h.home, "hubd.toml"), []byte(text), 0o600))
}

func (h *hub) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = h.home
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.home, "SORTIE_CONFIG=hubd.toml", "SORTIE_DATA_DIR=" + h.dir}, h.env...)
	if options, set := os.LookupEnv("GORACE"); set {
		cmd.Env = append(cmd.Env, "GORACE="+options)
	}
	return cmd
}

func (h *hub) start() {
	h.Helper()
	log := must(os.OpenFile(filepath.Join(h.home, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer log.Close()
	h.process = h.command("hubd", h.args...)
	h.process.Stderr = log
	check(h.T, h.process.Start())
	eventually(h.T, "the hub answers", func() bool {
		if !running(h.process.Process.Pid) {
			h.Fatal("hubd exited")
		}
		return h.command("hubctl", "status").Run() == nil
	})
}

func (h *hub) signal(signal syscall.Signal) { check(h.T, h.process.Process.Signal(signal)) }

func (h *hub) stop(signal syscall.Signal) error {
	_ = h.process.Process.Signal(signal)
	return h.wait()
}

func (h *hub) wait() error {
	process := h.process
	h.process = nil
	defer time.AfterFunc(patience, func() { _ = process.Process.Kill() }).Stop()
	return process.Wait()
}

func (h *hub) log() string {
	text, _ := os.ReadFile(filepath.Join(h.home, "log"))
	return string(text)
}

// ctl runs hubctl, which must succeed.
func (h *hub) ctl(args ...string) string {
	h.Helper()
	var stderr strings.Builder
	cmd := h.command("hubctl", args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		h.Fatalf("hubctl %s: %v: %s", args, err, &stderr)
	}
	return string(output)
}

func ask[Reply any](h *hub, args ...string) (reply Reply) {
	h.Helper()
	check(h.T, json.Unmarshal([]byte(h.ctl(append(args, "--json")...)), &reply))
	return reply
}

func (h *hub) status() admin.Status    { return ask[admin.Status](h, "status") }
func (h *hub) rooms() []admin.Room     { return ask[[]admin.Room](h, "rooms") }
func (h *hub) players() []admin.Player { return ask[[]admin.Player](h, "players") }

func (h *hub) dial(name string) *player.Hub {
	h.Helper()
	client, err := player.Dial(h.Context(), h.addr, player.HubOptions{Name: name})
	check(h.T, err)
	h.Cleanup(client.Close)
	return client
}

// create opens a room of the endless mode.
func (h *hub) create(client *player.Hub, name string) *player.Room {
	h.Helper()
	room, err := client.Create(h.Context(), name, "shooter", game.Options{"swarm": "5"}, player.RoomOptions{})
	check(h.T, err)
	return room
}

// play starts a match for one new player.
func (h *hub) play(name string) (*player.Hub, *player.Room) {
	h.Helper()
	client := h.dial(name)
	room := h.create(client, name+"'s")
	check(h.T, room.Start(h.Context()))
	eventually(h.T, "the hub sees the match", func() bool { return client.State().Room.Phase == string(play.Playing) })
	advances(h.T, room)
	return client, room
}

// advances waits for the match to move on.
func advances(t *testing.T, room *player.Room) {
	t.Helper()
	var frame player.Frame
	eventually(t, "there is a view", func() bool { return room.Frame(&frame) })
	from := frame.View.Step
	eventually(t, "the match moves", func() bool { return room.Frame(&frame) && frame.View.Step > from+6 })
}

func await(t *testing.T, what string, done <-chan struct{}) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	select {
	case <-done:
	case <-ctx.Done():
		t.Fatalf("still waiting until %s", what)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
