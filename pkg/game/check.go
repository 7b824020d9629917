package game

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/sortie/sortie/protocol/wire"
)

// Limits of an [Info]. Those of texts are in characters.
const (
	maxStepsPerView = 15
	maxOptions      = 32
	maxLabel        = 128
	maxHelp         = 512
	maxValue        = 64
)

// word is a name that can be typed in a command, as NAME or KEY=VALUE.
var word = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`)

// Check says why a room could not run a game as its [Info] describes it, or a
// lobby could not list it. A room program and a client check their games as
// they start.
func Check(g Game) error {
	info := g.Info()
	stepsPerView := min(info.StepRate, maxStepsPerView)
	switch {
	case !word.MatchString(info.Name):
		return fmt.Errorf("Info.Name is %q, but must be a lower-case word of up to 32 characters", info.Name)
	case info.Title == "":
		return fmt.Errorf("Info.Title is empty, and the lobby needs one for %s", info.Name)
	case info.MinSeats < 1 || info.MinSeats > info.MaxSeats || info.MaxSeats > MaxSeats:
		return fmt.Errorf("Info has %d to %d seats, but the range must lie within 1 to %d", info.MinSeats, info.MaxSeats, MaxSeats)
	case info.StepRate < 1 || info.StepRate > MaxStepRate:
		return fmt.Errorf("Info.StepRate is %d, but must be from 1 to %d", info.StepRate, MaxStepRate)
	case info.StepsPerView < 1 || info.StepsPerView > stepsPerView:
		return fmt.Errorf("Info.StepsPerView is %d, but must be from 1 to %d", info.StepsPerView, stepsPerView)
	case len(info.Options) > maxOptions:
		return fmt.Errorf("Info has %d options, and the limit is %d", len(info.Options), maxOptions)
	}
	return cmp.Or(
		wire.CheckText("Info.Title", info.Title, maxLabel), wire.CheckText("Info.Summary", info.Summary, maxHelp), checkOptions(g, info))
}

func checkOptions(g Game, info Info) error {
	declared := map[string]bool{}
	_, checksFiles := g.(FileChecker)
	for _, option := range info.Options {
		switch {
		case !word.MatchString(option.Key):
			return fmt.Errorf("Info has the option %q, but a key must be a lower-case word of up to 32 characters", option.Key)
		case declared[option.Key]:
			return fmt.Errorf("Info declares the option %s twice", option.Key)
		case option.Folder != "" && !checksFiles:
			return fmt.Errorf("Info lets the option %s name a file, but the game is not a game.FileChecker", option.Key)
		}
		declared[option.Key] = true
		err := cmp.Or(wire.CheckText("its label", option.Label, maxLabel), wire.CheckText("its help", option.Help, maxHelp))
		for _, choice := range option.Choices {
			err = cmp.Or(err, wire.CheckText("a choice", choice, maxValue))
		}
		if err != nil {
			return fmt.Errorf("Info has the option %s, but %w", option.Key, err)
		}
	}
	if _, err := info.Resolve(nil); err != nil {
		return fmt.Errorf("Info has a default that it does not allow: %w", err)
	}
	return nil
}
