package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sortie/sortie/pkg/game"
)

// duel is a turn-based, competitive game that ends when a player says how: with
// "win", "resign" or "draw". A player who leaves loses.
//
// Its option "board" may name a file in the folder "boards", each line of which
// must be "ok". Its view is one record, holding the number of those lines.
type duel struct{}

func (duel) Info() game.Info {
	return game.Info{
		Name: "duel", Title: "Duel", Summary: "Ends as a player says.",
		MinSeats: 2, MaxSeats: 2, StepRate: 10, StepsPerView: 1, SharedView: true, TurnBased: true, Competitive: true,
		Options: []game.Option{{Key: "board", Label: "Board", Default: "plain", Choices: []string{"plain"}, Folder: "boards"}},
	}
}

func (duel) CheckFile(_, name string, data []byte) error {
	number := 0
	for line := range strings.Lines(string(data)) {
		if number++; strings.TrimSpace(line) != "ok" {
			return fmt.Errorf("%s:%d: the line is not \"ok\"", name, number)
		}
	}
	return nil
}

func (duel) Start(setup game.Setup) (game.Match, error) {
	return &bout{Lines: int32(strings.Count(string(setup.Files["board"]), "ok"))}, nil
}

func (duel) Restore(data []byte) (game.Match, error) {
	b := new(bout)
	return b, json.Unmarshal(data, b)
}

func (duel) NewBot(uint64) game.Bot { return idle{} }

type bout struct {
	Lines    int32
	Outcomes [2]game.Outcome
}

func (b *bout) SetPresence(seat int, presence game.Presence, _ game.Emit) {
	if presence == game.Vacant {
		b.end(seat, game.Lost, game.Won)
	}
}

func (b *bout) Command(seat int, text string, _ game.Emit) error {
	switch text {
	case "win":
		b.end(seat, game.Won, game.Lost)
	case "resign":
		b.end(seat, game.Lost, game.Won)
	case "draw":
		b.end(seat, game.Draw, game.Draw)
	default:
		return fmt.Errorf("there is no command %q", text)
	}
	return nil
}

func (b *bout) end(seat int, own, other game.Outcome) {
	b.Outcomes[seat], b.Outcomes[1-seat] = own, other
}

func (*bout) Step([]game.Input, game.Emit) {}

func (*bout) Wake() uint32 { return 0 }

func (b *bout) View(_ int, view *game.View) { view.Add(1, 0, b.Lines) }

func (b *bout) Save(dst []byte) []byte { return appendJSON(dst, b) }

func (b *bout) Result() (game.Result, bool) {
	if b.Outcomes[0] == 0 {
		return game.Result{}, false
	}
	return game.Result{Seats: []game.SeatResult{{Outcome: b.Outcomes[0]}, {Outcome: b.Outcomes[1]}}}, true
}
