package scene

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// maxSheetRows is the number of rows that a sheet shows. More of them scroll.
const maxSheetRows = 9

// sheet is a screen that is one form: labelled rows above a line of buttons.
type sheet struct {
	*Shell
	heading, detail string
	back            func()

	form    ui.Form
	rows    []*ui.Row // of the form's first widgets
	buttons []*ui.Button
	top     int
	panel   canvas.Rect
	// scrollers lets a mouse with no wheel scroll.
	scrollers []*ui.Button
}

// add appends a widget, given with the row that it embeds.
func (sh *sheet) add(w ui.Widget, row *ui.Row) {
	sh.form.Widgets, sh.rows = append(sh.form.Widgets, w), append(sh.rows, row)
}

// finish ends the rows with the buttons. Enter in a row presses the first.
func (sh *sheet) finish(buttons ...*ui.Button) {
	sh.buttons, sh.form.Submit = buttons, buttons[0].Press
	sh.form.Widgets = append(sh.form.Widgets, ui.Spread(canvas.Rect{}, buttons...)...)
	sh.form.Focus(sh.form.Widgets[0])
	sh.layOut()
}

func (sh *sheet) layOut() {
	shown := min(len(sh.rows), maxSheetRows)
	for i := range sh.rows {
		if sh.form.Widgets[i] == sh.form.Focused() {
			sh.top = max(min(sh.top, i), i-shown+1)
		}
	}
	pitch := min(396/float64(max(shown, 1)), 60)
	height := float64(shown)*pitch + 118
	sh.panel = canvas.Rect{X: 230, Y: max(380-height/2, 142), W: 820, H: height}
	for i, row := range sh.rows {
		row.Rect = canvas.Rect{X: sh.panel.X + 48, Y: sh.panel.Y + pitch/2 + float64(i-sh.top)*pitch, W: sh.panel.W - 96, H: min(pitch-6, 44)}
		if i < sh.top || i >= sh.top+shown {
			row.Rect.Y = 2 * canvas.Height
		}
	}
	width := min(float64(len(sh.buttons))*242, sh.panel.W-96)
	ui.Spread(canvas.Rect{X: sh.panel.Right() - 48 - width, Y: sh.panel.Bottom() - 64, W: width, H: 46}, sh.buttons...)
	sh.scrollers = sh.scrollers[:0]
	scroller := func(label string, y float64, by int) {
		rect := canvas.Rect{X: sh.panel.Right() - 40, Y: y, W: 32, H: 38}
		sh.scrollers = append(sh.scrollers, &ui.Button{Rect: rect, Label: label, Plain: true, Press: func() { sh.scroll(by) }})
	}
	if sh.top > 0 {
		scroller("↑", sh.rows[sh.top].Rect.Y, -1)
	}
	if sh.top+shown < len(sh.rows) {
		scroller("↓", sh.rows[sh.top+shown-1].Rect.Y, 1)
	}
}

func (sh *sheet) scroll(by int) {
	sh.top = max(min(sh.top+by, len(sh.rows)-maxSheetRows), 0)
	sh.form.Focus(sh.form.Widgets[sh.top])
}

func (sh *sheet) takesText() bool { return true }

func (sh *sheet) title() string { return sh.heading }

func (sh *sheet) handle(e input.Event) {
	scroller := slices.IndexFunc(sh.scrollers, func(b *ui.Button) bool { return b.Rect.Contains(e.X, e.Y) })
	switch {
	case e.Action() == input.Back:
		sh.back()
	case e.Pressed(input.PadStart):
		sh.form.Submit()
	case e.Kind == input.Click && scroller >= 0:
		sh.scrollers[scroller].Press()
	case e.Kind == input.Scroll && len(sh.rows) > maxSheetRows:
		sh.scroll(int(e.Y))
	default:
		sh.form.Handle(sh.desk, e)
	}
	sh.layOut()
}

func (sh *sheet) draw(c *canvas.Canvas) {
	sh.drawSky(c)
	ui.Heading(c, sh.heading, sh.detail)
	ui.Panel(c, sh.panel, ui.Accent)
	sh.form.Draw(c, sh.desk)
	sh.desk.DrawButtons(c, sh.scrollers...)
	if i := slices.Index(sh.form.Widgets, sh.form.Focused()); i < len(sh.rows) {
		style := ui.Small.Sized(15).Aligned(canvas.Right)
		c.Text(c.Fit(sh.rows[i].Help, sh.panel.W-96, style), sh.panel.Right()-48, sh.panel.Bottom()-85, style)
	}
	hints := []ui.Hint{ui.HintChoose, ui.HintChange, ui.HintConfirm(sh.buttons[0].Label)}
	switch w := sh.form.Focused().(type) {
	case *ui.TextField:
		hints[1], hints[2].Keys = hintType, []input.Key{input.KeyEnter, input.PadStart}
	case *ui.Toggle:
		hints = []ui.Hint{ui.HintChoose, ui.HintConfirm("Switch")}
	case *ui.Button:
		hints = []ui.Hint{ui.HintChoose, ui.HintConfirm(w.Label)}
	}
	sh.desk.Hints(c, append(hints, ui.HintBack("Back"))...)
}

// nameField returns a field that holds the player's name.
func (s *Shell) nameField() *ui.TextField {
	field := &ui.TextField{Row: ui.Row{Label: "Your name", Help: "Other players see it."}, Limit: lobby.MaxPlayerName}
	field.SetText(s.settings.Name)
	return field
}
