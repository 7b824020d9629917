package banqi

import (
	"encoding/binary"
	"math/rand/v2"
)

// fullSet returns the 32 pieces, in order.
func fullSet() (set Board) {
	next := set[:0]
	for _, piece := range faces {
		for range piece.Kind().Count() {
			next = append(next, piece)
		}
	}
	return set
}

// shuffle deals the pieces, and tosses for a seat.
//
// Flips show players the generator's output, so it is a cipher keyed by the seed:
// there is no quicker way from flipped pieces to the rest than to try every seed.
func shuffle(seed uint64) (deal Board, toss int) {
	var key [32]byte
	binary.BigEndian.PutUint64(key[:], seed)
	copy(key[8:], "sortie banqi deal")
	dice := rand.New(rand.NewChaCha8(key))
	deal = fullSet()
	dice.Shuffle(Squares, func(i, j int) { deal[i], deal[j] = deal[j], deal[i] })
	return deal, dice.IntN(Seats)
}
