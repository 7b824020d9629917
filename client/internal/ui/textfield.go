package ui

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/protocol/wire"
)

// TextField edits one line of text. A gamepad's A, or a click on its icon, opens
// the on-screen keyboard.
type TextField struct {
	Row
	// Placeholder is shown while the field is empty.
	Placeholder string
	// Limit is the most characters that it takes.
	Limit int
	// Secret shows dots, and keeps the spaces around a password.
	Secret bool

	text      []rune
	cursor    int
	selected  bool // all of it: the next edit replaces it
	composing string
}

// Text returns what the field holds, without space around it.
func (t *TextField) Text() string {
	if t.Secret {
		return string(t.text)
	}
	return strings.TrimSpace(string(t.text))
}

// SetText replaces what the field holds.
func (t *TextField) SetText(text string) {
	t.text, t.cursor = nil, 0
	t.insert(text)
}

func (t *TextField) selectAll() { t.selected, t.cursor, t.composing = true, len(t.text), "" }

// insert adds the first line of text, without the codes that a hub refuses.
func (t *TextField) insert(text string) {
	text, _, _ = strings.Cut(strings.TrimLeft(text, "\r\n"), "\n")
	var added []rune
	for _, r := range text {
		if r == unicode.ReplacementChar || wire.CheckText("", string(r), 1) != nil {
			continue
		}
		if t.selected {
			t.remove(0, 0)
		}
		if len(t.text)+len(added) >= t.Limit {
			// A letter whose accent does not fit goes too.
			for unicode.IsMark(r) && len(added) > 0 {
				r, added = added[len(added)-1], added[:len(added)-1]
			}
			break
		}
		added = append(added, r)
	}
	t.text = slices.Insert(t.text, t.cursor, added...)
	t.cursor += len(added)
}

// remove deletes the selection if there is one, and otherwise a range.
func (t *TextField) remove(from, to int) {
	if t.selected {
		from, to = 0, len(t.text)
	}
	t.text = slices.Delete(t.text, from, to)
	t.moveTo(from)
}

func (t *TextField) moveTo(cursor int) { t.cursor, t.selected = cursor, false }

// neighbour returns the cursor's next place in a direction, past any accents.
func (t *TextField) neighbour(by int) int {
	i := t.cursor + by
	for i > 0 && i < len(t.text) && unicode.IsMark(t.text[i]) {
		i += by
	}
	return min(max(i, 0), len(t.text))
}

func (t *TextField) handle(d *Desk, e input.Event) bool {
	if t.wantsKeyboard(e) {
		d.openKeyboard(t, nil)
		return true
	}
	switch e.Kind {
	case input.Type:
		t.composing = ""
		t.insert(e.Text)
	case input.Compose:
		t.composing = wire.Printable(e.Text)
	case input.Click:
		t.moveTo(len(t.text))
	case input.Press:
		return t.press(e)
	default:
		return false
	}
	return true
}

func (t *TextField) press(e input.Event) bool {
	switch {
	case e.Control && e.Letter == 'a':
		t.selectAll()
	case e.Control && (e.Letter == 'u' || e.Key == input.KeyBackspace):
		t.remove(0, t.cursor)
	case e.Key == input.KeyBackspace:
		t.erase()
	case e.Key == input.KeyDelete:
		t.remove(t.cursor, t.neighbour(1))
	case e.Key == input.KeyHome, e.Key == input.KeyLeft && t.selected:
		t.moveTo(0)
	case e.Key == input.KeyEnd:
		t.moveTo(len(t.text))
	case e.Key == input.KeyLeft:
		t.moveTo(t.neighbour(-1))
	case e.Key == input.KeyRight:
		t.moveTo(t.neighbour(1))
	default:
		return false
	}
	return true
}

func (t *TextField) erase() { t.remove(t.neighbour(-1), t.cursor) }

// icon returns the place of the small keyboard that opens the on-screen one.
func (t *TextField) icon() canvas.Rect {
	well := t.well()
	return canvas.Rect{X: well.Right() - 48, Y: well.Y, W: 48, H: well.H}
}

func (t *TextField) wantsKeyboard(e input.Event) bool {
	return e.Pressed(input.PadA) || e.Kind == input.Click && t.icon().Contains(e.X, e.Y)
}

func (t *TextField) draw(c *canvas.Canvas, d *Desk, focused bool) {
	t.drawRow(c, focused)
	inner, icon, color := t.well().Inset(16, 2), t.icon(), Faint
	inner.W -= icon.W - 12
	t.drawText(c, d, inner, focused)
	if d.Device == input.Mouse && icon.Contains(d.pointer.X, d.pointer.Y) || d.Device == input.Gamepad && focused {
		color = Accent
	}
	x, y := icon.MidX()-14, icon.MidY()-9
	c.Panel(canvas.Rect{X: x, Y: y, W: 26, H: 18}, 0, Night, Night, color)
	for key := range 8 {
		c.Fill(canvas.Rect{X: x + 4 + 5*float64(key%4), Y: y + 4 + 4*float64(key/4), W: 3, H: 2}, color)
	}
	c.Fill(canvas.Rect{X: x + 7, Y: y + 12, W: 12, H: 2}, color)
}

func (t *TextField) drawText(c *canvas.Canvas, d *Desk, inner canvas.Rect, focused bool) {
	y, style := inner.MidY(), Body.Sized(min(Body.Size, math.Round(inner.H*0.52)))
	if len(t.text) == 0 && t.composing == "" {
		c.Text(c.Fit(t.Placeholder, inner.W, style), inner.X+3, y, style.In(Faint))
	}
	before, after := string(t.text[:t.cursor]), string(t.text[t.cursor:])
	if t.Secret {
		before, after = strings.Repeat("•", t.cursor), strings.Repeat("•", len(t.text)-t.cursor)
	}
	if !focused {
		c.Text(c.Fit(before+after, inner.W, style), inner.X, y, style)
		return
	}
	text := before + t.composing + after
	start, caret := c.Caret(text, len(before), style), c.Caret(text, len(before+t.composing), style)
	x := inner.X - max(caret+4-inner.W, 0) // scrolled, to keep the cursor in sight
	d.Caret = canvas.Rect{X: x + caret, Y: y - 12, W: 2, H: 25}
	c.Within(inner.Inset(-3, 0), func() {
		if t.selected && text != "" {
			c.Fill(canvas.Rect{X: x - 2, Y: y - 13, W: c.Measure(text, style) + 4, H: 27}, Accent.Fade(0.3))
		}
		c.Text(text, x, y, style)
		c.Fill(canvas.Rect{X: x + min(start, caret), Y: y + 12, W: math.Abs(caret - start), H: 1.5}, Accent)
		if math.Mod(d.Now, 1) < 0.6 {
			c.Fill(d.Caret, Accent)
		}
	})
}
