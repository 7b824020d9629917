package banqi

import "math/bits"

// baseWorth is what each kind is worth on a full board.
var baseWorth = [...]int{Soldier: 200, Cannon: 900, Horse: 250, Chariot: 400, Elephant: 750, Advisor: 1400, General: 1900}

// judge puts a number on a board, from what anybody can see.
type judge struct {
	board Board
	// alive counts the pieces not captured, face down or up, when the search began.
	alive [pieceValues]int
	worth [pieceValues]int
}

// weigh sets each piece's worth by what is left of the other colour: a piece gains
// as those that can take it go, and a soldier matters while there is a general.
func (j *judge) weigh(s *State) {
	j.board = s.Board
	for _, piece := range faces {
		j.alive[piece] = piece.Kind().Count() - s.Captured(piece)
	}
	for _, piece := range faces {
		kind, enemy := piece.Kind(), piece.Colour().Other()
		dangers := 0
		for other := Soldier; other <= General; other++ {
			if other.Takes(kind) {
				dangers += j.alive[NewPiece(enemy, other)]
			}
		}
		j.worth[piece] = baseWorth[kind] + 1200/(1+dangers*dangers)
		if kind == Soldier && j.alive[NewPiece(enemy, General)] > 0 {
			j.worth[piece] += 500 / max(1, j.alive[piece])
		}
	}
}

// material is a colour's lead in pieces when the search began.
func (j *judge) material(colour Colour) (lead int) {
	if colour == NoColour {
		return 0
	}
	for kind := Soldier; kind <= General; kind++ {
		own, other := NewPiece(colour, kind), NewPiece(colour.Other(), kind)
		lead += j.alive[own]*j.worth[own] - j.alive[other]*j.worth[other]
	}
	return lead
}

// closeness rewards a hunter by the squares of it and its prey. Two steps away is
// best: from there it takes away squares, while from one it only drives the prey on.
var closeness = func() (table [Squares][Squares]int8) {
	byDistance := [Files + Ranks - 1]int8{0, 40, 48, 34, 28, 20, 15, 10, 6, 3, 0}
	for a := range Square(Squares) {
		for b := range Square(Squares) {
			table[a][b] = byDistance[distance(a, b)]
		}
	}
	return table
}()

// hunters lists, for each piece, the enemies that can take it without being taken.
var hunters = func() (table [pieceValues][]Piece) {
	for _, prey := range faces {
		for _, hunter := range faces {
			if hunter.Colour() != prey.Colour() && hunter.Kind() != prey.Kind() && hunter.Kind().Takes(prey.Kind()) {
				table[prey] = append(table[prey], hunter)
			}
		}
	}
	return table
}()

// pursuit is how much better a colour's pieces stand than the other's. Each piece
// is charged for the two hunters that are best placed against it.
func (j *judge) pursuit(colour Colour) (lead int) {
	var squares [FaceDown + 1]uint32 // a bit for each square that holds the piece
	for square, piece := range &j.board {
		squares[piece] |= 1 << square
	}
	for _, prey := range faces {
		if squares[prey] == 0 {
			continue
		}
		var threats uint32
		for _, hunter := range hunters[prey] {
			threats |= squares[hunter]
		}
		for targets := squares[prey]; targets != 0; targets &= targets - 1 {
			from, best, second := &closeness[bits.TrailingZeros32(targets)], int8(0), int8(0)
			for rest := threats; rest != 0; rest &= rest - 1 {
				near := from[bits.TrailingZeros32(rest)]
				best, second = max(best, near), max(second, min(best, near))
			}
			if prey.Colour() == colour {
				lead -= int(best + second/2)
			} else {
				lead += int(best + second/2)
			}
		}
	}
	return lead
}
