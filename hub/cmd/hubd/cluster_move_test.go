package main

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/lobby"
)

// swapStatement is a piece of the one that gives a room to another hub.
const swapStatement = "SET hub_id = $5"

func (n *node) hasNoCopy() {
	n.Helper()
	eventually(n.T, n.name+" has no room's files", func() bool { return len(must(filepath.Glob(n.dir+"/rooms/*"))) == 0 })
}

func (s site) resumesWhole(room *player.Room) {
	s.Helper()
	check(s.T, room.Say(s.Context(), "still here"))
	advances(s.T, room)
	if stats := room.Stats(); stats.Rewinds > 0 {
		s.Errorf("the player was rewound: %+v", stats)
	}
}

func testMovesLoseNothing(s site) {
	a, b := s.pair()
	stop := a.bots("--rtt=60ms", "--loss=0.05")
	a.allPlay(4)
	first := a.playsOn(a, 1)
	if moved := ask[admin.Room](a.hub, "room", "move", "1"); moved.Hub != "b" || moved.ID != 1 || moved.UID != first.UID || moved.Epoch != 2 {
		s.Errorf("moved %+v to %+v", first, moved)
	}
	a.allPlay(4)
	a.hasNoCopy()
	s.Log("straight back and forth, while the last copy is still sending players on")
	a.ctl("room", "move", "1", a.addr)
	b.ctl("room", "move", "1", "b")
	b.allPlay(4)
	s.Log("the new hub supervises it")
	check(s.T, syscall.Kill(a.playsOn(b, 4).PID, syscall.SIGKILL))
	a.room("is restored", func(r admin.Room) bool { return r.Restarts == 1 })
	a.allPlay(4)
	flawless(s.T, stop(), 4)
}

func testPlayersJoinARoomOnTheMove(s site) {
	a, b := s.pair()
	a.play("Ann")
	guests := []*player.Hub{a.dial("Bob"), b.dial("Cat")}
	var (
		joining sync.WaitGroup
		done    atomic.Bool
	)
	defer joining.Wait()
	defer done.Store(true)
	for _, guest := range guests {
		eventually(s.T, "the room is listed", func() bool { return len(guest.Rooms()) == 1 })
		joining.Go(func() {
			for ; !done.Load(); time.Sleep(50 * time.Millisecond) { // Requests have a rate limit.
				_, err := guest.Join(s.Context(), 1, noOptions)
				if err = cmp.Or(err, guest.Leave(s.Context())); err != nil {
					s.Errorf("%s: %v", guest.State().Name, err)
				}
			}
		})
	}
	for _, from := range []*node{a, b, a} {
		from.ctl("room", "move", "1")
		from.hasNoCopy()
	}
}

func testAReplayMovesWithItsMatch(s site) {
	a, b := s.pair()
	ann, room := a.count("Ann")
	eventually(s.T, "some of the replay is on disk", func() bool { return len(must(filepath.Glob(a.dir+"/rooms/*/*.recording"))) > 0 })
	advances(s.T, room)
	a.ctl("room", "move", "1")
	s.resumesWhole(room)
	check(s.T, room.Command(s.Context(), "finish"))
	a.hasNoCopy()
	eventually(s.T, "b keeps the replay", func() bool { return len(must(filepath.Glob(b.dir+"/replays/*.replay"))) == 1 })
	var matches []lobby.Match
	eventually(s.T, "the history has it", func() bool {
		matches, _ = ann.History(s.Context(), lobby.History{})
		return len(matches) == 1 && matches[0].ReplayBytes > 0
	})
	var file bytes.Buffer
	eventually(s.T, "it is downloaded", func() bool { return ann.DownloadReplay(s.Context(), matches[0].ID, &file) == nil })
	played := must(replay.Open(file.Bytes()))
	events := played.Events(0, played.Steps())
	for i, event := range events {
		if int(event.Args[0]) != i+1 {
			s.Fatalf("the replay's event %d is %v", i+1, event)
		}
	}
	if results := ask[[]admin.Result](a.hub, "results"); len(events) != int(results[0].Steps)/6 || len(must(filepath.Glob(a.dir+"/replays/*"))) > 0 {
		s.Errorf("%d events in the replay of %+v, or a has a piece of it", len(events), results)
	}
}

// Only the next release of the test's game saves what the other cannot load.
func testARefusedMoveLeavesTheMatch(s site) {
	a, b := s.newNode("a"), s.newNode("b")
	next := filepath.Join(a.home, "next")
	check(s.T, os.WriteFile(next, append(must(os.ReadFile(must(exec.LookPath("testroomd")))), "variant=next\n"...), 0o700))
	a.args = append(a.args, "--roomd", next)
	meet(a, b)
	_, room := a.count("Ann")
	before := a.playsOn(a, 1)
	a.fails("hubctl", []string{"room", "move", "1"}, "room 1 cannot move: to b", "cannot restore the match")
	s.resumesWhole(room)
	b.hasNoCopy()
	if after := b.playsOn(a, 1); after.PID != before.PID {
		s.Errorf("the room was %+v, and is %+v", before, after)
	}
	s.holds("the move is cancelled", `(SELECT move = '' FROM cluster_rooms)`)
}

// doubt has a move's swap end with both hubs cut off from the database, and then
// kills the source's room and hub, whose successors must stay frozen.
func (s site) doubt(delivered bool) (a, b *node, room *player.Room) {
	a, b = s.pair()
	_, room = a.count("Ann")
	before := a.playsOn(a, 1)
	a.line.CutAtCommit(swapStatement, delivered, b.line)
	a.fails("hubctl", []string{"room", "move", "1"}, "stands still until the database says")
	check(s.T, syscall.Kill(before.PID, syscall.SIGKILL))
	_ = a.stop(syscall.SIGKILL)
	a.start()
	b.line.Mend()
	return a, b, room
}

func testASwapThatWasLost(s site) {
	a, b, room := s.doubt(false)
	frozen := a.room("is restored", func(r admin.Room) bool { return r.PID != 0 && r.Restarts > 0 })
	eventually(s.T, "the player misses the room", func() bool { return room.State().Reconnecting })
	if now := a.rooms()[0]; !now.Paused || now.Step != frozen.Step || !room.State().Reconnecting {
		s.Errorf("the room went on from %+v to %+v, with its swap in doubt", frozen, now)
	}
	a.line.Mend()
	s.resumesWhole(room)
	b.playsOn(a, 1)
	b.hasNoCopy()
}

func testASwapThatWasNotConfirmed(s site) {
	a, b, room := s.doubt(true)
	s.resumesWhole(room) // The player has asked b where it went.
	b.playsOn(b, 2)
	a.line.Mend()
	a.hasNoCopy()
	a.playsOn(b, 2)
	s.resumesWhole(room)
}

func testASwapThatOnlyTheTargetKnowsOf(s site) {
	a, b := s.pair()
	ann, room := a.count("Ann")
	b.enter(player.HubOptions{Token: ann.State().Token}).Close() // Her first client can ask no hub now.
	endsWith(s.T, ann, lobby.CodeReplaced)
	a.line.CutAtCommit(swapStatement, true)
	_ = a.command("hubctl", "room", "move", "1").Run() // It fails if b is slow to say.
	a.hasNoCopy()
	b.playsOn(b, 2)
	s.resumesWhole(room)
}

func testAHubThatStopsEndsItsMoveFirst(s site) {
	a, _ := s.pair()
	_, room := a.count("Ann")
	pgtest.Exec(s.T, s.url, `
		CREATE FUNCTION dawdle() RETURNS trigger AS 'BEGIN PERFORM pg_sleep(1); RETURN NEW; END' LANGUAGE plpgsql;
		CREATE TRIGGER dawdle BEFORE UPDATE OF hub_id ON cluster_rooms FOR EACH ROW EXECUTE FUNCTION dawdle()`)
	move := a.command("hubctl", "room", "move", "1")
	check(s.T, move.Start())
	s.holds("the swap has begun", `(SELECT epoch = 2 FROM cluster_rooms)
		OR EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')`)
	check(s.T, a.stop(syscall.SIGTERM))
	_ = move.Wait()
	s.resumesWhole(room)
	s.holds("no move is left open", `(SELECT move = '' FROM cluster_rooms) AND NOT EXISTS (SELECT FROM cluster_takeovers)`)
}

func testDrainMovesEveryMatch(s site) {
	a, b := s.newNode("a"), s.newNode("b")
	a.start()
	stop := a.bots("--rooms=3", "--players=2")
	a.allPlay(6)
	ann := a.dial("Ann")
	drain := a.command("hubctl", "drain")
	check(s.T, drain.Start())
	hears(s.T, ann, "the hub starts no new match, and will shut down when the last one ends")
	if status := a.status(); !status.Healthy {
		s.Errorf("the drain of the only hub has problems: %q", status.Problems)
	}
	pgtest.Exec(s.T, s.url, `INSERT INTO cluster_hubs VALUES ('gone', 'gone', '', '', '', '', 8, now(), now(), TRUE)`)
	eventually(s.T, "the drain waits for a hub", func() bool {
		return slices.Contains(a.status().Problems, "the drain is waiting, as room 1 cannot move: no other hub takes rooms")
	})
	b.start()
	check(s.T, drain.Wait())
	check(s.T, a.wait())
	a.hasNoCopy()
	b.allPlay(6)
	eventually(s.T, "all are logged in at b", func() bool {
		return !slices.ContainsFunc(b.players(), func(p admin.Player) bool { return p.Address == "" })
	})
	b.sees(a, "stopped")
	if status := b.status(); !status.Healthy || status.Rooms != 3 {
		s.Errorf("%+v", status)
	}
	flawless(s.T, stop(), 6)
}
