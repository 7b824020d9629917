package ui

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

const (
	tableHeader = 46
	tableRow    = 46
)

// Column is a table's heading, and its share of the width.
type Column struct {
	Title string
	Share float64
}

// Cell is some text in a colour.
type Cell struct {
	Text  string
	Color canvas.Color
}

// Line is one row of a table. Key names it from one update to the next.
type Line struct {
	Key   string
	Cells []Cell
}

// Table is a scrolling list, of which one line is selected.
type Table struct {
	Rect    canvas.Rect
	Columns []Column
	// Activate, if set, is called with the index of the line that was entered or clicked.
	Activate func(index int)

	lines         []Line
	selected, top int
}

// SetLines replaces the lines. The selection stays on its line if that moved.
func (t *Table) SetLines(lines []Line) {
	selected := t.selected
	if selected < len(t.lines) {
		key := t.lines[selected].Key
		if i := slices.IndexFunc(lines, func(l Line) bool { return l.Key == key }); i >= 0 {
			selected = i
		}
	}
	t.lines = lines
	t.selectLine(selected)
}

// Selected returns the index of the selected line, which is 0 if there are none.
func (t *Table) Selected() int { return t.selected }

func (t *Table) activate(d *Desk) {
	if t.Activate != nil {
		d.Play(SoundConfirm)
		t.Activate(t.selected)
	}
}

func (t *Table) visible() int { return int((t.Rect.H - tableHeader) / tableRow) }

func (t *Table) selectLine(i int) {
	t.selected = max(min(i, len(t.lines)-1), 0)
	t.top = max(min(t.top, t.selected, len(t.lines)-t.visible()), t.selected-t.visible()+1, 0)
}

func (t *Table) lineRect(i int) canvas.Rect {
	return canvas.Rect{X: t.Rect.X + 12, Y: t.Rect.Y + tableHeader + float64(i-t.top)*tableRow, W: t.Rect.W - 30, H: tableRow}
}

func (t *Table) bounds() canvas.Rect { return t.Rect }

func (t *Table) handle(d *Desk, e input.Event) bool {
	defer func(before int) {
		if t.selected != before {
			d.Play(SoundMove)
		}
	}(t.selected)
	switch action := e.Action(); {
	case len(t.lines) == 0:
		return false
	case e.Kind == input.Point || e.Kind == input.Click:
		for i := t.top; i < min(t.top+t.visible(), len(t.lines)); i++ {
			if t.lineRect(i).Contains(e.X, e.Y) {
				if t.selected = i; e.Kind == input.Click {
					t.activate(d)
				}
			}
		}
	case action == input.Confirm:
		t.activate(d)
	case e.Kind == input.Scroll:
		t.selectLine(t.selected + int(e.Y))
	case action == input.Up:
		t.selectLine(t.selected - 1)
	case action == input.Down && (t.selected < len(t.lines)-1 || e.Repeat):
		t.selectLine(t.selected + 1)
	case e.Kind == input.Press && (e.Key == input.KeyPageUp || e.Key == input.PadLT):
		t.selectLine(t.selected - t.visible())
	case e.Kind == input.Press && (e.Key == input.KeyPageDown || e.Key == input.PadRT):
		t.selectLine(t.selected + t.visible())
	default:
		return false
	}
	return true
}

func (t *Table) draw(c *canvas.Canvas, _ *Desk, focused bool) {
	Panel(c, t.Rect, Accent)
	cells := func(y float64, style canvas.Style, cell func(column int) Cell) {
		x := t.Rect.X + 34
		for i, column := range t.Columns {
			width := column.Share * (t.Rect.W - 68)
			c.Text(c.Fit(cell(i).Text, width-14, style), x, y, style.In(cell(i).Color))
			x += width
		}
	}
	cells(t.Rect.Y+tableHeader/2+2, Caption, func(i int) Cell { return Cell{t.Columns[i].Title, Muted} })
	for i := t.top; i < min(t.top+t.visible(), len(t.lines)); i++ {
		r := t.lineRect(i)
		c.Fill(canvas.Rect{X: r.X, Y: r.Y, W: r.W, H: 1}, Faint.Fade(0.25))
		if i == t.selected && focused {
			c.Fade(r, canvas.RGB(0x1f7ad8).Fade(0.7), canvas.RGB(0x1f7ad8).Fade(0.1))
			c.Fill(canvas.Rect{X: r.X, Y: r.Y, W: 4, H: r.H}, Accent)
		}
		cells(r.MidY(), Body, func(column int) Cell { return t.lines[i].Cells[column] })
	}
	if n := float64(len(t.lines)); len(t.lines) > t.visible() {
		track := float64(t.visible()) * tableRow
		thumb := max(track*float64(t.visible())/n, 16)
		y := t.Rect.Y + tableHeader + (track-thumb)*float64(t.top)/(n-float64(t.visible()))
		c.Fill(canvas.Rect{X: t.Rect.Right() - 11, Y: y, W: 4, H: thumb}, Accent.Fade(0.7))
	}
}
