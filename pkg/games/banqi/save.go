package banqi

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/wire"
)

// saveVersion changes only if a key changes its meaning. New keys need no new one.
const saveVersion = 1

// maxClock is more steps than a clock can gain in the longest game.
const maxClock = game.MaxSteps / 2

// saved is a match as its deal and its moves. Loading plays them again, so no
// save can hold a board that the rules could not reach.
type saved struct {
	Version int64  `msgpack:"banqi"`
	Deal    []byte `msgpack:"deal"`
	// Moves has two bytes for each: from and to.
	Moves      []byte  `msgpack:"moves"`
	First      int64   `msgpack:"first"`
	QuietLimit int64   `msgpack:"quiet_limit"`
	Increment  int64   `msgpack:"increment"`
	Level      int64   `msgpack:"level"`
	Step       int64   `msgpack:"step"`
	TurnBegan  int64   `msgpack:"turn_began"`
	Clocks     []int64 `msgpack:"clocks"`
	Offer      int64   `msgpack:"offer"`
	Offered    []bool  `msgpack:"offered"`
	Ending     int64   `msgpack:"ending"`
	Winner     int64   `msgpack:"winner"`
}

func (m *match) Save(dst []byte) []byte {
	s := saved{
		Version: saveVersion, First: int64((m.Turn + m.Turns) % Seats), QuietLimit: int64(m.QuietLimit),
		Increment: int64(m.increment), Level: int64(m.level), Step: int64(m.step), TurnBegan: int64(m.turnBegan),
		Clocks: []int64{int64(m.clocks[0]), int64(m.clocks[1])}, Offer: int64(m.Offer), Offered: m.Offered[:],
		Ending: int64(m.Ending), Winner: int64(m.Winner),
	}
	for _, piece := range m.deal {
		s.Deal = append(s.Deal, byte(piece))
	}
	for _, move := range m.moves {
		s.Moves = append(s.Moves, byte(move.From), byte(move.To))
	}
	data, err := wire.Marshal(s)
	if err != nil {
		panic(err) // every field can be encoded
	}
	return append(dst, data...)
}

// Validate checks all but the deal and the moves.
func (s *saved) Validate() error {
	switch {
	case s.Version > saveVersion:
		return fmt.Errorf("the save has version %d, and this program reads up to version %d", s.Version, saveVersion)
	case s.Version < 1 || len(s.Deal) != Squares || len(s.Moves)%2 != 0 || len(s.Clocks) != Seats || len(s.Offered) != Seats:
		return errors.New("these bytes are not a save")
	}
	for _, field := range []struct {
		name             string
		value, low, high int64
	}{
		{"first seat", s.First, 0, Seats - 1},
		{"quiet limit", s.QuietLimit, 1, maxQuiet},
		{"increment", s.Increment, 0, maxIncrementSeconds * StepRate},
		{"level", s.Level, 0, int64(len(levels)) - 1},
		{"step", s.Step, 0, game.MaxSteps},
		{"start of the turn", s.TurnBegan, 0, s.Step},
		{"first clock", s.Clocks[0], 0, maxClock},
		{"second clock", s.Clocks[1], 0, maxClock},
		{"offer", s.Offer, Nobody, Seats - 1},
		{"ending", s.Ending, 0, int64(endings) - 1},
		{"winner", s.Winner, Nobody, Seats - 1},
	} {
		if field.value < field.low || field.value > field.high {
			return fmt.Errorf("its %s is %d, and must be from %d to %d", field.name, field.value, field.low, field.high)
		}
	}
	return nil
}

func load(data []byte) (*match, error) {
	var s saved
	if err := wire.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	var deal Board
	for square, piece := range s.Deal {
		deal[square] = Piece(piece)
	}
	sorted, set := deal, fullSet()
	slices.Sort(sorted[:])
	if slices.Sort(set[:]); sorted != set {
		return nil, errors.New("its deal is not the 32 pieces")
	}
	m := newMatch(deal, int(s.First), int(s.QuietLimit))
	for pair := range slices.Chunk(s.Moves, 2) {
		move := Move{Square(pair[0]), Square(pair[1])}
		if !m.Board.allows(move, m.Colour(m.Turn)) {
			return nil, fmt.Errorf("its move %d is not legal", m.Turns+1)
		}
		m.move(move)
	}
	m.increment, m.level, m.step, m.turnBegan = int(s.Increment), int(s.Level), uint32(s.Step), uint32(s.TurnBegan)
	m.clocks, m.Offer, m.Offered = [Seats]int{int(s.Clocks[0]), int(s.Clocks[1])}, int(s.Offer), [Seats]bool(s.Offered)
	m.Ending, m.Winner = Ending(s.Ending), int(s.Winner)
	return m, nil
}
