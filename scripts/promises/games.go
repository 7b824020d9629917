package main

import (
	"strings"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
	"github.com/sortie/sortie/pkg/games/banqi"
	"github.com/sortie/sortie/pkg/games/maze"
	"github.com/sortie/sortie/pkg/games/shooter"
)

var games = []game.Game{shooter.Game{}, maze.Game{}, banqi.Game{}}

// listGames lists what scripts, rooms' records and old clients know of each game.
func listGames(s *source, out *facts) {
	for _, g := range s.games {
		info := g.Info()
		out.add("%s: %d steps a second", info.Name, info.StepRate)
		out.add("%s: seats%s%d", info.Name, atLeast, info.MaxSeats)
		for _, option := range info.Options {
			name := info.Name + " " + option.Key
			out.add("%s: default %q", name, option.Default)
			for _, choice := range option.Choices {
				out.add("%s: may be %s", name, choice)
			}
			if len(option.Choices) == 0 {
				out.add("%s: from %d", name, option.Min)
				out.add("%s: up to%s%d", name, atLeast, option.Max)
			}
			if option.Folder != "" {
				out.add("%s: may be a file in %s", name, option.Folder)
			}
		}
		if narrator, ok := g.(narration.Narrator); ok {
			for _, command := range narrator.Commands() {
				out.add("%s: command %s", info.Name, strings.Fields(command.Usage)[0])
			}
		}
	}
}
