package shooter

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

// The options, and those of their values that the code names.
const (
	optionStage      = "stage"
	optionDifficulty = "difficulty"
	optionPart       = "part"
	optionSwarm      = "swarm"

	wholeCampaign = "campaign"
	partBosses    = "bosses"
	maxSwarm      = 4000
)

// Game is the shooter.
type Game struct{}

var (
	_ game.Game        = Game{}
	_ game.FileChecker = Game{}
)

// Info describes the shooter.
func (Game) Info() game.Info {
	return game.Info{
		Name:         Name,
		Title:        "Shooter",
		Summary:      "Fight through three stages and their bosses, alone or with up to three friends.",
		MinSeats:     1,
		MaxSeats:     Seats,
		StepRate:     stepRate,
		StepsPerView: stepsPerView,
		SharedView:   true,
		JoinMidMatch: true,
		Options: []game.Option{{
			Key:     optionDifficulty,
			Label:   "Difficulty",
			Help:    "How fast and how often enemies fire, and how much they take. Easy has five lives.",
			Default: difficultyNames[normal],
			Choices: slices.Clone(difficultyNames),
		}, {
			Key:     optionStage,
			Label:   "Stage",
			Help:    "The campaign of three stages, one of them, or a stage file.",
			Default: wholeCampaign,
			Choices: append([]string{wholeCampaign}, builtInNames()...),
			Folder:  "stages",
		}, {
			Key:     optionPart,
			Label:   "Part",
			Help:    "All of each stage, or only its boss.",
			Default: "all",
			Choices: []string{"all", partBosses},
		}, {
			Key:     optionSwarm,
			Label:   "Swarm",
			Help:    "Endless practice against this many enemies and shots, or 0 for the stages.",
			Default: "0",
			Max:     maxSwarm,
		}},
	}
}

// CheckFile refuses a stage file that cannot be played.
func (Game) CheckFile(key, name string, data []byte) error {
	if key != optionStage {
		return fmt.Errorf("the shooter's option %s takes no file", key)
	}
	_, err := parseStage(name, data)
	return err
}

// Start begins a match.
func (g Game) Start(setup game.Setup) (game.Match, error) {
	given := maps.Clone(setup.Options)
	file, hasFile := setup.Files[optionStage]
	if hasFile {
		delete(given, optionStage)
	}
	options, err := g.Info().Resolve(given)
	if err != nil {
		return nil, err
	}
	if len(setup.Seats) != Seats {
		return nil, fmt.Errorf("the shooter has %d seats, and was given %d", Seats, len(setup.Seats))
	}
	m := newMatch()
	m.dice, m.swarm = dice(setup.Seed), int32(options.Int(optionSwarm))
	m.difficulty = difficulty(slices.Index(difficultyNames, options[optionDifficulty]))
	m.rules = rulesFor(m.swarm)
	m.number, m.scroll = 1, scroll{speed: subpixels, before: subpixels}
	if options[optionPart] == partBosses {
		m.bossesOnly = 1
	}
	switch {
	case m.swarm > 0:
		m.act = ActWaves
	case hasFile:
		s, err := parseStage(setup.Options[optionStage], file)
		if err != nil {
			return nil, err
		}
		m.stages = []*stage{s}
	default:
		m.stages = builtInStages(options[optionStage])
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
func (Game) NewBot(seed uint64) game.Bot { return &bot{dice: dice(seed), eyes: goodEyes(seed)} }
