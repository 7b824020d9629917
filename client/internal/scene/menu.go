package scene

import (
	"image"
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/ui"
)

// menu is the title screen.
type menu struct {
	*Shell
	form   ui.Form
	parade parade
}

func newMenu(s *Shell) *menu {
	m := &menu{Shell: s}
	for i, button := range []*ui.Button{
		{Label: "Singleplayer", Press: func() { s.show(newSoloSetup(s)) }},
		{Label: "Multiplayer", Press: s.showHubs},
		{Label: "Options", Press: s.showOptions},
		{Label: "Quit", Press: func() { s.quit = true }},
	} {
		button.Rect = canvas.Rect{X: 470, Y: 340 + 72*float64(i), W: 340, H: 56}
		m.form.Widgets = append(m.form.Widgets, button)
	}
	return m
}

func (s *Shell) showMenu() { s.show(newMenu(s)) }

func (m *menu) title() string { return "Menu" }

func (m *menu) handle(e input.Event) { m.form.Handle(m.desk, e) }

// drawLogo fades the name in as the program starts, and now and then passes a glint over it.
func (m *menu) drawLogo(c *canvas.Canvas) {
	const x, y, period = canvas.Width / 2, 160, 6
	shown := min(m.now/0.9, 1)
	c.DrawLit(art.Logo, x, y-24*(1-shown)*(1-shown), shown, canvas.Color{})
	if glint := 900 * math.Mod(m.now-1, period); m.now > 1 && glint < canvas.Width {
		for row := y - 56.0; row < y+56; row += 4 {
			for _, width := range []float64{70, 26} {
				c.Within(canvas.Rect{X: glint - width/2 - 0.4*row, Y: row, W: width, H: 4}, func() { c.DrawLit(art.Logo, x, y, 0.16, canvas.White) })
			}
		}
	}
	tagline := ui.Caption.Sized(16).In(ui.Muted.Fade(min(max(m.now-0.5, 0), 1))).Aligned(canvas.Center)
	tagline.Tracking, tagline.Shadow = 6, true
	c.Text("FLY TOGETHER. COME HOME TOGETHER.", x, 268, tagline)
}

// Icon returns the picture that the window is known by.
func Icon() *image.RGBA {
	c := canvas.New(canvas.Width/2, canvas.Height/2)
	c.Fill(canvas.Screen, ui.Night)
	c.Glow(64, 64, 80, ui.Accent.Light().Fade(0.35))
	c.Shape(canvas.Symmetric(52, 0, -4, 13, -34, 44, -48, 44, -34, 12, -44, 0).Moved(64, 64), ui.Ink)
	c.Shape(canvas.Symmetric(30, 0, 0, 7, -16, 0).Moved(64, 64), ui.Accent.Shade(0.7))
	return c.Image().SubImage(image.Rect(0, 0, 64, 64)).(*image.RGBA)
}

func (m *menu) draw(c *canvas.Canvas) {
	m.drawSky(c)
	m.parade.draw(c, m.now, m.elapsed.Seconds())
	m.drawLogo(c)
	m.form.Draw(c, m.desk)
	m.desk.Hints(c, ui.HintChoose, ui.HintConfirm("Select"), ui.Hint{Does: "Full screen", Keys: []input.Key{input.KeyF11}})
	version := ui.Small.Sized(13).In(ui.Faint).Aligned(canvas.Right)
	c.Text(c.Fit(m.config.Version, 300, version), canvas.Width-18, canvas.Height-30, version)
}
