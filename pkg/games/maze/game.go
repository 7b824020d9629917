package maze

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// Name identifies the game.
	Name = "maze"
	// Seats is the most creatures in a match.
	Seats = 8
	// StepRate is the number of steps, and of views, in a second.
	StepRate = 60
)

const (
	optionSize  = "size"
	optionTime  = "time"
	optionSkill = "skill"
	optionWatch = "watch"

	maxSeconds = 900
)

var (
	sizes      = map[string]int32{"small": 7, "medium": 9, "large": 12, "huge": MaxSize}
	skillNames = []string{"easy", "normal", "hard"}
)

// Game is the maze.
type Game struct{}

var (
	_ game.Game     = Game{}
	_ game.Revealer = (*match)(nil)
)

// Info describes the maze.
func (Game) Info() game.Info {
	return game.Info{
		Name:         Name,
		Title:        "Maze",
		Summary:      "Hunt each other in a 3D maze. The last one left wins.",
		MinSeats:     2,
		MaxSeats:     Seats,
		StepRate:     StepRate,
		StepsPerView: 1,
		Competitive:  true,
		Options: []game.Option{{
			Key: optionSize, Label: "Size", Help: "How large the maze is. Auto suits it to the number of players.",
			Default: "auto", Choices: []string{"auto", "small", "medium", "large", "huge"},
		}, {
			Key: optionTime, Label: "Seconds", Help: "The time limit. Those who are left then draw.",
			Default: "180", Min: 10, Max: maxSeconds,
		}, {
			Key: optionSkill, Label: "Bot skill", Help: "How fast bots react, and how well they aim.",
			Default: "normal", Choices: slices.Clone(skillNames),
		}, {
			Key: optionWatch, Label: "Watching", Help: "Fair hides the living from watchers. Open shows all.",
			Default: "fair", Choices: []string{"fair", "open"},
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
		return nil, fmt.Errorf("the maze has %d seats, and was given %d", Seats, len(setup.Seats))
	}
	m := &match{state: state{
		Version:  saveVersion,
		Deadline: readySteps + uint32(options.Int(optionTime))*StepRate,
		Skill:    int32(slices.Index(skillNames, options[optionSkill])),
		Open:     options[optionWatch] == "open",
	}}
	var taken []int
	for seat, presence := range setup.Seats {
		if presence != game.Vacant {
			taken = append(taken, seat)
		}
	}
	if len(taken) < 2 {
		return nil, fmt.Errorf("the maze needs 2 players, and was given %d", len(taken))
	}
	size, chosen := sizes[options[optionSize]]
	if !chosen {
		size = MaxSize - Seats + int32(len(taken))
	}
	chance := newDice(setup.Seed)
	m.Plan = newPlan(size, chance)
	for i, pose := range m.Plan.startingPoses(len(taken), chance) {
		m.Creatures[taken[i]] = creature{Status: statusOf(setup.Seats[taken[i]]), Pose: pose}
	}
	m.Drone = newDrone(&m.Plan)
	m.Star = int32(taken[0])
	return m, nil
}

// NewBot makes a computer player.
func (Game) NewBot(seed uint64) game.Bot { return &bot{dice: newDice(seed), quarry: nobody} }
