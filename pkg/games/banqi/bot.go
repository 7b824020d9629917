package banqi

import (
	"math/rand/v2"

	"github.com/sortie/sortie/pkg/game"
)

// level is how well a bot plays.
type level struct {
	name string
	// positions bounds the search of steps and captures, and depth its turns.
	positions, depth int
	// flipDepth is the depth of the search after each outcome of a flip. At -1 it
	// follows only captures.
	flipDepth int
	// doubt is the most that chance adds to the worth of a move.
	doubt int
}

// levels are saved by index, so new ones go at the end.
var levels = []level{
	{name: "easy", positions: 500, depth: 1, flipDepth: -1, doubt: 900},
	{name: "normal", positions: 4000, depth: 8, doubt: 6},
	{name: "hard", positions: 40000, depth: 14, flipDepth: 1, doubt: 2},
}

func levelNames() (names []string) {
	for _, l := range levels {
		names = append(names, l.name)
	}
	return names
}

// A bot takes from minPause to maxPause steps over a turn, as a person might,
// but never more than one part in clockShares of its clock.
const (
	minPause, maxPause = 7, 18
	clockShares        = 60
)

// occasion is something that a bot must answer: a turn, or an offer during one.
type occasion struct {
	turns   int
	offered bool
}

type bot struct {
	dice   *rand.Rand
	state  State
	search search
	// pause is the steps left before the answer to the occasion, or 0 if none is
	// being waited for.
	pause    int
	occasion occasion
}

func newBot(seed uint64) *bot { return &bot{dice: rand.New(rand.NewPCG(seed, 0))} }

// Play counts time by its calls, since a view stands still between turns.
func (b *bot) Play(sight game.Sight) (game.Input, string) {
	s, seat := &b.state, sight.Seat
	if seat == game.Spectator || seat >= Seats || !s.Read(sight.View) || s.Ending != 0 {
		return 0, ""
	}
	now := occasion{s.Turns, s.Offer == opponent(seat)}
	if s.Turn != seat && !now.offered {
		return 0, ""
	}
	if b.pause == 0 || now != b.occasion {
		b.occasion = now
		b.pause = 1 + min(minPause+b.dice.IntN(maxPause-minPause), s.Clock(seat, sight.View.Step)/clockShares)
	}
	if b.pause--; b.pause > 0 {
		return 0, ""
	}
	if now.offered {
		return 0, b.answer(seat)
	}
	if move, found := b.search.choose(s, b.dice); found {
		return 0, move.String()
	}
	return 0, ""
}

// answer accepts a draw when well behind, or when a level game has stalled.
func (b *bot) answer(seat int) string {
	const wellBehind, level, stalled = -1500, 300, 20
	b.search.prepare(&b.state)
	lead := b.search.material(b.state.Colour(seat))
	if lead <= wellBehind || lead <= level && b.state.Quiet >= stalled {
		return CommandAccept
	}
	return CommandDecline
}
