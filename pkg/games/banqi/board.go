package banqi

import "slices"

// The size of the board.
const (
	Files   = 8
	Ranks   = 4
	Squares = Files * Ranks
)

// Square is a place on the board: a1 is 0, b1 is 1, and h4 is 31.
type Square uint8

// SquareAt returns the square on a file and a rank, each counted from 0.
func SquareAt(file, rank int) Square { return Square(rank*Files + file) }

// File returns 0 for a, up to 7 for h.
func (s Square) File() int { return int(s % Files) }

// Rank returns 0 for the first rank, up to 3.
func (s Square) Rank() int { return int(s / Files) }

// String returns the square's name, such as "a1".
func (s Square) String() string { return string([]byte{'a' + byte(s.File()), '1' + byte(s.Rank())}) }

// distance counts the steps between two squares.
func distance(a, b Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files) + max(ranks, -ranks)
}

// rays holds, for each square, the squares in each direction that has any, from
// the nearest.
var rays = func() (rays [Squares][][]Square) {
	for from := range Square(Squares) {
		for _, d := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			var ray []Square
			for f, r := from.File()+d[0], from.Rank()+d[1]; f >= 0 && f < Files && r >= 0 && r < Ranks; f, r = f+d[0], r+d[1] {
				ray = append(ray, SquareAt(f, r))
			}
			if ray != nil {
				rays[from] = append(rays[from], ray)
			}
		}
	}
	return rays
}()

// Move is a step or a capture or, if its squares are the same, a flip.
type Move struct{ From, To Square }

// IsFlip reports whether the move turns a piece up.
func (m Move) IsFlip() bool { return m.From == m.To }

// String returns the command that makes the move.
func (m Move) String() string {
	if m.IsFlip() {
		return "FLIP " + m.From.String()
	}
	return "MOVE " + m.From.String() + " " + m.To.String()
}

// Board holds a piece for each square.
type Board [Squares]Piece

// Moves appends to dst each legal move of a colour. It is the one statement of
// how pieces move.
func (b *Board) Moves(dst []Move, colour Colour) []Move {
	for from, piece := range b {
		if piece == FaceDown {
			dst = append(dst, Move{Square(from), Square(from)})
		}
	}
	if colour == NoColour {
		return dst
	}
	return b.pieceMoves(dst, colour, true)
}

// pieceMoves appends a colour's captures, and its steps if asked to.
func (b *Board) pieceMoves(dst []Move, colour Colour, steps bool) []Move {
	enemy := colour.Other()
	for from, piece := range b {
		if piece.Colour() != colour {
			continue
		}
		for _, ray := range rays[from] {
			if next := b[ray[0]]; steps && next == Empty || next.Colour() == enemy && piece.Kind().Takes(next.Kind()) {
				dst = append(dst, Move{Square(from), ray[0]})
			}
			if piece.Kind() != Cannon {
				continue
			}
			if to, found := b.beyondScreen(ray); found && b[to].Colour() == enemy {
				dst = append(dst, Move{Square(from), to})
			}
		}
	}
	return dst
}

// beyondScreen finds the second piece along a ray.
func (b *Board) beyondScreen(ray []Square) (Square, bool) {
	screened := false
	for _, square := range ray {
		if b[square] != Empty {
			if screened {
				return square, true
			}
			screened = true
		}
	}
	return 0, false
}

func (b *Board) allows(move Move, colour Colour) bool {
	return slices.Contains(b.Moves(nil, colour), move)
}

// has reports whether a colour has a piece face up.
func (b *Board) has(colour Colour) bool {
	return slices.ContainsFunc(b[:], func(p Piece) bool { return p.Colour() == colour })
}

// undoStep takes back a move that neither flipped nor captured.
func (b *Board) undoStep(move Move) { b[move.From], b[move.To] = b[move.To], Empty }
