package scene

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
)

const (
	// A control has this many places for keys of the keyboard or mouse, and of a gamepad.
	keySlots, padSlots = 3, 2
	controlsPerPage    = 9
)

var controlsPanel = canvas.Rect{X: 140, Y: 142, W: 1000, H: 514}

// bound returns a game's controls with the keys that the player chose.
func (s *Shell) bound(g *view.Game) []view.Control {
	controls, name := slices.Clone(g.Controls), g.Rules.Info().Name
	for i, control := range controls {
		controls[i].Keys = s.settings.Binding(name, control.Name, control.Keys)
	}
	return controls
}

// checkControls warns of keys in the settings file that are for no control.
func (s *Shell) checkControls() {
	for _, g := range s.config.Games {
		var names []string
		for _, control := range g.Controls {
			names = append(names, control.Name)
		}
		if err := s.config.Dir.CheckControls(s.settings, g.Rules.Info().Name, names); err != nil {
			s.Warn("Ignoring some keys", err)
		}
	}
}

// rebinder is the screen on which a player chooses each game's keys.
type rebinder struct {
	*Shell
	pages       []controlsPage
	choice      ui.Choice
	cells       [controlsPerPage][keySlots + padSlots]ui.Button
	done, reset ui.Button
	form        ui.Form
}

// controlsPage is some of a game's controls, by index.
type controlsPage struct {
	game     *view.Game
	controls []int
}

func (s *Shell) showControls() {
	r := &rebinder{Shell: s, form: ui.Form{Grid: true}}
	r.choice = ui.Choice{Row: ui.Row{Rect: canvas.Rect{X: controlsPanel.X + 36, Y: controlsPanel.Y + 22, W: 928, H: 38}}, Changed: r.build}
	for i := range s.config.Games {
		r.addPages(&s.config.Games[i])
	}
	if len(r.pages) == 0 {
		s.toast("No game here has keys to change.", ui.Muted)
		return
	}
	if s.seat != nil {
		r.choice.Index = max(slices.IndexFunc(r.pages, func(p controlsPage) bool { return p.game == s.seat.game }), 0)
	}
	r.done = ui.Button{Label: "Done", Press: s.showOptions}
	r.reset = ui.Button{Label: "Usual keys", Press: func() {
		name := r.page().game.Rules.Info().Name
		s.save(func(saved *settings.Settings) { delete(saved.Keys, name) })
		r.build()
	}}
	r.build()
	s.cover(r)
}

func (r *rebinder) addPages(g *view.Game) {
	var indexes []int
	for i, control := range g.Controls {
		if len(control.Keys) > 0 || !control.Automatic {
			indexes = append(indexes, i)
		}
	}
	title := g.Rules.Info().Title
	for page := range slices.Chunk(indexes, controlsPerPage) {
		r.pages, r.choice.Values = append(r.pages, controlsPage{g, page}), append(r.choice.Values, title)
		title = g.Rules.Info().Title + ", continued"
	}
}

func (r *rebinder) page() controlsPage { return r.pages[r.choice.Index] }

// inSlot returns the key that a place shows, or 0.
func inSlot(keys []input.Key, slot int) input.Key {
	onPad := slot >= keySlots
	keys = slices.DeleteFunc(slices.Clone(keys), func(key input.Key) bool { return key.Device() == input.Gamepad != onPad })
	if slot %= keySlots; slot < len(keys) {
		return keys[slot]
	}
	return 0
}

func (r *rebinder) build() {
	widgets, controls := []ui.Widget{&r.choice}, r.bound(r.page().game)
	pitch := min(342/float64(len(r.page().controls)), 50)
	for row, index := range r.page().controls {
		for slot := range r.cells[row] {
			place := canvas.Rect{X: controlsPanel.X + 236 + 144*float64(slot), Y: controlsPanel.Y + 100 + pitch*float64(row), W: 136, H: min(pitch-5, 38)}
			if slot >= keySlots {
				place.X += 16
			}
			cell := &r.cells[row][slot]
			*cell = ui.Button{Rect: place, Label: "–", Plain: true, Dim: true, Press: func() { r.ask(index, slot) }}
			if key := inSlot(controls[index].Keys, slot); key != 0 {
				cell.Label, cell.Dim = r.desk.KeyLabel(key), false
			}
			widgets = append(widgets, cell)
		}
	}
	buttons := ui.Spread(canvas.Rect{X: controlsPanel.Right() - 36 - 484, Y: controlsPanel.Bottom() - 64, W: 484, H: 46}, &r.done, &r.reset)
	r.form.SetWidgets(append(widgets, buttons...)...)
}

// ask waits for the key to put in a place.
func (r *rebinder) ask(index, slot int) {
	onPad := slot >= keySlots
	question := &dialog{heading: "Press a key", text: "Press a key or a mouse button for %q. Esc cancels, and Backspace clears it.", color: ui.Accent}
	if onPad {
		question.heading, question.text = "Press a button", "Press a button, or push a stick, for %q. Start cancels, and Select clears it."
	}
	question.text = fmt.Sprintf(question.text, r.page().game.Controls[index].Name)
	question.capture = func(e input.Event) bool {
		switch {
		case e.Kind != input.Press && e.Kind != input.Click, e.Repeat:
			return false
		case e.Key == input.PadStart:
			r.closeDialog()
		case e.Key == input.PadBack, e.Key == input.KeyBackspace:
			r.closeDialog()
			r.bind(index, slot, 0)
		case e.Key.Reserved(), e.Key.Device() == input.Gamepad != onPad:
			return false
		default:
			r.closeDialog()
			r.bind(index, slot, e.Key)
		}
		return true
	}
	r.openDialog(question, answer{"Cancel", nil}, answer{"Clear", func() { r.bind(index, slot, 0) }})
}

// bind puts a key, or none for 0, in a place, and takes it from any other.
func (r *rebinder) bind(index, slot int, key input.Key) {
	g, changed := r.page().game, map[string][]input.Key{}
	for i, control := range r.bound(g) {
		keys := slices.Clone(control.Keys)
		old, taken := slices.Index(keys, inSlot(keys, slot)), slices.Index(keys, key)
		if taken >= 0 {
			keys[taken] = 0
		}
		switch {
		case i == index && old >= 0:
			keys[old] = key
		case i == index:
			keys = append(keys, key)
		case taken >= 0:
			note := fmt.Sprintf("%s was taken from %q.", r.desk.KeyLabel(key), control.Name)
			r.config.Log.Info(note)
			r.toast(note, ui.Warn)
		}
		if keys = slices.DeleteFunc(keys, func(key input.Key) bool { return key == 0 }); !slices.Equal(keys, control.Keys) {
			changed[control.Name] = keys
		}
	}
	r.save(func(saved *settings.Settings) {
		for control, keys := range changed {
			saved.Bind(g.Rules.Info().Name, control, keys)
		}
	})
	r.desk.Play(ui.SoundConfirm)
	r.build()
}

func (r *rebinder) title() string { return "Controls" }

func (r *rebinder) handle(e input.Event) {
	if e.Action() == input.Back {
		r.done.Press()
	} else {
		r.form.Handle(r.desk, e)
	}
}

func (r *rebinder) draw(c *canvas.Canvas) {
	r.drawSky(c)
	ui.Heading(c, "Controls", "Choose a place, then press what should go in it.")
	ui.Panel(c, controlsPanel, ui.Accent)
	c.Text("KEYBOARD AND MOUSE", r.cells[0][0].Rect.X+2, controlsPanel.Y+84, ui.Caption)
	c.Text("GAMEPAD", r.cells[0][keySlots].Rect.X+2, controlsPanel.Y+84, ui.Caption)
	for row, index := range r.page().controls {
		style := ui.Strong.Sized(19).In(ui.Muted.Mix(ui.Ink, 0.4))
		c.Text(c.Fit(r.page().game.Controls[index].Name, 190, style), controlsPanel.X+38, r.cells[row][0].Rect.MidY(), style)
	}
	r.form.Draw(c, r.desk)
	r.desk.Hints(c, ui.HintChoose, ui.HintConfirm("Select"), ui.HintBack("Back"))
}
