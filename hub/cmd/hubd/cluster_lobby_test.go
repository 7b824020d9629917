package main

import (
	"crypto/tls"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/identity"
	"github.com/sortie/sortie/hub/internal/pgtest"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

func (s site) who(client *player.Hub, want string) {
	s.Helper()
	eventually(s.T, "the players are "+want, func() bool {
		var names []string
		for _, p := range must(client.Who(s.Context(), "")).Players {
			names = append(names, p.Name)
		}
		time.Sleep(200 * time.Millisecond) // The question has a rate limit.
		return fmt.Sprint(names) == want
	})
}

func testOneLobby(s site) {
	t, ctx := s.T, s.Context()
	a, b := s.pair()
	ann, bob := a.signUp("Ann"), b.dial("Bob")
	hears(t, ann, "Bob joined")
	if twin := a.dial("Bob"); twin.State().Name != "Bob#2" {
		t.Errorf("a second Bob is called %s", twin.State().Name)
	}
	s.who(bob, "[Ann Bob Bob#2]")
	check(t, ann.Say(ctx, "hello"))
	check(t, ann.Whisper(ctx, "bob", "psst"))
	heard := hears(t, bob, "psst")
	if !slices.ContainsFunc(heard, func(m lobby.Message) bool { return m.Text == "hello" }) {
		heard = append(heard, hears(t, bob, "hello")...)
	}
	if said := spoken(heard); said != "hello psst" && said != "psst hello" {
		t.Errorf("Bob heard %q", said)
	}

	t.Log("players who dial different hubs play one match")
	first := must(ann.Create(ctx, "Duel", "duel", nil, noOptions))
	eventually(t, "Bob sees the room", func() bool { return len(bob.Rooms()) == 1 && bob.Rooms()[0].Players == 1 })
	second := must(bob.Join(ctx, bob.Rooms()[0].Number, noOptions))
	check(t, second.SetReady(ctx, true))
	check(t, first.Start(ctx))
	room := b.playsOn(a, 1)
	b.awaitState("Ann", "playing")
	contains(t, b.ctl("room", "logs", "1"), "player seated")
	if restarted := ask[admin.Room](b.hub, "room", "restart", "1"); restarted.PID == room.PID || restarted.Hub != "a" {
		t.Errorf("restarting %+v gave %+v", room, restarted)
	}
	check(t, first.Command(ctx, "win"))
	hears(t, bob, "Ann won the duel match")
	if status := b.status(); status.Rooms != 1 || status.Players != 3 || status.Hub != "b" || !status.Healthy {
		t.Errorf("%+v", status)
	}
	b.ctl("room", "kill", "1")
	await(t, "Bob's room ends", second.Done())
	if len(a.rooms())+len(b.rooms()) > 0 || running(room.PID) || second.Err().Error() != play.ReasonKilled.String() {
		t.Errorf("after a kill, the rooms are %+v and Bob has %v", b.rooms(), second.Err())
	}

	t.Log("an account has one login")
	again := b.enter(player.HubOptions{Name: "Ann", Password: password})
	endsWith(t, ann, lobby.CodeReplaced)
	third := a.enter(player.HubOptions{Token: again.State().Token})
	endsWith(t, again, lobby.CodeReplaced)

	t.Log("a player whose hub dies goes on at another, and hears nothing twice")
	check(t, bob.Say(ctx, "before"))
	hears(t, third, "before")
	_ = a.stop(syscall.SIGKILL)
	check(t, bob.Say(ctx, "meanwhile"))
	if said := spoken(hears(t, third, "meanwhile")); said != "meanwhile" {
		t.Errorf("Ann heard %q", said)
	}
	s.who(third, "[Ann Bob Bob#2]")
}

func testModerationReachesEveryHub(s site) {
	t, ctx := s.T, s.Context()
	a, b := s.pair()
	ann, mallory := b.signUp("Ann"), b.dial("Mallory")
	room := b.create(mallory, "Hers")
	a.awaitState("Mallory", "seated")
	a.ctl("say", "behave")
	hears(t, mallory, "behave")
	a.ctl("account", "admin", "Ann")
	eventually(t, "Ann is an administrator", func() bool { return ann.State().Admin })
	a.ctl("kick", "Mallory", "--reason=spam")
	endsWith(t, mallory, lobby.CodeKicked, "spam")
	await(t, "her seat ends", room.Done())

	eve := b.dial("Eve")
	a.awaitState("Eve", "browsing")
	a.ctl("ban", "Eve", "--address")
	endsWith(t, eve, lobby.CodeBanned)
	check(t, ann.Refresh(ctx))
}

// No order is sent to a hub that is lost.
func testAHubCatchesUpOnBans(s site) {
	a, b := s.pair()
	callers := map[string]caller{}
	for _, name := range []string{"Ann", "Eve", "Mallory", "Trent"} {
		callers[name] = a.connect() // Unlike a real client, it stays with a hub that is silent.
		callers[name].call(lobby.IDSignUp, lobby.Credentials{Name: name, Password: password})
	}
	callers["Ann"].call(lobby.IDPassword, lobby.Password{Old: password, New: password + "!"})
	a.ctl("account", "admin", "Trent")
	a.signal(syscall.SIGSTOP)
	b.sees(a, "lost")
	b.ctl("ban", "Eve")
	b.ctl("account", "reset-password", "Mallory")
	b.ctl("account", "admin", "Trent", "--revoke")
	a.signal(syscall.SIGCONT)
	callers["Eve"].hearsBye(lobby.CodeBanned)
	callers["Mallory"].hearsBye(lobby.CodeRevoked)
	eventually(s.T, "Trent is no administrator", func() bool {
		return !slices.ContainsFunc(a.players(), func(p admin.Player) bool { return p.Admin })
	})
	if _, code := callers["Ann"].call(lobby.IDList, nil); code != "" {
		s.Errorf("Ann, who did nothing, got %q", code)
	}
}

func (c caller) hearsBye(code lobby.Code) {
	c.Helper()
	var bye lobby.Envelope
	check(c.T, c.stream.SetReadDeadline(time.Now().Add(patience)))
	frame, err := wire.ReadFrame(c.stream, lobby.MaxHubFrame)
	check(c.T, err)
	check(c.T, wire.Unmarshal(frame, &bye))
	if bye.ID != lobby.IDBye || bye.Error.Code != code {
		c.Errorf("got %s with %v, and no bye with %q", bye.ID, bye.Error, code)
	}
}

// A hub that stood still may come upon a login after its client has gone on to another.
func testAClientDoesNotReplaceItself(s site) {
	a, b := s.pair()
	given, live := a.connectAs("one client"), b.connectAs("one client")
	var login lobby.Login
	reply, _ := live.call(lobby.IDGuest, lobby.Guest{Name: "Ann"})
	check(s.T, reply.Decode(&login))
	given.call(lobby.IDResume, lobby.Resume{Token: login.Token, Cursor: login.Cursor})
	live.hearsBye(lobby.CodeUnavailable)
}

func testPlacement(s site) {
	t := s.T
	a, b := s.pair("--max-rooms=2")
	ann := a.dial("Ann")
	refused(t, failure(ann.Create(t.Context(), "Room", "chess", nil, noOptions)), lobby.CodeNoSuchGame)
	refused(t, failure(ann.Create(t.Context(), "Room", "shooter", game.Options{"swarm": "x"}, noOptions)), lobby.CodeBadOption)
	if pgtest.Holds(t, s.url, `EXISTS (SELECT FROM cluster_rooms)`) {
		t.Error("a room that no hub could open was written to the database")
	}
	for i := range 4 {
		a.create(a.dial(fmt.Sprint("P", i)), "Room")
	}
	var got []string
	for _, room := range b.rooms() {
		base := map[string]int{"a": a.base, "b": b.base}[room.Hub]
		got = append(got, fmt.Sprintf("%d %s+%d", room.ID, room.Hub, room.Port-base))
	}
	if fmt.Sprint(got) != "[1 a+1 2 b+1 3 a+2 4 b+2]" {
		t.Errorf("the rooms are %v", got)
	}
	refused(t, failure(b.dial("Late").Create(t.Context(), "Fifth", "shooter", nil, noOptions)), lobby.CodeNoCapacity)
	a.fails("hubctl", []string{"room", "move", "1"}, "room 1 cannot move: to b: the hub has as many rooms as it allows")
	a.fails("hubctl", []string{"room", "move", "2", "b"}, "it is on b already")
	a.fails("hubctl", []string{"room", "move", "2", "c"}, `there is no hub "c"; the cluster has a, b`)
}

func testPermanentRoomsAreOpenOnce(s site) {
	a, b := s.newNode("a"), s.newNode("b")
	for _, n := range []*node{a, b} {
		n.configure("[[room]]\nname = 'Practice'\ngame = 'shooter'")
	}
	meet(a, b)
	first := b.room("is on a", func(r admin.Room) bool { return r.Hub == "a" && r.Permanent })
	s.holds("it is copied", `(SELECT checkpoint IS NOT NULL FROM cluster_rooms)`)
	a.vanish()
	b.room("is on b, though nobody came", func(r admin.Room) bool { return r.Hub == "b" && r.Permanent && r.UID == first.UID })
	a.start()
	eventually(s.T, "a has given up its copy", func() bool { return len(must(filepath.Glob(a.dir+"/rooms/*"))) == 0 })
	a.room("stays on b", func(r admin.Room) bool { return r.Hub == "b" && r.Permanent })
}

func testOnlyHubsMayTalkToHubs(s site) {
	a, b := s.pair()
	// A hub's gRPC server speaks first.
	answers := func(keys ...tls.Certificate) bool {
		conn, err := tls.Dial("tcp", a.addr, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"sortie-cluster/1"}, Certificates: keys})
		if err != nil {
			return false
		}
		defer conn.Close()
		check(s.T, conn.SetDeadline(time.Now().Add(patience)))
		_, err = io.ReadFull(conn, make([]byte, 1))
		return err == nil
	}
	key := func(dir string) tls.Certificate { return *must(identity.LoadOrMake(filepath.Join(dir, datadir.Key))) }
	if !answers(key(b.dir)) || answers() || answers(key(s.TempDir())) {
		s.Error("want an answer for b's key, and none for no key or a stranger's")
	}
	b.ctl("shutdown")
	a.sees(b, "stopped")
	if answers(key(b.dir)) {
		s.Error("a hub that has stopped is still let in")
	}
}

func testACopyOfAHubOpensNoRoom(s site) {
	a, twin := s.newNode("a"), s.newNode("twin")
	a.start()
	check(s.T, os.MkdirAll(twin.dir, 0o700))
	check(s.T, os.WriteFile(filepath.Join(twin.dir, datadir.HubID), must(os.ReadFile(filepath.Join(a.dir, datadir.HubID))), 0o600))
	twin.start()
	eventually(s.T, "the copy knows", func() bool { return strings.Contains(fmt.Sprint(twin.status().Problems), "delete hub-id") })
	refused(s.T, failure(twin.dial("Ann").Create(s.Context(), "Hers", "shooter", nil, noOptions)), lobby.CodeUnavailable, "this hub's id")
}

func testRoomsFromSQLiteGetClusterNumbers(s site) {
	a, b := s.newNode("a"), s.newNode("b")
	a.start()
	a.play("Ann")
	onPostgres := b.env
	b.env = nil
	b.start()
	_, room := b.play("Bob")
	check(s.T, b.stop(syscall.SIGTERM))
	b.env = onPostgres
	b.start()
	eventually(s.T, "the rooms have different numbers", func() bool {
		rooms := a.rooms()
		return len(rooms) == 2 && rooms[1].Hub == "b" && rooms[1].ID == 2 && rooms[1].Port == b.base+1
	})
	a.ctl("room", "move", "2", "a")
	eventually(s.T, "Bob has followed", func() bool { return room.Stats().Resumes > 0 })
	advances(s.T, room)
}
