package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// monkey is a client that does whatever comes into its head. Several share each
// name, account and token, so their logins and seats collide.
type monkey struct {
	caller
	troop  *troop
	random *rand.Rand
	// id is the player that this connection logged in as.
	id   string
	room *player.Room
	// roomID and code are those of the room that it entered last.
	roomID, code string
}

type troop struct {
	*hub
	operator *admin.Client

	mu       sync.Mutex
	tokens   []string
	outcomes map[string]int
}

var monkeyNames = []string{"Ann", "ann", "Bob", "Cy", "Di", "봅"}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (m *monkey) request() (lobby.ID, any) {
	r := m.random
	name, gameName := pick(r, monkeyNames...), pick(r, "duel", "duel", "shooter", "chess")
	if m.id == "" && r.IntN(10) > 0 {
		m.troop.mu.Lock()
		defer m.troop.mu.Unlock()
		switch n, tokens := r.IntN(12), m.troop.tokens; {
		case n == 0:
			return pick(r, lobby.IDSignUp, lobby.IDLogIn), lobby.Credentials{Name: pick(r, "Ann", "Eve"), Password: password}
		case n < 4 || len(tokens) == 0:
			return lobby.IDGuest, lobby.Guest{Name: name}
		default:
			return lobby.IDResume, lobby.Resume{Token: pick(r, tokens[max(0, len(tokens)-12):]...), Cursor: pick(r, "", "", "old.1"), RoomID: m.roomID}
		}
	}
	switch r.IntN(16) {
	case 0:
		return lobby.IDCreate, lobby.Create{Name: "Den", Game: gameName, Private: r.IntN(3) == 0}
	case 1, 2:
		return lobby.IDQuick, lobby.Quick{Game: gameName}
	case 3, 4, 5, 6, 7:
		return lobby.IDJoin, lobby.Join{Room: 1 + r.IntN(4), Watch: r.IntN(4) == 0}
	case 8:
		return lobby.IDJoin, lobby.Join{Code: m.code}
	case 9, 10:
		return lobby.IDLeave, lobby.Leave{RoomID: m.roomID}
	case 11:
		return pick(r, lobby.IDQuit, lobby.IDLogOut), nil
	case 12:
		return lobby.IDSay, lobby.Say{To: pick(r, "", name), Text: "ook"}
	default:
		return pick(r, lobby.IDWho, lobby.IDMute, lobby.IDKick, lobby.IDGuest, lobby.IDList, "dance"), lobby.Guest{Name: name}
	}
}

func (m *monkey) drop() {
	if m.session != nil {
		_ = m.session.Close()
	}
	m.session, m.id = nil, ""
}

// send reports false if the connection has ended.
func (m *monkey) send(id lobby.ID, body any, wait bool) (reply lobby.Envelope, ok bool) {
	if wire.WriteFrame(m.stream, must(lobby.Encode(id, 1, body))) == nil && wait {
		payload, err := wire.ReadFrame(m.stream, lobby.MaxHubFrame)
		ok = err == nil && wire.Unmarshal(payload, &reply) == nil && reply.ID == id
	}
	if !ok {
		m.drop()
	}
	return reply, ok
}

func (m *monkey) act() {
	if m.session == nil {
		m.caller = m.troop.connect()
	}
	id, body := m.request()
	reply, ok := m.send(id, body, m.random.IntN(15) > 0) // or it hangs up with the request in flight
	if !ok {
		return
	}
	outcome := string(id)
	var login lobby.Login
	var seat lobby.Seat
	switch {
	case reply.Error != nil:
		outcome = string(reply.Error.Code)
	case id == lobby.IDQuit || id == lobby.IDLogOut:
		m.id = ""
	case reply.Decode(&login) == nil:
		m.id = login.Profile.PlayerID
	case reply.Decode(&seat) == nil:
		m.roomID, m.code = seat.Room.ID, seat.Room.Code
		m.arrive(seat)
	}
	m.troop.mu.Lock()
	defer m.troop.mu.Unlock()
	m.troop.outcomes[outcome]++
	if login.Token != "" && !slices.Contains(m.troop.tokens, login.Token) {
		m.troop.tokens = append(m.troop.tokens, login.Token)
	}
}

// arrive sometimes takes up a seat, and tries to start a match. Any of it may fail.
func (m *monkey) arrive(seat lobby.Seat) {
	if m.room != nil {
		m.room.Abort(nil)
	}
	if m.room = nil; m.random.IntN(2) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(m.Context(), time.Second)
	defer cancel()
	m.room, _ = player.Connect(ctx, player.Ticket{Addr: fmt.Sprint("127.0.0.1:", seat.Port), Link: seat.Link, Key: netcode.Key(seat.Key)}, noOptions)
	if m.room != nil && m.room.SetReady(ctx, true) == nil {
		_ = m.room.Start(ctx)
	}
}

// impossible describes a state that must not last, or returns "".
func (tr *troop) impossible(monkeys []*monkey) string {
	online := map[string]bool{}
	for _, m := range monkeys {
		if m.id == "" {
			continue
		}
		if reply, ok := m.send(lobby.IDList, nil, true); ok && (reply.Error == nil || reply.Error.Code == lobby.CodeRateLimited) {
			if online[m.id] {
				tr.Fatalf("two connections have the login %s", m.id)
			}
			online[m.id] = true
		}
	}
	var players []admin.Player
	var rooms []admin.Room
	check(tr.T, errors.Join(tr.operator.Call(tr.Context(), admin.RoutePlayers, nil, &players), tr.operator.Call(tr.Context(), admin.RouteRooms, nil, &rooms)))
	names, inRoom := map[string]bool{}, map[int]int{}
	for _, p := range players {
		connected := p.Address != ""
		switch key := lobby.FoldName(p.Name); {
		case connected != online[p.ID]:
			return fmt.Sprintf("the hub and the client disagree on whether %+v is connected", p)
		case connected && names[key]:
			return "two players are called " + p.Name
		case p.State != "away" && (p.Room == 0) != (p.State == "browsing"):
			return fmt.Sprintf("%+v has the wrong state for their room", p)
		case connected:
			names[key] = true
		}
		delete(online, p.ID)
		inRoom[p.Room]++
	}
	for _, room := range rooms {
		// The list of players has each once, so anybody in two rooms is missed in one.
		if room.Players > room.Seats || room.Players+room.Spectators != inRoom[room.ID] || (room.Phase == "empty") != (room.Players == 0) {
			return fmt.Sprintf("%d players are in %+v", inRoom[room.ID], room)
		}
	}
	if len(online) > 0 {
		return fmt.Sprint("the hub has forgotten ", online)
	}
	return ""
}

// The seed fixes each monkey's choices, but not how the monkeys interleave.
func TestRandomRequestsDropsAndReturns(t *testing.T) {
	t.Parallel()
	const seed, rounds, actions = 7, 12, 12
	h := startDuels(t, "--max-rooms=4")
	tr := &troop{hub: h, operator: must(admin.Find(t.Context(), h.dir)), outcomes: map[string]int{}}
	monkeys := make([]*monkey, 16)
	for i := range monkeys {
		monkeys[i] = &monkey{troop: tr, random: rand.New(rand.NewPCG(seed, uint64(i)))}
	}
	random := rand.New(rand.NewPCG(seed, 99))
	for round := range rounds {
		var acting sync.WaitGroup
		for _, m := range monkeys {
			acting.Go(func() {
				for range actions {
					m.act()
				}
			})
		}
		for _, order := range [][]string{{"kick", pick(random, monkeyNames...)}, {"room", "kill", fmt.Sprint(1 + random.IntN(4))}} {
			_ = h.command("hubctl", order...).Run() // There may be no such player or room.
		}
		acting.Wait()
		if round == rounds/2 {
			check(t, h.stop(syscall.SIGTERM))
			h.start()
		}
		// Requests whose clients hung up may still be under way, so a fault counts
		// only if it lasts. Seats that nobody takes expire after 10 s, which must not
		// be what cures it.
		fault := tr.impossible(monkeys)
		for deadline := time.Now().Add(5 * time.Second); fault != "" && time.Now().Before(deadline); fault = tr.impossible(monkeys) {
			time.Sleep(50 * time.Millisecond)
		}
		if fault != "" {
			t.Fatalf("seed %d, round %d: %s", seed, round, fault)
		}
	}
	t.Log(tr.outcomes)
	for _, outcome := range strings.Fields("guest resume quick join leave logout say room_full wrong_state") {
		if tr.outcomes[outcome] == 0 {
			t.Errorf("nothing came to %s", outcome)
		}
	}
	if tr.outcomes[string(lobby.CodeUnavailable)] > 0 || strings.Contains(h.log(), "level=ERROR") {
		t.Error("the hub failed at something")
	}

	// Nothing is left once all have been kicked.
	for _, m := range monkeys {
		if m.drop(); m.room != nil {
			m.room.Abort(nil)
		}
	}
	eventually(t, "no player or room is left", func() bool {
		for _, p := range h.players() {
			_ = h.command("hubctl", "kick", p.Name).Run() // They may have gone by themselves.
		}
		return len(h.players())+len(h.rooms()) == 0
	})
}
