package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// annsStanding is what the returning player prints, ten times a second.
type annsStanding struct {
	token             string
	seat, step, score int
}

// playAsAnn never returns. With no token she opens the room and scores. With
// one she only takes her seat back, so any score is from before.
func playAsAnn(t *testing.T) {
	token := os.Getenv("TOKEN")
	hub, err := player.Dial(t.Context(), os.Getenv("HUB"), player.HubOptions{Name: "Ann", Token: token})
	rig.Check(t, err)
	var room *player.Room
	if token == "" {
		room, err = hub.Create(t.Context(), "Full", "shooter", game.Options{"swarm": "100"}, player.RoomOptions{Bot: shooter.Game{}.NewBot(1)})
		rig.Check(t, err)
		rig.Check(t, room.Start(t.Context()))
	} else {
		room, err = hub.Join(t.Context(), hub.State().HeldRoom, player.RoomOptions{})
		rig.Check(t, err)
	}
	var frame player.Frame
	for ; room.Err() == nil; time.Sleep(100 * time.Millisecond) {
		for _, message := range hub.Messages() {
			fmt.Fprintln(os.Stderr, message)
		}
		if seat := room.State().Seat; room.Frame(&frame) {
			fmt.Println(hub.State().Token, seat, frame.View.Step, new(shooter.Predictor).Scene(frame.Sight, 0).Ships[seat].Score)
		}
	}
	t.Fatal(room.Err())
}

func awaitStanding(t *testing.T, ann *rig.Process, what string, ok func(annsStanding) bool) (s annsStanding) {
	t.Helper()
	rig.Eventually(t, what, func() bool {
		if ann.Exited() {
			t.Fatalf("Ann's client ended: %v", ann.Wait())
		}
		lines := strings.Split("\n"+ann.Stdout(), "\n")
		_, err := fmt.Sscan(lines[len(lines)-2], &s.token, &s.seat, &s.step, &s.score)
		return err == nil && ok(s)
	})
	return s
}

func TestLobbyGivesBackSeatAndScoreInAFullRoom(t *testing.T) {
	t.Parallel()
	if os.Getenv(lobbyRole) != "" {
		playAsAnn(t)
	}
	const outage = 15 * time.Second
	server := rig.NewNet(t)
	home := server.Neighbour("cable", "10.7.0.1/24", "10.7.0.2/24")
	hub := rig.StartHub(t, rig.HubOptions{Net: server, AllAddresses: true})
	address := fmt.Sprint("HUB=10.7.0.1:", hub.Port)
	annIs := func(state string) {
		rig.Eventually(t, "Ann to be "+state, func() bool {
			return slices.ContainsFunc(hub.Players(), func(p rig.Player) bool { return p.Name == "Ann" && p.State == state })
		})
	}
	ann := playRole(t, home, "ann", address)
	before := awaitStanding(t, ann, "Ann to score", func(s annsStanding) bool { return s.score > 0 })
	hub.Bots("--join", "1", "--players", "3")
	hub.WaitRoom(1, "to be full", func(room rig.Room) bool { return room.Players == 4 })

	home.Nft("table inet cut { chain in { type filter hook input priority 0; policy drop; }; chain out { type filter hook output priority 0; policy drop; }; }")
	mend := time.After(outage)
	annIs("away")
	hub.Ctl("say", "while you were out")
	<-mend
	step := hub.Rooms()[0].Step
	home.Nft("delete table inet cut")
	back := awaitStanding(t, ann, "Ann to play on", func(s annsStanding) bool { return s.step > step })
	rig.Eventually(t, "Ann to hear what she missed", func() bool { return strings.Contains(ann.Stderr(), "while you were out") })

	ann.Kill()
	annIs("away")
	reopened := awaitStanding(t, playRole(t, home, "ann", address, "TOKEN="+back.token), "Ann to be seated", func(annsStanding) bool { return true })
	annIs("playing")
	if back.seat != before.seat || reopened.seat != before.seat || back.score < before.score || reopened.score < back.score {
		t.Errorf("before: %+v; after the outage: %+v; reopened: %+v", before, back, reopened)
	}
	if n := strings.Count(ann.Stderr(), "while you were out"); n != 1 {
		t.Errorf("she heard it %d times", n)
	}
}
