package app

import (
	"maps"
	"strings"

	"github.com/sortie/sortie/client/internal/scene"
	"github.com/sortie/sortie/pkg/cli"
)

// soloFlags describe a single-player match. Each but --game implies --single.
type soloFlags struct {
	Single bool              `help:"Go straight to a single-player match."`
	Game   string            `placeholder:"NAME" help:"The game that --single plays, or that a stage is for."`
	Option map[string]string `placeholder:"KEY=VALUE" help:"Set one of the game's options in single-player. May be repeated."`
	Bots   *int              `placeholder:"N" help:"Seat this many bots in single-player."`
	Stage  string            `placeholder:"FILE" help:"Play this stage file in single-player."`
}

func (f *soloFlags) wanted() bool {
	return f.Single || f.Stage != "" || f.Bots != nil || len(f.Option) > 0
}

// chosen returns the game that --game names, or else all of them.
func (f *soloFlags) chosen(games []Game) ([]Game, error) {
	if f.Game == "" {
		return games, nil
	}
	var names []string
	for i, g := range games {
		if names = append(names, g.Rules.Info().Name); names[i] == f.Game {
			return games[i : i+1], nil
		}
	}
	return nil, cli.Usagef("--game: this client has no game %q; it has %s", f.Game, strings.Join(names, ", "))
}

// solo checks the match that the flags ask for.
func (f *soloFlags) solo(games []Game) (*scene.Solo, error) {
	solo := scene.NewSolo(&games[0])
	if f.Stage != "" {
		g, key, err := stageOption(games)
		if err != nil {
			return nil, cli.Usagef("--stage: %v", err)
		}
		if err := checkStage(games, f.Stage); err != nil {
			return nil, err
		}
		solo = scene.NewSolo(g)
		solo.Files[key] = f.Stage
	}
	info := solo.Game.Rules.Info()
	maps.Copy(solo.Options, f.Option)
	if _, err := info.Resolve(solo.Options); err != nil {
		return nil, cli.Usagef("--option: %v", err)
	}
	if f.Bots != nil {
		if solo.Bots = *f.Bots; solo.Bots < info.MinSeats-1 || solo.Bots >= info.MaxSeats {
			return nil, cli.Usagef("--bots: %s takes from %d to %d", info.Name, info.MinSeats-1, info.MaxSeats-1)
		}
	}
	return &solo, nil
}
