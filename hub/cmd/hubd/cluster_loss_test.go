package main

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func testANodeMayVanish(s site) {
	a, b := s.pair()
	stop := a.bots()
	a.allPlay(4)
	before, seated := a.playsOn(a, 1), a.players()
	s.copied()
	a.vanish()
	after := b.playsOn(b, 2)
	b.allPlay(4)
	samePlace := func(p, q admin.Player) bool { return p.ID == q.ID && p.Name == q.Name && p.Room == q.Room }
	if after.UID != before.UID || after.ID != before.ID || after.Step < before.Step || !slices.EqualFunc(b.players(), seated, samePlace) {
		s.Errorf("%+v with %+v became %+v with %+v", before, seated, after, b.players())
	}
	if report := stop(); report.Joined != 4 || report.Dropped > 0 || report.Rewinds > 4 {
		s.Errorf("%+v", report)
	}
}

func (n *node) awaitResults(want int) []admin.Result {
	n.Helper()
	eventually(n.T, "the results are stored", func() bool { return len(ask[[]admin.Result](n.hub, "results")) == want })
	return ask[[]admin.Result](n.hub, "results")
}

func testAHubWithoutTheDatabaseKeepsItsMatches(s site) {
	a, b := s.pair()
	ann, room := a.count("Ann")
	bob := b.dial("Bob")
	s.copied()
	a.line.Cut()
	b.sees(a, "no-lease")
	before := b.playsOn(a, 1)
	check(s.T, ann.Say(s.Context(), "chat goes on"))
	hears(s.T, bob, "chat goes on")
	watched := must(bob.JoinWith(s.Context(), lobby.Join{Room: before.ID, Watch: true}, noOptions))
	advances(s.T, watched)
	a.fails("hubctl", []string{"room", "move", "1"}, "the database is unavailable")
	s.Log("a's new rooms go to b")
	b.create(bob, "His")
	check(s.T, room.Command(s.Context(), "finish"))
	eventually(s.T, "the result waits", func() bool { return len(must(filepath.Glob(a.dir+"/results/*"))) == 1 })
	a.line.Mend()
	b.awaitResults(1)
	eventually(s.T, "all is well", func() bool { return a.status().Healthy && b.status().Healthy })
	if now := b.rooms()[0]; now.PID != before.PID || now.Epoch != 1 || room.Stats().Resumes > 0 {
		s.Errorf("the room was %+v, and is %+v", before, now)
	}
}

// A second copy would split the players, so none is made while the first answers.
func testRoomsOutliveTheirHubsLease(s site) {
	a, b := s.pair()
	ann, room := a.count("Ann")
	s.copied()
	check(s.T, a.stop(syscall.SIGTERM))
	b.room("is listed from its copy", func(r admin.Room) bool { return r.Paused && r.Hub == "a" && r.PID == 0 })
	refused(s.T, failure(b.dial("Bob").Join(s.Context(), 1, noOptions)), lobby.CodeUnavailable, "waits for one of its players")
	refused(s.T, failure(ann.Join(s.Context(), 1, noOptions)), lobby.CodeUnavailable, "plays on")
	s.Log("whoever is not in the copy may have sat down after it")
	c := b.connect()
	c.call(lobby.IDGuest, lobby.Guest{Name: "Cat"})
	if _, code := c.call(lobby.IDLocate, lobby.Locate{RoomID: b.rooms()[0].UID}); code != lobby.CodeUnavailable {
		s.Errorf("the copy spoke for a room that plays on, with the code %q", code)
	}
	advances(s.T, room)
	s.Log("a hub that returns ends the room that the operator killed meanwhile")
	b.ctl("room", "kill", "1")
	a.start()
	await(s.T, "the room ends", room.Done())
	if closed, _ := errors.AsType[*player.ClosedError](room.Err()); closed == nil || closed.Reason != play.ReasonKilled {
		s.Errorf("the room ended with %v", room.Err())
	}
	a.hasNoCopy()
}

// The whole node stands still for a while, as in a partition. Bob sleeps through it
// too, and then ends the match in the old copy.
func testAnOldCopyStops(s site) {
	a, b := s.pair()
	ann := a.dial("Ann")
	hers := must(ann.Create(s.Context(), "Lab", "faulty", nil, noOptions))
	bob := a.dial("Bob")
	his := must(bob.Join(s.Context(), 1, noOptions))
	check(s.T, his.SetReady(s.Context(), true))
	check(s.T, hers.Start(s.Context()))
	advances(s.T, his)
	b.enter(player.HubOptions{Token: bob.State().Token}).Close() // His first client can ask no hub now.
	endsWith(s.T, bob, lobby.CodeReplaced)
	old := a.playsOn(a, 1)
	s.copied()
	a.signal(syscall.SIGSTOP)
	check(s.T, syscall.Kill(old.PID, syscall.SIGSTOP))
	b.playsOn(b, 2)
	advances(s.T, hers)

	check(s.T, syscall.Kill(old.PID, syscall.SIGCONT))
	check(s.T, his.Command(s.Context(), "finish"))
	eventually(s.T, "the old copy has a result", func() bool { return len(must(filepath.Glob(a.dir+"/results/*.result"))) == 1 })
	a.signal(syscall.SIGCONT)
	a.hasNoCopy()
	eventually(s.T, "a has dropped the result", func() bool { return len(must(filepath.Glob(a.dir+"/results/*"))) == 0 })
	if results := ask[[]admin.Result](b.hub, "results"); len(results) > 0 || running(old.PID) || hers.Err() != nil {
		s.Fatalf("the old copy left %+v, or still runs, or ended Ann's match: %v", results, hers.Err())
	}
	check(s.T, hers.Command(s.Context(), "finish"))
	eventually(s.T, "the match ends", func() bool { return hers.State().Result != nil })
	if results := a.awaitResults(1); results[0].Steps != hers.State().Result.Steps {
		s.Errorf("stored %+v, and not %+v", results, hers.State().Result)
	}
}

// A room that has yet to be restored has told its new hub of no seat.
func testPlayersWaitForARestore(s site) {
	a := s.newNode("a")
	a.start()
	ann, room := a.count("Ann")
	before := a.playsOn(a, 1)
	a.vanish()
	eventually(s.T, "the room has gone", func() bool { return !running(before.PID) })
	var squatter net.PacketConn
	eventually(s.T, "another program has its port", func() (has bool) {
		var err error
		squatter, err = net.ListenPacket("udp", fmt.Sprint("127.0.0.1:", before.Port))
		return err == nil
	})
	defer squatter.Close()
	a.start()
	c := a.connect()
	c.call(lobby.IDGuest, lobby.Guest{Name: "Bob"})
	if _, code := c.call(lobby.IDLocate, lobby.Locate{RoomID: before.UID}); code != lobby.CodeUnavailable {
		s.Errorf("a room that is being restored was located, with the code %q", code)
	}
	check(s.T, squatter.Close())
	s.resumesWhole(room)
	check(s.T, ann.Err())
}

func testAShutdownHandsMatchesOver(s site) {
	a, b := s.pair()
	_, room := a.count("Ann")
	contains(s.T, a.ctl("shutdown"), "1 match will resume on another hub")
	s.resumesWhole(room)
	b.playsOn(b, 2)
}

// b finds the database again well before a does, and cannot hear a either. Only its
// own gap tells it that a's old lease means nothing yet.
func testAnOutageSetsOffNoTakeover(s site) {
	a, b := s.pair()
	_, room := a.count("Ann")
	bob := b.dial("Bob")
	s.copied()
	a.line.Cut()
	b.line.Cut()
	b.sees(b, "no-lease")
	refused(s.T, failure(bob.Create(s.Context(), "His", "shooter", nil, noOptions)), lobby.CodeUnavailable, "cannot reach its database")
	s.holds("both leases are old", `(SELECT max(renewed_at) < now() - interval '`+store.Lease.String()+`' FROM cluster_hubs)`)
	advances(s.T, room)
	a.signal(syscall.SIGSTOP)
	b.sees(a, "unreachable")
	b.line.Mend()
	b.sees(b, "up")
	mended := time.Now()
	b.sees(a, "lost")
	if !pgtest.Holds(s.T, s.url, `(SELECT steady_since < now() - interval '`+store.Lease.String()+`' FROM cluster_hubs WHERE name = 'b')`) {
		s.Errorf("b gave a up only %v after the database's return", time.Since(mended))
	}
	a.line.Mend()
	a.signal(syscall.SIGCONT)
	b.playsOn(a, 1)
	eventually(s.T, "all is well", func() bool { return a.status().Healthy && b.status().Healthy })
	b.create(bob, "His")
	if room.Stats().Resumes > 0 || strings.Contains(b.log(), "took over") {
		s.Errorf("the match was disturbed: %+v", room.Stats())
	}
}
