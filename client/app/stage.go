package app

import (
	"errors"
	"fmt"
	"io"

	"github.com/sortie/sortie/client/internal/scene"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/wire"
)

// stageOption returns the first of some games that takes a file, and the key of
// the option that names it.
func stageOption(games []Game) (*Game, string, error) {
	for i, g := range games {
		_, checks := g.Rules.(game.FileChecker)
		for _, option := range g.Rules.Info().Options {
			if checks && option.Folder != "" {
				return &games[i], option.Key, nil
			}
		}
	}
	if len(games) == 1 {
		return nil, "", fmt.Errorf("%s takes no stage files", games[0].Rules.Info().Name)
	}
	return nil, "", errors.New("no game of this client takes stage files")
}

// checkStage refuses a stage file that a match could not use.
func checkStage(games []Game, path string) error {
	g, key, err := stageOption(games)
	if err != nil {
		return err
	}
	data, err := scene.ReadFile(path, game.MaxFileSize)
	if err != nil {
		return err
	}
	return g.Rules.(game.FileChecker).CheckFile(key, wire.Printable(path), data)
}

// printStage writes the file of one of a game's own stages.
func printStage(out io.Writer, games []Game, name string) error {
	g, key, err := stageOption(games)
	if err != nil {
		return err
	}
	source, ok := g.Rules.(interface {
		BuiltInFile(key, name string) ([]byte, error)
	})
	if !ok {
		return fmt.Errorf("%s has no stage files of its own", g.Rules.Info().Name)
	}
	data, err := source.BuiltInFile(key, name)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return err
}
