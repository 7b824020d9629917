package supervisor

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

const (
	patience = 40 * time.Second
	// Each test's rooms get a block of ports below the ephemeral range.
	firstBlock, blocks, blockPorts = 12000, 400, 16
)

// testroomd is the room program, built once.
var testroomd = os.Getenv("TEST_ROOMD")

func TestMain(m *testing.M) {
	if dir := os.Getenv("TEST_HUB_DIR"); dir != "" {
		runHub(dir)
	}
	// The tests spend their time waiting.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	if testroomd != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "testroomd")
	if err != nil {
		panic(err)
	}
	testroomd = filepath.Join(dir, "testroomd")
	code := 1
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", testroomd, "../../../roomd/internal/testroomd").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build testroomd: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

// rig is a supervisor with a data directory, ports and a store of its own.
type rig struct {
	*Supervisor
	t        testing.TB
	data     string
	program  string
	settings Settings
	spare    bool

	mu       sync.Mutex
	stored   []Result
	storeErr error
	endings  map[string]ending
}

type ending struct {
	room Room
	why  play.Reason
}

func newRig(t *testing.T, adjust ...func(*rig)) *rig {
	t.Parallel()
	return startRig(t, adjust...)
}

func startRig(t testing.TB, adjust ...func(*rig)) *rig {
	r := &rig{t: t, data: t.TempDir(), program: filepath.Join(t.TempDir(), "roomd"), endings: map[string]ending{}}
	r.settings = Settings{
		Programs: []string{r.program}, MaxRooms: blockPorts - 1, PortBase: claimPorts(t),
		Bind: netip.MustParseAddr("127.0.0.1"), MemoryLimit: 64 << 20, ReplayBudget: 16 << 20,
	}
	r.install("")
	for _, f := range adjust {
		f(r)
	}
	r.open()
	t.Cleanup(func() {
		r.Detach()
		dirs, _ := filepath.Glob(filepath.Join(r.data, roomsFolder, "*"))
		for _, dir := range dirs {
			if p, _ := lockHolder(filepath.Join(dir, control.LockFile)); p != nil {
				p.kill()
				p.release()
			}
			if log, _ := os.ReadFile(filepath.Join(dir, control.LogFile)); t.Failed() {
				t.Logf("%s:\n%s", dir, log[max(0, len(log)-4000):])
			}
		}
	})
	return r
}

// claimPorts reserves a block of UDP ports by holding its first.
func claimPorts(t testing.TB) int {
	for range blocks {
		base := firstBlock + rand.IntN(blocks)*blockPorts
		if conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: base}); err == nil {
			t.Cleanup(func() { conn.Close() })
			return base
		}
	}
	t.Fatal("no block of ports is free")
	return 0
}

// install replaces the room program with a variant of testroomd.
func (r *rig) install(variant string) {
	data, err := os.ReadFile(testroomd)
	r.must(err)
	r.must(os.WriteFile(r.program+".new", fmt.Appendf(data, "variant=%s\n", variant), 0o755))
	r.must(os.Rename(r.program+".new", r.program))
}

// open starts a supervisor, as the next hub would.
func (r *rig) open() {
	r.t.Helper()
	var err error
	r.Supervisor, err = Open(Config{
		Dir: r.data, Settings: r.settings, Spare: r.spare, Log: slog.New(slog.NewTextHandler(r.t.Output(), nil)),
		StoreResult: func(_ context.Context, result Result) error {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.storeErr == nil {
				r.stored = append(r.stored, result)
			}
			return r.storeErr
		},
		Ended: func(room Room, why play.Reason) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.endings[room.ID] = ending{room, why}
		},
	})
	r.must(err)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) wantError(err, want error) {
	r.t.Helper()
	if !errors.Is(err, want) {
		r.t.Fatalf("got error %v, want %v", err, want)
	}
}

func (r *rig) wantText(got any, want ...string) {
	r.t.Helper()
	for _, part := range want {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			r.t.Fatalf("%q does not contain %q", text[max(0, len(text)-4000):], part)
		}
	}
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting until %s; rooms: %+v", what, r.Rooms())
		}
	}
}

// create opens a room of the faulty game, with options as key, value, ...
func (r *rig) create(options ...string) Room {
	r.t.Helper()
	spec := Spec{Game: "faulty", Options: game.Options{}, Metadata: map[string]string{"name": "Zoë's room"}}
	for i := 0; i < len(options); i += 2 {
		spec.Options[options[i]] = options[i+1]
	}
	room, err := r.Create(r.t.Context(), spec)
	r.must(err)
	return room
}

// now returns the room as it is listed now.
func (r *rig) now(room Room) Room {
	r.t.Helper()
	current, ok := r.Find(room.ID)
	if !ok || current.ID != room.ID {
		r.t.Fatalf("room %d is not listed", room.Number)
	}
	return current
}

// successor waits for the room to run in a process other than room.PID.
func (r *rig) successor(room Room) (next Room) {
	r.t.Helper()
	r.eventually("the room has a new process", func() bool {
		next = r.now(room)
		return next.PID != 0 && next.PID != room.PID && next.Phase != ""
	})
	return next
}

// ending waits for the room to end for good, and checks that nothing is left.
func (r *rig) ending(room Room, want play.Reason) (last Room) {
	r.t.Helper()
	var end ending
	r.eventually("the room has ended", func() (ended bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		end, ended = r.endings[room.ID]
		return ended
	})
	if end.why != want {
		r.t.Errorf("the room ended because %v, want %v", end.why, want)
	}
	r.wantNoTrace(room)
	return end.room
}

func (r *rig) wantNoTrace(room Room) {
	r.t.Helper()
	if _, ok := r.Find(room.ID); ok {
		r.t.Errorf("room %d is still listed", room.Number)
	}
	if _, err := os.Stat(r.path(room, "")); err == nil {
		r.t.Errorf("room %d still has its directory", room.Number)
	}
	if alive(room.PID) {
		r.t.Errorf("process %d still runs", room.PID)
	}
	r.occupy(room.Port).Close()
}

func (r *rig) occupy(port int) *net.UDPConn {
	r.t.Helper()
	var conn *net.UDPConn
	// Another test's fork may for a moment hold a copy of a closed socket.
	r.eventually("the port is free", func() bool {
		conn, _ = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		return conn != nil
	})
	r.t.Cleanup(func() { conn.Close() })
	return conn
}

func (r *rig) path(room Room, name string) string {
	return filepath.Join(r.data, roomsFolder, room.ID, name)
}

func (r *rig) glob(pattern ...string) []string {
	found, err := filepath.Glob(filepath.Join(append([]string{r.data}, pattern...)...))
	r.must(err)
	return found
}

func (r *rig) logOf(room Room) string {
	var log strings.Builder
	r.must(r.Logs(r.t.Context(), room.ID, false, &log))
	return log.String()
}

func (r *rig) results() []Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stored
}

func (r *rig) signal(room Room, signal unix.Signal) {
	r.t.Helper()
	if room.PID <= 0 {
		r.t.Fatalf("room %d has no process", room.Number)
	}
	r.must(unix.Kill(room.PID, signal))
}

// freeze stops the room's process, so that its files hold still.
func (r *rig) freeze(room Room) {
	r.signal(room, unix.SIGSTOP)
	r.eventually("the process has stopped", func() bool { return readUsage(room.PID).stopped })
}

func (r *rig) slay(room Room) {
	r.signal(room, unix.SIGKILL)
	r.eventually("the process has ended", func() bool { return !alive(room.PID) })
}

func alive(pid int) bool {
	status := readProc(pid, "status")
	return status != "" && (procField(status, "State") != "Z" || procField(status, "Threads") != "1")
}

// processes lists the pids that run in the rig's data directory.
func (r *rig) processes() (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, r.data+"/") {
			pid, _ := strconv.Atoi(strings.Split(link, "/")[2])
			pids = append(pids, pid)
		}
	}
	return pids
}

// inNamespace reports whether the test runs in namespaces of its own. If it
// does not, this runs it again in some, and the caller should return.
func inNamespace(t *testing.T, kinds ...string) bool {
	if os.Getenv("TEST_IN_NAMESPACE") != "" {
		return true
	}
	t.Parallel()
	if os.Getuid() != 0 {
		kinds = append(kinds, "--map-root-user")
	}
	if out, err := exec.Command("unshare", append(kinds, "true")...).CombinedOutput(); err != nil {
		t.Skipf("cannot make a namespace: %v: %s", err, out)
	}
	cmd := exec.Command("unshare", append(kinds, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	cmd.Env = append(os.Environ(), "TEST_IN_NAMESPACE=1", "TEST_ROOMD="+testroomd)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("in its namespace: %v\n%s", err, out)
	}
	return false
}
