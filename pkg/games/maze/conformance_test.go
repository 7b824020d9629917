package maze_test

import (
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/gametest"
	"github.com/sortie/sortie/pkg/games/maze"
)

func TestConformance(t *testing.T) {
	gametest.Run(t, maze.Game{}, nil, game.Options{"size": "small", "time": "10", "skill": "hard", "watch": "open"})
}
