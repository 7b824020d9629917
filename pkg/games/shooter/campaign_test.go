package shooter

import (
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// A match is fair if a middling player usually sees the second stage, and gets
// further still on easy.
func TestAMiddlingPlayerHasAFairGame(t *testing.T) {
	const seeds = 8
	cleared := 0
	for seed := range uint64(seeds) {
		tb := newTable(t, seed, 1, "stage=belt")
		tb.bots[0] = newMiddling(seed)
		if tb.finish(t, tb.playBots).Seats[0].Outcome == game.Won {
			cleared++
		}
	}
	if cleared <= seeds/2 {
		t.Errorf("the first stage was cleared %d times in %d", cleared, seeds)
	}
}
