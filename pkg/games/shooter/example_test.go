package shooter_test

import (
	"fmt"
	"log"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
)

// A client draws the room's last view, moved on by the player's own inputs.
func ExamplePredictor() {
	match, err := shooter.Game{}.Start(game.Setup{Seed: 1, Seats: []game.Presence{game.Present, 0, 0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	match.Step(make([]game.Input, shooter.Seats), func(game.Event) {})
	view := &game.View{Step: 1}
	match.View(0, view)

	var predictor shooter.Predictor
	pending := []game.Input{shooter.InputRight, shooter.InputRight | shooter.InputFire}
	scene := predictor.Scene(game.Sight{View: view, Seat: 0, Pending: pending}, 1)
	fmt.Println("ship", scene.Ships[0].X, scene.Ships[0].Y)
	for _, sprite := range scene.Sprites {
		fmt.Println(sprite.Kind, sprite.X, sprite.Y)
	}
	// Output:
	// ship 70 72
	// bolt 88 72
}
