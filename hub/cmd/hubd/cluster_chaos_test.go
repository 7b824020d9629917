package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

var (
	chaosSeed   = flag.Uint64("chaos.seed", 1, "the first seed of TestChaos")
	chaosSeeds  = flag.Uint64("chaos.seeds", 1, "how many seeds TestChaos runs")
	chaosFaults = flag.Int("chaos.faults", 10, "the faults in each run of TestChaos")
)

// TestChaos has bots and short matches play on three hubs through random moves and
// faults. A seed fixes their order and pauses, but not the processes' own timing.
func TestChaos(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	for i := range *chaosSeeds {
		seed := *chaosSeed + i
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c := &chaos{site: site{t, server, server.Database(t)}, Rand: rand.New(rand.NewPCG(seed, 0))}
			c.run()
		})
	}
}

type chaos struct {
	site
	*rand.Rand
	nodes []*node
	// moves has the commands that are under way.
	moves sync.WaitGroup
	// mayRewind is set once a room may have been restored from a copy that was behind.
	mayRewind bool
}

const chaosRooms, chaosBots = 3, 2

// faults each strike one running hub, and may leave it down or cut off.
var faults = []struct {
	name   string
	strike func(*chaos, *node)
}{
	{"a move", func(*chaos, *node) {}},
	{"a crash of the hub", func(_ *chaos, n *node) { _ = n.stop(syscall.SIGKILL) }},
	{"SIGTERM", func(c *chaos, n *node) { check(c.T, n.stop(syscall.SIGTERM)) }},
	{"a crash of the rooms", func(_ *chaos, n *node) { killRooms(n.home) }},
	{"a cut from the database", func(_ *chaos, n *node) { n.line.Cut() }},
	{"a swap in doubt", func(c *chaos, n *node) {
		n.line.CutAtCommit(swapStatement, c.IntN(2) == 0)
		for number := range chaosRooms {
			c.move(n, number+1)
		}
	}},
	{"an outage of the database", func(c *chaos, _ *node) {
		for _, n := range c.nodes {
			n.line.Cut()
		}
	}},
	{"a drain", func(c *chaos, n *node) {
		_ = n.command("hubctl", "drain", "--timeout=3s").Run()
		check(c.T, n.wait())
	}},
	{"a shutdown", func(c *chaos, n *node) { check(c.T, n.stop(syscall.SIGINT)) }},
	{"a lost node", func(c *chaos, n *node) {
		c.mayRewind = true
		n.vanish()
		if c.IntN(2) == 0 {
			c.nodes[(slices.Index(c.nodes, n)+1)%len(c.nodes)].sees(n, "lost")
		}
	}},
}

func (c *chaos) run() {
	for _, name := range []string{"a", "b", "c"} {
		c.nodes = append(c.nodes, c.newNode(name))
	}
	c.mend()
	c.awaitHealth()
	stopBots := c.nodes[0].bots(fmt.Sprint("--players=", chaosBots))
	c.nodes[0].allPlay(chaosBots)
	tables := []*table{c.newTable("Ann", "Bob", 0), c.newTable("Cat", "Dan", 1)}
	c.copied()

	for range *chaosFaults {
		fault, victim := faults[c.IntN(len(faults))], c.pick()
		c.Log(time.Now().Format(time.StampMilli), fault.name, "at", victim.name)
		for range 2 {
			c.move(c.pick(), 1+c.IntN(chaosRooms))
		}
		c.pause(150 * time.Millisecond) // The fault meets the moves at any of their steps.
		fault.strike(c, victim)
		c.pause(time.Second)
		c.mend()
	}
	c.moves.Wait()
	c.awaitHealth()

	for _, table := range tables {
		table.finish()
	}
	eventually(c.T, "each room has one copy", func() bool { return c.count("rooms/*") == chaosRooms })
	from := c.nodes[0].rooms()[0].Step
	eventually(c.T, "the bots play on", func() bool {
		playing := slices.DeleteFunc(c.nodes[0].players(), func(p admin.Player) bool { return p.State != "playing" || p.Room != 1 })
		return len(playing) == chaosBots && c.nodes[0].rooms()[0].Step > from+30
	})
	for _, table := range tables {
		c.checkResults(table)
	}
	report := stopBots()
	if report.Joined != chaosBots || report.Dropped > 0 {
		c.Errorf("%+v", report)
	} else if !c.rewinds() {
		flawless(c.T, report, chaosBots)
	}
	for _, table := range tables {
		table.leave()
	}
	c.leavesNothing()
}

func (c *chaos) pick() *node { return c.nodes[c.IntN(len(c.nodes))] }

func (c *chaos) pause(most time.Duration) { time.Sleep(time.Duration(c.Int64N(int64(most)))) }

// move does not wait, and may fail.
func (c *chaos) move(via *node, number int) {
	cmd := via.command("hubctl", "room", "move", fmt.Sprint(number))
	c.moves.Go(func() { _ = cmd.Run() })
}

// mend begins with the lines, as a hub with no room needs the database to start.
func (c *chaos) mend() {
	for _, n := range c.nodes {
		n.line.Mend()
	}
	for _, n := range c.nodes {
		if n.process == nil {
			n.start()
		}
	}
}

func (c *chaos) awaitHealth() {
	c.Helper()
	for _, n := range c.nodes {
		eventually(c.T, n.name+" is well, and hears the others", func() bool {
			hubs := ask[[]admin.Hub](n.hub, "hubs")
			return len(hubs) == len(c.nodes) && !slices.ContainsFunc(hubs, func(h admin.Hub) bool { return h.State != "up" }) && n.status().Healthy
		})
	}
}

// count returns how many files in the data directories match.
func (c *chaos) count(pattern string) (files int) {
	for _, n := range c.nodes {
		files += len(must(filepath.Glob(filepath.Join(n.dir, pattern))))
	}
	return files
}

// rewinds also allows for a hub that a busy machine kept down for a whole lease.
func (c *chaos) rewinds() bool {
	return c.mayRewind || pgtest.Holds(c.T, c.url, `EXISTS (SELECT FROM cluster_takeovers)`)
}

// checkResults allows more results than matches only after a rewind, which may undo
// a match that was stored.
func (c *chaos) checkResults(t *table) {
	eventually(c.T, "every result is stored", func() bool { return c.count("results/*") == 0 })
	played, compare := t.rooms[0].State().Result.Match, "="
	if t.rooms[0].Stats().Rewinds > 0 {
		if compare = ">="; !c.rewinds() {
			c.Errorf("%s was rewound", t.name)
		}
	}
	c.holds(fmt.Sprintf("%s's %d matches have a result each", t.name, played),
		fmt.Sprintf(`(SELECT count(*) %s %d FROM matches WHERE room_id = '%s')`, compare, played, t.id))
}

func (c *chaos) leavesNothing() {
	eventually(c.T, "the rooms have gone", func() bool { return c.count("rooms/*") == 0 })
	c.holds("their numbers are free", `NOT EXISTS (SELECT FROM cluster_rooms WHERE number IS NOT NULL)`)
	for _, n := range c.nodes {
		check(c.T, n.stop(syscall.SIGTERM))
		eventually(c.T, n.name+" has left no process", func() bool { return len(processesIn(n.home)) == 0 })
	}
}

// table is two players at different hubs, who play one short match after another.
type table struct {
	*testing.T
	name, id string
	clients  []*player.Hub
	rooms    []*player.Room
	stop     func()
}

func (c *chaos) newTable(owner, guest string, hub int) *table {
	t := &table{T: c.T, name: owner, clients: []*player.Hub{c.nodes[hub].dial(owner), c.nodes[hub+1].dial(guest)}}
	room := must(t.clients[0].Create(c.Context(), owner, "faulty", game.Options{"fault": "finish", "at": "45"}, noOptions))
	listed := t.clients[0].State().Room
	eventually(c.T, guest+" sees the room", func() bool { return len(t.clients[1].FindRooms("", owner)) == 1 })
	t.id, t.rooms = listed.ID, []*player.Room{room, must(t.clients[1].Join(c.Context(), listed.Number, noOptions))}

	ctx, cancel := context.WithCancel(c.Context())
	var playing sync.WaitGroup
	playing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(300 * time.Millisecond) {
			_ = t.play(ctx) // A rewind fails the requests that it cuts short.
		}
	})
	t.stop = func() {
		cancel()
		playing.Wait()
	}
	c.Cleanup(t.stop)
	return t
}

// play starts a match, unless one is on.
func (t *table) play(ctx context.Context) error {
	if t.rooms[0].State().Phase == play.Playing {
		return nil
	}
	if err := t.rooms[1].SetReady(ctx, true); err != nil {
		return err
	}
	return t.rooms[0].Start(ctx)
}

// finish returns when both players have seen one more match to its end.
func (t *table) finish() {
	last := t.rooms[0].State().Match
	eventually(t.T, t.name+" starts another match", func() bool {
		t.hasEveryone()
		return t.rooms[0].State().Match > last
	})
	t.stop()
	for _, room := range t.rooms {
		eventually(t.T, t.name+"'s room answers", func() bool { return room.Say(t.Context(), "that was the last") == nil })
	}
	eventually(t.T, t.name+"'s last match ends", func() bool {
		return !slices.ContainsFunc(t.rooms, func(room *player.Room) bool {
			state := room.State()
			return state.Result == nil || state.Result.Match != t.rooms[0].State().Match
		})
	})
	for _, client := range t.clients {
		eventually(t.T, client.State().Name+" is in the lobby", func() bool {
			t.hasEveryone()
			return client.State().Online && len(client.Rooms()) == chaosRooms
		})
	}
}

func (t *table) hasEveryone() {
	t.Helper()
	for i, client := range t.clients {
		if client.Err() != nil || t.rooms[i].Err() != nil {
			t.Fatalf("%s was dropped: %v, %v", client.State().Name, client.Err(), t.rooms[i].Err())
		}
	}
}

func (t *table) leave() {
	for _, client := range t.clients {
		check(t.T, client.Leave(t.Context()))
	}
}
