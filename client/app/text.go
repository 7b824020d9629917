package app

import (
	"cmp"
	"context"
	"os"

	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/text"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/player"
)

type textFlags struct {
	Strict bool `help:"Stop with status 1 at the first command that gets ERR."`
}

// runText plays on standard input and output.
func (line *commandLine) runText(ctx context.Context, dir settings.Dir, games []Game) error {
	checked, err := line.config(dir)
	if err != nil {
		return err
	}
	saved, _ := dir.Load() // only the address is wanted, and --hub does without it
	config := text.Config{
		Name: checked.Name, Trust: line.Trust, Line: checked.Line, Strict: line.Text.Strict,
		Book: hubbook.Open(dir.BookPath()),
	}
	switch {
	case line.Hub == "" && saved.Hub == "":
		return cli.Usagef("text needs --hub, since no hub is remembered")
	case line.Solo.wanted():
		return cli.Usagef("text plays on a hub; to play a bot there, CREATE a room and type BOT")
	case line.Join != nil && config.Name == "":
		return cli.Usagef("with text, --join needs --name")
	case line.Join != nil:
		config.Join = *line.Join
	}
	if config.Hub, err = player.ParseAddress(cmp.Or(line.Hub, saved.Hub)); err != nil {
		return err
	}
	if config.Pins, err = player.OpenPins(dir.PinsPath()); err != nil {
		return err
	}
	for _, g := range games {
		config.Games = append(config.Games, g.Rules)
	}
	return text.Run(ctx, config, os.Stdin, os.Stdout)
}
