package shooter

import (
	"fmt"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

const (
	bannerSeconds = 2.4
	// maxLifeIcons is the most lives shown as ships. More are shown as a number.
	maxLifeIcons = 3
)

var figures = canvas.Style{Face: canvas.Display, Size: 23, Color: ui.Ink, Tracking: 0.5, Shadow: true}

// banner is an announcement across the field.
type banner struct {
	title, detail string
	color         canvas.Color
	since         float64
}

func (m *match) drawHUD(c *canvas.Canvas, scene *rules.Scene, frame *view.Frame) {
	card := canvas.Rect{X: 14, Y: 10, W: 252, H: 58}
	for seat, ship := range scene.Ships {
		if ship.Presence != game.Vacant {
			drawCard(c, card, scene, frame, seat)
			card.X += card.W + 10
		}
	}
	drawProgress(c, scene)
	if scene.Boss.MaxHealth > 0 {
		m.drawBossBar(c, scene)
	}
	if age := m.now - m.banner.since; m.banner.title != "" && age < bannerSeconds {
		m.banner.draw(c, 160, 46, min(age*5, (bannerSeconds-age)*2.5, 1))
	}
}

func (m *match) drawOutcome(c *canvas.Canvas, scene *rules.Scene) {
	switch scene.Outcome {
	case game.Won:
		banner{title: "VICTORY", detail: "THE SECTOR IS CLEAR", color: ui.Good}.draw(c, 330, 84, min(m.ending*2, 1))
	case game.Lost:
		banner{title: "GAME OVER", detail: "NO SHIPS LEFT", color: ui.Bad}.draw(c, 330, 84, min(m.ending*2, 1))
	}
}

// drawCard draws one player's part of the scoreboard.
func drawCard(c *canvas.Canvas, r canvas.Rect, scene *rules.Scene, frame *view.Frame, seat int) {
	ship, craft, who := scene.Ships[seat], shipOf(seat), frame.Players[seat]
	edge := craft.Color.Fade(0.25)
	if seat == frame.Seat {
		edge = craft.Color.Fade(0.75)
	}
	c.Panel(r, 10, ui.Night.Fade(0.45), ui.Night.Fade(0.3), edge)
	name := ui.Strong.Sized(15).In(craft.Color.Mix(ui.Ink, 0.35))
	left, right, upper, lower := r.X+14, r.Right()-12, r.Y+16, r.Y+40
	c.Text(c.Fit(who.Name, r.W-106, name), left, upper, name)
	if frame.Online && ship.Presence == game.Present {
		ui.Latency(c, who.Latency, right, upper)
	}
	c.Text(ui.Thousands(ship.Score), left, lower, figures)

	status := ui.Caption.Sized(12).Aligned(canvas.Right)
	switch {
	case ship.Presence == game.Absent:
		status.Tracking = 0.5
		c.Text("RECONNECTING", right, lower, status.In(ui.Warn))
	case scene.Endless:
		c.Draw(craft.Icon, right-38, lower)
		c.Text("∞", right, lower-1, ui.Strong.Aligned(canvas.Right))
	case ship.Lives <= 0:
		c.Text("DOWN", right, lower, status.In(ui.Bad))
	case ship.Lives > maxLifeIcons:
		width := c.Text(fmt.Sprintf("×%d", ship.Lives), right, lower, ui.Strong.Sized(17).Aligned(canvas.Right))
		c.Draw(craft.Icon, right-width-20, lower)
	default:
		for i := range ship.Lives {
			c.Draw(craft.Icon, right-14-31*float64(i), lower)
		}
	}
	segment := (r.W - 28) / rules.MaxPower
	for i := range min(ship.Power, rules.MaxPower) {
		c.Fill(canvas.Rect{X: left + float64(i)*segment, Y: r.Bottom() - 2, W: segment - 5, H: 3}, craft.Color)
	}
}

func drawProgress(c *canvas.Canvas, scene *rules.Scene) {
	const right = canvas.Width - 18
	style := figures.Sized(20).Aligned(canvas.Right)
	switch {
	case scene.Endless:
		c.Text("PRACTICE", right, 28, style)
	case scene.Boss.MaxHealth > 0:
		c.Text("FINAL BATTLE", right, 28, style.In(ui.Bad))
	case scene.Stage.Number > 0:
		c.Text(fmt.Sprintf("STAGE %d / %d", scene.Stage.Number, scene.Stage.Count), right, 28, style)
		const width = 140
		track := canvas.Rect{X: right - width, Y: 45, W: width, H: 4}
		c.Fill(track, ui.Faint.Fade(0.5))
		track.W *= scene.Stage.Progress
		c.Fill(track, ui.Accent)
	}
}

func (m *match) drawBossBar(c *canvas.Canvas, scene *rules.Scene) {
	frame := canvas.Rect{X: 340, Y: canvas.Height - 34, W: 600, H: 18}
	label := ui.Caption.In(ui.Ink)
	label.Shadow = true
	c.Text("DREADNOUGHT", frame.X+4, frame.Y-13, label)
	c.Text(fmt.Sprintf("PHASE %d", scene.Boss.Phase), frame.Right(), frame.Y-13, label.Aligned(canvas.Right))
	c.Panel(frame, 5, ui.Night.Fade(0.7), ui.Night.Fade(0.7), ui.Bad.Fade(0.7))
	trail, health := frame.Inset(5, 4), frame.Inset(5, 4)
	trail.W *= m.bossTrail
	health.W *= min(bossHealth(scene), m.bossTrail)
	c.Fill(trail, ui.Ink.Fade(0.8))
	c.Fade(health, art.Danger, art.Fire)
}

func (b banner) draw(c *canvas.Canvas, y, size, opacity float64) {
	const mid = canvas.Width / 2
	band := func(top, height float64, color canvas.Color) {
		c.Fade(canvas.Rect{X: mid - 420, Y: top, W: 420, H: height}, canvas.Color{}, color.Fade(opacity))
		c.Fade(canvas.Rect{X: mid, Y: top, W: 420, H: height}, color.Fade(opacity), canvas.Color{})
	}
	top, height := y-size*0.72, size*1.3+32
	band(top, height, ui.Night.Mix(b.color, 0.15).Fade(0.5))
	band(top, 2, b.color)
	band(top+height, 2, b.color)
	title := ui.Title.Sized(size).Aligned(canvas.Center).In(b.color.Mix(canvas.White, 0.6).Fade(opacity))
	title.Tracking = size * (0.1 + 0.25*(1-opacity))
	c.Text(b.title, mid, y, title)
	c.Text(b.detail, mid, y+size*0.5+14, ui.Caption.Sized(15).Aligned(canvas.Center).In(ui.Ink.Fade(opacity)))
}
