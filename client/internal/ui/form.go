package ui

import (
	"slices"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
)

// Widget is something in a [Form] that can have the focus.
type Widget interface {
	bounds() canvas.Rect
	// handle reports whether the widget used the event.
	handle(e input.Event) bool
	draw(c *canvas.Canvas, focused bool, now float64)
}

// Form gives events to the widget that has the focus, and moves the focus.
type Form struct {
	Widgets []Widget
	// Submit, if set, is called for an Enter that the focused widget has no use for.
	Submit func()

	focus int
}

// Focused returns the widget that has the focus.
func (f *Form) Focused() Widget { return f.Widgets[f.focus] }

// Focus gives a widget the focus. What a text field holds is then selected, so
// that typing replaces it.
func (f *Form) Focus(w Widget) {
	f.focus = max(slices.Index(f.Widgets, w), 0)
	switch w := w.(type) {
	case *TextField:
		w.selectAll()
	case *Number:
		w.editing = false
	}
}

// Handle acts on one event.
func (f *Form) Handle(e input.Event) {
	if e.Kind == input.Point || e.Kind == input.Click {
		f.point(e)
		return
	}
	if f.Focused().handle(e) {
		return
	}
	_, onButton := f.Focused().(*Button)
	n := len(f.Widgets)
	switch action := e.Action(); {
	case action == input.Down, action == input.Next, action == input.Right && onButton:
		f.Focus(f.Widgets[(f.focus+1)%n])
	case action == input.Up, action == input.Previous, action == input.Left && onButton:
		f.Focus(f.Widgets[(f.focus+n-1)%n])
	case action == input.Confirm && f.Submit != nil:
		f.Submit()
	}
}

func (f *Form) point(e input.Event) {
	i := slices.IndexFunc(f.Widgets, func(w Widget) bool { return w.bounds().Contains(e.X, e.Y) })
	if i < 0 {
		return
	}
	// A nudged mouse must not take the focus from someone who is typing.
	if _, typing := f.Focused().(*TextField); e.Kind == input.Point && typing {
		return
	}
	target := f.Widgets[i]
	if _, text := target.(*TextField); e.Kind == input.Point && text {
		return
	}
	if i != f.focus {
		f.Focus(target)
	}
	target.handle(e)
}

// Draw draws the widgets. now is in seconds, for what blinks.
func (f *Form) Draw(c *canvas.Canvas, now float64) {
	for i, w := range f.Widgets {
		w.draw(c, i == f.focus, now)
	}
}

// Row is the place and the words of a labelled widget.
type Row struct {
	Rect canvas.Rect
	// Help is shown under the row.
	Label, Help string
}

// RowPitch is the distance from one row to the next, with room for its help.
const RowPitch = 76

func (r *Row) bounds() canvas.Rect { return r.Rect }

// well returns the part of the row that holds its value.
func (r *Row) well() canvas.Rect {
	return canvas.Rect{X: r.Rect.X + r.Rect.W*0.33, Y: r.Rect.Y, W: r.Rect.W * 0.67, H: r.Rect.H}
}

func (r *Row) drawRow(c *canvas.Canvas, focused bool) {
	well, label, edge := r.well(), Strong.In(Muted), Faint.Fade(0.5)
	if focused {
		label, edge = Strong, Accent
		c.Fill(canvas.Rect{X: r.Rect.X - 16, Y: r.Rect.MidY() - 11, W: 4, H: 22}, Accent)
	}
	c.Text(c.Fit(r.Label, well.X-r.Rect.X-12, label), r.Rect.X, r.Rect.MidY(), label)
	c.Panel(well, 8, Night, Night.Mix(edge, 0.1), edge)
	help := Small.Sized(14).In(Faint.Mix(Muted, 0.5))
	c.Text(c.Fit(r.Help, well.W, help), well.X+2, well.Bottom()+14, help)
}
