package scene

import (
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// maxSheetRows is the number of rows that a sheet shows. More of them scroll.
const maxSheetRows = 5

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
	height := float64(shown)*ui.RowPitch + 122
	sh.panel = canvas.Rect{X: 230, Y: max(370-height/2, 150), W: 820, H: height}
	for i, row := range sh.rows {
		row.Rect = canvas.Rect{X: sh.panel.X + 48, Y: sh.panel.Y + 36 + float64(i-sh.top)*ui.RowPitch, W: sh.panel.W - 96, H: 44}
		if i < sh.top || i >= sh.top+shown {
			row.Rect.Y = 2 * canvas.Height
		}
	}
	width := float64(len(sh.buttons)) * 242
	ui.Spread(canvas.Rect{X: sh.panel.Right() - 48 - width, Y: sh.panel.Bottom() - 78, W: width, H: 48}, sh.buttons...)
}

func (sh *sheet) takesText() {}

func (sh *sheet) title() string { return sh.heading }

func (sh *sheet) handle(e input.Event) {
	switch {
	case e.Action() == input.Back:
		sh.back()
	case e.Kind == input.Scroll && len(sh.rows) > maxSheetRows:
		sh.top = min(max(sh.top+int(e.Y), 0), len(sh.rows)-maxSheetRows)
		sh.form.Focus(sh.form.Widgets[sh.top])
	default:
		sh.form.Handle(e)
	}
	sh.layOut()
}

func (sh *sheet) draw(c *canvas.Canvas) {
	sh.drawSky(c)
	ui.Heading(c, sh.heading, sh.detail)
	ui.Panel(c, sh.panel, ui.Accent)
	sh.form.Draw(c, sh.now)
	if sh.top+maxSheetRows < len(sh.rows) {
		c.Text("↓ more", sh.panel.X+48, sh.panel.Bottom()-54, ui.Small)
	}
	hints := []ui.Hint{{Key: "↑ ↓", Does: "Choose"}, {Key: "← →", Does: "Change"}, {Key: "Enter", Does: sh.buttons[0].Label}, {Key: "Esc", Does: "Back"}}
	switch w := sh.form.Focused().(type) {
	case *ui.TextField:
		hints[1] = ui.Hint{Key: "Ctrl+V", Does: "Paste"}
	case *ui.Toggle:
		hints = []ui.Hint{hints[0], {Key: "Enter", Does: "Switch"}, hints[3]}
	case *ui.Button:
		hints = []ui.Hint{hints[0], {Key: "Enter", Does: w.Label}, hints[3]}
	}
	ui.Hints(c, hints...)
}

// nameField returns a field that holds the player's name.
func (s *Shell) nameField() *ui.TextField {
	field := &ui.TextField{Row: ui.Row{Label: "Your name", Help: "Other players see it."}, Limit: lobby.MaxPlayerName}
	field.SetText(s.settings.Name)
	return field
}
