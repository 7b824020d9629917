package shooter

import (
	"fmt"
	"math"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

const middle = canvas.Width / 2

// The lengths of the acts that have a banner, in seconds.
const (
	introSeconds = 3
	alarmSeconds = 3
	clearSeconds = 5
	// curtainSeconds is how long the picture takes to go dark between two stages,
	// and to come back.
	curtainSeconds = 0.4
)

// banner is an announcement across the field.
type banner struct {
	above, title, below string
	color               canvas.Color
}

// presence fades something in and out that is age seconds into its length.
func presence(age, length float64) float64 { return min(max(min(age*4, (length-age)*3), 0), 1) }

// drawAct announces a stage, its boss, and its end.
func (m *match) drawAct(c *canvas.Canvas) {
	stage := m.scene.Stage
	if m.scene.Endless || stage.Number == 0 || m.scene.Outcome != 0 {
		return
	}
	age := stage.Age / stepsPerSecond
	switch stage.Act {
	case rules.ActIntro:
		b := banner{title: strings.ToUpper(stage.Title), below: "Get ready", color: themeOf(m.scene).scenery.Accent}
		if stage.Count > 1 {
			b.above = fmt.Sprintf("STAGE %d OF %d", stage.Number, stage.Count)
		}
		curtain(c, 1-age/curtainSeconds)
		b.draw(c, 250, presence(age, introSeconds))
	case rules.ActAlarm:
		m.drawAlarm(c, age)
	case rules.ActClear:
		const wait = bossThroes + whiteoutSeconds
		counted := int64(float64(stage.Bonus) * min(max(age-wait, 0), 1))
		b := banner{strings.ToUpper(stage.Title), "STAGE CLEAR", "Bonus  " + ui.Thousands(counted), ui.Good}
		b.draw(c, 250, presence(age-wait, clearSeconds-wait))
		if stage.Number < stage.Count {
			curtain(c, 1-(clearSeconds-age)/curtainSeconds)
		}
	}
}

// curtain darkens all that has been drawn, to hide a change of scenery.
func curtain(c *canvas.Canvas, opacity float64) {
	if opacity > 0 {
		c.Fill(canvas.Screen, canvas.Black.Fade(min(opacity, 1)))
	}
}

func (m *match) drawAlarm(c *canvas.Canvas, age float64) {
	const y = 250
	boss, opacity := bossOf(m.scene), presence(age, alarmSeconds)
	if m.frame.Flashes {
		glow := art.Danger.Light().Fade(opacity * (0.22 - 0.18*math.Cos(2*math.Pi*age)))
		c.Fade(canvas.Rect{W: 220, H: canvas.Height}, glow, canvas.Color{})
		c.Fade(canvas.Rect{X: canvas.Width - 220, W: 220, H: canvas.Height}, canvas.Color{}, glow)
	}
	banner{boss.name + " APPROACHING", "WARNING", boss.advice, art.Danger}.draw(c, y, opacity)
	const pitch = 44
	for _, side := range [...]float64{-1, 1} {
		for x := math.Mod(side*age*70, pitch); x < canvas.Width; x += pitch {
			if strength := opacity * (1 - math.Abs(x-middle)/bannerReach); strength > 0 {
				c.Shape(canvas.Polygon(-5, -7, 17, -7, 5, 7, -17, 7).Moved(x, y+side*(bannerHalf+14)), art.Danger.Fade(min(1.6*strength, 1)))
			}
		}
	}
}

func (m *match) drawOutcome(c *canvas.Canvas) {
	if m.hud.ending += m.frame.Elapsed.Seconds(); m.scene.Outcome == 0 {
		m.hud.ending = 0
		return
	}
	opacity := min(m.hud.ending*2, 1)
	var total int64
	for _, ship := range m.scene.Ships {
		total += ship.Score
	}
	b := banner{"NO SHIPS LEFT", "GAME OVER", "Total score  " + ui.Thousands(total), ui.Bad}
	if m.scene.Outcome == game.Won {
		b.above, b.title, b.color = "MISSION COMPLETE", "VICTORY", art.Weakness
	} else {
		curtain(c, 0.5*opacity)
	}
	b.draw(c, 330, opacity)
}

// drawCaption shows the stage's hint, or tells a player with no ship what happens now.
func (m *match) drawCaption(c *canvas.Canvas) {
	text, target := m.scene.Stage.Caption, 0.0
	if ship := m.own(); ship != nil && ship.Presence == game.Present && ship.Lives <= 0 && !m.scene.Endless && m.scene.Outcome == 0 {
		text = "No ships left. A friend who takes an extra ship brings you back."
	}
	if text != "" {
		m.hud.caption, target = text, 1
	}
	m.approach(&m.hud.captionOpacity, target, 8)
	if opacity := m.hud.captionOpacity; opacity > 0.02 {
		style := ui.Body.Sized(19).Aligned(canvas.Center).In(ui.Ink.Fade(opacity))
		style.Shadow = true
		ribbon(c, 622, 34, c.Measure(m.hud.caption, style)/2+170, ui.Night.Fade(0.85*opacity))
		c.Text(m.hud.caption, middle, 639, style)
	}
}

// ribbon draws a band across the middle that fades toward both ends.
func ribbon(c *canvas.Canvas, top, height, reach float64, color canvas.Color) {
	c.Fade(canvas.Rect{X: middle - reach, Y: top, W: reach, H: height}, canvas.Color{}, color)
	c.Fade(canvas.Rect{X: middle, Y: top, W: reach, H: height}, color, canvas.Color{})
}

// Half the width and height of a banner.
const (
	bannerReach = 560
	bannerHalf  = 76
)

func (b banner) draw(c *canvas.Canvas, y, opacity float64) {
	if opacity <= 0 {
		return
	}
	half := bannerHalf * (0.6 + 0.4*opacity)
	ribbon(c, y-half, 2*half, bannerReach, ui.Night.Mix(b.color, 0.1).Fade(0.85*opacity))
	ribbon(c, y-half, 2, bannerReach*opacity, b.color.Fade(opacity))
	ribbon(c, y+half, 2, bannerReach*opacity, b.color.Fade(opacity))

	small := legend.Sized(16).Aligned(canvas.Center).In(b.color.Mix(canvas.White, 0.3).Fade(opacity))
	small.Tracking = 5
	c.Text(c.Fit(b.above, 900, small), middle, y-50, small)
	title := canvas.Style{Face: canvas.Display, Size: 64, Align: canvas.Center, Tracking: 5}
	if c.Measure(b.title, title) > 1000 {
		title.Size = 36
	}
	text := c.Fit(b.title, 1100, title)
	title.Tracking += 18 * (1 - opacity)
	c.Text(text, middle+2, y+3, title.In(b.color.Shade(0.7).Fade(opacity)))
	c.Text(text, middle, y-1, title.In(b.color.Mix(canvas.White, 0.8).Fade(opacity)))
	c.Text(b.below, middle, y+50, ui.Body.Sized(19).Aligned(canvas.Center).In(ui.Ink.Fade(opacity)))
}
