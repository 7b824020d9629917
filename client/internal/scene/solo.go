package scene

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// maxOwnFiles is the most files of one folder, such as stages, that single-player offers.
const maxOwnFiles = 200

// Solo is a single-player match.
type Solo struct {
	Game    *view.Game
	Options game.Options
	Bots    int
	// Files holds the paths of the files that options name, by the option's key.
	// They are read at each launch, so that "Start again" tries an edited stage.
	Files map[string]string
}

// NewSolo returns a game's usual single-player match.
func NewSolo(g *view.Game) Solo {
	info := g.Rules.Info()
	solo := Solo{Game: g, Options: game.Options{}, Bots: min(max(g.Bots, info.MinSeats-1), info.MaxSeats-1), Files: map[string]string{}}
	maps.Copy(solo.Options, g.SoloOptions)
	return solo
}

// ReadFile reads a file of at most limit bytes.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes", path, limit)
	}
	return data, err
}

func (solo Solo) start(ctx context.Context, name string) (*player.Room, error) {
	var files []player.File
	for key, path := range solo.Files {
		data, err := ReadFile(path, game.MaxFileSize)
		if err != nil {
			return nil, err
		}
		files = append(files, player.File{Key: key, Name: wire.Printable(filepath.Base(path)), Data: data})
	}
	room, err := player.Solo(solo.Game.Rules, name, solo.Options, files...)
	if err != nil {
		return nil, err
	}
	for _, request := range append(slices.Repeat([]func(context.Context) error{room.AddBot}, solo.Bots), room.Start) {
		if err := request(ctx); err != nil {
			room.Leave()
			return nil, err
		}
	}
	return room, nil
}

// playSolo starts a match in this process.
func (s *Shell) playSolo(solo Solo) {
	name := s.settings.Name
	start := func(ctx context.Context) (*player.Room, error) {
		if err := s.painter.wait(ctx); err != nil {
			return nil, err
		}
		return solo.start(ctx, name)
	}
	await(s, "Launching", "Starting the match…", start, (*player.Room).Leave, func(room *player.Room, err error) {
		if err != nil {
			s.fail("Cannot start the match", err)
			return
		}
		s.sit(&seat{room: room, game: solo.Game, solo: &solo})
	})
}

// ownFiles returns the player's files for an option, by the names to offer them under.
func (s *Shell) ownFiles(option game.Option) map[string]string {
	if option.Folder == "" {
		return nil
	}
	dir, paths := filepath.Join(string(s.config.Dir), option.Folder), map[string]string{}
	entries, _ := os.ReadDir(dir) // most players have no such folder
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && !strings.HasPrefix(name, ".") && wire.CheckText("", name, play.MaxName) == nil &&
			!slices.Contains(option.Choices, name) && len(paths) < maxOwnFiles {
			paths[name] = filepath.Join(dir, name)
		}
	}
	return paths
}

func newSoloSetup(s *Shell) *setup {
	var games []game.Info
	for _, g := range s.config.Games {
		info := g.Rules.Info()
		info.Options = slices.Clone(info.Options)
		for i := range info.Options {
			option := &info.Options[i]
			option.Choices = slices.Concat(option.Choices, slices.Sorted(maps.Keys(s.ownFiles(*option))))
			if value, differs := g.SoloOptions[option.Key]; differs {
				option.Default = value
			}
		}
		games = append(games, info)
	}
	bots := &ui.Number{Row: ui.Row{Label: "Bots", Help: "The computer plays this many of the other seats."}}
	base := sheet{Shell: s, heading: "Singleplayer", detail: "Play on this computer, with no hub.", back: s.showMenu}
	su := newSetup(base, nil, games, "Launch", func(info game.Info, options game.Options) {
		solo := NewSolo(s.game(info.Name))
		solo.Options, solo.Bots = options, bots.Value
		for _, option := range solo.Game.Rules.Info().Options {
			if path, own := s.ownFiles(option)[options[option.Key]]; own {
				solo.Files[option.Key] = path
			}
		}
		s.playSolo(solo)
	})
	su.more = func(info game.Info) {
		bots.Min, bots.Max, bots.Value = info.MinSeats-1, info.MaxSeats-1, NewSolo(s.game(info.Name)).Bots
		su.add(bots, &bots.Row)
	}
	su.build()
	su.form.Focus(&su.start)
	return su
}
