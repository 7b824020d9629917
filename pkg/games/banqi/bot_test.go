package banqi

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// ask shows a bot the view until it answers, and returns how many steps that took.
func (tb *table) ask(b game.Bot, seat int) (command string, steps int) {
	sight := game.Sight{View: tb.view(seat), Seat: seat}
	for ; command == "" && steps < 10*maxPause; steps++ {
		_, command = b.Play(sight)
	}
	return command, steps
}

// policy picks a move for the seat whose turn it is.
type policy func(tb *table, dice *rand.Rand) string

func botOf(name string) policy {
	return func(tb *table, dice *rand.Rand) string {
		tb.level = slices.Index(levelNames(), name)
		command, _ := tb.ask(newBot(dice.Uint64()), tb.Turn)
		return command
	}
}

// greedy takes the most that it can, and otherwise plays at random.
func greedy(tb *table, dice *rand.Rand) string {
	moves := tb.Moves()
	dice.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	return slices.MaxFunc(moves, func(a, b Move) int {
		return baseWorth[tb.Board[a.To].Kind()] - baseWorth[tb.Board[b.To].Kind()]
	}).String()
}

// series plays games from alternate seats, and counts the first policy's outcomes.
func series(t testing.TB, games int, first, second policy) (outcomes [game.Draw + 1]int, turns int) {
	for seed := range uint64(games) {
		tb, dice, seat := start(t, seed, nil), rand.New(rand.NewPCG(seed, 9)), int(seed%Seats)
		for tb.Ending == 0 {
			if tb.Turn == seat {
				tb.turns(first(tb, dice))
			} else {
				tb.turns(second(tb, dice))
			}
		}
		result, _ := tb.Result()
		outcomes[result.Seats[seat].Outcome]++
		turns += tb.Turns
	}
	return outcomes, turns
}

func TestBotBeatsAGreedyPlayer(t *testing.T) {
	if outcomes, _ := series(t, 10, botOf("normal"), greedy); outcomes[game.Won] < 9 {
		t.Errorf("of 10 games it won %d and lost %d", outcomes[game.Won], outcomes[game.Lost])
	}
}

func TestBotTactics(t *testing.T) {
	for name, c := range map[string]struct {
		ranks []string
		want  []string
	}{
		"takes the better piece": {[]string{"hAe", "", "", ".......s"}, []string{"MOVE b1 c1"}},
		"jumps with its cannon":  {[]string{"C.#..g", "", "", ".......s"}, []string{"MOVE a1 f1"}},
		"leaves guarded bait":    {[]string{".Ahg", ".#", "", "S......#"}, []string{"MOVE b1 a1", "MOVE a4 a3", "MOVE a4 b4", "FLIP h4", "FLIP b2"}},
		"saves its general":      {[]string{"Gs", "", "", "......#H"}, []string{"MOVE a1 a2"}},
		"blocks the last piece":  {[]string{"sA", "", "A"}, []string{"MOVE a3 a2", "MOVE b1 a1"}},
	} {
		for seed := range uint64(3) {
			if got, _ := arrange(t, c.ranks...).ask(newBot(seed), 0); !slices.Contains(c.want, got) {
				t.Errorf("%s: it plays %s", name, got)
			}
		}
	}
}

func TestBotHuntsDownTheLastPiece(t *testing.T) {
	for seed := range uint64(4) {
		tb, dice := arrange(t, "AE", "", "", "......"+[]string{"h", ".h"}[seed%2]), rand.New(rand.NewPCG(seed, 0))
		for tb.Ending == 0 {
			tb.turns(botOf("normal")(tb, dice))
		}
		if tb.Winner != 0 {
			t.Errorf("seed %d: %s", seed, tb.Ending.Sentence(tb.Winner, names))
		}
	}
}

func TestBotKeepsAHumanPaceAndMindsItsClock(t *testing.T) {
	tb := start(t, 1, nil)
	if command, _ := tb.ask(newBot(1), 1); command != "" {
		t.Errorf("out of turn it says %s", command)
	}
	if _, steps := tb.ask(newBot(1), 0); steps < StepRate/2 || steps > 2*StepRate {
		t.Errorf("a turn takes %d steps", steps)
	}
	if _, steps := start(t, 1, game.Options{"clock": "3"}).ask(newBot(1), 0); steps != 1 {
		t.Errorf("with 3 seconds left a turn takes %d steps", steps)
	}
}

func TestBotAnswersOffers(t *testing.T) {
	for _, c := range []struct {
		advisorsLost, quiet int
		want                string
	}{{0, 0, CommandDecline}, {0, 30, CommandAccept}, {2, 0, CommandAccept}} {
		tb := arrange(t, "G......g")
		tb.captured[NewPiece(Black, Advisor)], tb.Quiet = c.advisorsLost, c.quiet
		tb.do(0, CommandDraw)
		if got, _ := tb.ask(newBot(1), 1); got != c.want {
			t.Errorf("%+v: it says %q", c, got)
		}
	}
}

// BenchmarkBot plays each level against the one below, and reports how it fared
// and the time for a turn of each side.
func BenchmarkBot(b *testing.B) {
	const games = 30
	weaker := policy(greedy)
	for _, name := range levelNames() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				outcomes, turns := series(b, games, botOf(name), weaker)
				b.ReportMetric(float64(outcomes[game.Won]), "won")
				b.ReportMetric(float64(outcomes[game.Lost]), "lost")
				b.ReportMetric(float64(outcomes[game.Draw]), "drawn")
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(turns/2), "ms/round")
			}
		})
		weaker = botOf(name)
	}
}
