package scene

import (
	"fmt"
	"slices"

	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
)

// showOptions covers the screen with the settings. Each takes effect and is saved
// at once, and the name on leaving.
func (s *Shell) showOptions() {
	name := s.nameField()
	keepName := func() {
		if text := name.Text(); text != "" && text != s.settings.Name {
			s.save(func(saved *settings.Settings) { saved.Name = text })
		}
	}
	sh := &sheet{Shell: s, heading: "Options", detail: "Kept in " + s.config.Dir.Path(), back: func() {
		keepName()
		s.uncover()
		if beneath, inMatch := s.screen.(*match); inMatch {
			beneath.openMenu()
		}
	}}
	if s.seat == nil {
		sh.add(name, &name.Row)
	}
	addSlider(sh, "Music", "The volume of the music.", func(v *settings.Settings) *int { return &v.MusicVolume })
	addSlider(sh, "Effects", "The volume of shots, explosions and menus.", func(v *settings.Settings) *int { return &v.EffectsVolume })
	addToggle(sh, "Full screen", "F11 switches it on any screen.", func(v *settings.Settings) *bool { return &v.FullScreen })
	addChoice(sh, "Scaling", "How the picture meets a window of another size or shape.", settings.Scalings,
		[]string{"Fit, with black bars", "Whole pixels only", "Stretch to fill"}, func(v *settings.Settings) *string { return &v.Scaling })
	var resolutions []string
	for _, rows := range settings.Resolutions {
		resolutions = append(resolutions, fmt.Sprintf("Up to %d × %d", rows*16/9, rows))
	}
	addChoice(sh, "Resolution", "Lower is faster. A larger window enlarges the picture.", settings.Resolutions,
		resolutions, func(v *settings.Settings) *int { return &v.Resolution })
	addToggle(sh, "Screen shake", "Large explosions shake the picture.", func(v *settings.Settings) *bool { return &v.ScreenShake })
	addToggle(sh, "Flashes", "Turn this off if flashing light troubles you.", func(v *settings.Settings) *bool { return &v.Flashes })
	addToggle(sh, "Automatic fire", "Your ship fires with no key held.", func(v *settings.Settings) *bool { return &v.AutoFire })
	sh.finish(&ui.Button{Label: "Done", Press: sh.back}, &ui.Button{Label: "Controls", Press: func() { keepName(); s.showControls() }})
	s.cover(sh)
}

// access returns functions that read a setting, and that change and save it.
func access[T any](s *Shell, field func(*settings.Settings) *T) (get func() T, set func(T)) {
	return func() T { return *field(&s.settings) },
		func(value T) { s.save(func(saved *settings.Settings) { *field(saved) = value }) }
}

func addToggle(sh *sheet, label, help string, field func(*settings.Settings) *bool) {
	toggle := &ui.Toggle{Row: ui.Row{Label: label, Help: help}}
	toggle.Get, toggle.Set = access(sh.Shell, field)
	sh.add(toggle, &toggle.Row)
}

func addSlider(sh *sheet, label, help string, field func(*settings.Settings) *int) {
	slider := &ui.Slider{Row: ui.Row{Label: label, Help: help}}
	slider.Get, slider.Set = access(sh.Shell, field)
	sh.add(slider, &slider.Row)
}

func addChoice[T comparable](sh *sheet, label, help string, values []T, words []string, field func(*settings.Settings) *T) {
	get, set := access(sh.Shell, field)
	choice := &ui.Choice{Row: ui.Row{Label: label, Help: help}, Values: words, Index: slices.Index(values, get())}
	choice.Changed = func() { set(values[choice.Index]) }
	sh.add(choice, &choice.Row)
}
