package scene

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
)

// waiting is the waiting room, between matches.
type waiting struct {
	*Shell
	form                ui.Form
	start, ready, leave ui.Button
	owner               bool
}

func newWaiting(s *Shell) *waiting {
	w := &waiting{Shell: s}
	w.start = ui.Button{Label: "Start match", Press: func() { s.request(s.seat.room.Start, nil) }}
	w.ready = ui.Button{Press: w.toggleReady}
	w.leave = ui.Button{Label: "Leave", Press: s.exitRoom}
	w.update()
	return w
}

func (w *waiting) toggleReady() {
	room, ready := w.seat.room, !w.seat.me().Ready
	w.request(func(ctx context.Context) error { return room.SetReady(ctx, ready) }, nil)
}

func (w *waiting) update() {
	me := w.seat.me()
	if w.form.Widgets == nil || me.Owner != w.owner {
		buttons := []*ui.Button{&w.ready, &w.leave}
		if w.owner = me.Owner; w.owner {
			buttons = slices.Insert(buttons, 0, &w.start)
		}
		width := 256 * float64(len(buttons))
		w.form = ui.Form{Widgets: ui.Spread(canvas.Rect{X: (canvas.Width - width) / 2, Y: 582, W: width, H: 54}, buttons...)}
	}
	w.ready.Label = "Ready"
	if me.Ready {
		w.ready.Label = "Not ready"
	}
	w.start.Dim = w.obstacle() != ""
}

// obstacle says what keeps the owner from starting, or is "".
func (w *waiting) obstacle() string {
	state := w.seat.state
	if len(state.Seats) < state.MinSeats {
		return fmt.Sprintf("This game needs at least %d players.", state.MinSeats)
	}
	if me := w.seat.me(); !me.Owner && !me.Ready {
		return "Press Ready when you are."
	}
	for _, other := range state.Seats {
		if !other.Ready && !other.Owner {
			return "Waiting for " + other.Name + " to be ready."
		}
	}
	return ""
}

func (w *waiting) title() string {
	ready := 0
	for _, other := range w.seat.state.Seats {
		if other.Ready {
			ready++
		}
	}
	return fmt.Sprintf("Waiting room (%d seated, %d ready)", len(w.seat.state.Seats), ready)
}

func (w *waiting) handle(e input.Event) {
	switch {
	case e.Action() == input.Back:
		w.exitRoom()
	case e.Shortcut('r'):
		w.toggleReady()
	case !e.Repeat: // a key still held from the match must not move the focus
		w.form.Handle(e)
	}
}

func (w *waiting) draw(c *canvas.Canvas) {
	w.drawSky(c)
	state, info := w.seat.state, w.seat.game.Rules.Info()
	detail := fmt.Sprintf("Room %d  ·  %s", w.seat.listed.Number, info.Title)
	for _, option := range info.Options {
		if value, set := state.Options[option.Key]; set && value != option.Default {
			detail += "  ·  " + option.Label + ": " + value
		}
	}
	ui.Heading(c, cmp.Or(w.seat.listed.Name, "Waiting room"), detail)
	for seat, card := range cards(min(state.MaxSeats, game.MaxSeats), canvas.Rect{X: ui.Margin, Y: 166, W: canvas.Width - 2*ui.Margin, H: 326}) {
		if i := slices.IndexFunc(state.Seats, func(s player.SeatState) bool { return s.Seat == seat }); i >= 0 {
			w.drawPlayer(c, card, state.Seats[i])
			continue
		}
		c.Panel(card, 18, ui.Night.Fade(0.5), ui.Night.Fade(0.5), ui.Faint.Fade(0.35))
		c.Text("OPEN SEAT", card.MidX(), card.MidY(), ui.Caption.In(ui.Faint).Aligned(canvas.Center))
	}
	status := w.obstacle()
	if status == "" && w.owner {
		status = "Start the match when you like."
	}
	style := ui.Body.Aligned(canvas.Center)
	style.Shadow = true
	c.Text(cmp.Or(status, "Waiting for the owner to start the match."), canvas.Width/2, 538, style)
	w.form.Draw(c, w.now)
	ui.Hints(c, append(w.controlHints(), ui.Hint{Key: "R", Does: "Ready"}, ui.Hint{Key: "Esc", Does: "Leave"})...)
}

func (w *waiting) drawPlayer(c *canvas.Canvas, card canvas.Rect, who player.SeatState) {
	x, y := w.drawSeatCard(c, card, who.Seat, who.Name)
	switch {
	case who.Presence == game.Absent:
		ui.Badge(c, "RECONNECTING", x, y, ui.Warn)
	case who.Owner && who.Ready:
		ui.Badge(c, "OWNER · READY", x, y, ui.Good)
	case who.Owner:
		ui.Badge(c, "OWNER", x, y, ui.Accent)
	case who.Ready:
		ui.Badge(c, "READY", x, y, ui.Good)
	default:
		ui.Badge(c, "NOT READY", x, y, ui.Muted)
	}
	if who.Presence == game.Present {
		ui.Latency(c, who.Latency, card.Right()-14, card.Y+20)
	}
}

// cards divides an area into n cards, in centred rows of up to four.
func cards(n int, area canvas.Rect) []canvas.Rect {
	const columns, gap = 4, 16
	rows := (n + columns - 1) / columns
	width, height := (area.W+gap)/columns, (area.H+gap)/float64(max(rows, 1))
	left := area.X + float64(columns-min(n, columns))*width/2
	all := make([]canvas.Rect, max(n, 0))
	for i := range all {
		all[i] = canvas.Rect{X: left + float64(i%columns)*width, Y: area.Y + float64(i/columns)*height, W: width - gap, H: height - gap}
	}
	return all
}

// drawSeatCard draws a card with a seat's emblem and name, and returns the
// centre of the line left free beneath them.
func (s *Shell) drawSeatCard(c *canvas.Canvas, card canvas.Rect, seat int, name string) (x, y float64) {
	picture, color := s.seat.emblem(seat)
	ui.Panel(c, card, color)
	x, y = card.MidX(), card.Bottom()-min(card.H*0.25, 54)
	if picture != nil && card.H > 240 {
		c.Glow(x, card.Y+120, 125, color.Light().Fade(0.22))
		c.Draw(picture, x, card.Y+120+4*math.Sin(1.6*s.now+float64(seat)))
	}
	if seat == s.seat.state.Seat && !s.seat.solo {
		c.Text("YOU", card.X+20, card.Y+21, ui.Caption.In(color))
	}
	style := ui.Strong.Sized(23).Aligned(canvas.Center)
	c.Text(c.Fit(name, card.W-28, style), x, y-min(card.H*0.35, 48), style)
	return x, y
}
