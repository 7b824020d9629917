// Package shooter draws the shooter.
package shooter

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// Game returns the shooter, ready for the client.
func Game() view.Game {
	return view.Game{
		Rules: rules.Game{},
		Controls: []view.Control{
			{Name: "Move up", Label: "Move", Input: rules.InputUp, Keys: []input.Key{input.KeyW, input.KeyUp, input.StickUp, input.PadUp}},
			{Name: "Move left", Label: "Move", Input: rules.InputLeft, Keys: []input.Key{input.KeyA, input.KeyLeft, input.StickLeft, input.PadLeft}},
			{Name: "Move down", Label: "Move", Input: rules.InputDown, Keys: []input.Key{input.KeyS, input.KeyDown, input.StickDown, input.PadDown}},
			{Name: "Move right", Label: "Move", Input: rules.InputRight, Keys: []input.Key{input.KeyD, input.KeyRight, input.StickRight, input.PadRight}},
			{Name: "Fire", Input: rules.InputFire, Keys: []input.Key{input.KeySpace, input.PadA}, Automatic: true},
		},
		NewView: func(view.Host) view.View { return new(match) },
		Emblem:  func(seat int) (*canvas.Sprite, canvas.Color) { return shipOf(seat).Portrait, shipOf(seat).Color },
		Sprites: sprites(),
	}
}

func sprites() []*canvas.Sprite {
	var all []*canvas.Sprite
	for _, ship := range art.Ships {
		all = slices.Concat(all, ship.Banks[:], ship.Exhaust, ship.Shield, art.Animation{ship.Bolt, ship.Icon, ship.Portrait})
	}
	for _, kind := range rules.Kinds() {
		all = append(all, looks[kind].loop...)
	}
	return slices.Concat(all, art.BossExhaust, art.BossJaws[:], art.Animation{art.BossHull}, slices.Concat(art.BossCores[:]...))
}

// shipOf returns a seat's ship, whatever number a room sends.
func shipOf(seat int) *art.Ship { return art.Ships[uint(seat)%uint(len(art.Ships))] }

// match is the picture of one match: the predicted scene, and the effects that
// only this player's screen knows of.
type match struct {
	predictor rules.Predictor
	particles art.Particles
	banner    banner
	// now is the number of seconds drawn.
	now float64
	// quake is how far the picture shakes, and dx, dy where that has put it.
	quake, dx, dy float64
	// banks holds each ship's roll, which follows its climb smoothly.
	banks [rules.Seats]float64
	// bossTrail follows the boss's share of health, to show what was just lost.
	bossTrail float64
	// ending is the number of seconds since the outcome was known.
	ending float64
}

func (m *match) Event(event game.Event) {
	switch {
	case event.Kind == rules.EventWave && len(event.Args) >= 2:
		m.banner = banner{fmt.Sprintf("WAVE %d", event.Args[0]), fmt.Sprintf("OF %d", event.Args[1]), ui.Accent, m.now}
	case event.Kind == rules.EventBoss && len(event.Args) >= 1 && event.Args[0] == 1:
		m.banner = banner{"WARNING", "A DREADNOUGHT IS CLOSING IN", art.Danger, m.now}
	case event.Kind == rules.EventBoss && len(event.Args) >= 1 && event.Args[0] > 1:
		m.quake = max(m.quake, 7)
	}
}

func (m *match) Draw(c *canvas.Canvas, frame *view.Frame) {
	scene := m.predictor.Scene(frame.Sight, frame.Fraction)
	m.animate(scene, frame)
	art.Space(c, scene.Time*7)
	m.drawHUD(c, scene, frame) // behind the field, so that it hides no danger
	m.drawField(c, scene, frame)
	m.drawOutcome(c, scene)
}
