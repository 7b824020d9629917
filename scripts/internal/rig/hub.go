package rig

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// HubOptions say how a hub differs from the usual: one on 127.0.0.1.
type HubOptions struct {
	// Net is the namespace to run in. Nil means the caller's own.
	Net *Net
	// AllAddresses listens on every address of Net, as a hub does by default.
	AllAddresses bool
	// Args are more flags for hubd.
	Args []string
}

// Hub is a real hubd with its own ports, data directory and copy of roomd.
type Hub struct {
	// Process is the hubd started last.
	*Process
	// Addr is what players dial, and Port its port. Room N has UDP Port+N.
	Addr string
	Port int
	// DataDir is its --data-dir, and Roomd its --roomd.
	DataDir, Roomd string
	// Options take effect at the next Start.
	Options HubOptions

	t   T
	dir string
}

// Room is one element of `hubctl rooms --json`.
type Room struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Game     string `json:"game"`
	Phase    string `json:"phase"`
	PID      int    `json:"pid"`
	Port     int    `json:"port"`
	Players  int    `json:"players"`
	Seats    int    `json:"seats"`
	Step     int    `json:"step"`
	Restarts int    `json:"restarts"`
	LastExit string `json:"last_exit"`
	Version  string `json:"version"`
}

// Player is one element of `hubctl players --json`.
type Player struct {
	Name  string  `json:"name"`
	State string  `json:"state"`
	Room  int     `json:"room"`
	RTT   float64 `json:"rtt_ms"`
	Loss  float64 `json:"loss"`
}

// Status is `hubctl status --json`.
type Status struct {
	Rooms    int      `json:"rooms"`
	Players  int      `json:"players"`
	Healthy  bool     `json:"healthy"`
	Problems []string `json:"problems"`
}

// StartHub starts a hub and waits until it answers.
func StartHub(t T, options HubOptions) *Hub {
	t.Helper()
	h := NewHub(t, options)
	h.Start()
	return h
}

// NewHub prepares a hub without starting it.
func NewHub(t T, options HubOptions) *Hub {
	t.Helper()
	if options.AllAddresses && options.Net == nil {
		t.Fatalf("a test hub listens on all addresses only in a namespace of its own")
	}
	h := &Hub{Options: options, Port: ReservePorts(t), t: t, dir: TempDir(t)}
	h.Addr = net.JoinHostPort("127.0.0.1", strconv.Itoa(h.Port))
	h.DataDir, h.Roomd = filepath.Join(h.dir, "data"), filepath.Join(h.dir, "roomd")
	Install(t, Binary(t, "roomd"), h.Roomd)
	t.Cleanup(func() {
		KillUnder(t, h.dir)
		if t.Failed() {
			h.showRoomLogs()
		}
	})
	return h
}

// Launch starts hubd, again if need be, without waiting for it.
func (h *Hub) Launch() {
	h.t.Helper()
	listen := h.Addr
	if h.Options.AllAddresses {
		listen = ":" + strconv.Itoa(h.Port)
	}
	args := append([]string{
		"--data-dir", h.DataDir, "--roomd", h.Roomd,
		"--listen", listen, "--room-port-base", strconv.Itoa(h.Port),
	}, h.Options.Args...)
	cmd := Command(h.t, "hubd", args...)
	cmd.Env = append(cmd.Env, "TMPDIR="+h.dir) // so that Files sees what it leaves there
	h.Process = Start(h.t, h.Options.Net.Enter(cmd))
}

// Start is Launch, and then waits until the hub answers.
func (h *Hub) Start() {
	h.t.Helper()
	h.Launch()
	Eventually(h.t, "the hub to answer", func() bool {
		if h.Exited() {
			h.t.Fatalf("hubd ended at start: %v", h.Wait())
		}
		return h.TryCtl("status").Code == 0
	})
}

// TryCtl runs hubctl on this hub.
func (h *Hub) TryCtl(args ...string) Result {
	h.t.Helper()
	return Finish(h.t, h.Options.Net.Enter(Command(h.t, "hubctl", append([]string{"--data-dir", h.DataDir}, args...)...)))
}

// Ctl runs a hubctl command that must succeed, and returns its output.
func (h *Hub) Ctl(args ...string) string {
	h.t.Helper()
	result := h.TryCtl(args...)
	if result.Code != 0 {
		h.t.Fatalf("hubctl %s: %v", strings.Join(args, " "), result)
	}
	return result.Stdout
}

func query[V any](h *Hub, command string) V {
	h.t.Helper()
	var value V
	out := h.Ctl(command, "--json")
	if err := json.Unmarshal([]byte(out), &value); err != nil {
		h.t.Fatalf("hubctl %s --json: %v in %s", command, err, out)
	}
	return value
}

// Rooms returns the hub's room list.
func (h *Hub) Rooms() []Room { h.t.Helper(); return query[[]Room](h, "rooms") }

// Players returns who is logged in.
func (h *Hub) Players() []Player { h.t.Helper(); return query[[]Player](h, "players") }

// Status returns the hub's summary.
func (h *Hub) Status() Status { h.t.Helper(); return query[Status](h, "status") }

// WaitRoom waits until room id is listed and satisfies ok, and returns it.
func (h *Hub) WaitRoom(id int, what string, ok func(Room) bool) Room {
	h.t.Helper()
	var found Room
	Eventually(h.t, fmt.Sprintf("room %d %s", id, what), func() bool {
		for _, room := range h.Rooms() {
			if room.ID == id && ok(room) {
				found = room
				return true
			}
		}
		return false
	})
	return found
}

// WaitPlaying waits until exactly n rooms are in mid-match, and returns them.
func (h *Hub) WaitPlaying(n int) []Room {
	h.t.Helper()
	var playing []Room
	Eventually(h.t, fmt.Sprintf("%d rooms to be playing", n), func() bool {
		playing = playing[:0]
		for _, room := range h.Rooms() {
			if room.Phase == "playing" && room.PID != 0 {
				playing = append(playing, room)
			}
		}
		return len(playing) == n
	})
	return playing
}

// RoomPIDs lists this hub's live room processes, as the kernel sees them.
func (h *Hub) RoomPIDs() []int {
	all, spares := ProcessesUnder(h.dir), h.SparePIDs()
	return slices.DeleteFunc(all, func(pid int) bool { return slices.Contains(spares, pid) })
}

// SpareDir holds the process that waits for the next new room.
func (h *Hub) SpareDir() string { return filepath.Join(h.DataDir, "spare") }

// SparePIDs lists the processes that wait for a room.
func (h *Hub) SparePIDs() []int { return ProcessesUnder(h.SpareDir()) }

// Files lists the paths of all that is in the hub's data directory and its
// temporary one.
func (h *Hub) Files() []string {
	var paths []string
	// The walk races with rooms that remove their files; what is gone is left out.
	_ = filepath.WalkDir(h.dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (h *Hub) showRoomLogs() {
	const limit = 3
	shown := 0
	for _, path := range h.Files() {
		if strings.HasSuffix(path, "log") && shown < limit {
			h.t.Logf("--- %s\n%s", path, tail(path))
			shown++
		}
	}
}
