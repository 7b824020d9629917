package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/pkg/player"
)

// node is a hub of a cluster, with a line of its own to the database.
type node struct {
	*hub
	name string
	line *pgtest.Line
}

// site is a cluster's database.
type site struct {
	*testing.T
	server *pgtest.Server
	url    string
}

// clusterTests share one server. They spend their time waiting for leases, so they
// all run at once, whatever -parallel says.
var clusterTests = map[string]func(site){
	"one lobby": testOneLobby, "moderation": testModerationReachesEveryHub, "placement": testPlacement,
	"permanent rooms": testPermanentRoomsAreOpenOnce, "strangers": testOnlyHubsMayTalkToHubs,
	"moves": testMovesLoseNothing, "replays move": testAReplayMovesWithItsMatch, "refused move": testARefusedMoveLeavesTheMatch,
	"swap lost": testASwapThatWasLost, "swap unconfirmed": testASwapThatWasNotConfirmed, "drain": testDrainMovesEveryMatch,
	"node lost": testANodeMayVanish, "cut off": testAHubWithoutTheDatabaseKeepsItsMatches, "hub stopped": testRoomsOutliveTheirHubsLease,
	"old copy": testAnOldCopyStops, "shutdown": testAShutdownHandsMatchesOver, "outage": testAnOutageSetsOffNoTakeover,
	"from SQLite": testRoomsFromSQLiteGetClusterNumbers, "swap heard of": testASwapThatOnlyTheTargetKnowsOf,
	"stop in a move": testAHubThatStopsEndsItsMoveFirst, "slow restore": testPlayersWaitForARestore,
	"missed ban": testAHubCatchesUpOnBans, "late redial": testAClientDoesNotReplaceItself, "join a move": testPlayersJoinARoomOnTheMove,
	"twin": testACopyOfAHubOpensNoRoom,
}

func TestCluster(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	var all sync.WaitGroup
	slots := make(chan struct{}, 6)
	for name, test := range clusterTests {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) { test(site{t, server, server.Database(t)}) })
		})
	}
	all.Wait()
}

func (s site) newNode(name string, args ...string) *node {
	n := &node{name: name, line: s.server.NewLine(s.T, s.url)}
	n.hub = newHub(s.T, append([]string{"--node-name", name, "--extra-roomds", must(exec.LookPath("testroomd"))}, args...)...)
	n.env = []string{"SORTIE_DATABASE=" + n.line.URL}
	return n
}

// pair starts the hubs a and b.
func (s site) pair(args ...string) (a, b *node) {
	a, b = s.newNode("a", args...), s.newNode("b", args...)
	return meet(a, b)
}

func meet(a, b *node) (_, _ *node) {
	a.start()
	b.start()
	a.sees(b, "up")
	b.sees(a, "up")
	return a, b
}

func (n *node) sees(other *node, state string) {
	n.Helper()
	eventually(n.T, n.name+" sees "+other.name+" as "+state, func() bool {
		return slices.ContainsFunc(ask[[]admin.Hub](n.hub, "hubs"), func(h admin.Hub) bool { return h.Name == other.name && h.State == state })
	})
}

// room waits until the cluster has one room, which fits, and returns it.
func (n *node) room(what string, fits func(admin.Room) bool) (room admin.Room) {
	n.Helper()
	eventually(n.T, "the room "+what, func() bool {
		rooms := n.rooms()
		if len(rooms) == 1 {
			room = rooms[0]
		}
		return len(rooms) == 1 && fits(room)
	})
	return room
}

func (n *node) playsOn(owner *node, epoch uint64) admin.Room {
	n.Helper()
	return n.room("plays on "+owner.name, func(r admin.Room) bool {
		return r.Hub == owner.name && r.Epoch == epoch && r.Phase == "playing" && !r.Paused && r.PID != 0
	})
}

// vanish ends the hub and its rooms at once, as a power cut would.
func (n *node) vanish() {
	n.signal(syscall.SIGSTOP)
	killRooms(n.home)
	_ = n.stop(syscall.SIGKILL)
}

// holds waits until a condition on the database is true.
func (s site) holds(what, condition string) {
	s.Helper()
	eventually(s.T, what, func() bool { return pgtest.Holds(s.T, s.url, condition) })
}

// copied waits until the database has a checkpoint from now or later.
func (s site) copied() {
	s.Helper()
	pgtest.Exec(s.T, s.url, `DROP TABLE IF EXISTS moment; CREATE TABLE moment AS SELECT extract(epoch FROM now()) * 1000 AS ms`)
	s.holds("every room is copied", `(SELECT bool_and(saved_at > ms) FROM cluster_rooms, moment WHERE number IS NOT NULL)`)
}

// count starts a match of the game that only counts, for one new player.
func (n *node) count(name string) (*player.Hub, *player.Room) {
	n.Helper()
	client := n.dial(name)
	room := must(client.Create(n.Context(), "Lab", "faulty", nil, noOptions))
	check(n.T, room.Start(n.Context()))
	advances(n.T, room)
	return client, room
}

type botReport struct {
	Joined, Dropped, Events, Rewinds int
	Lost                             int `json:"events_lost"`
	Repeated                         int `json:"events_repeated"`
}

// bots starts sortie-bot, which plays until stop is called.
func (n *node) bots(args ...string) (stop func() botReport) {
	var stdout, stderr strings.Builder
	cmd := n.command("sortie-bot", append([]string{"--hub", n.addr, "--json", "--duration=1h", "--option=swarm=20"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	check(n.T, cmd.Start())
	n.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	})
	return func() (report botReport) {
		n.Helper()
		check(n.T, cmd.Process.Signal(os.Interrupt))
		if err := cmd.Wait(); err != nil {
			n.Errorf("sortie-bot: %v: %s", err, &stderr)
		}
		check(n.T, json.Unmarshal([]byte(stdout.String()), &report))
		return report
	}
}

// allPlay waits until some players are all heard by their rooms, and each match has
// gone on for a second.
func (n *node) allPlay(players int) {
	n.Helper()
	from := map[string]uint32{}
	eventually(n.T, "all play", func() bool {
		playing := slices.DeleteFunc(n.players(), func(p admin.Player) bool { return p.State != "playing" })
		on := len(playing) == players
		for _, room := range n.rooms() {
			if _, seen := from[room.UID]; !seen && on {
				from[room.UID] = room.Step
			}
			on = on && !room.Paused && room.Step >= from[room.UID]+60
		}
		return on
	})
}

func flawless(t *testing.T, report botReport, bots int) {
	t.Helper()
	if report.Events == 0 || report != (botReport{Joined: bots, Events: report.Events}) {
		t.Errorf("want %d bots with no drop, rewind or faulty event, got %+v", bots, report)
	}
}
