package game_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
)

type described struct {
	game.Game
	info game.Info
}

func (d described) Info() game.Info { return d.info }

// largest returns an Info that is at every limit.
func largest() game.Info {
	text := func(n int) string { return strings.Repeat("é", n) }
	info := game.Info{
		Name: strings.Repeat("a", 32), Title: text(128), Summary: text(512),
		MinSeats: 1, MaxSeats: game.MaxSeats, StepRate: game.MaxStepRate, StepsPerView: 15,
	}
	for i := range lobby.MaxOptions {
		info.Options = append(info.Options, game.Option{
			Key: fmt.Sprintf("k%031d", i), Label: text(128), Help: text(512), Default: text(64), Choices: []string{text(64)},
		})
	}
	return info
}

func TestTheLobbyListsWhatCheckPasses(t *testing.T) {
	info := largest()
	if err := game.Check(described{info: info}); err != nil {
		t.Fatal(err)
	}
	listed := lobby.Game{Name: info.Name, Title: info.Title, Summary: info.Summary, MinSeats: info.MinSeats, MaxSeats: info.MaxSeats}
	for _, o := range info.Options {
		listed.Options = append(listed.Options, lobby.Option{Key: o.Key, Label: o.Label, Help: o.Help, Default: o.Default, Choices: o.Choices})
	}
	if err := listed.Validate(); err != nil {
		t.Error(err)
	}
}

func TestCheckNamesWhatIsPastALimit(t *testing.T) {
	for want, change := range map[string]func(*game.Info){
		"Info.Name":             func(i *game.Info) { i.Name += "a" },
		"Info.Title is empty":   func(i *game.Info) { i.Title = "" },
		"Info.Title has 129":    func(i *game.Info) { i.Title += "a" },
		"Info.Summary holds":    func(i *game.Info) { i.Summary = "two\nlines" },
		"1 to 17 seats":         func(i *game.Info) { i.MaxSeats++ },
		"Info.StepRate is 121":  func(i *game.Info) { i.StepRate++ },
		"StepsPerView is 16":    func(i *game.Info) { i.StepsPerView++ },
		"must be from 1 to 10":  func(i *game.Info) { i.StepRate = 10 },
		"33 options":            func(i *game.Info) { i.Options = append(i.Options, game.Option{}) },
		"a key must be":         func(i *game.Info) { i.Options[0].Key += "a" },
		"twice":                 func(i *game.Info) { i.Options[1] = i.Options[0] },
		"its label has 129":     func(i *game.Info) { i.Options[0].Label += "a" },
		"its help has 513":      func(i *game.Info) { i.Options[0].Help += "a" },
		"a choice has 65":       func(i *game.Info) { i.Options[0].Choices[0] += "a" },
		"game.FileChecker":      func(i *game.Info) { i.Options[0].Folder = "maps" },
		"default that it does ": func(i *game.Info) { i.Options[0].Default = "" },
	} {
		info := largest()
		change(&info)
		if err := game.Check(described{info: info}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Check = %v, want %q", err, want)
		}
	}
}
