package room

import (
	"fmt"
	"maps"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// resolveOptions checks the options, and the files that some of them name.
func resolveOptions(cfg Config) (game.Options, error) {
	info, plain, named := cfg.Game.Info(), maps.Clone(cfg.Options), game.Options{}
	checker, checks := cfg.Game.(game.FileChecker)
	for _, option := range info.Options {
		data, given := cfg.Files[option.Key]
		if !given || option.Folder == "" || !checks {
			continue
		}
		name := cfg.Options[option.Key]
		if err := wire.CheckText("the file's name", name, play.MaxText); err != nil {
			return nil, err
		}
		if len(data) > game.MaxFileSize {
			return nil, fmt.Errorf("%s has %d bytes, and the limit is %d", name, len(data), game.MaxFileSize)
		}
		if err := checker.CheckFile(option.Key, name, data); err != nil {
			return nil, err
		}
		named[option.Key] = name
		delete(plain, option.Key)
	}
	if len(named) != len(cfg.Files) {
		return nil, fmt.Errorf("%s was given a file for an option that takes none", info.Name)
	}
	options, err := info.Resolve(plain)
	if err != nil {
		return nil, err
	}
	maps.Copy(options, named)
	return options, nil
}
