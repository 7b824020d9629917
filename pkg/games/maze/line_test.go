package maze

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/sim"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

var lines = map[string]netsim.Line{
	"clean":           {RTT: time.Millisecond},
	"100 ms, 5% loss": {RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05},
}

// hunt starts a real room and eight real clients, played by bots, on virtual time.
func hunt(t *testing.T, seed uint64, line netsim.Line, options game.Options, bot func(game.Bot) game.Bot) *sim.World {
	t.Helper()
	w, err := sim.NewWith(seed, 0, room.Config{Game: Game{}, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	for seat := range Seats {
		p, err := w.Join(fmt.Sprint("player", seat), line)
		if err != nil {
			t.Fatal(err)
		}
		p.Bot = bot(Game{}.NewBot(seed*Seats + uint64(seat)))
	}
	w.Run(2 * time.Second)
	if err := w.Room.Start(w.Now); err != nil {
		t.Fatal(err)
	}
	return w
}

// dervish never fires, so that all eight stay alive, and it spins half of the time,
// so that every shape changes in every view.
type dervish struct{ game.Bot }

func (d dervish) Play(sight game.Sight) (game.Input, string) {
	input, _ := d.Bot.Play(sight)
	if sight.Step()/(3*StepRate)%2 == 1 || input&InputForward == 0 && input&(InputLeft|InputRight) == 0 {
		return InputForward | InputRight, ""
	}
	return input &^ InputFire, ""
}

func TestEightPlayersGetUnder20KBASecondEach(t *testing.T) {
	const seconds, limit = 20, 20_000
	for name, line := range lines {
		w := hunt(t, 1, line, game.Options{"size": "huge"}, func(b game.Bot) game.Bot { return dervish{b} })
		w.Run(3 * time.Second)
		var each []int
		for range seconds {
			for _, p := range w.Players {
				p.BytesDown = 0
			}
			w.Run(time.Second)
			for _, p := range w.Players {
				each = append(each, p.BytesDown)
			}
		}
		slices.Sort(each)
		median, most := each[len(each)/2], each[len(each)-1]
		if t.Logf("%s: %d bytes in a player's median second and %d in the busiest, with headers", name, median, most); most > limit || median < 5000 {
			t.Error("that is over the limit, or too little for a match")
		}
	}
}

func TestAMatchPlaysThroughABadLineAndACrash(t *testing.T) {
	w := hunt(t, 2, lines["100 ms, 5% loss"], nil, func(b game.Bot) game.Bot { return b })
	views, leads := 0, []int{}
	sight := game.Sight{View: new(game.View)}
	w.Run(3 * time.Second)
	w.Players[0].OnSnapshot = func(uint32, *game.View) { views++ }
	for range 5 * StepRate {
		w.Run(time.Second / StepRate)
		w.Players[0].Sight(w.Now, &sight)
		leads = append(leads, len(sight.Pending))
	}
	slices.Sort(leads)
	t.Logf("%d views a second; inputs are ahead of the view by %d steps, and at most %d", views/5, leads[len(leads)/2], slices.Max(leads))
	if views/5 < 54 || leads[len(leads)/2] > 13 {
		t.Error("that is too few views, or more turning than the picture's spare width covers")
	}

	w.Crash()
	w.Run(50 * time.Millisecond)
	if err := w.Restore(room.ReplayAll, false); err != nil {
		t.Fatal(err)
	}
	if !w.RunUntil(3*time.Minute, func() bool { return len(w.Results) > 0 }) {
		t.Fatal("the bots did not finish")
	}
	w.Run(time.Second)
	for seat, p := range w.Players {
		kinds := map[uint8]int{}
		for _, event := range p.Events {
			kinds[uint8(event.Type)]++
		}
		if kinds[EventHit] != Seats-1 || kinds[EventWinner] != 1 || kinds[EventYouWereHit] > 1 {
			t.Errorf("seat %d was told %v", seat, kinds)
		}
	}
}

// holding is a bot that holds the same buttons throughout.
type holding game.Input

func (h holding) Play(game.Sight) (game.Input, string) { return game.Input(h), "" }

// datagrams returns all that a room sends to the first of two players, who turns on the
// spot, and to a spectator, while the second player holds some buttons.
func datagrams(t *testing.T, watch string, rival game.Input) (toPlayer, toSpectator [][]byte) {
	t.Helper()
	w, err := sim.NewWith(1, 0, room.Config{Game: Game{}, Options: game.Options{"size": "huge", "watch": watch}})
	if err != nil {
		t.Fatal(err)
	}
	player, errPlayer := w.Join("player", lines["clean"])
	other, errOther := w.Join("rival", lines["clean"])
	spectator, errSpectator := w.Watch("spectator", lines["clean"])
	if err := errors.Join(errPlayer, errOther, errSpectator); err != nil {
		t.Fatal(err)
	}
	player.Bot, other.Bot = holding(InputLeft), holding(rival)
	w.OnSend = func(to netcode.Path, datagram []byte) {
		stamped := fmt.Appendf(nil, "%v %s", w.Now, datagram)
		switch to {
		case player.Path:
			toPlayer = append(toPlayer, stamped)
		case spectator.Path:
			toSpectator = append(toSpectator, stamped)
		}
	}
	w.Run(2 * time.Second)
	if err := w.Room.Start(w.Now); err != nil {
		t.Fatal(err)
	}
	if w.Run(8 * time.Second); player.Step < 7*StepRate || spectator.Step < 7*StepRate {
		t.Fatalf("they saw only %d and %d steps", player.Step, spectator.Step)
	}
	return toPlayer, toSpectator
}

// The simulator's keys follow from its seed, so even sealed datagrams can be compared.
func TestWhatARivalDoesBehindAWallIsInNoPacket(t *testing.T) {
	for watch, watcherLearns := range map[string]bool{"fair": false, "open": true} {
		player, spectator := datagrams(t, watch, 0)
		playerAgain, spectatorAgain := datagrams(t, watch, InputForward|InputRight)
		if !slices.EqualFunc(player, playerAgain, bytes.Equal) {
			t.Errorf("watch=%s: the bytes or times of a player's datagrams depend on a hidden rival", watch)
		}
		if learns := !slices.EqualFunc(spectator, spectatorAgain, bytes.Equal); learns != watcherLearns {
			t.Errorf("watch=%s: that a spectator's datagrams depend on the living is %v", watch, learns)
		}
	}
}

// A room that everyone has left stops its match with no result.
func TestAWinCountsIfAllLeaveAsSoonAsItIsAnnounced(t *testing.T) {
	w := hunt(t, 2, lines["clean"], game.Options{"size": "small"}, func(b game.Bot) game.Bot { return b })
	announced := func() bool {
		return slices.ContainsFunc(w.Players[0].Events, func(e play.Event) bool { return uint8(e.Type) == EventWinner })
	}
	if !w.RunUntil(3*time.Minute, announced) {
		t.Fatal("nobody won")
	}
	for seat := range Seats {
		w.Room.Remove(w.Now, fmt.Sprint("player", seat), play.ReasonLeft)
	}
	if len(w.Results) != 1 || !slices.ContainsFunc(w.Results[0].Seats, func(s room.SeatResult) bool { return s.Outcome == game.Won }) {
		t.Errorf("the results are %+v", w.Results)
	}
}
