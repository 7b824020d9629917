// Command sortie is the desktop client.
package main

import (
	"github.com/sortie/sortie/client/app"
	"github.com/sortie/sortie/client/internal/view/banqi"
	"github.com/sortie/sortie/client/internal/view/maze"
	"github.com/sortie/sortie/client/internal/view/shooter"
)

func main() { app.Main(shooter.Game(), maze.Game(), banqi.Game()) }
