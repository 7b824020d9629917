package scene

import (
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
)

// newOptions returns the screen of settings. A switch takes effect and is
// saved at once, and the name on leaving.
func newOptions(s *Shell) *sheet {
	name := s.nameField()
	sh := &sheet{Shell: s, heading: "Options", detail: "Kept in " + s.config.Dir.Path(), back: func() {
		if text := name.Text(); text != "" && text != s.settings.Name {
			s.save(func(saved *settings.Settings) { saved.Name = text })
		}
		s.showMenu()
	}}
	sh.add(name, &name.Row)
	toggle := func(label, help string, field func(*settings.Settings) *bool) {
		t := &ui.Toggle{
			Row: ui.Row{Label: label, Help: help},
			Get: func() bool { return *field(&s.settings) },
			Set: func(on bool) { s.save(func(saved *settings.Settings) { *field(saved) = on }) },
		}
		sh.add(t, &t.Row)
	}
	toggle("Full screen", "F11 switches it on any screen.", func(v *settings.Settings) *bool { return &v.FullScreen })
	toggle("Automatic fire", "Your ship fires with no key held.", func(v *settings.Settings) *bool { return &v.AutoFire })
	toggle("Screen shake", "Large explosions shake the picture.", func(v *settings.Settings) *bool { return &v.ScreenShake })
	sh.finish(&ui.Button{Label: "Done", Press: sh.back})
	return sh
}
