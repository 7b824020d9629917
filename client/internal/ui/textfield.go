package ui

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/protocol/wire"
)

// TextField edits one line of text.
type TextField struct {
	Row
	// Placeholder is shown while the field is empty.
	Placeholder string
	// Limit is the most characters that it takes.
	Limit int

	text      []rune
	cursor    int
	selected  bool // all of it: the next edit replaces it
	composing string
}

// Text returns what the field holds, without space around it.
func (t *TextField) Text() string { return strings.TrimSpace(string(t.text)) }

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

func (t *TextField) handle(e input.Event) bool {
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
		t.remove(t.neighbour(-1), t.cursor)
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

func (t *TextField) draw(c *canvas.Canvas, focused bool, now float64) {
	t.drawRow(c, focused)
	inner := t.well().Inset(16, 2)
	y := inner.MidY()
	if len(t.text) == 0 && t.composing == "" {
		c.Text(t.Placeholder, inner.X+3, y, Body.In(Faint))
	}
	if !focused {
		c.Text(c.Fit(string(t.text), inner.W, Body), inner.X, y, Body)
		return
	}
	before, after := string(t.text[:t.cursor]), string(t.text[t.cursor:])
	lead, pending := c.Measure(before, Body), c.Measure(t.composing, Body)
	x := inner.X - max(lead+pending+4-inner.W, 0) // scrolled, to keep the cursor in sight
	c.Within(inner.Inset(-3, 0), func() {
		if t.selected && lead > 0 {
			c.Fill(canvas.Rect{X: x - 2, Y: y - 13, W: lead + 4, H: 27}, Accent.Fade(0.3))
		}
		c.Text(before+t.composing+after, x, y, Body)
		c.Fill(canvas.Rect{X: x + lead, Y: y + 12, W: pending, H: 1.5}, Accent)
		if math.Mod(now, 1) < 0.6 {
			c.Fill(canvas.Rect{X: x + lead + pending, Y: y - 12, W: 2, H: 25}, Accent)
		}
	})
}
