package game_test

import (
	"fmt"

	"github.com/sortie/sortie/pkg/game"
)

func ExampleView() {
	view := game.View{Step: 100}
	view.Add(7, 400, 90, 640, -2) // set out at step 90 from x=640, at -2 a step; gone at step 400
	view.Add(3, 0, 1500)          // a score, which stays until it is changed or left out
	view.Add(5, 100, 0, 0, 0)     // already gone

	for i := range view.Len() {
		fmt.Printf("%+v\n", view.At(i))
	}
	// Output:
	// {ID:3 Until:0 Fields:[1500]}
	// {ID:7 Until:400 Fields:[90 640 -2]}
}

func ExampleInfo_Resolve() {
	info := game.Info{Name: "race", Options: []game.Option{
		{Key: "laps", Default: "3", Min: 1, Max: 9},
		{Key: "track", Default: "oval", Choices: []string{"oval", "eight"}},
	}}
	for _, given := range []game.Options{{"laps": "5"}, {"laps": "50"}, {"track": "moon"}, {"lap": "5"}} {
		fmt.Println(info.Resolve(given))
	}
	// Output:
	// map[laps:5 track:oval] <nil>
	// map[] option laps is "50", but must be a whole number from 1 to 9
	// map[] option track is "moon", but must be one of oval, eight
	// map[] race has no option "lap"; it has laps, track
}
