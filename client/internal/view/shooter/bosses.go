package shooter

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// drawBoss draws a thing if it is the body of a boss, and reports whether it was.
func (m *match) drawBoss(c *canvas.Canvas, s *rules.Sprite, phase int, x, y float64, light canvas.Color) bool {
	time, pace := m.scene.Time, float64(1+phase)
	switch s.Kind {
	case rules.KindDreadnought:
		gape := 2 + (1+pace)*math.Sin(time*0.04*pace) + 8*s.Windup
		c.Draw(art.DreadnoughtExhaust.At(time/12), x, y)
		c.DrawLit(art.DreadnoughtJaws[phase][0], x, y-gape, 1, light)
		c.DrawLit(art.DreadnoughtJaws[phase][1], x, y+gape, 1, light)
		c.DrawLit(art.Dreadnought[phase], x, y, 1, light)
	case rules.KindWyrmHead:
		c.DrawPosed(art.WyrmHead[phase].At(time/40), x, y, heading(-s.VX, -s.VY), 1, light)
	case rules.KindWyrmBody:
		m.drawTail(c, s)
		c.DrawPosed(art.WyrmCoil[phase], x, y, heading(-s.VX, -s.VY), 1, light)
	case rules.KindWarden:
		if s == m.find(rules.KindWarden) { // a damaged view may have thousands
			m.drawTethers(c, x, y, art.Temper(phase))
		}
		c.DrawLit(art.WardenWheel.At(time*pace/30), x, y, 1, light)
		c.DrawLit(art.Warden[phase], x, y, 1, light)
		dx, dy := m.towardPrey(s)
		gaze := 10 / max(math.Hypot(dx, dy), 40)
		c.Draw(art.WardenPupil[phase], x+dx*gaze, y+dy*gaze)
	default:
		return false
	}
	return true
}

// drawTail joins the core to a coil of the Wyrm, if that is the nearest.
func (m *match) drawTail(c *canvas.Canvas, coil *rules.Sprite) {
	core := m.find(rules.KindCore)
	if core == nil {
		return
	}
	gap := func(s *rules.Sprite) float64 { return math.Hypot(s.X-core.X, s.Y-core.Y) }
	for i := range m.scene.Sprites {
		if s := &m.scene.Sprites[i]; s.Kind == rules.KindWyrmBody && gap(s) < gap(coil) {
			return
		}
	}
	if gap(coil) > 90 { // the rest has already set out on another pass
		return
	}
	for _, t := range [...]float64{0.8, 0.45} {
		x, y := m.at(coil.X+(core.X-coil.X)*t, coil.Y+(core.Y-coil.Y)*t)
		pose := heading(core.X-coil.X, core.Y-coil.Y)
		pose.Wide, pose.Tall = 1-0.55*t, 1-0.55*t
		c.DrawPosed(art.WyrmCoil[phaseOf(m.scene)], x, y, pose, 1, canvas.Color{})
	}
}

// drawTethers draws the field that holds the Warden's shields and core to its hub
// at x, y.
func (m *match) drawTethers(c *canvas.Canvas, x, y float64, color canvas.Color) {
	for i := range m.scene.Sprites {
		s := &m.scene.Sprites[i]
		if s.Kind != rules.KindPlate && s.Kind != rules.KindCore {
			continue
		}
		toX, toY := m.at(s.X, s.Y)
		const links, reach = 12, 400
		if math.Hypot(toX-x, toY-y) > reach {
			continue
		}
		var lastX, lastY float64
		for link := links / 3; link <= links; link++ {
			t, wave := float64(link)/links, 0.022*math.Sin(2.3*float64(link)+m.scene.Time*0.3+float64(s.ID))
			nextX, nextY := x+(toX-x)*t-(toY-y)*wave, y+(toY-y)*t+(toX-x)*wave
			if link > links/3 {
				c.Line(lastX, lastY, nextX, nextY, 2, color.Light().Fade(0.5))
			}
			lastX, lastY = nextX, nextY
		}
	}
}
