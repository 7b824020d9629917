package sim

import (
	"encoding/json"
	"errors"

	"github.com/sortie/sortie/pkg/game"
)

// tally is a game for two or three in which each seat counts its own commands,
// and sees only its own count.
type tally struct{}

func (tally) Info() game.Info {
	return game.Info{Name: "tally", Title: "Tally", MinSeats: 2, MaxSeats: 3, StepRate: 60, StepsPerView: 3}
}

func (tally) Start(game.Setup) (game.Match, error) { return &tallyMatch{Winner: -1}, nil }
func (tally) NewBot(uint64) game.Bot               { return nil }

func (tally) Restore(saved []byte) (game.Match, error) {
	m := new(tallyMatch)
	return m, json.Unmarshal(saved, m)
}

type tallyMatch struct {
	Counts   [3]int32
	Presence [3]game.Presence
	Winner   int
}

func (m *tallyMatch) SetPresence(seat int, presence game.Presence, _ game.Emit) {
	m.Presence[seat] = presence
}

func (m *tallyMatch) Command(seat int, text string, emit game.Emit) error {
	switch text {
	case "count":
		m.Counts[seat]++
		emit(game.Event{To: seat, Args: []int32{m.Counts[seat]}})
	case "flood":
		for range 1000 {
			emit(game.Event{To: game.Everyone})
		}
	case "win":
		m.Winner = seat
	case "panic":
		panic("as asked")
	default:
		return errors.New("no such\x1b command")
	}
	return nil
}

func (m *tallyMatch) Step([]game.Input, game.Emit) {}

func (m *tallyMatch) View(seat int, view *game.View) {
	if seat == game.Spectator {
		view.Add(0, 0, int32(m.Winner))
		return
	}
	view.Add(uint32(seat), 0, m.Counts[seat], int32(m.Winner))
}

func (m *tallyMatch) Save(dst []byte) []byte {
	saved, _ := json.Marshal(m)
	return append(dst, saved...)
}

func (m *tallyMatch) Result() (game.Result, bool) {
	var result game.Result
	for seat, count := range m.Counts {
		result.Seats = append(result.Seats, game.SeatResult{Outcome: game.Lost, Score: int64(count)})
		if seat == m.Winner {
			result.Seats[seat].Outcome = game.Won
		}
	}
	return result, m.Winner >= 0
}
