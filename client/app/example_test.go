package app_test

import (
	"fmt"

	"github.com/sortie/sortie/client/app"
	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
)

// gauge is a view that shows how many records the room sends.
type gauge struct{}

func (gauge) Event(game.Event) {}

func (gauge) Draw(c *canvas.Canvas, frame *view.Frame) {
	c.Fill(canvas.Screen, canvas.Black)
	c.Fill(canvas.Rect{W: 100 * float64(frame.View.Len()), H: 40}, canvas.RGB(0x40c080))
	c.Text(fmt.Sprint("Step ", frame.Step()), 20, 80, canvas.Style{Size: 24, Color: canvas.White})
}

var gaugeGame = app.Game{
	Rules:   shooter.Game{},
	NewView: func(view.Host) view.View { return gauge{} },
	Controls: []view.Control{
		{Name: "Fire", Input: shooter.InputFire, Keys: []input.Key{input.KeySpace, input.PadA}},
	},
}

// This is the whole main function of a client.
func ExampleMain() {
	app.Main(gaugeGame)
}

// A view needs no window. This draws one frame as the client would, and reads two pixels.
func Example() {
	frame := view.Frame{Sight: game.Sight{View: new(game.View)}}
	frame.View.Add(1, 0)
	frame.View.Add(2, 0)

	c := canvas.New(canvas.Width, canvas.Height)
	gaugeGame.NewView(nil).Draw(c, &frame)

	picture := c.Image()
	fmt.Println(picture.At(199, 20), picture.At(200, 20))
	// Output: {64 192 128 255} {0 0 0 255}
}
