package shooter

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

var field = canvas.Rect{W: rules.Width, H: rules.Height}

// ambush reports whether a warning is of an enemy that will come from where the
// players are not looking.
func ambush(w rules.Warning) bool {
	ahead := w.X >= rules.Width && w.Kind != rules.KindWyrmHead
	follower := w.Kind == rules.KindWyrmBody || w.Kind == rules.KindSnakeBody || w.Kind == rules.KindCore
	return w.Kind.Class() == rules.ClassEnemy && w.Kind != rules.KindShard && !field.Contains(w.X, w.Y) && !ahead && !follower
}

func (m *match) drawWarning(c *canvas.Canvas, w rules.Warning) {
	x, y := m.at(w.X, w.Y)
	t, size := w.Progress, w.Kind.Size()
	switch {
	case w.Kind == rules.KindRay || w.Kind == rules.KindPillar:
		m.drawSightLine(c, w, x, y)
	case w.Kind == rules.KindShard:
		c.DrawLit(art.Shard[0], x, y, 0.2+0.4*t, canvas.Color{})
	case w.Kind.Class() == rules.ClassEnemyShot:
		c.Glow(x, y, 8+12*t, art.Danger.Light().Fade(0.2+0.5*t))
	case ambush(w):
		m.drawArrow(c, w)
	case field.Contains(w.X, w.Y):
		radius := float64(size.W) * zoom / 2
		c.Ring(x, y, radius*(2.6-1.6*t), 2.5, art.Danger.Mix(canvas.White, 0.3).Fade(0.3+0.7*t))
		c.Glow(x, y, radius*1.5*t, art.Danger.Light().Fade(0.7*t))
	}
}

// drawSightLine marks out all that a laser is about to burn.
func (m *match) drawSightLine(c *canvas.Canvas, w rules.Warning, x, y float64) {
	size, t := w.Kind.Size(), w.Progress
	band := func(half, offset float64, color canvas.Color) {
		if length := float64(size.W) * zoom; w.Kind == rules.KindRay {
			c.Fill(canvas.Rect{X: x - length/2, Y: y + offset - half, W: length, H: 2 * half}, color)
		} else {
			c.Fill(canvas.Rect{X: x + offset - half, Y: y - rules.Height, W: 2 * half, H: canvas.Height}, color)
		}
	}
	flicker := 0.8 + 0.2*m.glare()*math.Sin(m.scene.Time*0.9)
	band(16, 0, art.Danger.Fade(0.06+0.14*t))
	band(1, 0, art.Danger.Mix(canvas.White, 0.25+0.5*t).Fade(flicker))
	band(0.5, 16+14*(1-t), art.Danger.Fade(0.8*t))
	band(0.5, -16-14*(1-t), art.Danger.Fade(0.8*t))
}

// drawArrow points in from the edge that an enemy will cross.
func (m *match) drawArrow(c *canvas.Canvas, w rules.Warning) {
	var pose canvas.Pose
	switch {
	case w.X < 0:
		pose.Angle = math.Pi
	case w.Y < 0:
		pose.Angle = -math.Pi / 2
	case w.Y >= rules.Height:
		pose.Angle = math.Pi / 2
	}
	margin := 22 + 4*math.Sin(m.scene.Time*0.3)
	if w.Kind == rules.KindWyrmHead {
		pose.Wide, pose.Tall, margin = 2, 2, 2*margin
	}
	x, y := min(max(w.X*zoom, margin), canvas.Width-margin), min(max(w.Y*zoom, margin), canvas.Height-margin)
	if w.Y < 0 {
		y += hudHeight
	}
	c.DrawPosed(art.Arrow, x, y, pose, 0.5+w.Progress, canvas.Color{})
}
