package shooter

import (
	"math"
	"testing"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/app/viewtest"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

func TestShipFollowsThePointerFromAClickUntilAKeyMovesIt(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Players: 1, Manual: true})
	s.Canvas = fieldSized()
	play := func(steps int, events ...input.Event) rules.Ship {
		s.Handle(events...)
		for range steps {
			s.Step(1)
			s.Draw()
		}
		return new(rules.Predictor).Scene(s.Frame.Sight, 1).Ships[0]
	}
	s.Step(60)
	if play(5, input.Event{Kind: input.Point, X: 900, Y: 600}); s.Held != 0 {
		t.Errorf("a mere movement of the mouse held %b", s.Held)
	}
	ship := play(90, input.Event{Kind: input.Click, X: 360, Y: 400}, input.Event{Kind: input.Press, Key: input.KeySpace})
	if math.Hypot(ship.X-180, ship.Y-200) > 7 || s.Held != 0 {
		t.Errorf("the ship is at %v, %v, with %b held", ship.X, ship.Y, s.Held)
	}
	if play(2, input.Event{Kind: input.Point, X: 1200, Y: 10}); s.Held != rules.InputUp|rules.InputRight {
		t.Errorf("%b is held, with the pointer at the top right", s.Held)
	}
	if play(1, input.Event{Kind: input.Press, Key: input.KeyDown}); s.Held != 0 {
		t.Errorf("%b is still held after an arrow key", s.Held)
	}
}

func TestAClickOnlyFiresForOneWhoFliesByTheKeys(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Players: 1, Manual: true})
	s.Step(90)
	s.Handle(input.Event{Kind: input.Point, X: 900, Y: 600}, input.Event{Kind: input.Press, Key: input.KeyW})
	s.Handle(input.Event{Kind: input.Click, Key: input.MouseLeft, X: 905, Y: 603})
	if s.Draw(); s.Held != 0 {
		t.Errorf("the click pulls the ship with %b", s.Held)
	}
	s.Handle(input.Event{Kind: input.Click, Key: input.MouseLeft, X: 600, Y: 500})
	if s.Draw(); s.Held == 0 {
		t.Error("a click elsewhere does not steer")
	}
}

func TestOnlyAKeyThatThePlayerFliesByStopsTheSteering(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Players: 1, Manual: true})
	s.Controls = []view.Control{{Input: rules.InputFire, Keys: []input.Key{input.KeyW}}, {Input: rules.InputUp, Keys: []input.Key{input.KeySpace}}}
	s.Step(90)
	s.Handle(input.Event{Kind: input.Click, X: 900, Y: 600}, input.Event{Kind: input.Press, Key: input.KeyW})
	if s.Draw(); s.Held == 0 {
		t.Error("the player's own key for firing stopped the steering")
	}
	s.Handle(input.Event{Kind: input.Press, Key: input.KeySpace})
	if s.Draw(); s.Held != 0 {
		t.Errorf("%b is still held after the player's own key for flying", s.Held)
	}
}
