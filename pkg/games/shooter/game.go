package shooter

import (
	"fmt"

	"github.com/sortie/sortie/pkg/game"
)

const (
	optionSwarm = "swarm"
	maxSwarm    = 4000
)

// Game is the shooter.
type Game struct{}

var _ game.Game = Game{}

// Info describes the shooter.
func (Game) Info() game.Info {
	return game.Info{
		Name:         Name,
		Title:        "Shooter",
		Summary:      "Fight through eight waves and a boss, alone or with up to three friends.",
		MinSeats:     1,
		MaxSeats:     Seats,
		StepRate:     stepRate,
		StepsPerView: stepsPerView,
		SharedView:   true,
		JoinMidMatch: true,
		Options: []game.Option{{
			Key:     optionSwarm,
			Label:   "Swarm",
			Help:    "Endless practice against this many enemies and shots, or 0 for the stage.",
			Default: "0",
			Max:     maxSwarm,
		}},
	}
}

// Start begins a match.
func (g Game) Start(setup game.Setup) (game.Match, error) {
	options, err := g.Info().Resolve(setup.Options)
	if err != nil {
		return nil, err
	}
	if len(setup.Seats) != Seats {
		return nil, fmt.Errorf("the shooter has %d seats, and was given %d", Seats, len(setup.Seats))
	}
	m := newMatch()
	m.dice, m.swarm = dice(setup.Seed), int32(options.Int(optionSwarm))
	if m.swarm == 0 {
		m.orders = firstStage(&m.dice)
		m.waves = m.orders[len(m.orders)-1].wave
	}
	for seat, presence := range setup.Seats {
		m.setPresence(int32(seat), presence, 1)
	}
	return m, nil
}

// Restore rebuilds a saved match.
func (Game) Restore(saved []byte) (game.Match, error) {
	m := newMatch()
	if err := m.load(saved); err != nil {
		return nil, fmt.Errorf("cannot restore the shooter: %w", err)
	}
	return m, nil
}

// NewBot makes a computer player.
func (Game) NewBot(seed uint64) game.Bot { return &bot{dice: dice(seed)} }
