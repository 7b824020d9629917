package maze

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

const (
	midX, midY = canvas.Width / 2, canvas.Height / 2
	margin     = 14
	// newsTime is how long an elimination is listed under the map.
	newsTime = 6 * time.Second
	// hintSeconds is how long the client shows its hints at the foot of the screen.
	hintSeconds = 6
)

var (
	figures = canvas.Style{Face: canvas.Display, Size: 26, Color: ui.Ink, Tracking: 0.5}
	label   = canvas.Style{Face: canvas.Bold, Size: 15, Color: ui.Ink, Shadow: true}
)

func (m *match) drawHUD(c *canvas.Canvas, frame *view.Frame) {
	if frame.Flashes && m.cut > 0 {
		veil := ui.Night
		if m.struck > struckSeconds-0.5 {
			veil = flameColor
		}
		c.Fill(canvas.Screen, veil.Fade(m.cut*0.85))
	}
	side := 290.0
	if m.scene.Lens == rules.LensOwn {
		side = 190
	} else {
		m.drawCaption(c)
	}
	if m.scene.Eyes >= 0 && m.scene.DecidedAt == 0 {
		m.drawSights(c)
	}
	box := canvas.Rect{X: canvas.Width - margin - side, Y: margin, W: side, H: side}
	m.drawChart(c, box)
	m.drawNews(c, box.Right(), box.Bottom()+20)
	m.drawRoster(c, frame)
	m.drawAnnouncement(c)
}

// drawSights draws the cross-hairs, and the ball that waits to be fired.
func (m *match) drawSights(c *canvas.Canvas) {
	color, gap := ui.Ink.Fade(0.35), 7+9*m.recoil
	if m.loaded {
		color = ui.Ink.Fade(0.9)
		own, pulse, strength := breedOf(m.scene.Eyes).color, 3*math.Sin(m.now*5), clamp(m.now-hintSeconds)
		c.Glow(midX, canvas.Height+14, 120+pulse, own.Light().Fade(strength))
		c.Glow(midX, canvas.Height+14, 62+pulse, canvas.White.Light().Fade(strength))
	}
	if m.recoil > 0 {
		c.Glow(midX, midY+midY*m.recoil*m.recoil, 30+90*m.recoil, breedOf(m.scene.Eyes).color.Light().Fade(m.recoil))
	}
	for _, way := range [...]canvas.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		c.Line(midX+way.X*gap, midY+way.Y*gap, midX+way.X*(gap+7), midY+way.Y*(gap+7), 2, color)
		if x, y := way.X+way.Y, way.X-way.Y; m.scored > 0 {
			c.Line(midX+x*12, midY+y*12, midX+x*22, midY+y*22, 3, ui.Warn.Fade(m.scored))
		}
	}
}

// drawRoster draws the clock, and a line for each creature.
func (m *match) drawRoster(c *canvas.Canvas, frame *view.Frame) {
	const head, pitch = 44, 29
	s := &m.scene
	box := canvas.Rect{X: margin, Y: margin, W: 212, H: head + pitch*float64(m.seated()) + 6}
	if frame.Online {
		box.W += 62
	}
	c.Panel(box, 10, ui.Night.Fade(0.72), ui.Night.Fade(0.55), ui.Faint.Fade(0.4))
	now := max(s.Step, s.StartsAt)
	if s.DecidedAt != 0 {
		now = max(s.DecidedAt, s.StartsAt)
	}
	clock, left := figures, secondsUntil(now, s.Deadline)
	if left <= 3*lastSeconds {
		clock.Color = ui.Bad
	}
	c.Text(ui.Clock(time.Duration(left)*time.Second), box.X+14, box.Y+23, clock)
	c.Text(fmt.Sprintf("%d OF %d LEFT", m.scene.Alive(), m.seated()), box.Right()-12, box.Y+23, ui.Caption.Aligned(canvas.Right))

	y := box.Y + head + pitch/2
	for seat, who := range s.Seats {
		if who.Status == rules.Unseated {
			continue
		}
		b, opacity := breedOf(seat), 1.0
		if !who.Status.Alive() {
			opacity = 0.4
		}
		if seat == frame.Seat {
			c.Fade(canvas.Rect{X: box.X + 1, Y: y - pitch/2, W: box.W - 2, H: pitch}, b.color.Fade(0.3), canvas.Color{})
		}
		c.DrawLit(b.icon, box.X+24, y+1, opacity, canvas.Color{})
		style := ui.Strong.Sized(15).In(b.color.Mix(ui.Ink, 0.45).Fade(opacity))
		width := c.Text(c.Fit(m.name(seat), 130, style), box.X+46, y, style)
		switch player := frame.Players[seat]; {
		case !who.Status.Alive():
			c.Fill(canvas.Rect{X: box.X + 44, Y: y, W: width + 4, H: 1.5}, ui.Muted.Fade(0.7))
		case who.Status == rules.Away:
			c.Text("AWAY", box.Right()-32, y, ui.Caption.Sized(11).In(ui.Warn).Aligned(canvas.Right))
		case frame.Online && !player.Bot:
			ui.Latency(c, player.Latency, box.Right()-32, y)
		}
		if who.Hits > 0 {
			c.Text(strconv.Itoa(who.Hits), box.Right()-12, y, figures.Sized(17).Aligned(canvas.Right))
		}
		y += pitch
	}
}

// drawNews lists the latest eliminations.
func (m *match) drawNews(c *canvas.Canvas, right, y float64) {
	for seat, who := range m.scene.Seats {
		age := between(who.OutAt, m.scene.Step)
		if who.OutAt == 0 || age > newsTime {
			continue
		}
		x, opacity := right-8, clamp((newsTime - age).Seconds())
		word := func(text string, color canvas.Color) {
			style := label.In(color.Fade(opacity)).Aligned(canvas.Right)
			x -= c.Text(c.Fit(text, 130, style), x, y, style) + 6
		}
		c.Fade(canvas.Rect{X: right - 290, Y: y - 12, W: 290, H: 24}, canvas.Color{}, ui.Night.Fade(0.8*opacity))
		if who.Status == rules.Left {
			word("left", ui.Ink)
		}
		if word(m.name(seat), breedOf(seat).color); who.Status == rules.Exploded {
			word("hit", ui.Ink)
			word(m.name(who.By), breedOf(who.By).color)
		}
		y += 27
	}
}

// drawCaption tells one who watches what the picture is.
func (m *match) drawCaption(c *canvas.Canvas) {
	s := &m.scene
	tag, text, color := "WATCHING", "The living are hidden, so that nobody can tip them off", ui.Accent
	switch {
	case s.Eyes >= 0:
		tag, text, color = "FOLLOWING", m.name(s.Eyes), breedOf(s.Eyes).color
	case s.Replay.Step != 0 && s.Victim >= 0:
		tag, text, color = "SLOW MOTION", m.name(s.Shooter)+" hits "+m.name(s.Victim), breedOf(s.Shooter).color
	case s.Replay.Step != 0:
		tag, text, color = "SLOW MOTION", m.name(s.Shooter)+" misses", breedOf(s.Shooter).color
	case s.DecidedAt != 0:
		return
	}
	const y = canvas.Height - 100
	band(c, y-30, 62, 320, ui.Night.Fade(0.85))
	c.Text(tag, midX, y-13, ui.Caption.In(color).Aligned(canvas.Center))
	c.Text(c.Fit(text, 560, label.Sized(19)), midX, y+11, label.Sized(19).Aligned(canvas.Center))
}

func (m *match) drawAnnouncement(c *canvas.Canvas) {
	s := &m.scene
	switch since := between(s.StartsAt, s.Step).Seconds(); {
	case s.DecidedAt != 0:
		title, detail, color := m.verdict()
		announce(c, title, detail, color, clamp(between(s.DecidedAt, s.Step).Seconds()*3))
	case s.Step < s.StartsAt:
		announce(c, strconv.Itoa(secondsUntil(s.Step, s.StartsAt)), "One hit is the end. Be the last one left.", ui.Accent, 1)
	case since < 1:
		announce(c, "HUNT", "", ui.Good, clamp(2-2*since))
	case m.struck > 0:
		announce(c, "YOU WERE HIT", "by "+m.name(m.struckBy), ui.Bad, clamp(m.struck*2))
	}
}

// verdict puts the outcome into words.
func (m *match) verdict() (title, detail string, color canvas.Color) {
	for seat, who := range m.scene.Seats {
		if who.Outcome == game.Won {
			return m.name(seat) + " wins", "The last one left in the maze.", breedOf(seat).color
		}
	}
	if m.scene.Alive() > 1 {
		return "Draw", fmt.Sprintf("Time ran out with %d left.", m.scene.Alive()), ui.Warn
	}
	return "Draw", "Nobody is left.", ui.Warn
}

func announce(c *canvas.Canvas, title, detail string, color canvas.Color, opacity float64) {
	const y, width = 132, 640
	height := 72.0
	if detail != "" {
		height = 102
	}
	band(c, y-36, height, width/2+20, ui.Night.Mix(color, 0.12).Fade(0.85*opacity))
	band(c, y-36, 2, width/2+20, color.Fade(opacity))
	band(c, y-36+height, 2, width/2+20, color.Fade(opacity))
	style := ui.Title.Sized(46).Aligned(canvas.Center).In(color.Mix(canvas.White, 0.55).Fade(opacity))
	if c.Measure(title, style) > width {
		style.Size = 30
	}
	c.Text(c.Fit(title, width, style), midX, y, style)
	style = label.Sized(18).Aligned(canvas.Center).In(ui.Ink.Fade(opacity))
	c.Text(c.Fit(detail, width, style), midX, y+43, style)
}

// band draws a strip that fades away on both sides of the middle.
func band(c *canvas.Canvas, top, height, reach float64, color canvas.Color) {
	c.Fade(canvas.Rect{X: midX - reach, Y: top, W: reach * 0.6, H: height}, canvas.Color{}, color)
	c.Fill(canvas.Rect{X: midX - reach*0.4, Y: top, W: reach * 0.8, H: height}, color)
	c.Fade(canvas.Rect{X: midX + reach*0.4, Y: top, W: reach * 0.6, H: height}, color, canvas.Color{})
}
