package maze

import (
	"encoding/binary"
	"math/rand/v2"
)

// dice is a source of chance. It is a cipher, so that the floor plan, which
// everyone sees, says nothing of the starting places that are drawn after it.
// A match uses it only to start, and so has none to save.
type dice struct{ source *rand.ChaCha8 }

func newDice(seed uint64) dice {
	var key [32]byte
	binary.BigEndian.PutUint64(key[:], seed)
	return dice{rand.NewChaCha8(key)}
}

// below returns a number from 0 to n-1.
func (d dice) below(n int) int { return int(d.source.Uint64() % uint64(n)) }
