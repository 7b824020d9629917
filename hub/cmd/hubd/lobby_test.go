package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/yamux"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// caller makes requests that the client library would not.
type caller struct {
	*testing.T
	session *yamux.Session
	stream  net.Conn
}

func (h *hub) connect() caller { return h.connectAs("") }

func (h *hub) connectAs(client string) caller {
	conn := must(tls.Dial("tcp", h.addr, &tls.Config{InsecureSkipVerify: true}))
	h.Cleanup(func() { _ = conn.Close() })
	check(h.T, wire.WriteFrame(conn, must(wire.Marshal(lobby.Hello{Protocol: lobby.Protocol, Min: 1, Max: 1, Client: client}))))
	must(wire.ReadFrame(conn, lobby.MaxHelloFrame))
	config := yamux.DefaultConfig()
	config.LogOutput = io.Discard
	session := must(yamux.Client(conn, config))
	stream := must(session.Open())
	check(h.T, wire.WriteFrame(stream, must(wire.Marshal(lobby.Open{Stream: lobby.StreamRequests}))))
	return caller{h.T, session, stream}
}

func (c caller) call(id lobby.ID, body any) (reply lobby.Envelope, code lobby.Code) {
	c.Helper()
	check(c.T, wire.WriteFrame(c.stream, must(lobby.Encode(id, 42, body))))
	check(c.T, wire.Unmarshal(must(wire.ReadFrame(c.stream, lobby.MaxHubFrame)), &reply))
	if reply.ID != id || reply.Seq != 42 {
		c.Fatalf("%s was answered by %+v", id, reply)
	}
	if reply.Error != nil {
		code = reply.Error.Code
	}
	return reply, code
}

func closedFor(t *testing.T, room *player.Room, reason play.Reason) {
	t.Helper()
	await(t, "the room ends", room.Done())
	if closed, ok := errors.AsType[*player.ClosedError](room.Err()); !ok || closed.Reason != reason {
		t.Errorf("the room ended with %v, want %v", room.Err(), reason)
	}
}

func TestRoomListIsPushed(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	watcher, ann, bob := h.dial("watcher"), h.dial("Ann"), h.dial("봅")
	sees := func(want string) {
		t.Helper()
		eventually(t, "the list is "+want, func() bool {
			got := ""
			for _, room := range watcher.Rooms() {
				got += fmt.Sprintf("[%d %s %d/%d]", room.Number, room.Name, room.Players, room.Seats)
			}
			return got == want
		})
	}
	if games := ann.Games(); !slices.ContainsFunc(games, func(g game.Info) bool { return g.Name == "shooter" && g.Options[len(g.Options)-1].Key == "swarm" }) {
		t.Fatalf("games: %+v", games)
	}
	annRoom := h.create(ann, "🚀")
	sees("[1 🚀 1/4]")
	bobRoom := must(bob.Join(t.Context(), 1, player.RoomOptions{}))
	sees("[1 🚀 2/4]")
	check(t, bobRoom.SetReady(t.Context(), true))
	eventually(t, "hubctl shows each player's state", func() bool {
		got := ""
		for _, p := range h.players() {
			got += fmt.Sprint(p.Name, " ", p.State, " ", p.Room, ";")
		}
		return got == "watcher browsing 0;Ann seated 1;봅 ready 1;"
	})

	// Joining again keeps the seat, and another room takes its place.
	if again := must(bob.Join(t.Context(), 1, player.RoomOptions{})); again.State().Seat != 1 {
		t.Errorf("Bob moved to seat %d", again.State().Seat)
	}
	h.create(bob, "Two")
	sees("[1 🚀 1/4][2 Two 1/4]")
	check(t, bob.Leave(t.Context()))
	sees("[1 🚀 1/4]")

	h.ctl("room", "kill", "1")
	closedFor(t, annRoom, play.ReasonKilled)
	sees("")
	if room := ann.State().Room; room.Number != 0 {
		t.Errorf("Ann is still in %+v", room)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--max-rooms=1")
	c := h.connect()
	for _, step := range []struct {
		id   lobby.ID
		body any
		want lobby.Code
	}{
		{"dance", nil, lobby.CodeUnknownRequest},
		{lobby.IDList, nil, lobby.CodeWrongState},
		{lobby.IDGuest, nil, lobby.CodeInvalid},
		{lobby.IDGuest, lobby.Guest{Name: "\x1b[2J"}, lobby.CodeInvalid},
		{lobby.IDResume, lobby.Resume{Token: "guess"}, lobby.CodeBadToken},
		{lobby.IDGuest, lobby.Guest{Name: "a"}, ""},
		{lobby.IDGuest, lobby.Guest{Name: "b"}, lobby.CodeWrongState},
		{lobby.IDJoin, map[string]string{"room": "one"}, lobby.CodeInvalid},
		{lobby.IDJoin, lobby.Join{Room: 1}, lobby.CodeNoSuchRoom},
		{lobby.IDLeave, lobby.Leave{RoomID: "../.."}, ""},
		{lobby.IDCreate, lobby.Create{Name: "r", Game: "chess"}, lobby.CodeNoSuchGame},
		{lobby.IDCreate, lobby.Create{Name: "r", Game: "shooter", Options: game.Options{"swarm": "-1"}}, lobby.CodeBadOption},
		{lobby.IDProbe, nil, ""}, // it borrows the only port, and must give way
		{lobby.IDCreate, lobby.Create{Name: "r", Game: "shooter"}, ""},
		{lobby.IDCreate, lobby.Create{Name: "r", Game: "shooter"}, lobby.CodeNoCapacity},
	} {
		if reply, code := c.call(step.id, step.body); code != step.want {
			t.Errorf("%s %+v: got %+v, want %q", step.id, step.body, reply.Error, step.want)
		}
	}
	eventually(t, "requests are limited", func() bool {
		var code lobby.Code
		for range 50 {
			_, code = c.call(lobby.IDProbe, nil)
		}
		return code == lobby.CodeRateLimited
	})
	eventually(t, "the limit lifts", func() bool { _, code := c.call(lobby.IDList, nil); return code == "" })
}

func TestTwentyAskForTheLastSeats(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	h.create(h.dial("owner"), "Crowd")
	clients := make([]*player.Hub, 20)
	for i := range clients {
		clients[i] = h.dial("same name")
	}
	outcomes := make([]string, len(clients))
	var joining sync.WaitGroup
	for i, client := range clients {
		joining.Go(func() {
			_, err := client.Join(t.Context(), 1, player.RoomOptions{})
			outcomes[i] = fmt.Sprint(lobby.CodeOf(err), " ", err)
		})
	}
	joining.Wait()
	if all := strings.Join(outcomes, "\n"); strings.Count(all, "<nil>") != 3 || strings.Count(all, "room_full the room is full") != 17 {
		t.Error(all)
	}
}

func TestSecondLoginReplacesTheFirst(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	first, room := h.play("Ann")
	second, err := player.Dial(t.Context(), h.addr, player.HubOptions{Token: first.State().Token})
	check(t, err)
	defer second.Close()
	await(t, "the first is told", first.Done())
	if state := second.State(); lobby.CodeOf(first.Err()) != lobby.CodeReplaced || state.Name != "Ann" || state.HeldRoom != 1 {
		t.Fatalf("first: %v; second: %+v", first.Err(), state)
	}
	advances(t, room)
	advances(t, must(second.Join(t.Context(), 1, player.RoomOptions{})))
	if players := h.players(); len(players) != 1 {
		t.Errorf("players: %+v", players)
	}
}

func TestBothAddressFamiliesAndSeveralAddresses(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // it listens on every address
		return
	}
	h := newHub(t)
	port := strconv.Itoa(h.base + 1)
	h.args = append(h.args, "--listen", ":"+port)
	h.start()
	for _, host := range []string{"::1", "127.0.0.2"} {
		h.addr = net.JoinHostPort(host, port)
		findings := player.Diagnose(t.Context(), h.addr, player.HubOptions{})
		if len(findings) < 2 || slices.ContainsFunc(findings, func(f player.Finding) bool { return !f.OK }) {
			t.Errorf("%s: %+v", host, findings)
		}
		h.play("via " + host)
	}
}

func TestAdvertisedPortThatDoesNotAnswer(t *testing.T) {
	t.Parallel()
	public := claimPorts(t.Cleanup)
	h := newHub(t, "--advertise=127.0.0.3", "--advertise-port-base", strconv.Itoa(public))
	h.configure("[[room]]\nname = 'Far'\ngame = 'shooter'")
	h.start()
	diagnosis := make(chan []player.Finding, 1)
	go func() { diagnosis <- player.Diagnose(t.Context(), h.addr, player.HubOptions{}) }()

	_, err := h.dial("Ann").Join(t.Context(), 1, player.RoomOptions{})
	contains(t, fmt.Sprint(err), "127.0.0.3", strconv.Itoa(public+1))
	eventually(t, "the seat is free", func() bool { return h.rooms()[0].Players == 0 })

	findings := <-diagnosis
	if len(findings) != 3 || !findings[0].OK || findings[1].OK || findings[2].OK {
		t.Fatalf("%+v", findings)
	}
	contains(t, findings[2].Text+findings[2].Advice,
		fmt.Sprintf("UDP 127.0.0.3:%d does not answer", public+8), fmt.Sprintf("Open UDP ports %d-%d", public+1, public+8))
}

func TestAPlayerWhoReturnsAfterTheirRoomEndedIsToldWhy(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	client, _ := h.play("Ann")
	state := client.State()
	away := h.dial("Bob") // a login that the hub holds in no room, as after its own restart
	token := away.State().Token
	away.Close()
	h.ctl("room", "kill", strconv.Itoa(state.Room.Number))

	c := h.connect()
	if _, code := c.call(lobby.IDResume, lobby.Resume{Token: token, RoomID: state.Room.ID}); code != "" {
		t.Fatal(code)
	}
	events := must(c.session.Open())
	check(t, wire.WriteFrame(events, must(wire.Marshal(lobby.Open{Stream: lobby.StreamEvents}))))
	var event lobby.Envelope
	for event.ID != lobby.IDRoomEnded {
		event = lobby.Envelope{}
		check(t, wire.Unmarshal(must(wire.ReadFrame(events, lobby.MaxHubFrame)), &event))
	}
	var ended lobby.RoomEnded
	if check(t, event.Decode(&ended)); ended.Reason != lobby.EndedKilled {
		t.Errorf("the player was told %+v", ended)
	}
}
