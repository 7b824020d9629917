package banqi

import (
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

// repetitions of one position draw.
const repetitions = 3

type match struct {
	State
	// deal is the secret: the piece that each square had at the start.
	deal      Board
	moves     []Move
	step      uint32
	increment int
}

var _ game.Sleeper = (*match)(nil)

func newMatch(deal Board, first, quietLimit int) *match {
	m := &match{deal: deal, State: State{Turn: first, RedSeat: Nobody, Offer: Nobody, Winner: Nobody, QuietLimit: quietLimit}}
	for square := range m.Board {
		m.Board[square] = FaceDown
	}
	return m
}

func opponent(seat int) int { return 1 - seat }

// SetPresence forfeits the game of a player who leaves. An absent one's clock runs.
func (m *match) SetPresence(seat int, presence game.Presence, emit game.Emit) {
	if presence == game.Vacant && m.Ending == 0 {
		m.end(Forfeited, opponent(seat), emit)
	}
}

func (m *match) Step(_ []game.Input, emit game.Emit) {
	if m.step++; m.Ending == 0 && m.Clock(m.Turn, m.step) == 0 {
		m.end(OutOfTime, opponent(m.Turn), emit)
	}
}

// Wake names the step at which the running clock runs out.
func (m *match) Wake() uint32 {
	if m.Ending != 0 {
		return 0
	}
	return m.turnBegan + uint32(m.clocks[m.Turn])
}

func (m *match) View(_ int, view *game.View) { m.write(view) }

func (m *match) Result() (game.Result, bool) {
	if m.Ending == 0 {
		return game.Result{}, false
	}
	seats := make([]game.SeatResult, Seats)
	for seat := range seats {
		seats[seat] = game.SeatResult{Outcome: game.Lost, Score: int64(m.Captures(seat))}
		switch m.Winner {
		case Nobody:
			seats[seat].Outcome = game.Draw
		case seat:
			seats[seat].Outcome = game.Won
		}
	}
	return game.Result{Seats: seats}, true
}

// play takes a turn with a legal move.
func (m *match) play(move Move, emit game.Emit) {
	seat := m.Turn
	m.clocks[seat], m.turnBegan = m.Clock(seat, m.step)+m.increment, m.step
	if m.Offered[seat] = false; m.Offer == opponent(seat) {
		m.Offer = Nobody
	}
	turn := m.move(move)
	emit(game.Event{To: game.Everyone, Kind: eventTurn, Args: turn.fields()})

	switch colour := m.Colour(m.Turn); {
	case len(m.Moves()) == 0 && m.Board.has(colour):
		m.end(Blocked, seat, emit)
	case len(m.Moves()) == 0:
		m.end(AllCaptured, seat, emit)
	case m.occurrences() >= repetitions:
		m.end(Repeated, Nobody, emit)
	case m.Quiet >= m.QuietLimit:
		m.end(TooQuiet, Nobody, emit)
	}
}

// move changes the board and passes the turn.
func (m *match) move(move Move) Turn {
	turn := Turn{Move: move, Seat: m.Turn, Piece: m.Board[move.From], Taken: m.Board[move.To]}
	m.Quiet++
	switch {
	case move.IsFlip():
		turn.Piece, turn.Taken, m.Quiet = m.deal[move.From], Empty, 0
	case turn.Taken != Empty:
		m.captured[turn.Taken]++
		m.Quiet = 0
	}
	m.Board[move.From] = Empty
	m.Board[move.To] = turn.Piece
	if m.RedSeat == Nobody {
		if m.RedSeat = m.Turn; turn.Piece.Colour() == Black {
			m.RedSeat = opponent(m.Turn)
		}
	}
	if len(m.Recent) == recentTurns {
		m.Recent = slices.Delete(m.Recent, 0, 1)
	}
	m.Recent, m.moves = append(m.Recent, turn), append(m.moves, move)
	m.Turn, m.Turns = opponent(m.Turn), m.Turns+1
	return turn
}

// occurrences counts the times that the board has been as it is now, with the same
// seat to move. No position before a flip or capture can come again.
func (m *match) occurrences() int {
	count, earlier := 1, m.Board
	for back := 1; back <= m.Quiet; back++ {
		earlier.undoStep(m.moves[len(m.moves)-back])
		if back%2 == 0 && earlier == m.Board {
			count++
		}
	}
	return count
}

func (m *match) end(ending Ending, winner int, emit game.Emit) {
	m.clocks[m.Turn], m.turnBegan = m.Clock(m.Turn, m.step), m.step
	m.Ending, m.Winner, m.Offer = ending, winner, Nobody
	emit(game.Event{To: game.Everyone, Kind: eventEnd, Args: []int32{int32(ending), int32(winner)}})
}
