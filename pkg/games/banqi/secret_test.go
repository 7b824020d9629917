package banqi

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// Two matches get the same commands, legal or not. Before each, one has its
// face-down pieces dealt again, but for the one that the command may flip.
func TestDealsThatDifferOnlyFaceDownLookTheSame(t *testing.T) {
	differed := 0
	for seed := range uint64(20) {
		dice := rand.New(rand.NewPCG(seed, 1))
		a, b := start(t, seed, nil), start(t, seed, nil)
		for turn := 0; a.Ending == 0; turn++ {
			legal := a.Moves()
			move := legal[dice.IntN(len(legal))]
			if dice.IntN(3) == 0 {
				move = Move{Square(dice.IntN(Squares)), Square(dice.IntN(Squares))}
			}
			command := move.String()
			if turn == 3*int(seed) { // some games end with pieces still face down
				command = CommandResign
			}
			b.deal = a.deal
			for i := range Square(Squares) {
				j := Square(dice.IntN(Squares))
				if a.Board[i] == FaceDown && a.Board[j] == FaceDown && (!move.IsFlip() || i != move.To && j != move.To) {
					b.deal[i], b.deal[j] = b.deal[j], b.deal[i]
				}
			}
			if a.deal != b.deal {
				differed++
			}
			seat := a.Turn
			if errA, errB := a.Command(seat, command, a.emit), b.Command(seat, command, b.emit); fmt.Sprint(errA) != fmt.Sprint(errB) {
				t.Fatalf("seed %d, %s: %v against %v", seed, command, errA, errB)
			}
			for _, viewer := range []int{0, 1, game.Spectator} {
				if !a.view(viewer).Equal(b.view(viewer)) {
					t.Fatalf("seed %d, %s: the views for %d differ", seed, command, viewer)
				}
			}
			resultA, _ := a.Result()
			resultB, _ := b.Result()
			if !reflect.DeepEqual(a.events, b.events) || !reflect.DeepEqual(resultA, resultB) || a.Wake() != b.Wake() {
				t.Fatalf("seed %d, %s: the events, results or deadlines differ", seed, command)
			}
		}
	}
	if differed < 400 {
		t.Errorf("the deals differed on only %d turns", differed)
	}
}

func TestSeedShowsInNoView(t *testing.T) {
	if !start(t, 1, nil).view(0).Equal(start(t, 1<<63|12345, nil).view(0)) {
		t.Error("two seeds give different opening views")
	}
}

// A generator that ignored or truncated bits would leave fewer seeds to try.
func TestEveryBitOfTheSeedChangesTheWholeDeal(t *testing.T) {
	const seed = 0x0123456789abcdef
	base, _ := shuffle(seed)
	for bit := uint64(1); bit != 0; bit <<= 1 {
		deal, _ := shuffle(seed ^ bit)
		same := 0
		for square := range deal {
			if deal[square] == base[square] {
				same++
			}
		}
		if same > 12 { // chance gives 3
			t.Errorf("with bit %d changed, %d pieces stay", bits.TrailingZeros64(bit), same)
		}
	}
}

func TestShuffleIsEven(t *testing.T) {
	const deals = 6400
	var counts [Squares][pieceValues]float64
	for seed := range uint64(deals) {
		deal, _ := shuffle(seed)
		for square, piece := range deal {
			counts[square][piece]++
		}
	}
	chiSquared := 0.0
	for square := range Squares {
		for _, piece := range faces {
			want := float64(deals * piece.Kind().Count() / Squares)
			chiSquared += (counts[square][piece] - want) * (counts[square][piece] - want) / want
		}
	}
	if chiSquared > 520 { // an even shuffle gives 416, with a deviation of 29
		t.Errorf("chi squared is %.0f", chiSquared)
	}
}
