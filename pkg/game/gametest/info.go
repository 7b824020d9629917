package gametest

import (
	"reflect"

	"github.com/sortie/sortie/pkg/game"
)

func checkInfo(g game.Game) game.Info {
	info := g.Info()
	if !reflect.DeepEqual(info, g.Info()) {
		failf("Info returned two different values")
	}
	if err := game.Check(g); err != nil {
		failf("%v", err)
	}
	return info
}
