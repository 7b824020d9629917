// Package shooter draws the shooter and plays its sounds. All of both follows from
// the predicted scene, so a spectator, a late arrival and a replay get the same.
package shooter

import (
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// Game returns the shooter, ready for the client.
func Game() view.Game {
	return view.Game{
		Rules:    rules.Game{},
		Controls: controls,
		NewView:  func(host view.Host) view.View { return &match{host: host} },
		Emblem:   func(seat int) (*canvas.Sprite, canvas.Color) { return shipOf(seat).Portrait, shipOf(seat).Color },
		Sprites:  art.Sprites(),
		Linger:   2 * time.Second,
	}
}

var controls = []view.Control{
	{Name: "Move up", Label: "Move", Input: rules.InputUp, Keys: []input.Key{input.KeyW, input.KeyUp, input.StickUp, input.PadUp}},
	{Name: "Move left", Label: "Move", Input: rules.InputLeft, Keys: []input.Key{input.KeyA, input.KeyLeft, input.StickLeft, input.PadLeft}},
	{Name: "Move down", Label: "Move", Input: rules.InputDown, Keys: []input.Key{input.KeyS, input.KeyDown, input.StickDown, input.PadDown}},
	{Name: "Move right", Label: "Move", Input: rules.InputRight, Keys: []input.Key{input.KeyD, input.KeyRight, input.StickRight, input.PadRight}},
	{Name: "Fire", Label: "Fire, hold to charge", Input: rules.InputFire, Keys: []input.Key{input.KeySpace, input.PadA, input.MouseLeft}},
	{Name: "Rapid fire", Input: rules.InputRapid, Keys: []input.Key{input.KeyLeftShift, input.KeyZ, input.PadX, input.MouseMiddle}, Automatic: true},
	{Name: "Pod", Input: rules.InputPod, Keys: []input.Key{input.KeyE, input.KeyX, input.PadB, input.MouseRight}},
}

// shipOf returns a seat's ship, whatever number a room sends.
func shipOf(seat int) *art.Ship { return art.Ships[uint(seat)%uint(len(art.Ships))] }

// match is the picture of one match: the predicted scene, and the effects that
// only this player's screen knows of.
type match struct {
	host      view.Host
	predictor rules.Predictor
	// scene and frame are what is being drawn. They are nil between frames.
	scene *rules.Scene
	frame *view.Frame
	// now is the number of seconds drawn.
	now float64
	// begun is set once a frame has been.
	begun bool

	effects
	wreck wreck
	mouse mouse
	heard heard
	hud   hud
	// standing is what the results need of the last frame.
	standing standing
}

// Event does nothing: the scene tells all.
func (m *match) Event(game.Event) {}

func (m *match) Draw(c *canvas.Canvas, frame *view.Frame) {
	scene := m.predictor.Scene(frame.Sight, frame.Fraction)
	m.show(c, scene, frame)
	m.standing.note(scene, frame.View)
}

func (m *match) show(c *canvas.Canvas, scene *rules.Scene, frame *view.Frame) {
	m.scene, m.frame = scene, frame
	m.now += frame.Elapsed.Seconds()
	m.steer()
	m.animate()
	m.listen()

	themeOf(scene).scenery.Draw(c, scene.Scroll*zoom, m.speed*zoom, scene.Time)
	if m.crowded() {
		m.drawAct(c)
	}
	m.drawSprites(c, underTerrain)
	m.drawTerrain(c)
	m.drawHUD(c) // behind all that moves, so that it hides no danger
	m.drawField(c)
	m.drawOutcome(c)
	m.scene, m.frame, m.begun = nil, nil, true
}

// own returns this player's ship, or nil for a spectator.
func (m *match) own() *rules.Ship {
	if m.frame.Seat < 0 || m.frame.Seat >= rules.Seats {
		return nil
	}
	return &m.scene.Ships[m.frame.Seat]
}
