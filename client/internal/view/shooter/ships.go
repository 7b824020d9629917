package shooter

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// shieldEnding is the number of steps for which a shield flickers before it fails.
const shieldEnding = 45

// nose is how far ahead of its centre a ship gathers its charge, in canvas units.
const nose = 48

func (m *match) drawShip(c *canvas.Canvas, seat int) {
	ship, craft := &m.scene.Ships[seat], shipOf(seat)
	if !ship.OnField {
		return
	}
	x, y := m.at(ship.X, ship.Y)
	c.Fade(canvas.Rect{X: x - 150, Y: y - 1.5, W: 116, H: 3}, canvas.Color{}, craft.Color.Light().Fade(0.2+0.1*float64(ship.Speed)))
	c.DrawLit(craft.Exhaust.At(m.now*7), x, y, 0.8+0.12*ship.VX, canvas.Color{})
	c.Draw(craft.Hull(m.banks[seat]), x, y)
	if ship.Charge > minCharge {
		m.drawCharge(c, x+nose, y, ship.Charge, craft.Color)
	}
	if ship.Pod.OnField {
		podX, podY := m.at(ship.Pod.X, ship.Pod.Y)
		c.Draw(craft.Pod.At(m.now*3), podX, podY)
	}
	if ship.Shield > 0 {
		strength := 1.0
		if ship.Shield < shieldEnding {
			strength = 0.55 + 0.45*math.Cos(float64(ship.Shield)*0.5*m.glare())
		}
		c.DrawLit(craft.Shield.At(m.now*2), x, y, strength, canvas.Color{})
	}
	if seat == m.frame.Seat { // the only part that can be hit
		c.Shape(canvas.Symmetric(7, 0, 0, 5.5, -7, 0).Moved(x, y), ui.Night)
		c.Shape(canvas.Symmetric(4.6, 0, 0, 3.4, -4.6, 0).Moved(x, y), craft.Color.Mix(canvas.White, 0.75))
		if ship.Shield > 0 {
			c.Shape(canvas.Polygon(-7, 0, 7, 0, 0, 9).Moved(x, y-48+2*math.Sin(m.now*7)), craft.Color)
		}
		return
	}
	if m.tagHidden(seat) {
		return
	}
	tag := ui.Small.Sized(12).In(craft.Color.Mix(ui.Ink, 0.4).Fade(0.75)).Aligned(canvas.Center)
	tag.Shadow = true
	c.Text(c.Fit(m.frame.Players[seat].Name, 110, tag), x, y-31, tag)
}

// tagHidden reports whether a ship's name would run into that of one drawn over it.
func (m *match) tagHidden(seat int) bool {
	ship := &m.scene.Ships[seat]
	for i, other := range m.scene.Ships {
		if i > seat && i != m.frame.Seat && other.OnField && math.Abs(other.X-ship.X) < 28 && math.Abs(other.Y-ship.Y) < 7 {
			return true
		}
	}
	return false
}

// minCharge is the charge that a tap of the button stays under.
const minCharge = 0.25

// drawCharge draws light falling into a star, with a ring for each whole level.
func (m *match) drawCharge(c *canvas.Canvas, x, y, charge float64, color canvas.Color) {
	light := color.Mix(canvas.White, 0.35).Light()
	for i := range 7 {
		t := math.Mod(m.now*2.2+0.37*float64(i), 1)
		sin, cos := math.Sincos(2.4*float64(i) + m.now)
		far, near := 46*(1-t)+8, 38*(1-t)
		c.Line(x+cos*far, y+sin*far, x+cos*near, y+sin*near, 1.4, light.Fade(t))
	}
	c.Glow(x, y, 16+10*charge+2*math.Sin(m.now*24), color.Light())
	c.Glow(x, y, 6+4*charge, canvas.White.Light())
	for level := range min(int(charge), rules.MaxPower) {
		c.Ring(x, y, 15+5*float64(level), 1.3, light.Fade(0.8))
	}
}

func (m *match) drawPlayerShot(c *canvas.Canvas, s *rules.Sprite, x, y float64) {
	arms, pose := &shipOf(s.Seat).Arms, heading(s.VX, s.VY)
	picture := arms.Bolt
	switch s.Kind {
	case rules.KindSpark:
		picture = arms.Spark
	case rules.KindLance:
		picture = arms.Lance
	case rules.KindRipple:
		picture, pose = arms.Ripple, heading(s.VX, 0)
	case rules.KindMissile:
		picture = arms.Missile
	case rules.KindBeam:
		picture = arms.Beams[min(max(s.Level, 1), len(arms.Beams))-1].At(m.scene.Time / 8)
	}
	opacity := 1.0
	if m.own() != nil && s.Seat != m.frame.Seat && s.Kind != rules.KindBeam {
		opacity = 0.8 // a friend's fire should not fill the eye
	}
	c.DrawPosed(picture, x, y, pose, opacity, canvas.Color{})
}
