package gametest

import (
	"reflect"
	"regexp"

	"github.com/sortie/sortie/pkg/game"
)

// identifier is a name that can be typed in a command, as NAME or KEY=VALUE.
var identifier = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

func checkInfo(g game.Game) game.Info {
	info := g.Info()
	switch {
	case !reflect.DeepEqual(info, g.Info()):
		failf("Info returned two different values")
	case !identifier.MatchString(info.Name):
		failf("Info.Name is %q, but must be a lower-case word", info.Name)
	case info.Title == "":
		failf("Info.Title is empty")
	case info.MinSeats < 1 || info.MinSeats > info.MaxSeats || info.MaxSeats > game.MaxSeats:
		failf("Info has %d to %d seats, but the range must lie within 1 to %d", info.MinSeats, info.MaxSeats, game.MaxSeats)
	case info.StepRate < 1 || info.StepRate > game.MaxStepRate:
		failf("Info.StepRate is %d, but must be from 1 to %d", info.StepRate, game.MaxStepRate)
	case info.StepsPerView < 1 || info.StepsPerView > info.StepRate:
		failf("Info.StepsPerView is %d, but must be from 1 to the step rate, %d", info.StepsPerView, info.StepRate)
	}
	declared := map[string]bool{}
	_, checksFiles := g.(game.FileChecker)
	for _, option := range info.Options {
		switch {
		case !identifier.MatchString(option.Key):
			failf("Info has the option %q, but a key must be a lower-case word", option.Key)
		case declared[option.Key]:
			failf("Info declares the option %s twice", option.Key)
		case option.Folder != "" && !checksFiles:
			failf("Info lets the option %s name a file, but the game is not a game.FileChecker", option.Key)
		}
		declared[option.Key] = true
	}
	if _, err := info.Resolve(nil); err != nil {
		failf("Info has a default that it does not allow: %v", err)
	}
	return info
}
