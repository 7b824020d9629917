package scene

import (
	"context"
	"errors"
	"fmt"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

var errMistyped = errors.New("the two passwords differ")

// newPrompt returns a sheet that covers the screen. Add its rows, and then ask.
func (s *Shell) newPrompt(heading, detail string) *sheet {
	return &sheet{Shell: s, heading: heading, detail: detail, back: s.uncover}
}

// ask shows a prompt, with these buttons and Back.
func (sh *sheet) ask(buttons ...*ui.Button) {
	sh.finish(append(buttons, &ui.Button{Label: "Back", Press: sh.back})...)
	sh.cover(sh)
}

func (sh *sheet) addField(label, help string, limit int) *ui.TextField {
	field := &ui.TextField{Row: ui.Row{Label: label, Help: help}, Limit: limit}
	sh.add(field, &field.Row)
	return field
}

func (sh *sheet) addPassword(label, help string) *ui.TextField {
	field := sh.addField(label, help, lobby.MaxPassword)
	field.Secret = true
	return field
}

// addNewPassword asks for a password twice. matched reports whether the two agree,
// and tells the player if not.
func (sh *sheet) addNewPassword(label string) (first, second *ui.TextField, matched func() bool) {
	first = sh.addPassword(label, fmt.Sprintf("At least %d characters. It is never saved on this computer.", lobby.MinPassword))
	second = sh.addPassword("Once more", "The same again, in case of a slip.")
	return first, second, func() bool {
		if first.Text() != second.Text() {
			sh.form.Focus(second)
			sh.refused(errMistyped)
		}
		return first.Text() == second.Text()
	}
}

// filled reports whether the fields hold something, and else moves to the first that does not.
func (sh *sheet) filled(fields ...*ui.TextField) bool {
	for _, field := range fields {
		if field.Text() == "" {
			if sh.form.Focused() == ui.Widget(field) {
				sh.refused(fmt.Errorf("%q is empty", field.Label))
			}
			sh.form.Focus(field)
			return false
		}
	}
	return true
}

// order makes a request behind a dialog. If it succeeds, any prompt closes, and the
// player is told what call returned.
func (s *Shell) order(failed string, call func(context.Context) (string, error)) {
	await(s, "Asking the hub", "Waiting for its answer…", call, func(string) {}, func(done string, err error) {
		if err != nil {
			s.fail(failed, err)
			return
		}
		s.uncover()
		s.toast(done, ui.Good)
		if !isClosed(s.hub.Done()) {
			s.visit.lobby.page.load()
		}
	})
}
