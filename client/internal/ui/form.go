package ui

import (
	"math"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// Widget is something in a [Form] that can have the focus.
type Widget interface {
	bounds() canvas.Rect
	// handle reports whether the widget used the event.
	handle(d *Desk, e input.Event) bool
	draw(c *canvas.Canvas, d *Desk, focused bool)
}

// Form gives events to the widget that has the focus, and moves the focus.
type Form struct {
	Widgets []Widget
	// Submit, if set, is called for an Enter that the focused widget has no use for.
	Submit func()
	// Grid makes an arrow go to the nearest widget that way, and not to the next.
	Grid bool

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

// SetWidgets replaces the widgets. The focus stays where it is, or goes to the first.
func (f *Form) SetWidgets(widgets ...Widget) {
	if len(f.Widgets) > 0 {
		f.focus = max(slices.Index(widgets, f.Focused()), 0)
	}
	f.Widgets = widgets
}

// Typing reports whether the focused widget takes text, so that letters are no shortcuts.
func (f *Form) Typing() bool { return takesText(f.Focused()) }

func takesText(w Widget) bool {
	switch w.(type) {
	case *TextField, *Chat:
		return true
	default:
		return false
	}
}

// Handle acts on one event.
func (f *Form) Handle(d *Desk, e input.Event) {
	if e.Kind == input.Point || e.Kind == input.Click {
		f.point(d, e)
		return
	}
	target := f.Focused()
	if under := f.under(d.pointer.X, d.pointer.Y); e.Kind == input.Scroll && under != nil {
		target = under
	}
	if target.handle(d, e) {
		return
	}
	_, onButton := f.Focused().(*Button)
	n := len(f.Widgets)
	switch action := e.Action(); {
	case f.Grid && action >= input.Up && action <= input.Right:
		f.move(d, f.nearest(action))
	case action == input.Down, action == input.Next, action == input.Right && onButton:
		f.move(d, f.Widgets[(f.focus+1)%n])
	case action == input.Up, action == input.Previous, action == input.Left && onButton:
		f.move(d, f.Widgets[(f.focus+n-1)%n])
	case action == input.Confirm && f.Submit != nil:
		d.Play(SoundConfirm)
		f.Submit()
	}
}

func (f *Form) move(d *Desk, to Widget) {
	if to != f.Focused() {
		f.Focus(to)
		d.Play(SoundMove)
	}
}

// nearest returns the widget that lies most plainly in a direction, going round
// at the edge of the screen.
func (f *Form) nearest(direction input.Action) Widget {
	turned := func(w Widget) canvas.Rect { // so that the direction is to the right
		r := w.bounds()
		if direction == input.Up || direction == input.Down {
			r = canvas.Rect{X: r.Y, Y: r.X, W: r.H, H: r.W}
		}
		if direction == input.Up || direction == input.Left {
			r.X = -r.Right()
		}
		return r
	}
	best, least, from := f.Focused(), math.Inf(1), turned(f.Focused())
	for _, w := range f.Widgets {
		to := turned(w)
		ahead, aside := to.X-from.Right(), max(to.Y-from.Bottom(), from.Y-to.Bottom(), 0)
		if ahead < -1 && to.Right() > from.X+1 {
			continue
		} else if ahead < -1 {
			ahead += 10 * canvas.Width
		}
		if cost := ahead + 3*aside + 0.01*math.Abs(to.MidY()-from.MidY()); cost < least {
			best, least = w, cost
		}
	}
	return best
}

func (f *Form) under(x, y float64) Widget {
	if i := slices.IndexFunc(f.Widgets, func(w Widget) bool { return w.bounds().Contains(x, y) }); i >= 0 {
		return f.Widgets[i]
	}
	return nil
}

func (f *Form) point(d *Desk, e input.Event) {
	target := f.under(e.X, e.Y)
	if slider, ok := f.Focused().(*Slider); ok && e.Kind == input.Point && d.dragging && slider.grabbed {
		target = slider
	}
	// A nudged mouse must not take the focus from someone who is typing.
	if target == nil || e.Kind == input.Point && (f.Typing() || takesText(target)) {
		return
	}
	f.move(d, target)
	target.handle(d, e)
}

// Draw draws the widgets.
func (f *Form) Draw(c *canvas.Canvas, d *Desk) {
	for i, w := range f.Widgets {
		w.draw(c, d, i == f.focus)
	}
}

// Row is the place and the words of a labelled widget.
type Row struct {
	Rect canvas.Rect
	// Label may be empty, and the value then has the whole row. Help is for the
	// screen to show.
	Label, Help string
}

func (r *Row) bounds() canvas.Rect { return r.Rect }

// well returns the part of the row that holds its value.
func (r *Row) well() canvas.Rect {
	if r.Label == "" {
		return r.Rect
	}
	return canvas.Rect{X: r.Rect.X + r.Rect.W*0.33, Y: r.Rect.Y, W: r.Rect.W * 0.67, H: r.Rect.H}
}

func (r *Row) drawRow(c *canvas.Canvas, focused bool) {
	well, label, edge := r.well(), Strong.In(Muted), Faint.Fade(0.5)
	if focused {
		label, edge = Strong, Accent
	}
	if focused && r.Label != "" {
		c.Fill(canvas.Rect{X: r.Rect.X - 16, Y: r.Rect.MidY() - 11, W: 4, H: 22}, Accent)
	}
	if r.Label != "" {
		c.Text(c.Fit(r.Label, well.X-r.Rect.X-12, label), r.Rect.X, r.Rect.MidY(), label)
	}
	c.Panel(well, 8, Night, Night.Mix(edge, 0.1), edge)
}
