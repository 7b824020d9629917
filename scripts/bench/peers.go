package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// peersVariable names the folder that holds the servers to measure beside.
const peersVariable = "SORTIE_PEERS"

// peerPort is free because each peer runs in a namespace of its own.
const peerPort = 20000

// copyPeer returns a temporary copy of a peer. If that or a tool which it needs
// is absent, it says so and returns "".
func copyPeer(t rig.T, out *table, name string, tools ...string) string {
	source := filepath.Join(cmp.Or(os.Getenv(peersVariable), filepath.Join(rig.Root(t), "../shared/peers")), name)
	if _, err := os.Stat(source); err != nil {
		out.skip("The peer %s is skipped: there is no %s. %s names another folder.", name, source, peersVariable)
		return ""
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			out.skip("The peer %s is skipped: %s is not installed.", name, tool)
			return ""
		}
	}
	dir := rig.TempDir(t)
	rig.Check(t, os.CopyFS(dir, os.DirFS(source)))
	return dir
}

// floor is the path of a room with no game: it opens packets, appends to a
// journal, and seals and sends. It is "" if absent. Its processes last a minute.
type floor string

func prepareFloor(t rig.T, out *table) floor {
	dir := copyPeer(t, out, "floor")
	if dir == "" {
		return ""
	}
	rig.MustBuild(t, exec.Command("go", "build", "-C", dir, "-o", "floor"))
	return floor(filepath.Join(dir, "floor"))
}

func (f floor) start(t rig.T, n *rig.Net, rooms int) (pids []int) {
	for room := range rooms {
		cmd := exec.Command(string(f), "drain", strconv.Itoa(peerPort+room))
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		pids = append(pids, rig.Start(t, n.Enter(cmd)).PID())
	}
	rig.Eventually(t, "the floor's rooms to listen", func() bool { return len(n.UDPPorts()) == rooms })
	rig.Start(t, n.Enter(exec.Command(string(f), "load", strconv.Itoa(peerPort), strconv.Itoa(rooms))))
	return pids
}

// colyseus is the folder of the swarm scene on Colyseus, or "" if absent.
type colyseus string

func prepareColyseus(t rig.T, out *table) colyseus {
	dir := copyPeer(t, out, "colyseus", "node", "npm")
	if dir != "" {
		cmd := exec.Command("npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
		cmd.Dir = dir
		rig.MustBuild(t, cmd)
	}
	return colyseus(dir)
}

// colyseusRun is the peer's own driver, which plays the clients and prints a
// line of figures each second, and the server that it started.
type colyseusRun struct {
	driver *rig.Process
	server int
}

// start returns once all the rooms are full.
func (c colyseus) start(t rig.T, n *rig.Net, rooms int, env ...string) colyseusRun {
	cmd := exec.Command("node", filepath.Join(string(c), "bench.mjs"), strconv.Itoa(rooms))
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "PORT=" + strconv.Itoa(peerPort), "WIN=1", "N=1000000"}, env...)
	driver := rig.Start(t, n.Enter(cmd))
	t.Cleanup(func() { _ = syscall.Kill(-driver.PID(), syscall.SIGKILL) }) // the server is in its group
	// Each join waits for the last, and they slow down as the rooms add up.
	deadline := time.Now().Add(rig.Patience + time.Duration(rooms)*5*time.Second)
	for !strings.Contains(driver.Stdout(), "create+join") {
		if driver.Exited() || time.Now().After(deadline) {
			t.Fatalf("Colyseus did not fill %d rooms: %s", rooms, driver.Stdout())
		}
		time.Sleep(100 * time.Millisecond)
	}
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", driver.PID()))
	rig.Check(t, err)
	server, err := strconv.Atoi(strings.TrimSpace(string(children)))
	rig.Check(t, err)
	return colyseusRun{driver, server}
}

// figures waits until the driver has printed key=value, and returns each value.
func (r colyseusRun) figures(t rig.T, key string) (values []float64) {
	pattern := regexp.MustCompile(`\s` + regexp.QuoteMeta(key) + `=([\d.]+)\s`)
	rig.Eventually(t, "Colyseus to print "+key, func() bool { return pattern.MatchString(r.driver.Stdout()) })
	for _, match := range pattern.FindAllStringSubmatch(r.driver.Stdout(), -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		rig.Check(t, err)
		values = append(values, value)
	}
	return values
}
