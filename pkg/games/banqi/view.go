package banqi

import "github.com/sortie/sortie/pkg/game"

// The ids of the records. Replays hold them, so a field keeps its meaning for
// good, and new ones go at the end of a record.
const (
	// recordPlay: turn, turns, quiet, red's seat, offer, ending, winner, quiet
	// limit, bots' level.
	recordPlay = iota
	// recordClocks: the step at which the turn began, each seat's clock then, and
	// whether each has offered a draw.
	recordClocks
	// recordCaptured: a count for each of faces.
	recordCaptured
	// recordRanks is the first of four, each with a piece for every file.
	recordRanks
	// recordTurns plus a turn's number: its seat, from, to, piece and piece taken.
	recordTurns = 16
)

// The kinds of event, each to everyone.
const (
	eventTurn    uint8 = iota + 1 // as a turn's record
	eventOffer                    // the seat
	eventDecline                  // the seat
	eventEnd                      // the ending and the winner
)

func (t Turn) fields() []int32 {
	return []int32{int32(t.Seat), int32(t.From), int32(t.To), int32(t.Piece), int32(t.Taken)}
}

func (s *State) write(view *game.View) {
	view.Add(recordPlay, 0, int32(s.Turn), int32(s.Turns), int32(s.Quiet), int32(s.RedSeat), int32(s.Offer),
		int32(s.Ending), int32(s.Winner), int32(s.QuietLimit), int32(s.level))
	clocks := [...]int32{int32(s.turnBegan), int32(s.clocks[0]), int32(s.clocks[1]), 0, 0}
	for seat, offered := range s.Offered {
		if offered {
			clocks[3+seat] = 1
		}
	}
	view.Add(recordClocks, 0, clocks[:]...)
	fields := make([]int32, 0, game.MaxFields)
	for _, piece := range faces {
		fields = append(fields, int32(s.captured[piece]))
	}
	view.Add(recordCaptured, 0, fields...)
	for rank := range Ranks {
		fields = fields[:0]
		for file := range Files {
			fields = append(fields, int32(s.Board[SquareAt(file, rank)]))
		}
		view.Add(recordRanks+uint32(rank), 0, fields...)
	}
	for i, turn := range s.Recent {
		view.Add(recordTurns+uint32(s.Turns-len(s.Recent)+i), 0, turn.fields()...)
	}
}

// reader takes fields that came from outside, and notes any that is missing or
// out of range.
type reader struct {
	fields []int32
	failed bool
}

func (r *reader) open(view *game.View, id uint32) {
	record, _ := view.Find(id)
	r.fields = record.Fields
}

func (r *reader) number(low, high int32) int {
	if len(r.fields) == 0 || r.fields[0] < low || r.fields[0] > high {
		r.failed = true
		return int(low)
	}
	value := r.fields[0]
	r.fields = r.fields[1:]
	return int(value)
}

func (r *reader) seat() int         { return r.number(0, Seats-1) }
func (r *reader) seatOrNobody() int { return r.number(Nobody, Seats-1) }
func (r *reader) square() Square    { return Square(r.number(0, Squares-1)) }

func (r *reader) piece() Piece {
	piece := Piece(r.number(0, int32(FaceDown)))
	if piece != Empty && piece != FaceDown && !isFace(int32(piece)) {
		r.failed = true
		return Empty
	}
	return piece
}

func (r *reader) turn() Turn {
	turn := Turn{Seat: r.seat(), Move: Move{r.square(), r.square()}, Piece: r.piece(), Taken: r.piece()}
	r.failed = r.failed || turn.Piece.Colour() == NoColour || turn.Taken == FaceDown
	return turn
}

// Read sets the state from a view, and reuses its memory. It reports false, and
// leaves the state of no use, if the view is not one of banqi.
func (s *State) Read(view *game.View) bool {
	var r reader
	r.open(view, recordPlay)
	*s = State{
		Turn: r.seat(), Turns: r.number(0, game.MaxSteps), Quiet: r.number(0, game.MaxSteps), RedSeat: r.seatOrNobody(),
		Offer: r.seatOrNobody(), Ending: Ending(r.number(0, int32(endings)-1)), Winner: r.seatOrNobody(),
		QuietLimit: r.number(1, game.MaxSteps), level: min(r.number(0, game.MaxSteps), len(levels)-1),
		Recent: s.Recent[:0],
	}
	r.open(view, recordClocks)
	s.turnBegan = uint32(r.number(0, game.MaxSteps))
	s.clocks = [Seats]int{r.number(0, game.MaxSteps), r.number(0, game.MaxSteps)}
	s.Offered = [Seats]bool{r.number(0, 1) == 1, r.number(0, 1) == 1}
	r.open(view, recordCaptured)
	for _, piece := range faces {
		s.captured[piece] = r.number(0, int32(piece.Kind().Count()))
	}
	for rank := range Ranks {
		r.open(view, recordRanks+uint32(rank))
		for file := range Files {
			s.Board[SquareAt(file, rank)] = r.piece()
		}
	}
	for number := max(0, s.Turns-recentTurns); number < s.Turns; number++ {
		r.open(view, recordTurns+uint32(number))
		s.Recent = append(s.Recent, r.turn())
	}
	return !r.failed
}
