package banqi

// Nobody stands for no seat.
const Nobody = -1

// recentTurns is how many turns a [State] recalls.
const recentTurns = 12

// Ending is why a match ended, or 0 while it runs.
type Ending uint8

// The endings. The first five have a winner, and the rest are draws.
const (
	// AllCaptured and Blocked left the loser with no legal action.
	AllCaptured Ending = iota + 1
	Blocked
	Resigned
	OutOfTime
	Forfeited
	Agreed
	Repeated
	// TooQuiet is the limit on turns with no flip or capture.
	TooQuiet
	endings
)

// Turn is a move that was made.
type Turn struct {
	Move
	Seat int
	// Piece is the one that moved or was turned up, and Taken is Empty unless it
	// captured.
	Piece, Taken Piece
}

// State is all that players and spectators know of a match.
type State struct {
	Board Board
	// Turn is the seat to move, and RedSeat is Nobody before the first flip.
	Turn, RedSeat int
	// Turns counts those made, and Recent holds the last few, oldest first.
	Turns  int
	Recent []Turn
	// Quiet counts the turns since a flip or capture. QuietLimit of them draw.
	Quiet, QuietLimit int
	// Offer is the seat whose offer of a draw stands, or Nobody.
	Offer int
	// Offered marks a seat that has offered a draw since it last moved.
	Offered [Seats]bool
	// Winner is a seat, or Nobody.
	Ending Ending
	Winner int

	captured [pieceValues]int
	// clocks holds the steps that each seat had left at the step turnBegan, or at
	// the end.
	clocks    [Seats]int
	turnBegan uint32
	// level is an index of levels, for bots.
	level int
}

// Colour returns a seat's colour.
func (s *State) Colour(seat int) Colour {
	switch s.RedSeat {
	case Nobody:
		return NoColour
	case seat:
		return Red
	}
	return Black
}

// Moves returns the legal moves of the seat whose turn it is.
func (s *State) Moves() []Move {
	if s.Ending != 0 {
		return nil
	}
	return s.Board.Moves(nil, s.Colour(s.Turn))
}

// Clock returns the steps that a seat has left, at a step of the match.
func (s *State) Clock(seat int, step uint32) int {
	if seat != s.Turn || s.Ending != 0 || step < s.turnBegan {
		return s.clocks[seat]
	}
	return max(0, s.clocks[seat]-int(step-s.turnBegan))
}

// Captured returns how many of a face-up piece have been captured.
func (s *State) Captured(piece Piece) int { return s.captured[piece] }

// Unseen returns how many of a face-up piece are still face down somewhere, as
// anybody can count from those shown.
func (s *State) Unseen(piece Piece) int {
	count := piece.Kind().Count() - s.captured[piece]
	for _, shown := range s.Board {
		if shown == piece {
			count--
		}
	}
	return max(0, count)
}

// Captures returns how many pieces a seat has taken.
func (s *State) Captures(seat int) (count int) {
	for _, piece := range faces {
		if piece.Colour() == s.Colour(seat).Other() {
			count += s.captured[piece]
		}
	}
	return count
}
