package host_test

import (
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/roomd/host"
)

// This is the whole main function of a room program.
func ExampleMain() {
	host.Main(shooter.Game{})
}
