package scene

import (
	"time"

	"github.com/sortie/sortie/client/internal/ui"
)

func bright(text string) ui.Cell { return ui.Cell{Text: text, Color: ui.Ink} }

func muted(text string) ui.Cell { return ui.Cell{Text: text, Color: ui.Muted} }

// count writes "1 room" or "2 rooms".
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return ui.Thousands(int64(n)) + " " + many
}

// when writes a moment in local time, as briefly as is clear.
func when(t time.Time) string {
	switch t, now := t.Local(), time.Now(); {
	case t.Year() != now.Year():
		return t.Format("2 Jan 2006")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan 15:04")
	default:
		return t.Format("today 15:04")
	}
}

// gameTitle returns what players call one of the hub's games.
func (s *Shell) gameTitle(name string) string {
	if g := s.game(name); g != nil {
		return g.Rules.Info().Title
	}
	return name
}
