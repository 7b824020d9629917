package sim

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sortie/sortie/pkg/game"
)

const (
	duelStepRate  = 10
	duelTurnSteps = 600
	duelMoves     = 6
)

// duel is a turn-based game for two. Whoever makes the last of six moves wins,
// and whoever takes a minute over one loses. Its option "map" may name a file.
type duel struct{}

func (duel) Info() game.Info {
	return game.Info{
		Name: "duel", Title: "Duel", MinSeats: 2, MaxSeats: 2, StepRate: duelStepRate, StepsPerView: 1, SharedView: true, TurnBased: true,
		Options: []game.Option{{Key: "map", Default: "plain", Choices: []string{"plain"}, Folder: "maps"}},
	}
}

func (duel) CheckFile(_, name string, data []byte) error {
	if string(data) == "bad" {
		return fmt.Errorf("%s:1: bad", name)
	}
	return nil
}

func (duel) Start(setup game.Setup) (game.Match, error) {
	return &duelMatch{Deadline: duelTurnSteps, MapSize: int32(len(setup.Files["map"]))}, nil
}

func (duel) NewBot(uint64) game.Bot { return duelBot{} }

func (duel) Restore(saved []byte) (game.Match, error) {
	m := new(duelMatch)
	return m, json.Unmarshal(saved, m)
}

type duelMatch struct {
	Now, Deadline  uint32
	Moves, MapSize int32
}

func (m *duelMatch) SetPresence(int, game.Presence, game.Emit) {}
func (m *duelMatch) Step([]game.Input, game.Emit)              { m.Now++ }
func (m *duelMatch) Wake() uint32                              { return m.Deadline }

func (m *duelMatch) Command(seat int, _ string, emit game.Emit) error {
	if seat != int(m.Moves%2) {
		return errors.New("it is not your turn")
	}
	m.Moves, m.Deadline = m.Moves+1, m.Now+duelTurnSteps
	emit(game.Event{To: game.Everyone, Args: []int32{m.Moves}})
	return nil
}

func (m *duelMatch) View(_ int, view *game.View) {
	view.Add(0, 0, m.Moves, int32(m.Deadline), m.MapSize)
}

func (m *duelMatch) Save(dst []byte) []byte {
	saved, _ := json.Marshal(m)
	return append(dst, saved...)
}

func (m *duelMatch) Result() (game.Result, bool) {
	result := game.Result{Seats: []game.SeatResult{{Outcome: game.Won}, {Outcome: game.Won}}}
	result.Seats[m.Moves%2].Outcome = game.Lost
	return result, m.Moves == duelMoves || m.Now >= m.Deadline
}

type duelBot struct{}

func (duelBot) Play(sight game.Sight) (game.Input, string) {
	if int(sight.View.At(0).Fields[0]%2) == sight.Seat {
		return 0, "move"
	}
	return 0, ""
}
