package ui

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

const (
	// maxChatLines is how many lines a chat remembers.
	maxChatLines = 200
	// chatSeconds is how long a line stays over a match.
	chatSeconds = 9
	chatField   = 40
)

// Chat is what people have said, above a field to say more. It is a widget of a
// form, or it floats over a screen with DrawRecent.
type Chat struct {
	Rect canvas.Rect
	// Title heads the panel.
	Title string
	// Field needs its Limit and Placeholder.
	Field TextField
	// Send is given each line that the player enters, which may be empty.
	Send func(text string)

	lines []ChatLine
	// scrolled is the number of newest lines that are out of sight.
	scrolled int
}

// ChatLine is something said, or with no Name a note from the client.
type ChatLine struct {
	Name, Text string
	// Color is that of the name, or of the note.
	Color canvas.Color

	at float64
}

// Add appends a line.
func (ch *Chat) Add(d *Desk, line ChatLine) {
	line.at = d.Now
	if ch.AddQuietly(line); line.Name != "" {
		d.Play(SoundChat)
	}
}

// AddQuietly appends a line to a chat that is out of sight.
func (ch *Chat) AddQuietly(line ChatLine) {
	ch.lines = append(ch.lines[max(len(ch.lines)+1-maxChatLines, 0):], line)
	if ch.scrolled > 0 {
		ch.scroll(1)
	}
}

// Lines returns what the chat remembers, oldest first.
func (ch *Chat) Lines() []ChatLine { return ch.lines }

// Restore gives back a line that could not be sent, unless another has been begun.
func (ch *Chat) Restore(text string) {
	if ch.Field.Text() == "" {
		ch.Field.SetText(text)
	}
}

// OpenKeyboard shows the on-screen keyboard, whose Done sends the line.
func (ch *Chat) OpenKeyboard(d *Desk) { d.openKeyboard(&ch.Field, ch.send) }

func (ch *Chat) send() {
	text := ch.Field.Text()
	ch.Field.SetText("")
	ch.scrolled = 0
	ch.Send(text)
}

func (ch *Chat) scroll(by int) { ch.scrolled = max(min(ch.scrolled+by, len(ch.lines)-1), 0) }

func (ch *Chat) bounds() canvas.Rect { return ch.Rect }

func (ch *Chat) handle(d *Desk, e input.Event) bool {
	switch {
	case ch.Field.wantsKeyboard(e):
		ch.OpenKeyboard(d)
	case e.Action() == input.Confirm:
		ch.send()
	case e.Kind == input.Scroll:
		ch.scroll(-int(e.Y))
	case e.Kind == input.Press && (e.Key == input.KeyPageUp || e.Key == input.RightStickUp):
		ch.scroll(3)
	case e.Kind == input.Press && (e.Key == input.KeyPageDown || e.Key == input.RightStickDown):
		ch.scroll(-3)
	case len(ch.Field.text) == 0 && (e.Action() == input.Left || e.Action() == input.Right):
		return false
	default:
		return ch.Field.handle(d, e)
	}
	return true
}

func (ch *Chat) draw(c *canvas.Canvas, d *Desk, focused bool) {
	Panel(c, ch.Rect, Accent)
	inner := ch.Rect.Inset(16, 16)
	c.Text(c.Fit(ch.Title, inner.W-80, Caption), inner.X+2, inner.Y+10, Caption)
	if ch.scrolled > 0 {
		c.Text("↓ newer", inner.Right(), inner.Y+10, Small.Sized(14).In(Accent).Aligned(canvas.Right))
	}
	ch.Field.Rect = canvas.Rect{X: inner.X, Y: inner.Bottom() - chatField, W: inner.W, H: chatField}
	ch.Field.draw(c, d, focused)
	ch.drawLines(c, ch.lines[:len(ch.lines)-ch.scrolled], func(ChatLine) float64 { return 1 }, canvas.Color{})
}

// DrawRecent draws the last few seconds' lines, with no panel and no field.
func (ch *Chat) DrawRecent(c *canvas.Canvas, d *Desk) {
	ch.drawLines(c, ch.lines, func(l ChatLine) float64 { return min(l.at+chatSeconds-d.Now, 1) }, Night.Fade(0.55))
}

// drawLines draws from the newest line up. A name is set apart from its text, so
// that neither's direction of writing can disorder the other.
func (ch *Chat) drawLines(c *canvas.Canvas, lines []ChatLine, opacity func(ChatLine) float64, backing canvas.Color) {
	text, name := Small.In(Ink), canvas.Style{Face: canvas.Bold, Size: Small.Size}
	area, pitch := ch.Rect.Inset(18, 0), LineHeight(text)
	y := area.Bottom() - chatField - 38
	for _, line := range slices.Backward(lines) {
		fade := opacity(line)
		if fade <= 0 {
			return
		}
		who, indent, style := "", 0.0, text.In(line.Color.Fade(fade))
		if line.Name != "" {
			who = c.Fit(line.Name, area.W*0.4, name)
			indent, style = c.Measure(who, name)+8, text.In(Ink.Fade(fade))
		}
		for i, row := range slices.Backward(c.Wrap(line.Text, area.W-indent, style)) {
			if y < area.Y+50 {
				return
			}
			c.Fill(canvas.Rect{X: area.X - 6, Y: y - pitch/2, W: indent + c.Measure(row, style) + 12, H: pitch}, backing.Fade(fade))
			if c.Text(row, area.X+indent, y, style); i == 0 {
				c.Text(who, area.X, y, name.In(line.Color.Fade(fade)))
			}
			y -= pitch
		}
		y -= 3
	}
}
