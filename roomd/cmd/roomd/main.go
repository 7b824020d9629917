// Roomd hosts one room of any of Sortie's games. A hub starts one for each room.
package main

import (
	"github.com/sortie/sortie/pkg/games/banqi"
	"github.com/sortie/sortie/pkg/games/maze"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/roomd/host"
)

func main() {
	host.Main(shooter.Game{}, maze.Game{}, banqi.Game{})
}
