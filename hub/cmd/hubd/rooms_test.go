package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func TestPasswordsAndPrivateRooms(t *testing.T) {
	t.Parallel()
	h, ctx := startHub(t, "--max-login-failures=2", "--max-rooms-per-player=1"), t.Context()
	ann, bob, cy := h.dial("Ann"), h.dial("Bob"), h.dial("Cy")
	must(ann.CreateWith(ctx, lobby.Create{Name: "Café", Game: "shooter", Password: "open sesame"}, noOptions))
	must(bob.CreateWith(ctx, lobby.Create{Name: "Hideout", Game: "shooter", Private: true}, noOptions))
	code := bob.State().Room.Code
	refused(t, failure(bob.Create(ctx, "Another", "shooter", nil, noOptions)), lobby.CodeLimit)
	if bytes.Contains(must(os.ReadFile(h.dir+"/rooms/"+h.rooms()[0].UID+"/room.json")), []byte("sesame")) {
		t.Error("the room's password is on disk")
	}

	_ = h.stop(syscall.SIGKILL) // both outlast the hub
	h.start()
	eventually(t, "all are back", func() bool { return ann.Refresh(ctx) == nil && bob.Refresh(ctx) == nil && cy.Refresh(ctx) == nil })
	if rooms := cy.Rooms(); len(rooms) != 1 || !rooms[0].Locked || len(cy.FindRooms("shooter", "CAFE\u0301")) != 1 ||
		len(cy.FindRooms("banqi", ""))+len(cy.FindRooms("", "bar")) != 0 {
		t.Errorf("the list is %+v", rooms)
	}
	if who := must(cy.Who(ctx, "bo")); who.Total != 1 || who.Players[0].Room != 0 || h.rooms()[1].Code != code {
		t.Errorf("Bob is %+v, in %+v", who, h.rooms()[1])
	}
	for _, c := range []struct {
		join lobby.Join
		want lobby.Code
	}{
		{lobby.Join{Room: 2}, lobby.CodeNoSuchRoom},
		{lobby.Join{Room: 1}, lobby.CodeBadPassword},
		{lobby.Join{Room: 1, Watch: true, Password: "guess"}, lobby.CodeBadPassword},
		{lobby.Join{Room: 1, Password: "open sesame"}, ""},
		{lobby.Join{Room: 1}, ""}, // he is in it
		{lobby.Join{Code: strings.ToLower(code)}, ""},
		{lobby.Join{Room: 2}, ""},
		{lobby.Join{Code: "AAAAAA"}, lobby.CodeNoSuchRoom},
		{lobby.Join{Code: "AAAAAE"}, lobby.CodeNoSuchRoom},
		{lobby.Join{Code: code}, lobby.CodeRateLimited},
	} {
		if _, err := cy.JoinWith(ctx, c.join, noOptions); lobby.CodeOf(err) != c.want || (err == nil) != (c.want == "") {
			t.Errorf("%+v: got %v, want %q", c.join, err, c.want)
		}
	}
	if must(h.dial("Di").QuickPlay(ctx, "shooter", noOptions)); len(h.rooms()) != 3 {
		t.Errorf("quick play chose among %+v", h.rooms())
	}
}

func TestQuickPlayPairsPlayersAndCountsDown(t *testing.T) {
	t.Parallel()
	h := startDuels(t, "--countdown-s=1")
	refused(t, failure(h.dial("Lost").QuickPlay(t.Context(), "chess", noOptions)), lobby.CodeNoSuchGame)
	rooms := make([]*player.Room, 6)
	var asking sync.WaitGroup
	for i := range rooms {
		client := h.dial("Player")
		asking.Go(func() { rooms[i], _ = client.QuickPlay(t.Context(), "duel", noOptions) })
	}
	if asking.Wait(); slices.Contains(rooms, nil) || len(h.rooms()) != 3 {
		t.Fatalf("six players got %+v", h.rooms())
	}
	for _, room := range rooms {
		reaches(t, room, play.Playing)
	}

	h.configure("[[room]]\nname = 'Always'\ngame = 'shooter'")
	h.signal(syscall.SIGHUP)
	ann := h.dial("Ann")
	eventually(t, "the permanent room is listed", func() bool { return len(ann.FindRooms("shooter", "")) == 1 })
	reaches(t, must(ann.QuickPlay(t.Context(), "shooter", noOptions)), play.Playing)
	if room := ann.State().Room; room.Name != "Always" || !room.Automatic {
		t.Errorf("Ann is in %+v", room)
	}
}

// duel plays one match in the first player's new room, and ends it with a command of theirs.
func (h *hub) duel(a, b *player.Hub, request lobby.Create, command string, during func()) {
	h.Helper()
	request.Name, request.Game = "Duel", "duel"
	first := must(a.CreateWith(h.Context(), request, noOptions))
	join := lobby.Join{Code: a.State().Room.Code}
	if join.Code == "" {
		join.Room = a.State().Room.Number
	}
	check(h.T, must(b.JoinWith(h.Context(), join, noOptions)).SetReady(h.Context(), true))
	check(h.T, first.Start(h.Context()))
	if during != nil {
		during()
	}
	check(h.T, first.Command(h.Context(), command))
	eventually(h.T, "the match ends", func() bool { return first.State().Result != nil })
}

func TestRatingsCountEachResultOnce(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	ann, bob := h.signUp("Ann"), h.dial("Bob")
	h.duel(ann, bob, lobby.Create{}, "win", func() { _ = h.stop(syscall.SIGKILL) })
	var files []string
	eventually(t, "the room has written the result", func() bool { files = must(filepath.Glob(h.dir + "/results/*.result")); return len(files) == 1 })
	result := must(os.ReadFile(files[0]))
	stored := func() bool { return len(must(filepath.Glob(h.dir+"/results/*"))) == 0 }
	h.start()
	eventually(t, "it is stored", stored)

	// As if the hub had died between storing the result and removing its file.
	_ = h.stop(syscall.SIGKILL)
	check(t, os.WriteFile(files[0], result, 0o600))
	h.start()
	eventually(t, "it is seen again", func() bool { return stored() && ann.Refresh(ctx) == nil && bob.Refresh(ctx) == nil })
	h.duel(ann, bob, lobby.Create{}, "draw", nil)
	hears(t, bob, "a draw ended the duel match")

	board := must(bob.Leaderboard(ctx, lobby.Ranking{Game: "duel", Limit: 1}))
	if got := fmt.Sprint(board.Rated, board.Standings, board.Own); got != "true [{1 Ann false 1515 2 1 1}] &{2 Bob true 1485 2 0 1}" {
		t.Errorf("the leaderboard is %s", got)
	}
	latest := must(bob.History(ctx, lobby.History{Player: "ann", Limit: 1}))
	earlier := must(bob.History(ctx, lobby.History{Game: "duel", Before: latest[0].ID}))
	if len(earlier) != 1 || latest[0].Seats[0].Outcome != "draw" || earlier[0].Seats[1].Rating != 1484 || earlier[0].Seats[1].Change != -16 {
		t.Errorf("the history is %+v, then %+v", latest, earlier)
	}
	refused(t, failure(bob.History(ctx, lobby.History{Player: "Cy"})), lobby.CodeNoSuchPlayer)
}

func TestSpectatorsAndReplays(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	ann, bob, cy := h.dial("Ann"), h.dial("Bob"), h.dial("Cy")
	h.duel(ann, bob, lobby.Create{}, "win", func() {
		refused(t, failure(cy.Join(ctx, 1, noOptions)), lobby.CodeRoomFull)
		if state := must(cy.JoinWith(ctx, lobby.Join{Room: 1, Watch: true}, noOptions)).State(); state.Seat != game.Spectator || state.Phase != play.Playing {
			t.Errorf("Cy sees %+v", state)
		}
		check(t, ann.Refresh(ctx))
		if room := ann.Rooms()[0]; room.Joinable || !room.Watchable || room.Spectators != 1 || room.Players != 2 {
			t.Errorf("the list has %+v", room)
		}
		h.awaitState("Cy", "watching")
	})
	check(t, cy.Leave(ctx))
	h.awaitState("Cy", "browsing")
	h.duel(ann, bob, lobby.Create{Private: true}, "resign", nil)

	var replays []lobby.Match
	eventually(t, "Bob has both replays", func() bool {
		replays, _ = bob.Replays(ctx, lobby.History{Player: "ann"})
		return len(replays) == 2 && replays[0].Seats[0].Outcome == "lost"
	})
	private, public := replays[0], replays[1]
	if seen, _ := cy.Replays(ctx, lobby.History{}); len(seen) != 1 || seen[0].ID != public.ID {
		t.Errorf("Cy sees %+v", seen)
	}
	refused(t, cy.DownloadReplay(ctx, private.ID, io.Discard), lobby.CodeNoSuchReplay)
	refused(t, cy.DownloadReplay(ctx, "absent", io.Discard), lobby.CodeNoSuchReplay)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if err := cy.DownloadReplay(cancelled, public.ID, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled download: %v", err)
	}
	var file bytes.Buffer
	check(t, cy.DownloadReplay(ctx, public.ID, &file))
	if !bytes.Equal(file.Bytes(), must(os.ReadFile(h.dir+"/replays/"+public.ID+".replay"))) || int64(file.Len()) != public.ReplayBytes {
		t.Errorf("got %d bytes of %d", file.Len(), public.ReplayBytes)
	}
}

func TestAStoppedMatchsReplayTellsBotsFromPlayers(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	ann := h.dial("Ann")
	room := must(ann.Create(ctx, "Short", "duel", nil, noOptions))
	check(t, errors.Join(room.AddBot(ctx), room.Start(ctx), room.Stop(ctx)))
	var replays []lobby.Match
	eventually(t, "the replay is listed", func() bool {
		replays, _ = ann.Replays(ctx, lobby.History{})
		return len(replays) == 1
	})
	if seats := replays[0].Seats; len(seats) != 2 || seats[0].Bot || !seats[1].Bot || seats[1].Outcome != "none" {
		t.Errorf("its seats are %+v", seats)
	}
}

func TestFilesAreOfferedAsChoices(t *testing.T) {
	t.Parallel()
	h := startDuels(t, "--files-dir=files")
	ann := h.dial("Ann")
	check(t, os.MkdirAll(h.home+"/files/boards", 0o700))
	check(t, errors.Join(os.WriteFile(h.home+"/files/boards/good", []byte("ok\n"), 0o600), os.WriteFile(h.home+"/files/boards/bad", []byte("ok\nno\n"), 0o600)))
	eventually(t, "the files are choices", func() bool {
		return ann.Refresh(t.Context()) == nil && slices.ContainsFunc(ann.Games(), func(info game.Info) bool {
			return info.Name == "duel" && info.TurnBased && info.Competitive && slices.Contains(info.Options[0].Choices, "good")
		})
	})
	refused(t, failure(ann.Create(t.Context(), "Bad", "duel", game.Options{"board": "bad"}, noOptions)), lobby.CodeBadOption, "bad:2:")
	must(ann.Create(t.Context(), "Good", "duel", game.Options{"board": "good"}, noOptions))
}

func TestAReopenedClientGetsItsSeatInAFullRoom(t *testing.T) {
	t.Parallel()
	h, ctx := startDuels(t), t.Context()
	way := h.newLine()
	ann, bob := h.dial("Ann"), must(h.tryAt(way.addr, player.HubOptions{Name: "Bob"}))
	annRoom := must(ann.Create(ctx, "Full", "banqi", nil, noOptions))
	bobRoom := must(bob.Join(ctx, 1, noOptions))
	check(t, errors.Join(bobRoom.SetReady(ctx, true), annRoom.Start(ctx), annRoom.Command(ctx, "FLIP a1")))

	way.set(false) // he dies without a word to either
	bobRoom.Abort(io.EOF)
	eventually(t, "Ann sees him reconnecting", func() bool { return annRoom.State().Seats[1].Presence == game.Absent })
	h.awaitState("Bob", "away")
	refused(t, failure(h.dial("Cy").Join(ctx, 1, noOptions)), lobby.CodeRoomFull)
	check(t, ann.Whisper(ctx, "Bob", "come back"))

	bob = h.enter(player.HubOptions{Token: bob.State().Token})
	hears(t, bob, "come back")
	bobRoom = must(bob.Join(ctx, bob.State().HeldRoom, noOptions))
	check(t, bobRoom.Command(ctx, "FLIP b1")) // it is still his turn in the same match
	eventually(t, "Ann sees him back", func() bool { return annRoom.State().Seats[1].Presence == game.Present })
}
