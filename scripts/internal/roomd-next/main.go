// Roomd-next stands for a later release of roomd in the upgrade tests. Its
// shooter has a changed rule, a time limit, and saves a new field to keep it.
// It loads what today's roomd saves; today's cannot load what it saves.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/roomd/host"
)

const (
	// timeLimit is the number of steps after which a match is drawn.
	timeLimit = 20 * 60
	magic     = "next"
)

func main() { host.Main(timedGame{shooter.Game{}}) }

type timedGame struct{ shooter.Game }

func (g timedGame) Start(setup game.Setup) (game.Match, error) {
	match, err := g.Game.Start(setup)
	return &timedMatch{Match: match, seats: g.Info().MaxSeats}, err
}

func (g timedGame) Restore(saved []byte) (game.Match, error) {
	var steps uint32
	if rest, ok := bytes.CutPrefix(saved, []byte(magic)); ok {
		if len(rest) < 4 {
			return nil, errors.New("the saved match is cut short")
		}
		steps, saved = binary.BigEndian.Uint32(rest), rest[4:]
	}
	match, err := g.Game.Restore(saved)
	return &timedMatch{Match: match, seats: g.Info().MaxSeats, steps: steps}, err
}

type timedMatch struct {
	game.Match
	seats int
	steps uint32 // played under this release
}

func (m *timedMatch) Step(inputs []game.Input, emit game.Emit) {
	m.steps++
	m.Match.Step(inputs, emit)
}

func (m *timedMatch) Save(dst []byte) []byte {
	return m.Match.Save(binary.BigEndian.AppendUint32(append(dst, magic...), m.steps))
}

func (m *timedMatch) Result() (game.Result, bool) {
	if m.steps < timeLimit {
		return m.Match.Result()
	}
	result := game.Result{Seats: make([]game.SeatResult, m.seats)}
	for seat := range result.Seats {
		result.Seats[seat].Outcome = game.Draw
	}
	return result, true
}
