package shooter

import (
	"fmt"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// hud is what the scoreboard and the announcements remember.
type hud struct {
	// bossTrail follows the boss's share of health, to show what was just lost.
	bossTrail float64
	// caption is the last that the stage gave, which fades in and out.
	caption        string
	captionOpacity float64
	// ending is the number of seconds since the outcome was known.
	ending float64
}

var (
	figures = canvas.Style{Face: canvas.Display, Size: 21, Color: ui.Ink, Tracking: 0.5, Shadow: true}
	legend  = canvas.Style{Face: canvas.Bold, Size: 12, Color: ui.Ink, Tracking: 1.2, Shadow: true}
	unlit   = ui.Faint.Fade(0.45)
)

// hudHeight is how far down the scoreboard reaches.
const hudHeight = 62

// maxLifeIcons is the most lives shown as ships. More are shown as a number.
const maxLifeIcons = 3

var weaponIcons = [...]*art.Pickup{
	rules.WeaponCannon: art.Cannon, rules.WeaponSpread: art.Spread, rules.WeaponLaser: art.Lance, rules.WeaponWave: art.Wave,
}

func (m *match) drawHUD(c *canvas.Canvas) {
	card := canvas.Rect{X: 10, Y: 6, W: 268, H: hudHeight - 6}
	for seat, ship := range m.scene.Ships {
		if ship.Presence != game.Vacant {
			m.drawCard(c, card, seat)
			card.X += card.W + 8
		}
	}
	m.drawProgress(c)
	m.drawBossBar(c)
}

// drawCard draws one player's part of the scoreboard.
func (m *match) drawCard(c *canvas.Canvas, r canvas.Rect, seat int) {
	ship, craft, who := &m.scene.Ships[seat], shipOf(seat), m.frame.Players[seat]
	edge := craft.Color.Fade(0.25)
	if seat == m.frame.Seat {
		edge = craft.Color.Fade(0.85)
	}
	c.Panel(r, 9, ui.Night.Mix(craft.Color, 0.08).Fade(0.74), ui.Night.Fade(0.62), edge)
	left, right, upper, middle, lower := r.X+12, r.Right()-11, r.Y+12, r.Y+31, r.Y+47
	name := ui.Strong.Sized(13).In(craft.Color.Mix(ui.Ink, 0.35))
	c.Text(c.Fit(who.Name, 92, name), left, upper, name)
	switch {
	case who.Bot:
		c.Text("BOT", left+158, upper, legend.Sized(10).In(ui.Muted).Aligned(canvas.Right))
	case m.frame.Online && ship.Presence == game.Present:
		ui.Latency(c, who.Latency, left+166, upper)
	}
	m.drawLives(c, ship, craft, right, upper+1)

	width := c.Text(ui.Thousands(ship.Score), left, middle, figures)
	if ship.Multiplier > 1 {
		heat := ui.Warn.Mix(art.Fire, float64(ship.Multiplier-2)/3)
		c.Text(fmt.Sprint("×", ship.Multiplier), left+width+7, middle, figures.Sized(17).In(heat))
	}
	if ship.Presence == game.Absent {
		c.Text("RECONNECTING", right, middle+2, legend.Sized(11).In(ui.Warn).Aligned(canvas.Right))
	} else {
		drawUpgrades(c, ship, right, middle+1)
	}

	const segment = 46
	for level := range rules.MaxPower {
		color := craft.Color
		if ship.Charge >= float64(level+1) {
			color = color.Mix(canvas.White, 0.6)
		}
		gauge(c, canvas.Rect{X: left + float64(level*segment), Y: lower - 2, W: segment - 3, H: 4}, ship.Charge-float64(level), color)
	}
	if ship.Chain > 1 {
		c.Text(fmt.Sprint("CHAIN ", ship.Chain), right-32, lower, legend.Sized(9).In(ui.Warn).Aligned(canvas.Right))
		gauge(c, canvas.Rect{X: right - 28, Y: lower - 2, W: 24, H: 4}, ship.ChainLeft, ui.Warn)
	}
}

func (m *match) drawLives(c *canvas.Canvas, ship *rules.Ship, craft *art.Ship, right, y float64) {
	count := ui.Strong.Sized(15).Aligned(canvas.Right)
	switch {
	case m.scene.Endless:
		c.Draw(craft.Icon, right-c.Text("∞", right, y, count)-15, y)
	case ship.Lives <= 0:
		c.Text("DOWN", right, y, legend.In(ui.Bad).Aligned(canvas.Right))
	case ship.Lives > maxLifeIcons:
		c.Draw(craft.Icon, right-c.Text(fmt.Sprint("×", ship.Lives), right, y, count)-15, y)
	default:
		for i := range ship.Lives {
			c.Draw(craft.Icon, right-10-24*float64(i), y)
		}
	}
}

// drawUpgrades draws the gun, missiles and speed, each as an icon and a stack of pips.
func drawUpgrades(c *canvas.Canvas, ship *rules.Ship, right, y float64) {
	for i, upgrade := range [...]struct {
		*art.Pickup
		level, most int
	}{
		{weaponIcons[int(ship.Weapon)%len(weaponIcons)], ship.Power, rules.MaxPower},
		{art.Homing, ship.Missiles, rules.MaxMissiles},
		{art.Speed, ship.Speed, rules.MaxSpeed},
	} {
		x, opacity := right-84+33*float64(i), 1.0
		if i > 0 && upgrade.level == 0 {
			opacity = 0.3
		}
		c.DrawLit(upgrade.Icon, x, y, opacity, canvas.Color{})
		for pip := range upgrade.most {
			gauge(c, canvas.Rect{X: x + 11, Y: y + 3 - 5*float64(pip), W: 7, H: 3}, float64(upgrade.level-pip), upgrade.Color)
		}
	}
}

// gauge draws a bar that is filled to a share of its width.
func gauge(c *canvas.Canvas, r canvas.Rect, share float64, color canvas.Color) {
	c.Fill(r, unlit)
	if r.W *= min(share, 1); share > 0 {
		c.Fill(r, color)
	}
}

func (m *match) drawProgress(c *canvas.Canvas) {
	r, stage := canvas.Rect{X: 1114, Y: 6, W: 156, H: hudHeight - 6}, m.scene.Stage
	accent := themeOf(m.scene).scenery.Accent
	title, detail := fmt.Sprintf("STAGE %d / %d", stage.Number, stage.Count), strings.ToUpper(stage.Difficulty)
	style := figures.Sized(17).Aligned(canvas.Center)
	switch {
	case m.scene.Endless:
		title, detail = "PRACTICE", "ENDLESS SWARM"
	case stage.Number == 0:
		return
	case stage.Count == 1:
		title, style = strings.ToUpper(stage.Title), style.Sized(14)
	}
	c.Panel(r, 9, ui.Night.Fade(0.74), ui.Night.Fade(0.62), accent.Fade(0.25))
	c.Text(c.Fit(title, r.W-12, style), r.MidX(), r.Y+16, style)
	c.Text(c.Fit(detail, r.W-16, legend.Sized(10)), r.MidX(), r.Y+34, legend.Sized(10).In(ui.Muted).Aligned(canvas.Center))
	if !m.scene.Endless {
		gauge(c, canvas.Rect{X: r.X + 12, Y: r.Y + 45, W: r.W - 38, H: 4}, stage.Progress, accent)
		c.Disc(r.Right()-19, r.Y+47, 4, art.Danger)
	}
}

func (m *match) drawBossBar(c *canvas.Canvas) {
	boss := m.scene.Boss
	health := min(max(float64(boss.Health)/float64(max(boss.MaxHealth, 1)), 0), 1)
	if m.approach(&m.hud.bossTrail, health, 2.5); boss.MaxHealth == 0 {
		return
	}
	r := canvas.Rect{X: 290, Y: 68, W: 700, H: 24}
	c.Panel(r, 7, ui.Night.Fade(0.74), ui.Night.Fade(0.62), art.Danger.Fade(0.6))
	width := c.Text(bossOf(m.scene).name, r.X+14, r.MidY(), figures.Sized(15)) + 26
	third := (r.W - width - 8) / art.Phases
	for i := range art.Phases {
		bar := canvas.Rect{X: r.X + width + third*float64(i), Y: r.Y + 7, W: third - 4, H: 10}
		gauge(c, bar, m.hud.bossTrail*art.Phases-float64(i), ui.Ink)
		if bar.W *= min(min(health, m.hud.bossTrail)*art.Phases-float64(i), 1); bar.W > 0 {
			color := art.Temper(art.Phases - 1 - i)
			c.Fade(bar, color.Shade(0.75), color.Mix(canvas.White, 0.15))
		}
	}
}
