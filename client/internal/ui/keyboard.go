package ui

import (
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

const keyColumns, keyRows = 12, 4

// keyPages are the pages of the on-screen keyboard, row after row.
var keyPages = [...]struct{ name, keys string }{
	{"abc", "1234567890-_" + "qwertyuiop[]" + "asdfghjkl:'@" + "zxcvbnm,./?!"},
	{"#+é", "\"#$%&()*+;<=" + ">\\^`{|}~€£¿¡" + "àáâãäåæçèéêë" + "íîïñóôöøúùüß"},
	{"жяю", "йцукенгшщзхъ" + "фывапролджэё" + "ячсмитьбюіїє" + "1234567890.,"},
}

var (
	hintErase = Hint{Does: "Erase", Keys: []input.Key{input.PadX}}
	hintSpace = Hint{Does: "Space", Keys: []input.Key{input.PadY}}
	hintShift = Hint{Does: "Shift", Keys: []input.Key{input.PadLT}}
	hintDone  = Hint{Does: "Done", Keys: []input.Key{input.PadStart}}
)

// keyboard is the on-screen keyboard, with which a gamepad or a mouse fills a field.
type keyboard struct {
	desk  *Desk
	field *TextField
	// done, if set, is called when the player finishes, and not when they back out.
	done func()

	form              Form
	keys              [keyColumns * keyRows]Button
	shiftKey, pageKey Button
	page              int
	capitals          bool
}

var keyboardPanel = canvas.Rect{X: 226, Y: 196, W: 828, H: 444}

func (d *Desk) openKeyboard(field *TextField, done func()) {
	k := &keyboard{desk: d, field: field, done: done, form: Form{Grid: true}}
	cell := func(column, row, columns int) canvas.Rect {
		return canvas.Rect{X: keyboardPanel.X + 33 + 64*float64(column), Y: keyboardPanel.Y + 132 + 58*float64(row), W: 64*float64(columns) - 6, H: 52}
	}
	for i := range k.keys {
		key := &k.keys[i]
		*key = Button{Rect: cell(i%keyColumns, i/keyColumns, 1), Plain: true, Press: func() { field.insert(key.Label) }}
		k.form.Widgets = append(k.form.Widgets, key)
	}
	k.shiftKey = Button{Rect: cell(0, keyRows, 2), Plain: true, Press: k.shift}
	k.pageKey = Button{Rect: cell(2, keyRows, 2), Plain: true, Press: func() { k.page = (k.page + 1) % len(keyPages); k.label() }}
	k.form.Widgets = append(k.form.Widgets, &k.shiftKey, &k.pageKey,
		&Button{Rect: cell(4, keyRows, 4), Plain: true, Label: "Space", Press: func() { field.insert(" ") }},
		&Button{Rect: cell(8, keyRows, 2), Plain: true, Label: "Erase", Press: field.erase},
		&Button{Rect: cell(10, keyRows, 2), Label: "Done", Press: k.finish})
	k.form.Focus(&k.keys[keyColumns])
	k.label()
	d.keyboard = k
	d.Play(SoundConfirm)
}

func (k *keyboard) label() {
	keys := keyPages[k.page].keys
	k.shiftKey.Label, k.pageKey.Label = "Shift", keyPages[(k.page+1)%len(keyPages)].name
	if k.capitals {
		keys, k.shiftKey.Label = strings.ToUpper(keys), "SHIFT"
	}
	for i, r := range []rune(keys) {
		k.keys[i].Label = string(r)
	}
}

func (k *keyboard) shift() {
	k.capitals = !k.capitals
	k.label()
}

func (k *keyboard) finish() {
	if k.desk.keyboard = nil; k.done != nil {
		k.done()
	}
}

// handle returns what is left of an event for the screen beneath.
func (k *keyboard) handle(e input.Event) input.Event {
	switch {
	case e.Kind == input.Release, e.Kind == input.FocusLost, e.Kind == input.Quit:
		return e
	case e.Action() == input.Back, e.Kind == input.Click && !keyboardPanel.Contains(e.X, e.Y):
		k.desk.keyboard = nil
		k.desk.Play(SoundBack)
	case e.Kind == input.Type, e.Kind == input.Compose, e.Kind == input.Press && e.Key.Device() == input.Keyboard:
		k.desk.keyboard = nil // there is a real one after all
		return e
	case hintErase.Matches(e):
		k.field.erase()
	case hintSpace.Matches(e):
		k.field.insert(" ")
	case hintShift.Matches(e):
		k.shift()
	case hintDone.Matches(e):
		k.finish()
	case e.Action() == input.Previous:
		k.field.moveTo(k.field.neighbour(-1))
	case e.Action() == input.Next:
		k.field.moveTo(k.field.neighbour(1))
	default:
		k.form.Handle(k.desk, e)
	}
	return input.Event{}
}

func (k *keyboard) draw(c *canvas.Canvas) {
	Modal(c, keyboardPanel, Accent)
	title := k.field.Label
	if title == "" {
		title = k.field.Placeholder
	}
	c.Text(strings.ToUpper(title), keyboardPanel.X+34, keyboardPanel.Y+36, Caption.Sized(15))
	well := canvas.Rect{X: keyboardPanel.X + 33, Y: keyboardPanel.Y + 60, W: keyboardPanel.W - 66, H: 52}
	c.Panel(well, 8, Night, Night, Accent)
	k.field.drawText(c, k.desk, well.Inset(16, 2), true)
	k.form.Draw(c, k.desk)
	if k.desk.Device == input.Gamepad {
		cursor := Hint{Does: "Cursor", Keys: []input.Key{input.PadLB, input.PadRB}}
		k.desk.Hints(c, HintConfirm("Type"), hintErase, hintSpace, hintShift, cursor, hintDone, HintBack("Close"))
	}
}
