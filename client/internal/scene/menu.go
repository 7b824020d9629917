package scene

import (
	"math"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
)

// menu is the title screen.
type menu struct {
	*Shell
	form ui.Form
}

func newMenu(s *Shell) *menu {
	m := &menu{Shell: s}
	for i, button := range []*ui.Button{
		{Label: "Singleplayer", Press: func() { s.show(newSoloSetup(s)) }},
		{Label: "Multiplayer", Press: func() { s.show(newAddress(s)) }},
		{Label: "Options", Press: func() { s.show(newOptions(s)) }},
		{Label: "Quit", Press: func() { s.quit = true }},
	} {
		button.Rect = canvas.Rect{X: 470, Y: 340 + 72*float64(i), W: 340, H: 56}
		m.form.Widgets = append(m.form.Widgets, button)
	}
	return m
}

func (s *Shell) showMenu() { s.show(newMenu(s)) }

func (m *menu) title() string { return "Menu" }

func (m *menu) handle(e input.Event) { m.form.Handle(e) }

func (m *menu) draw(c *canvas.Canvas) {
	m.drawSky(c)
	for i, place := range []canvas.Point{{X: 330, Y: 440}, {X: 215, Y: 365}, {X: 225, Y: 525}, {X: 110, Y: 450}} {
		ship, phase := art.Ships[i], m.now*0.9+1.7*float64(i)
		x, y := place.X+14*math.Sin(phase*0.6), place.Y+14*math.Sin(phase)
		c.Fade(canvas.Rect{X: x - 260, Y: y - 1.5, W: 225, H: 3}, canvas.Color{}, ship.Color.Light().Fade(0.5))
		c.Draw(ship.Exhaust.At(m.now*7), x, y)
		c.Draw(ship.Hull(0.5*math.Cos(phase)), x, y)
	}
	c.Draw(art.Logo, canvas.Width/2, 160)
	tagline := ui.Caption.Sized(16).Aligned(canvas.Center)
	tagline.Tracking, tagline.Shadow = 6, true
	c.Text("FLY TOGETHER. COME HOME TOGETHER.", canvas.Width/2, 268, tagline)
	m.form.Draw(c, m.now)
	ui.Hints(c, ui.Hint{Key: "↑ ↓", Does: "Choose"}, ui.Hint{Key: "Enter", Does: "Select"}, ui.Hint{Key: "F11", Does: "Full screen"})
	version := ui.Small.Sized(13).In(ui.Faint).Aligned(canvas.Right)
	c.Text(c.Fit(m.config.Version, 300, version), canvas.Width-18, canvas.Height-30, version)
}
