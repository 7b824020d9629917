package scene

import (
	"cmp"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
)

const (
	// hintSeconds is how long the controls are shown at the start of a match.
	hintSeconds = 6
	// toolbarSeconds is how long the mouse's buttons stay once it is still.
	toolbarSeconds = 2.5
)

var hintMenu = ui.Hint{Does: "Menu", Keys: []input.Key{input.KeyEscape, input.PadStart}}

// match is the screen of play.
type match struct {
	*Shell
	info   game.Info
	host   host
	view   view.View
	latest player.Frame
	frame  view.Frame

	// started, ended and pointed are when the match did, and when the mouse moved.
	started, ended, pointed float64
	// drawnLast is set once a frame has been drawn since the end.
	drawnLast bool
	// hadKeys is what hasKeys last reported.
	hadKeys bool
	toolbar []*ui.Button
}

func newMatch(s *Shell) *match {
	m := &match{Shell: s, info: s.seat.game.Rules.Info(), host: host{shell: s, room: s.seat.room}, started: s.now}
	s.desk.Mixer.SetMusic(nil)
	m.view = s.seat.game.NewView(&m.host)
	m.toolbar = []*ui.Button{{Label: "Menu", Press: m.openMenu}}
	if s.seat.solo == nil {
		m.toolbar = append(m.toolbar, &ui.Button{Label: "Chat", Press: s.openChat})
	}
	width := 110 * float64(len(m.toolbar))
	ui.Spread(canvas.Rect{X: (canvas.Width - width) / 2, Y: 6, W: width, H: 34}, m.toolbar...)
	return m
}

func (m *match) title() string {
	if m.seat.watching() {
		return "Watching"
	}
	return "Playing"
}

// hasKeys reports whether the player's input is the game's now.
func (m *match) hasKeys() bool {
	return m.dialog == nil && m.overlay == nil && !m.seat.chatting && !m.seat.watching() && m.ended == 0
}

// buttons returns the game's buttons that are held.
func (m *match) buttons() game.Input {
	if !m.hasKeys() {
		if m.hadKeys {
			m.hadKeys, m.host.held = false, 0
			m.tellView(input.Event{Kind: input.FocusLost})
		}
		return 0
	}
	m.hadKeys = true
	buttons := m.host.held
	for _, control := range m.controls {
		if control.Automatic && m.settings.AutoFire && !m.unfocused || slices.ContainsFunc(control.Keys, func(key input.Key) bool { return m.held[key] }) {
			buttons |= control.Input
		}
	}
	return buttons
}

func (m *match) tellView(e input.Event) (used bool) {
	handler, ok := m.view.(view.Handler)
	return ok && handler.Handle(e)
}

func (m *match) toolbarShown() bool {
	return m.desk.Device == input.Mouse && m.pointed != 0 && m.now-m.pointed < toolbarSeconds && m.dialog == nil
}

func (m *match) handle(e input.Event) {
	switch {
	case e.Kind == input.Point && !m.desk.Dragging():
		m.pointed = m.now
	case e.Kind == input.FocusLost:
		m.host.held = 0
	case e.Kind == input.Click:
		for _, button := range m.toolbar {
			if button.Rect.Contains(e.X, e.Y) && m.toolbarShown() {
				button.Press()
				return
			}
		}
		m.held[input.MouseLeft] = true
	}
	bound := slices.ContainsFunc(m.controls, func(c view.Control) bool { return slices.Contains(c.Keys, e.Key) })
	switch {
	case e.Kind == input.FocusLost && m.seat.solo != nil && m.ended == 0:
		m.openMenu()
	case m.hasKeys() && (m.tellView(e) || bound):
	case hintMenu.Matches(e):
		m.openMenu()
	case hintChat.Matches(e), e.Pressed(input.KeyEnter):
		m.openChat()
	}
}

func (m *match) openMenu() {
	st := m.seat
	menu := &dialog{heading: "Match menu", text: "The match goes on behind this menu.", color: ui.Accent, menu: true}
	answers := []answer{{"Resume", nil}, {"Options", m.showOptions}}
	switch {
	case st.solo != nil:
		menu.heading, menu.text = "Paused", ""
		answers = append(answers, answer{"Start again", func() { m.exitRoom(); m.playSolo(*st.solo) }})
	case st.me().Owner:
		answers = append(answers, answer{"Players", func() { m.cover(newWaiting(m.Shell)) }}, answer{"End match for all", func() { m.request(st.room.Stop, nil) }})
	default:
		answers = append(answers, answer{"Players", func() { m.cover(newWaiting(m.Shell)) }})
	}
	m.desk.Play(ui.SoundConfirm)
	m.openDialog(menu, append(answers, answer{"Leave", m.exitRoom})...)
}

// linger reports whether a match that has ended should stay on the screen.
func (m *match) linger() bool {
	if m.ended == 0 {
		m.ended = m.now
		m.uncover()
	}
	return !m.drawnLast || m.now-m.ended < m.seat.game.Linger.Seconds()
}

func (m *match) draw(c *canvas.Canvas) {
	st := m.seat
	m.drawnLast = m.ended != 0
	if !st.room.Frame(&m.latest) || m.latest.Match != st.played {
		m.drawSky(c)
		return
	}
	players := m.frame.Players // as they were, for one whose leaving ended the match
	m.frame = m.newFrame()
	m.frame.Sight, m.frame.Fraction, m.frame.Options, m.frame.Online = m.latest.Sight, m.latest.Fraction, st.state.Options, st.solo == nil
	if !st.paused {
		m.frame.Elapsed = m.elapsed
	}
	if m.ended != 0 {
		m.frame.Players = players
	}
	for _, who := range st.state.Seats {
		if who.Seat >= 0 && who.Seat < len(m.frame.Players) {
			m.frame.Players[who.Seat] = view.Player{Name: who.Name, Latency: who.Latency, Bot: who.Bot, Away: who.Presence == game.Absent}
		}
	}
	m.view.Draw(c, &m.frame)
	if m.toolbarShown() {
		m.desk.DrawButtons(c, m.toolbar...)
	}
	m.drawChat(c)
	if !st.chatting && m.ended == 0 {
		m.drawHints(c)
	}
}

func (m *match) drawHints(c *canvas.Canvas) {
	var hints []ui.Hint
	switch {
	case m.seat.watching():
		ui.Badge(c, "WATCHING", canvas.Width-84, canvas.Height-30, ui.Warn)
	case m.info.TurnBased || m.now-m.started < hintSeconds:
		hints = m.controlHints()
	}
	if !m.info.TurnBased && m.now-m.started >= hintSeconds {
		return
	}
	if m.seat.solo == nil {
		hints = append(hints, hintChat)
	}
	hints = append(hints, hintMenu)
	for i := range hints { // a click may be meant for the game
		hints[i].Passive = !m.info.TurnBased
	}
	m.desk.Hints(c, hints...)
}

// controlHints names the first keys of each of the game's controls and hints.
func (s *Shell) controlHints() []ui.Hint {
	var hints []ui.Hint
	add := func(does string, keys []input.Key) {
		if len(hints) == 0 || hints[len(hints)-1].Does != does {
			hints = append(hints, ui.Hint{Does: does})
		}
		// A device with no key of its own shows the keyboard's or the mouse's.
		i := slices.IndexFunc(keys, func(key input.Key) bool { return key.Device() == s.desk.Device })
		if i < 0 {
			i = slices.IndexFunc(keys, func(key input.Key) bool { return key.Device() != input.Gamepad })
		}
		if last := &hints[len(hints)-1]; i >= 0 {
			last.Keys = append(last.Keys, keys[i])
		}
	}
	for _, control := range s.controls {
		add(cmp.Or(control.Label, control.Name), control.Keys)
	}
	for _, hint := range s.seat.game.Hints {
		add(hint.Does, hint.Keys)
	}
	return hints
}
