package main

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func TestBanOutlastsTheHub(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	mallory := h.signUp("Mallory")
	room := h.create(mallory, "Lair")
	ban := ask[admin.Ban](h, "ban", "mallory", "--for=2h", "--reason=spam, and more spam")
	terms := lobby.Banned{Reason: "spam, and more spam", Until: ban.Until.UnixMilli()}.Terms()
	endsWith(t, mallory, lobby.CodeBanned, terms)
	closedFor(t, room, play.ReasonKicked)

	_ = h.stop(syscall.SIGKILL)
	h.start()
	h.refuses(player.HubOptions{Name: "Mallory", Password: password}, lobby.CodeBanned, "Mallory is banned from this hub until 2", terms)
	h.refuses(player.HubOptions{Name: "M", Token: mallory.State().Token}, lobby.CodeBanned, terms)
	contains(t, h.ctl("bans"), "Mallory", "operator", "spam, and more spam")
	h.ctl("unban", "MALLORY")
	h.enter(player.HubOptions{Name: "Mallory", Password: password})

	h.ctl("ban", "Mallory", "--for=1s")
	eventually(t, "the ban runs out", func() bool { return len(ask[[]admin.Ban](h, "bans")) == 0 })
	h.enter(player.HubOptions{Name: "Mallory", Password: password})
}

func TestKickRevokesTheSeatKeyOfOneWhoIsAway(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	h.create(h.dial("Ann"), "Den")
	pest := h.connect()
	pest.call(lobby.IDGuest, lobby.Guest{Name: "Pest"})
	var seat lobby.Seat
	reply, _ := pest.call(lobby.IDJoin, lobby.Join{Room: 1})
	check(t, reply.Decode(&seat))
	_ = pest.session.Close()
	h.ctl("kick", "Pest")
	ticket := player.Ticket{Addr: fmt.Sprint("127.0.0.1:", seat.Port), Link: seat.Link, Key: netcode.Key(seat.Key)}
	if room, err := player.Connect(t.Context(), ticket, noOptions); err == nil {
		room.Leave()
		t.Error("the key still works")
	}

	// A client that missed the bye is told when it dials again, and stays out.
	way := h.newLine()
	bob := must(h.tryAt(way.addr, player.HubOptions{Name: "Bob"}))
	way.set(false)
	h.awaitState("Bob", "away")
	h.ctl("kick", "Bob", "--reason=idle")
	way.set(true)
	endsWith(t, bob, lobby.CodeKicked, "you were kicked by the operator: idle")
	h.enter(player.HubOptions{Name: "Bob", Token: bob.State().Token}) // by hand, he may
}

func TestAdministratorsClient(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	ann, eve, bob, ctx := h.signUp("Ann"), h.signUp("Eve"), h.dial("Bob"), t.Context()
	room := h.create(bob, "Bob's")
	for _, err := range []error{
		ann.Announce(ctx, "hi"), ann.StartMatch(ctx, 1), ann.StopMatch(ctx, 1), ann.Kick(ctx, "Bob", ""), ann.Unban(ctx, "Bob"),
		failure(ann.Ban(ctx, lobby.Ban{Target: "Bob"})), failure(ann.Bans(ctx)), failure(h.try(player.HubOptions{Name: "Cy", Secret: "guess"})),
	} {
		refused(t, err, lobby.CodeForbidden)
	}
	h.ctl("account", "admin", "Ann")
	h.ctl("account", "admin", "Eve")
	refused(t, ann.StopMatch(ctx, 1), lobby.CodeRefused)
	refused(t, ann.StartMatch(ctx, 2), lobby.CodeNoSuchRoom)
	check(t, ann.StartMatch(ctx, 1))
	hears(t, eve, "a shooter match started in room 1, Bob's")
	reaches(t, room, play.Playing)
	check(t, ann.StopMatch(ctx, 1))
	reaches(t, room, play.Waiting)
	refused(t, ann.Kick(ctx, "Eve", ""), lobby.CodeForbidden, "only the operator")
	refused(t, ann.Unban(ctx, "Bob"), lobby.CodeNoSuchBan)

	// A ban on an address takes all who are there, but for administrators.
	if ban := must(ann.Ban(ctx, lobby.Ban{Target: "Bob", Address: true, Reason: "noise"})); ban != (lobby.Banned{Target: "127.0.0.1", Reason: "noise", By: "Ann"}) {
		t.Errorf("got %+v", ban)
	}
	endsWith(t, bob, lobby.CodeBanned, "127.0.0.1 is banned from this hub for ever: noise")
	closedFor(t, room, play.ReasonKicked)
	h.refuses(player.HubOptions{Name: "Not Bob"}, lobby.CodeBanned)
	eve = h.enter(player.HubOptions{Token: eve.State().Token})
	check(t, eve.Unban(ctx, "::ffff:127.0.0.1"))
	h.dial("Bob")

	h.ctl("account", "admin", "Eve", "--revoke")
	refused(t, eve.Announce(ctx, "hi"), lobby.CodeForbidden)
	check(t, ann.Kick(ctx, "Eve", ""))
	endsWith(t, eve, lobby.CodeKicked, "by Ann")
}

// publicHub listens on an address that is not loopback, from which its clients
// then come too. The test must be isolated.
func publicHub(t *testing.T, args ...string) *hub {
	t.Helper()
	check(t, exec.Command("ip", "address", "replace", "192.0.2.1/32", "dev", "lo").Run())
	h := newHub(t, args...)
	h.addr = fmt.Sprint("192.0.2.1:", h.base+1)
	h.args = append(h.args, "--listen", h.addr)
	h.start()
	return h
}

func TestALANPartySharesOneAddress(t *testing.T) {
	t.Parallel()
	if !isolated(t) {
		return
	}
	h := publicHub(t)
	for i := range 200 {
		name := fmt.Sprint("Player ", i)
		if i%50 == 0 { // Some mistype their passwords, and that costs the others nothing.
			h.signUp(name).Close()
			h.refuses(player.HubOptions{Name: name, Password: "typo"}, lobby.CodeBadLogin)
			h.enter(player.HubOptions{Name: name, Password: password})
		} else if guest := h.dial(name); i%40 == 1 {
			must(guest.Create(t.Context(), name, "shooter", nil, noOptions))
			check(t, guest.Say(t.Context(), "join me"))
		}
	}
	if players := h.players(); len(players) != 200 || players[0].Address[:10] != "192.0.2.1:" {
		t.Errorf("%d players, such as %+v", len(players), players[0])
	}
}

func TestLimitsOnOneAddress(t *testing.T) {
	t.Parallel()
	limits := []string{"--max-new-players-per-address=2", "--max-rooms-per-address=1", "--max-connections-per-address=3"}
	if !isolated(t) {
		spared := startHub(t, limits...)
		for _, name := range []string{"Ann", "Bob", "Cy", "Di"} {
			spared.create(spared.dial(name), name)
		}
		return
	}
	h := publicHub(t, limits...)
	ann, bob := h.dial("Ann"), h.dial("Bob")
	h.refuses(player.HubOptions{Name: "Cy"}, lobby.CodeRateLimited, "2 new players a minute")
	h.create(ann, "Ann's")
	refused(t, failure(bob.QuickPlay(t.Context(), "banqi", noOptions)), lobby.CodeLimit, "your address")
}
