package shooter_test

import (
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/gametest"
	"github.com/sortie/sortie/pkg/games/shooter"
)

func TestConformance(t *testing.T) {
	gametest.Run(t, shooter.Game{}, game.Options{"stage": "hollow"}, game.Options{"stage": "belt", "part": "bosses"}, game.Options{"swarm": "30"})
}
