package scene

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

var (
	hintReady = ui.Hint{Does: "Ready", Letter: 'r', Keys: []input.Key{input.PadX}}

	seatArea    = canvas.Rect{X: ui.Margin, Y: 146, W: 720, H: 396}
	waitingChat = canvas.Rect{X: 826, Y: 146, W: 364, H: 500}
)

// waiting is the waiting room. It also lists the players over a match.
type waiting struct {
	*Shell
	form                        ui.Form
	start, ready, leave, addBot ui.Button
	remove                      [game.MaxSeats]ui.Button
	owner                       bool
}

func newWaiting(s *Shell) *waiting {
	w := &waiting{Shell: s, form: ui.Form{Grid: true}}
	w.start = ui.Button{Label: "Start match", Press: func() { s.request(s.seat.room.Start, nil) }}
	w.ready = ui.Button{Press: s.toggleReady}
	w.leave = ui.Button{Label: "Leave", Press: s.exitRoom}
	if w.overMatch() {
		w.leave = ui.Button{Label: "Back", Press: s.uncover}
	}
	w.addBot = ui.Button{Label: "Add bot", Plain: true, Press: func() { s.request(s.seat.room.AddBot, nil) }}
	w.update()
	return w
}

func (w *waiting) overMatch() bool { return w.seat.state.Phase == play.Playing }

func (s *Shell) toggleReady() {
	room, ready := s.seat.room, !s.seat.me().Ready
	s.request(func(ctx context.Context) error { return room.SetReady(ctx, ready) }, nil)
}

func (w *waiting) kick(who player.SeatState) {
	st := w.seat
	kick := func() {
		// The seat may have changed hands while the question was on the screen.
		if now, taken := st.at(who.Seat); taken && now.Name == who.Name {
			w.request(func(ctx context.Context) error { return st.room.Kick(ctx, who.Seat) }, nil)
		}
	}
	if who.Bot {
		kick()
		return
	}
	w.openDialog(&dialog{heading: "Remove a player?", text: isolated(who.Name) + " will lose their seat.", color: ui.Warn}, answer{"Cancel", nil}, answer{"Remove", kick})
}

func (w *waiting) update() {
	st, me := w.seat, w.seat.me()
	var buttons []*ui.Button
	if me.Owner && !w.overMatch() {
		buttons = append(buttons, &w.start)
	}
	if !st.watching() && !w.overMatch() {
		buttons = append(buttons, &w.ready)
	}
	buttons = append(buttons, &w.leave)
	widgets := ui.Spread(canvas.Rect{X: seatArea.X, Y: 594, W: 245.3*float64(len(buttons)) - 16, H: 52}, buttons...)
	for seat, row := range w.rows() {
		place := canvas.Rect{X: row.Right() - 118, Y: row.MidY() - 16, W: 104, H: 32}
		switch who, taken := st.at(seat); {
		case !me.Owner || seat == me.Seat:
		case taken:
			w.remove[seat] = ui.Button{Rect: place, Label: "Remove", Plain: true, Press: func() { w.kick(who) }}
			widgets = append(widgets, &w.remove[seat])
		case !slices.Contains(widgets, ui.Widget(&w.addBot)):
			w.addBot.Rect = place
			widgets = append(widgets, &w.addBot)
		}
	}
	st.chat.Rect = waitingChat
	w.form.SetWidgets(append(widgets, &st.chat)...)
	if me.Owner != w.owner && !w.form.Typing() {
		w.form.Focus(widgets[0])
	}
	w.owner, w.start.Dim, w.ready.Label = me.Owner, w.obstacle() != "", "Ready"
	if me.Ready {
		w.ready.Label = "Not ready"
	}
}

// rows returns the place of each seat: one column, or two for more than eight.
func (w *waiting) rows() []canvas.Rect {
	const gap = 6
	rows := make([]canvas.Rect, min(max(w.seat.state.MaxSeats, 0), game.MaxSeats))
	columns := 1 + (len(rows)-1)/8
	perColumn := max((len(rows)+columns-1)/columns, 1)
	width, height := (seatArea.W+gap)/float64(columns), min((seatArea.H+gap)/float64(perColumn), 134)
	for i := range rows {
		rows[i] = canvas.Rect{X: seatArea.X + float64(i/perColumn)*width, Y: seatArea.Y + float64(i%perColumn)*height, W: width - gap, H: height - gap}
	}
	return rows
}

// obstacle says what keeps the owner from starting, or is "".
func (w *waiting) obstacle() string {
	state := w.seat.state
	if len(state.Seats) < state.MinSeats {
		return fmt.Sprintf("This game needs at least %d players, or bots.", state.MinSeats)
	}
	if me := w.seat.me(); !me.Owner && !me.Ready && !w.seat.watching() {
		return "Press Ready when you are."
	}
	for _, other := range state.Seats {
		if !other.Ready && !other.Owner {
			return "Waiting for " + isolated(other.Name) + " to be ready."
		}
	}
	return ""
}

func (w *waiting) title() string {
	if w.overMatch() {
		return "Players"
	}
	return fmt.Sprintf("Waiting room (%d seated, %d ready)", len(w.seat.state.Seats), w.seat.countReady())
}

func (w *waiting) takesText() bool { return w.form.Typing() }

func (w *waiting) handle(e input.Event) {
	switch typing := w.form.Typing(); {
	case e.Action() == input.Back && typing:
		w.form.Focus(w.form.Widgets[0])
	case e.Action() == input.Back:
		w.leave.Press()
	case typing && e.Key.Device() == input.Keyboard:
		w.form.Handle(w.desk, e)
	case hintReady.Matches(e) && slices.Contains(w.form.Widgets, ui.Widget(&w.ready)):
		w.desk.Play(ui.SoundConfirm)
		w.toggleReady()
	case hintChat.Matches(e):
		if w.form.Focus(&w.seat.chat); w.desk.Device == input.Gamepad {
			w.seat.chat.OpenKeyboard(w.desk)
		}
	case !e.Repeat: // a key still held from the match must not move the focus
		w.form.Handle(w.desk, e)
	}
}

func (w *waiting) draw(c *canvas.Canvas) {
	w.drawSky(c)
	st, info := w.seat, w.seat.game.Rules.Info()
	detail := []string{fmt.Sprint("Room ", st.listed.Number), info.Title}
	if st.state.Spectators > 0 {
		detail = append(detail, fmt.Sprint(st.state.Spectators, " watching"))
	}
	for _, option := range info.Options {
		if value, set := st.state.Options[option.Key]; set && value != option.Default {
			detail = append(detail, option.Label+": "+value)
		}
	}
	ui.Heading(c, cmp.Or(st.listed.Name, "Waiting room"), strings.Join(detail, "  ·  "))
	drawJoinCode(c, st.listed.Code)
	for seat, row := range w.rows() {
		if who, taken := st.at(seat); taken {
			w.drawPlayer(c, row, who)
			continue
		}
		c.Panel(row, 10, ui.Night.Fade(0.5), ui.Night.Fade(0.5), ui.Faint.Fade(0.35))
		c.Text("OPEN SEAT", row.X+24, row.MidY(), ui.Caption.In(ui.Faint))
	}
	status, style := w.status(), ui.Body
	if style.Shadow = true; st.state.StartsIn > 0 {
		style = ui.Title.Sized(24).In(ui.Warn)
	}
	c.Text(c.Fit(status, seatArea.W, style), seatArea.X+2, 568, style)
	w.form.Draw(c, w.desk)
	switch {
	case w.form.Typing():
		w.desk.Hints(c, hintSend, hintType, ui.HintBack("Back"))
	case st.watching() || w.overMatch():
		w.desk.Hints(c, hintChat, ui.HintBack(w.leave.Label))
	default:
		w.desk.Hints(c, ui.HintConfirm("Select"), hintReady, hintChat, ui.HintBack("Leave"))
	}
}

func (w *waiting) status() string {
	switch {
	case w.overMatch():
		return "The match goes on behind this screen."
	case w.seat.state.StartsIn > 0:
		return w.seat.countdown()
	case w.seat.watching():
		return "You are watching. The next match will show by itself."
	case w.owner:
		return cmp.Or(w.obstacle(), "Start the match when you like.")
	default:
		return cmp.Or(w.obstacle(), "Waiting for the owner to start the match.")
	}
}

func (w *waiting) drawPlayer(c *canvas.Canvas, row canvas.Rect, who player.SeatState) {
	x, right := drawSeat(c, w.seat.game, who.Seat, row), row.Right()-14
	if w.owner {
		right -= 118
	}
	wide := row.W == seatArea.W
	if wide && who.Presence == game.Present && !who.Bot {
		ui.Latency(c, who.Latency, right-150, row.MidY())
	}
	word, color := "NOT READY", ui.Muted
	switch {
	case who.Presence == game.Absent:
		word, color = "RECONNECTING", ui.Warn
	case w.overMatch():
		word, color = "PLAYING", ui.Accent
	case who.Ready:
		word, color = "READY", ui.Good
	case who.Owner:
		word, color = "HOSTING", ui.Accent
	}
	if wide {
		ui.Badge(c, word, right-70, row.MidY(), color)
		right -= 230
	} else {
		c.Disc(right-6, row.MidY(), 6, color)
		right -= 20
	}
	var roles []string
	for role, has := range map[string]bool{"YOU": who.Seat == w.seat.state.Seat, "OWNER": who.Owner, "BOT": who.Bot} {
		if has {
			roles = append(roles, role)
		}
	}
	slices.Sort(roles)
	drawName(c, canvas.Rect{X: x, Y: row.Y, W: right - x, H: row.H}, who.Name, strings.Join(roles, " · "))
}
