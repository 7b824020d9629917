package banqi

import (
	"errors"
	"fmt"
	"slices"
)

// Check returns nil if the seat may make the move now, and otherwise says why not.
func (s *State) Check(seat int, move Move) error {
	switch {
	case s.Ending != 0:
		return errOver
	case seat != s.Turn:
		return errors.New("it is not your turn")
	case s.Board.allows(move, s.Colour(seat)):
		return nil
	}
	return s.Board.objection(move, s.Colour(seat))
}

var errOver = errors.New("the game is over")

// objection explains a move that is known to be illegal.
func (b *Board) objection(move Move, colour Colour) error {
	from, to := move.From, move.To
	piece, target := b[from], b[to]
	switch {
	case piece == Empty:
		return fmt.Errorf("there is no piece on %v", from)
	case move.IsFlip():
		return fmt.Errorf("the %v on %v is already face up", piece, from)
	case piece == FaceDown:
		return fmt.Errorf("the piece on %v is face down, so it can only be flipped", from)
	case piece.Colour() != colour:
		return fmt.Errorf("the %v on %v is not yours: you play %v", piece, from, colour)
	case from.File() != to.File() && from.Rank() != to.Rank():
		return fmt.Errorf("pieces move along a rank or a file, and %v and %v are not in line", from, to)
	case target == FaceDown:
		return fmt.Errorf("the piece on %v is face down, and cannot be captured", to)
	case target.Colour() == colour:
		return fmt.Errorf("your own %v is on %v", target.Kind(), to)
	case piece.Kind() == Cannon && target == Empty:
		return errors.New("a cannon moves one square, unless it jumps to capture")
	case piece.Kind() == Cannon:
		return fmt.Errorf("a cannon captures by jumping exactly one piece, and there are %d between %v and %v", b.between(from, to), from, to)
	case distance(from, to) > 1:
		return fmt.Errorf("the %v moves one square at a time", piece.Kind())
	case piece.Kind() == General:
		return errors.New("the general cannot take a soldier")
	}
	return fmt.Errorf("the %v (rank %d) cannot take the %v (rank %d)", piece.Kind(), piece.Kind(), target.Kind(), target.Kind())
}

// between counts the pieces between two squares of a line.
func (b *Board) between(from, to Square) (count int) {
	for _, ray := range rays[from] {
		for _, square := range ray[:max(0, slices.Index(ray, to))] {
			if b[square] != Empty {
				count++
			}
		}
	}
	return count
}
