package scene

import (
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/player"
)

// hintSeconds is how long the controls are shown at the start of a match.
const hintSeconds = 6

// match is the screen of play.
type match struct {
	*Shell
	view    view.View
	latest  player.Frame
	frame   view.Frame
	started float64
}

func newMatch(s *Shell) *match {
	return &match{Shell: s, view: s.seat.game.NewView(&host{shell: s}), started: s.now}
}

func (m *match) title() string { return "Playing" }

func (m *match) handle(e input.Event) {
	if e.Action() != input.Back {
		return
	}
	answers := []answer{{"Keep playing", nil}, {"Leave", m.exitRoom}}
	text := "The match goes on behind this menu."
	if room := m.seat.room; m.seat.me().Owner && !m.seat.solo {
		answers = append(answers, answer{"End match", func() { m.request(room.Stop, nil) }})
		text += " As the room's owner, you can also end it for everyone."
	}
	m.openDialog(&dialog{heading: "Leave the match?", text: text, color: ui.Accent}, answers...)
}

func (m *match) draw(c *canvas.Canvas) {
	if !m.seat.room.Frame(&m.latest) || m.latest.Match != m.seat.played {
		m.drawSky(c)
		return
	}
	m.frame = view.Frame{
		Sight: m.latest.Sight, Fraction: m.latest.Fraction, Elapsed: m.elapsed,
		Online: !m.seat.solo, Shake: m.settings.ScreenShake,
	}
	for _, who := range m.seat.state.Seats {
		if who.Seat >= 0 && who.Seat < len(m.frame.Players) {
			m.frame.Players[who.Seat] = view.Player{Name: who.Name, Latency: who.Latency}
		}
	}
	m.view.Draw(c, &m.frame)
	if m.now-m.started < hintSeconds {
		ui.Hints(c, append(m.controlHints(), ui.Hint{Key: "F3", Does: "Statistics"}, ui.Hint{Key: "Esc", Does: "Menu"})...)
	}
}

// controlHints names the game's keys as the player's layout does.
func (s *Shell) controlHints() []ui.Hint {
	var hints []ui.Hint
	for _, control := range s.seat.game.Controls {
		if len(control.Keys) == 0 {
			continue
		}
		key := s.config.KeyLabel(control.Keys[0])
		if last := len(hints) - 1; last >= 0 && hints[last].Does == control.Label {
			hints[last].Key += " " + key
		} else {
			hints = append(hints, ui.Hint{Key: key, Does: control.Label})
		}
	}
	return hints
}
