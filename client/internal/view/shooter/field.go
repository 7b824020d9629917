package shooter

import (
	"math"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// zoom is the number of canvas units in one of the field's.
const zoom = canvas.Width / rules.Width

// look is a kind's animation, and the number of steps that it lasts.
type look struct {
	loop  art.Animation
	steps float64
}

// looks covers all but ships, their shots and the boss.
var looks = map[rules.Kind]look{
	rules.KindSpreadUp: {art.Power, 40},
	rules.KindShield:   {art.Shield, 40},
	rules.KindLife:     {art.Life, 40},
	rules.KindBomb:     {art.Bomb, 10},
	rules.KindOrb:      {art.Orb, 18},
	rules.KindPellet:   {art.Pellet, 12},
	rules.KindDrone:    {art.Drone, 30},
	rules.KindWeaver:   {art.Weaver, 36},
	rules.KindDart:     {art.Dart, 1},
	rules.KindGunship:  {art.Gunship, 12},
	rules.KindLobber:   {art.Lobber, 12},
	rules.KindMine:     {art.Mine, 28},
	rules.KindRock:     {art.Rock, 130},
	rules.KindCarrier:  {art.Carrier, 36},
}

// at maps a point of the field to the canvas.
func (m *match) at(x, y float64) (float64, float64) { return x*zoom + m.dx, y*zoom + m.dy }

// drawField puts enemy shots over everything, so that no effect hides one.
func (m *match) drawField(c *canvas.Canvas, scene *rules.Scene, frame *view.Frame) {
	for _, sprite := range scene.Sprites {
		if sprite.Kind.Class() != rules.ClassEnemyShot {
			m.drawSprite(c, scene, sprite)
		}
	}
	m.particles.Draw(c, m.dx, m.dy)
	for seat := range scene.Ships {
		if seat != frame.Seat {
			m.drawShip(c, scene, seat, frame.Players[seat].Name)
		}
	}
	if frame.Seat >= 0 && frame.Seat < rules.Seats {
		m.drawShip(c, scene, frame.Seat, "")
	}
	for _, warning := range scene.Warnings {
		m.drawWarning(c, warning)
	}
	for _, sprite := range scene.Sprites {
		if sprite.Kind.Class() == rules.ClassEnemyShot {
			m.drawSprite(c, scene, sprite)
		}
	}
}

func (m *match) drawSprite(c *canvas.Canvas, scene *rules.Scene, sprite rules.Sprite) {
	x, y := m.at(sprite.X, sprite.Y)
	flash := canvas.White.Fade(0.6 * sprite.Flash)
	switch look, known := looks[sprite.Kind]; {
	case sprite.Kind == rules.KindBolt:
		c.Draw(shipOf(sprite.Seat).Bolt, x, y)
	case sprite.Kind == rules.KindDreadnought:
		drawBoss(c, scene, x, y, art.Fire.Fade(0.16*sprite.Flash)) // it is hit all the time, and must not strobe
	case sprite.Kind == rules.KindDart:
		c.DrawLit(look.loop.At(math.Atan2(-sprite.VY, -sprite.VX-1e-6)/(2*math.Pi)), x, y, 1, flash)
	case known:
		c.DrawLit(look.loop.At(scene.Time/look.steps+0.37*float64(sprite.ID%64)), x, y, 1, flash)
	default: // from a later release
		c.DrawLit(art.Mine[0], x, y, 1, flash)
	}
}

func drawBoss(c *canvas.Canvas, scene *rules.Scene, x, y float64, flash canvas.Color) {
	phase := min(max(scene.Boss.Phase, 1), len(art.BossCores))
	gape := float64(2+phase) * math.Sin(scene.Time*0.04*float64(phase))
	c.Draw(art.BossExhaust.At(scene.Time/12), x, y)
	c.DrawLit(art.BossJaws[0], x, y-gape, 1, flash)
	c.DrawLit(art.BossJaws[1], x, y+gape, 1, flash)
	c.DrawLit(art.BossHull, x, y, 1, flash)
	c.DrawLit(art.BossCores[phase-1].At(scene.Time*float64(phase)/48), x+art.BossCoreX, y, 1, flash)
}

// shieldEnding is the number of steps for which a shield flickers before it fails.
const shieldEnding = 45

func (m *match) drawShip(c *canvas.Canvas, scene *rules.Scene, seat int, name string) {
	ship, craft := scene.Ships[seat], shipOf(seat)
	if !ship.OnField {
		return
	}
	x, y := m.at(ship.X, ship.Y)
	c.DrawLit(craft.Exhaust.At(m.now*7), x, y, 0.8+0.12*ship.VX, canvas.Color{})
	c.Draw(craft.Hull(m.banks[seat]), x, y)
	if ship.Shield > 0 {
		strength := 1.0
		if ship.Shield < shieldEnding {
			strength = 0.55 + 0.45*math.Cos(float64(ship.Shield)*0.5)
		}
		c.DrawLit(craft.Shield.At(m.now*2), x, y, strength, canvas.Color{})
	}
	tag := ui.Small.Sized(13).In(craft.Color.Mix(ui.Ink, 0.55).Fade(0.85)).Aligned(canvas.Center)
	tag.Shadow = true
	c.Text(c.Fit(name, 120, tag), x, y-40, tag)
}

func (m *match) drawWarning(c *canvas.Canvas, warning rules.Warning) {
	x, y := m.at(warning.X, warning.Y)
	t := warning.Progress
	switch {
	case warning.Kind.Class() == rules.ClassEnemyShot:
		c.Glow(x, y, 8+14*t, art.Danger.Light().Fade(0.3+0.6*t))
	case canvas.Screen.Inset(4, 4).Contains(warning.X*zoom, warning.Y*zoom):
		radius := float64(warning.Kind.Size().W) * zoom / 2
		c.Ring(x, y, radius*(2.6-1.6*t), 2, art.Danger.Fade(t))
		c.Glow(x, y, radius*1.5*t, art.Danger.Light().Fade(0.7*t))
	case warning.Y < 0: // about to fall from above, where the player is not looking
		c.Shape(canvas.Polygon(-9, 0, 9, 0, 0, 13).Moved(x, 4+6*t), art.Danger.Fade(0.4+0.6*t))
	}
}
