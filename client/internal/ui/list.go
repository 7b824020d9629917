package ui

import (
	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// moreWidth is the end of a line that opens its menu.
const moreWidth = 52

// HintMore is the hint of a [List]'s menu.
var HintMore = Hint{Does: "More", Letter: 'm', Keys: []input.Key{input.PadStart}}

// List is a table among other widgets. It says why it is empty, and each of its
// lines may have a menu.
type List struct {
	Table
	// Empty and Advice are shown while there are no lines.
	Empty, Advice string
	// More, if set, opens a line's menu: for a right click, or one on the line's dots.
	More func(index int)
	// Locked, if set, says which lines have a padlock.
	Locked func(index int) bool
}

// Len returns the number of lines.
func (l *List) Len() int { return len(l.lines) }

// OpenMore opens the selected line's menu, if there is one.
func (l *List) OpenMore(d *Desk) {
	if l.More != nil && len(l.lines) > 0 {
		d.Play(SoundConfirm)
		l.More(l.selected)
	}
}

func (l *List) end() int { return min(l.top+l.visible(), len(l.lines)) }

func (l *List) handle(d *Desk, e input.Event) bool {
	if e.Action() == input.Up && l.selected == 0 && !e.Repeat {
		return false
	}
	for i := l.top; i < l.end() && l.More != nil; i++ {
		r := l.lineRect(i)
		if r.Contains(e.X, e.Y) && (e.Pressed(input.MouseRight) || e.Kind == input.Click && e.X > r.Right()-moreWidth) {
			l.selected = i
			l.OpenMore(d)
			return true
		}
	}
	return l.Table.handle(d, e)
}

func (l *List) draw(c *canvas.Canvas, d *Desk, focused bool) {
	l.Table.draw(c, d, focused)
	if len(l.lines) == 0 {
		heading, advice := Strong.Sized(26).In(Muted).Aligned(canvas.Center), Small.Sized(18).Aligned(canvas.Center)
		if focused {
			heading.Color = Ink
		}
		c.Text(c.Fit(l.Empty, l.Rect.W-60, heading), l.Rect.MidX(), l.Rect.MidY(), heading)
		Paragraph(c, l.Advice, l.Rect.MidX(), l.Rect.MidY()+36, l.Rect.W-120, advice)
	}
	for i := l.top; i < l.end(); i++ {
		r, color := l.lineRect(i), Faint
		if i == l.selected && focused {
			color = Ink
		}
		for dot := -1.0; dot <= 1 && l.More != nil; dot++ {
			c.Disc(r.Right()-moreWidth/2+4+8*dot, r.MidY(), 2.2, color)
		}
		if l.Locked != nil && l.Locked(i) {
			x := r.Right() - moreWidth - 2
			c.Ring(x, r.MidY()-3, 4, 2, Warn)
			c.Fill(canvas.Rect{X: x - 7, Y: r.MidY() - 2, W: 14, H: 10}, Warn)
		}
	}
}
