//go:build kubernetes

package kubernetes

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	older, newer = "v0.0.1-older", "v0.0.2-newer"
	matches      = 4
	seats        = 2
)

// cluster is the manifests at work in a testbed, with bots that dialled each node.
type cluster struct {
	*testbed
	bots []*rig.Bots
}

type room struct {
	rig.Room
	UID string `json:"uid"`
	Hub string `json:"hub"`
}

func TestCluster(t *testing.T) {
	t.Cleanup(rig.RemoveBuilds)
	c := &cluster{testbed: startTestbed(t, older, newer)}
	c.install()
	for _, address := range addresses {
		c.bots = append(c.bots, rig.StartBots(t, c.players, address,
			rig.Swarm(20, "--rooms", fmt.Sprint(matches/len(addresses)), "--players", fmt.Sprint(seats))...))
		c.waitPlay()
	}
	first := c.rooms()
	if hubs := byHub(first); len(hubs) != len(addresses) {
		t.Fatalf("the rooms should begin on both nodes: %v", hubs)
	}

	for _, trial := range []struct {
		what string
		run  func(before map[string]room)
	}{
		{"kill -9 of each hubd", c.killHubs},
		{"a rolling update", c.update},
		{"kubectl drain", c.drain},
	} {
		began := time.Now()
		trial.run(c.rooms())
		c.waitPlay()
		if now := c.rooms(); !slices.Equal(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(first))) {
			t.Fatalf("after %s the rooms are %v, not %v", trial.what, now, first)
		}
		var gap time.Duration
		for _, bots := range c.bots {
			gap = max(gap, bots.Trace().Gap(began, time.Now()))
		}
		t.Logf("the matches survived %s (%.0f s), with a longest gap of %d ms", trial.what, time.Since(began).Seconds(), gap.Milliseconds())
	}

	for _, bots := range c.bots {
		if report := bots.Stop(); !report.Flawless() || report.Matches != 0 {
			t.Errorf("want the same matches throughout, with no drop, rewind, lost or repeated event; got %+v", report)
		}
	}
	if failures := c.sh("kubectl -n sortie get events -o name --field-selector reason=FailedPreStopHook"); failures != "" {
		t.Errorf("a preStop hook failed: %s", failures)
	}
}

// apply points an overlay of the manifests at a version of the image.
func (c *cluster) apply(version string) {
	overlay := filepath.Join(c.dir, "my-sortie")
	base, err := filepath.Rel(overlay, filepath.Join(rig.Root(c.t), "scripts/kubernetes"))
	rig.Check(c.t, err)
	rig.Check(c.t, os.MkdirAll(overlay, 0o755))
	rig.Check(c.t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"),
		fmt.Appendf(nil, "resources: [%q]\nimages: [{name: localhost/sortie, newTag: %s}]\n", base, version), 0o644))
	c.sh("kubectl apply -k my-sortie")
}

const waitForRollout = "kubectl -n sortie rollout status deployment/sortie --timeout 5m"

// install follows docs/kubernetes.md.
func (c *cluster) install() {
	c.apply(older)
	c.sh(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650 -subj /CN=sortie -keyout tls.key -out tls.crt
		kubectl -n sortie create secret tls sortie-tls --cert tls.crt --key tls.key
		kubectl -n sortie create secret generic sortie-database --from-literal url='` + databaseURL + "'\n" + waitForRollout)
	c.t.Log("\n" + c.sh("kubectl -n sortie exec deployment/sortie -- hubctl hubs"))
	for node := range addresses {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.hubd(node)))
		rig.Check(c.t, err)
		for _, line := range []string{"Uid:\t65532\t", "CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"} {
			if !strings.Contains(string(status), line) {
				c.t.Errorf("hubd on %s runs without %q", node, line)
			}
		}
	}
}

func (c *cluster) hubd(node string) int {
	c.t.Helper()
	var pids []int
	rig.Eventually(c.t, "one hubd on "+node, func() bool {
		pids = c.processes(node, "hubd")
		return len(pids) == 1
	})
	return pids[0]
}

func (c *cluster) waitPlay() {
	c.t.Helper()
	for _, bots := range c.bots {
		bots.WaitPlay(matches/len(addresses)*seats, 120)
	}
}

// playing asks some hub for the matches, by permanent id. It has none if the hub did not answer.
func (c *cluster) playing() map[string]room {
	var list []room
	if result := c.try("kubectl -n sortie exec deployment/sortie -- hubctl rooms --json"); result.Code == 0 {
		rig.Check(c.t, json.Unmarshal([]byte(result.Stdout), &list))
	}
	rooms := map[string]room{}
	for _, r := range list {
		if r.Phase == "playing" && r.Players == seats && r.PID != 0 {
			rooms[r.UID] = r
		}
	}
	return rooms
}

// rooms waits until all the matches are listed, and the kernel agrees on where they are.
func (c *cluster) rooms() (rooms map[string]room) {
	c.t.Helper()
	rig.Eventually(c.t, "every match to be listed on the node that runs it", func() bool {
		rooms = c.playing()
		for node := range addresses {
			if len(c.processes(node, "roomd")) != byHub(rooms)[node] {
				return false
			}
		}
		return len(rooms) == matches
	})
	return rooms
}

func byHub(rooms map[string]room) map[string]int {
	counts := map[string]int{}
	for _, r := range rooms {
		counts[r.Hub]++
	}
	return counts
}

func (c *cluster) killHubs(map[string]room) {
	for node := range addresses {
		old, rooms := c.hubd(node), c.processes(node, "roomd")
		rig.Check(c.t, syscall.Kill(old, syscall.SIGKILL))
		rig.Eventually(c.t, "a new hubd on "+node, func() bool { return c.hubd(node) != old })
		c.waitPlay()
		c.rooms()
		if now := c.processes(node, "roomd"); !slices.Equal(now, rooms) {
			c.t.Errorf("the room processes on %s went from %v to %v", node, rooms, now)
		}
	}
	if restarts := c.sh("kubectl -n sortie get pods -o jsonpath='{.items[*].status.containerStatuses[*].restartCount}'"); restarts != "0 0" {
		c.t.Errorf("the containers' restarts are %s", restarts)
	}
}

func (c *cluster) update(before map[string]room) {
	c.apply(newer)
	// A match may go there and back again, so its node is watched throughout.
	moved := map[string]bool{}
	look := func(rooms map[string]room) {
		for uid, r := range rooms {
			moved[uid] = moved[uid] || r.Hub != before[uid].Hub
		}
	}
	rollout := rig.Start(c.t, c.command(waitForRollout))
	for ; !rollout.Exited(); time.Sleep(time.Second) {
		look(c.playing())
	}
	if result := rollout.Wait(); result.Code != 0 {
		c.t.Fatalf("the rollout: %v", result)
	}
	after := c.rooms()
	look(after)
	for uid, r := range after {
		if !moved[uid] || before[uid].Version != older || r.Version != newer || r.Step <= before[uid].Step {
			c.t.Errorf("the update turned %+v into %+v; seen on another node: %v", before[uid], r, moved[uid])
		}
	}
}

// drain takes out the node with the most matches, and brings it back.
func (c *cluster) drain(before map[string]room) {
	leaving, staying := "node-1", "node-2"
	if hubs := byHub(before); hubs[staying] > hubs[leaving] {
		leaving, staying = staying, leaving
	}
	const drain = "kubectl drain --ignore-daemonsets --delete-emptydir-data "
	c.sh(drain + "--timeout 5m " + leaving)
	if hubs := byHub(c.rooms()); hubs[staying] != matches || len(c.processes(leaving, "hub-init")) != 0 {
		c.t.Fatalf("%s is drained, but still runs a hub, or the matches are on %v", leaving, hubs)
	}
	c.waitPlay()

	if result := c.try(drain + "--timeout 3s " + staying); result.Code == 0 || !strings.Contains(result.Stderr, "disruption budget") {
		c.t.Fatalf("the budget should keep the last hub: %v", result)
	}
	c.sh("kubectl uncordon " + leaving + " " + staying + "\n" + waitForRollout)

	newcomers := rig.StartBots(c.t, c.players, addresses[leaving], rig.Swarm(20)...)
	newcomers.WaitPlay(4, 120)
	if report := newcomers.Stop(); !report.Flawless() {
		c.t.Errorf("on the node that came back: %+v", report)
	}
}
