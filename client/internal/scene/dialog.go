package scene

import (
	"context"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// maxDialogLines is the most text that fits on the screen. The log has it all.
	maxDialogLines = 13
	// busyDelay, in seconds, keeps a quick call's dialog from flashing up.
	busyDelay = 0.15
)

// dialog is a message or a question over the screen.
type dialog struct {
	heading, text string
	color         canvas.Color
	// busy marks a wait.
	busy bool
	// menu stacks the answers, in a narrow box.
	menu bool
	// capture, if set, sees each event but clicks on the answers, and reports whether it took it.
	capture func(input.Event) bool
	// closed, if set, is called however the dialog ends.
	closed func()

	opened  float64
	buttons []*ui.Button
	form    ui.Form
}

// answer is one of a dialog's buttons. Each closes the dialog.
type answer struct {
	label string
	then  func()
}

// openDialog shows a dialog. Its first answer must be the harmless one: that
// has the focus, and is what Esc gives.
func (s *Shell) openDialog(d *dialog, answers ...answer) {
	s.closeDialog()
	s.desk.Reset()
	for _, a := range answers {
		d.buttons = append(d.buttons, &ui.Button{Label: a.label, Press: func() {
			s.closeDialog()
			if a.then != nil {
				a.then()
			}
		}})
	}
	d.opened, d.form.Widgets = s.now, ui.Spread(canvas.Rect{}, d.buttons...)
	s.dialog = d
}

func (s *Shell) closeDialog() {
	if s.dialog != nil && s.dialog.closed != nil {
		s.dialog.closed()
	}
	s.dialog = nil
}

// fail tells the player why something did not work.
func (s *Shell) fail(heading string, err error) {
	s.config.Log.Error(heading, "cause", err)
	s.desk.Play(ui.SoundRefuse)
	s.openDialog(&dialog{heading: heading, text: sentence(err), color: ui.Bad}, answer{"OK", nil})
}

// sentence words an error for the screen.
func sentence(err error) string {
	if err == context.DeadlineExceeded { //nolint:errorlint // A wrapped one has better words already.
		return "There was no answer in time."
	}
	return ui.Capital(strings.TrimSuffix(wire.Printable(err.Error()), ".")) + "."
}

func (d *dialog) handle(desk *ui.Desk, e input.Event) {
	onAnswer := e.Kind == input.Click && slices.ContainsFunc(d.buttons, func(b *ui.Button) bool { return b.Rect.Contains(e.X, e.Y) })
	switch {
	case d.capture != nil && !onAnswer && d.capture(e):
	case e.Action() == input.Back, d.menu && hintMenu.Matches(e):
		d.buttons[0].Press()
	case !e.Repeat: // a key that was steering the ship must not pick the answer
		d.form.Handle(desk, e)
	}
}

func (d *dialog) draw(c *canvas.Canvas, desk *ui.Desk) {
	if d.busy && desk.Now-d.opened < busyDelay {
		return
	}
	const padding, buttonWidth, buttonPitch = 40, 216, 58
	width, answers := 760.0, 1.0
	if d.menu {
		width, answers = 440, float64(len(d.buttons))
	}
	style := ui.Body.Sized(19).In(ui.Ink.Mix(ui.Muted, 0.3))
	lines := c.Wrap(d.text, width-2*padding, style)
	lines = lines[:min(len(lines), maxDialogLines, len(d.text))]
	height := 124 + answers*buttonPitch + float64(len(lines))*ui.LineHeight(style)
	box := canvas.Rect{X: (canvas.Width - width) / 2, Y: (canvas.Height - height) / 2, W: width, H: height}

	ui.Modal(c, box, d.color)
	c.Text(d.heading, box.X+padding, box.Y+50, ui.Title.Sized(30).In(d.color.Mix(ui.Ink, 0.5)))
	if d.busy {
		ui.Spinner(c, box.Right()-padding-18, box.Y+50, 16, desk.Now, d.color)
	}
	for i, line := range lines {
		c.Text(line, box.X+padding, box.Y+98+float64(i)*ui.LineHeight(style), style)
	}
	if top := box.Bottom() - 18 - answers*buttonPitch; d.menu {
		for i, button := range d.buttons {
			button.Rect = canvas.Rect{X: box.X + padding, Y: top + float64(i)*buttonPitch, W: width - 2*padding, H: 46}
		}
	} else {
		row := min(float64(len(d.buttons))*buttonWidth, width-2*padding)
		ui.Spread(canvas.Rect{X: box.Right() - padding - row, Y: top, W: row, H: 46}, d.buttons...)
	}
	d.form.Draw(c, desk)
	if d.capture == nil {
		desk.Hints(c, ui.HintConfirm("Select"), ui.HintBack(d.buttons[0].Label))
	}
}
