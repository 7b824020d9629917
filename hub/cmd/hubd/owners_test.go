package main

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func TestWhomTheOwnerKicksStaysOut(t *testing.T) {
	t.Parallel()
	h, ctx := startHub(t), t.Context()
	ann, cy, pest := h.dial("Ann"), h.dial("Cy"), h.dial("Pest")
	den := h.create(ann, "Den")
	must(cy.Join(ctx, 1, noOptions))
	seat := must(pest.Join(ctx, 1, noOptions))
	check(t, den.Kick(ctx, seat.State().Seat))
	closedFor(t, seat, play.ReasonKicked)
	keptOut := func() {
		t.Helper()
		for _, watch := range []bool{false, true} {
			refused(t, failure(pest.JoinWith(ctx, lobby.Join{Room: 1, Watch: watch}, noOptions)), lobby.CodeForbidden, "owner has kicked you")
		}
	}
	keptOut()

	// It outlasts the room's process, the owner's key, and the guest's id.
	check(t, syscall.Kill(h.rooms()[0].PID, syscall.SIGKILL))
	den = must(ann.Join(ctx, 1, noOptions))
	check(t, pest.LogOut(ctx))
	pest = h.dial("PEST")
	keptOut()
	if must(pest.QuickPlay(ctx, "shooter", noOptions)); pest.State().Room.Number == 1 {
		t.Error("quick play let him back")
	}

	// The owner can relent, and can put out a spectator too.
	owner := player.Console{Hub: ann, Room: den}
	must(owner.Do(ctx, "/unkick pest"))
	contains(t, fmt.Sprint(failure(owner.Do(ctx, "/unkick pest"))), "you have kicked nobody")
	seat = must(pest.JoinWith(ctx, lobby.Join{Room: 1, Watch: true}, noOptions))
	eventually(t, "Ann sees a spectator", func() bool { return den.State().Spectators == 1 })
	contains(t, fmt.Sprint(failure(owner.Do(ctx, "/kick nobody"))), "nobody else in this room")
	must(owner.Do(ctx, "/kick Pest"))
	closedFor(t, seat, play.ReasonKicked)
	keptOut()

	check(t, ann.Leave(ctx)) // and her kicks go with her
	must(pest.Join(ctx, 1, noOptions))
}

func TestAnOwnerCannotDecideARatedMatch(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t, "--countdown-s=1"), t.Context()
	ann := h.dial("Ann")
	first, second := must(ann.QuickPlay(ctx, "duel", noOptions)), must(h.dial("Bob").QuickPlay(ctx, "duel", noOptions))
	reaches(t, first, play.Playing)
	contains(t, fmt.Sprint(first.Kick(ctx, 1)), "cannot be kicked during a rated match")
	contains(t, fmt.Sprint(first.KickByName(ctx, "bob")), "cannot be kicked during a rated match")
	contains(t, fmt.Sprint(first.Stop(ctx)), "played out")
	check(t, second.Command(ctx, "win"))
	hears(t, ann, "Bob won the duel match")
}

func TestNewsIsNoWayRoundTheLimitOnChat(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	ann, pest := h.dial("Ann"), h.dial("Pest")
	const rounds = 12
	for range rounds {
		eventually(t, "emptied rooms make way", func() bool { return len(h.rooms()) < 8 })
		room := must(pest.Create(ctx, "Buy gold", "faulty", nil, noOptions))
		check(t, room.Start(ctx))
		h.awaitState("Pest", "playing")
		check(t, pest.Leave(ctx))
		pest.Close()
		pest = h.enter(player.HubOptions{Token: pest.State().Token})
	}
	h.ctl("say", "enough")
	heard, told := hears(t, ann, "enough"), map[string]int{}
	for _, message := range heard {
		told[message.Kind]++
	}
	told[lobby.KindJoined]--                                      // Ann's own
	allowed := 6 + int(heard[len(heard)-1].At-heard[0].At)/10_000 // six at once, and six a minute
	for _, kind := range []string{lobby.KindJoined, lobby.KindLeft, lobby.KindStarted} {
		if told[kind] == 0 || told[kind] > allowed {
			t.Errorf("%q was told %d times in %d rounds, and may be %d", kind, told[kind], rounds, allowed)
		}
	}
}
