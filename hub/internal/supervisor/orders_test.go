package supervisor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

func (r *rig) wantRefusal(err error, code string) {
	r.t.Helper()
	if refusal := (*play.Error)(nil); !errors.As(err, &refusal) || refusal.Code != code || refusal.Message == "" {
		r.t.Fatalf("got error %v, want the refusal %s", err, code)
	}
}

func (r *rig) inPhase(room Room, phase play.Phase) {
	r.t.Helper()
	r.eventually("the room is "+string(phase), func() bool { return r.now(room).Phase == phase })
}

func TestSpectators(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	admission, err := r.Watch(t.Context(), room.ID, Player{ID: "eve", Name: "Eve"})
	r.must(err)
	if now := admission.Room; admission.Seat != game.Spectator || len(now.Seats) != 1 || !slices.Equal(now.Spectators, []Player{{"eve", "Eve"}}) {
		t.Fatalf("admitted as %+v", admission)
	}
	eve := r.connect("127.0.0.1", admission)
	r.signal(room, unix.SIGKILL)
	r.successor(room)
	eve.playsOn()

	for i := 0; err == nil; i++ {
		_, err = r.Watch(t.Context(), room.ID, Player{ID: fmt.Sprint(i), Name: "p"})
	}
	r.wantError(err, ErrFull)
	r.wantText(err, "spectators")
	_, err = r.Remove(t.Context(), room.ID, "eve", play.ReasonKicked)
	r.must(err)
	eve.toldOf(play.ReasonKicked)
	g.unharmed()
}

func TestAdministratorStartsAndStops(t *testing.T) {
	r := newRig(t)
	room := r.create()
	r.wantRefusal(r.Start(t.Context(), room.ID), play.CodeTooFewPlayers)
	r.wantRefusal(r.Stop(t.Context(), room.ID), play.CodeNotPlaying)
	g := r.join(room, "ada")
	r.must(g.AddBot(t.Context()))
	r.must(r.Start(t.Context(), room.ID))
	if now := r.now(room); now.Phase != play.Playing || now.Seats[0].Bot || !now.Seats[1].Bot {
		t.Fatalf("after the start: %+v", now)
	}
	r.wantRefusal(r.Start(t.Context(), room.ID), play.CodePlaying)
	r.must(r.Stop(t.Context(), room.ID))
	if r.now(room).Phase == play.Playing {
		t.Fatal("the match goes on")
	}

	r.must(r.Start(t.Context(), room.ID))
	r.must(g.Command(t.Context(), "finish"))
	r.eventually("the result is stored", func() bool { return len(r.results()) > 0 })
	if results := r.results(); len(results) != 1 || results[0].Seats[0].Bot || !results[0].Seats[1].Bot {
		t.Errorf("stored %+v", results)
	}
}

func TestCountdownStartsAMatch(t *testing.T) {
	r := newRig(t)
	room, err := r.Create(t.Context(), Spec{Game: "duel", Countdown: 100 * time.Millisecond})
	r.must(err)
	ada := r.join(room, "ada")
	r.Detach()
	r.slay(room)
	r.open()
	if room = r.successor(room); room.Countdown != 100*time.Millisecond {
		t.Errorf("the next hub has the countdown as %v", room.Countdown)
	}
	r.join(room, "bob")
	r.inPhase(room, play.Playing)
	r.must(ada.Command(t.Context(), "resign"))
	r.eventually("the result is stored", func() bool { return len(r.results()) > 0 })
	if seats := r.results()[0].Seats; seats[0].Outcome != game.Lost || seats[1].Outcome != game.Won {
		t.Errorf("stored %+v", seats)
	}
}

func TestOptionFiles(t *testing.T) {
	r := newRig(t)
	boards := filepath.Join(r.data, "boards")
	r.must(os.MkdirAll(filepath.Join(boards, "folder"), 0o700))
	r.must(unix.Mkfifo(filepath.Join(boards, "pipe"), 0o600))
	for name, text := range map[string]string{
		"été.board": "ok\nok\nok", "wrong": "ok\nno\n", "huge": strings.Repeat("ok\n", game.MaxFileSize),
		"plain": "no", ".hidden": "ok", "backup~": "ok", "bell\a": "ok", "../secret": "ok",
	} {
		r.must(os.WriteFile(filepath.Join(boards, name), []byte(text), 0o600))
	}
	for range 2 { // The second shows that the first left no names behind.
		games, err := r.Games(t.Context())
		r.must(err)
		duel := games[2]
		if !duel.TurnBased || !duel.Competitive || !slices.Equal(duel.Options[0].Choices, []string{"plain", "huge", "wrong", "été.board"}) {
			t.Fatalf("offered %+v", duel)
		}
	}

	create := func(board string) (Room, error) {
		return r.Create(t.Context(), Spec{Game: "duel", Options: game.Options{"board": board}})
	}
	for board, want := range map[string]string{
		"wrong": `wrong:2: the line is not "ok"`, "huge": "huge: the file is larger than the limit of 256 KiB",
		"../secret": "must be one of", "pipe": "must be one of", "absent": "été.board",
	} {
		_, err := create(board)
		r.wantError(err, ErrBadOption)
		r.wantText(err, want)
	}
	_, err := create("plain")
	r.must(err)

	room, err := create("été.board")
	r.must(err)
	r.must(os.RemoveAll(boards)) // The room has its own copy, even after a crash.
	ada := r.join(room, "ada")
	r.signal(room, unix.SIGKILL)
	r.join(room, "bob")
	r.eventually("the match starts", func() bool { return r.Start(t.Context(), room.ID) == nil })
	var frame player.Frame
	r.eventually("the player has a view", func() bool { return ada.Frame(&frame) })
	if lines := frame.View.At(0).Fields[0]; lines != 3 || room.Options["board"] != "été.board" {
		t.Errorf("the match has %d lines, and the room the options %v", lines, room.Options)
	}
}

func TestAGameCannotOfferTheHubsOwnFiles(t *testing.T) {
	data := t.TempDir()
	for _, folder := range []string{resultsFolder, "many"} {
		if err := os.Mkdir(filepath.Join(data, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	names := []string{"hub.key", resultsFolder + "/1"}
	for i := range maxOffered + 1 {
		names = append(names, fmt.Sprint("many/", i))
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(data, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for folder, want := range map[string]int{"": 0, ".": 0, "many/..": 0, "../" + filepath.Base(data): 0, resultsFolder: 0, "many": maxOffered} {
		if got := (optionFiles{dir: data}).names(game.Option{Folder: folder}); len(got) != want {
			t.Errorf("the folder %q offers %d files, want %d", folder, len(got), want)
		}
	}
}
