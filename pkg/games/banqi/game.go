// Package banqi is Chinese flip chess for two, by Taiwanese rules: the rules
// ([Game]), a computer player, and what a client needs to show a match ([State]).
//
// All that anybody is told comes from a [State], which has no place for the
// identity of a face-down piece. The deal is kept beside it, and only a flip
// reads it.
package banqi

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// Name is the game's name in commands and stored results.
	Name = "banqi"
	// Seats is the number of players.
	Seats = 2
	// StepRate is the number of steps in a second. Steps only run the clocks.
	StepRate = 10
)

// The keys of the options, and the largest values of the numeric ones.
const (
	optionClock, maxClockSeconds         = "clock", 3 * 60 * 60
	optionIncrement, maxIncrementSeconds = "increment", 60
	optionQuiet, maxQuiet                = "quiet", 1000
	optionFirst                          = "first"
	optionBot                            = "bot"
)

// firstChoices are indexed by seat, and then comes the toss.
var firstChoices = []string{"seat1", "seat2", "random"}

// Game is banqi.
type Game struct{}

var _ game.Game = Game{}

// Info describes banqi.
func (Game) Info() game.Info {
	return game.Info{
		Name:     Name,
		Title:    "Banqi",
		Summary:  "Chinese flip chess for two: turn the pieces up, and take all of the other colour.",
		MinSeats: Seats, MaxSeats: Seats,
		StepRate: StepRate,
		// A room with a bot wakes this often. Without one it sleeps.
		StepsPerView: StepRate / 2,
		SharedView:   true, TurnBased: true, Competitive: true,
		Options: []game.Option{
			{
				Key: optionClock, Label: "Clock", Help: "Seconds that each player starts with.",
				Default: "600", Min: 1, Max: maxClockSeconds,
			},
			{
				Key: optionIncrement, Label: "Increment", Help: "Seconds added to a player's clock after each turn.",
				Default: "5", Max: maxIncrementSeconds,
			},
			{
				Key: optionQuiet, Label: "Quiet turns", Help: "This many turns with no flip or capture draw. Tournaments use 180.",
				Default: "60", Min: 2, Max: maxQuiet,
			},
			{
				Key: optionFirst, Label: "First turn", Help: "Who makes the first flip.",
				Default: firstChoices[0], Choices: slices.Clone(firstChoices),
			},
			{
				Key: optionBot, Label: "Bot", Help: "How well a computer player plays.",
				Default: "normal", Choices: levelNames(),
			},
		},
	}
}

// Start deals, and starts the first player's clock.
func (g Game) Start(setup game.Setup) (game.Match, error) {
	options, err := g.Info().Resolve(setup.Options)
	if err != nil {
		return nil, err
	}
	if len(setup.Seats) != Seats || slices.Contains(setup.Seats, game.Vacant) {
		return nil, fmt.Errorf("banqi needs %d players", Seats)
	}
	deal, toss := shuffle(setup.Seed)
	first := slices.Index(firstChoices, options[optionFirst])
	if first == Seats {
		first = toss
	}
	m := newMatch(deal, first, options.Int(optionQuiet))
	clock := options.Int(optionClock) * StepRate
	m.clocks, m.increment = [Seats]int{clock, clock}, options.Int(optionIncrement)*StepRate
	m.level = slices.Index(levelNames(), options[optionBot])
	return m, nil
}

// Restore rebuilds a saved match.
func (Game) Restore(saved []byte) (game.Match, error) {
	m, err := load(saved)
	if err != nil {
		return nil, fmt.Errorf("cannot restore banqi: %w", err)
	}
	return m, nil
}

// NewBot makes a computer player.
func (Game) NewBot(seed uint64) game.Bot { return newBot(seed) }
