package scene

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
)

// result is the screen after a match.
type result struct {
	*Shell
	verdict string
	color   canvas.Color
	length  time.Duration
	// seats is in order of score, best first.
	seats []player.SeatResult
	form  ui.Form
	back  func()
}

func newResult(s *Shell, ended player.Result) *result {
	r := &result{
		Shell: s, verdict: "Match ended", color: ui.Accent, seats: slices.Clone(ended.Seats),
		length: time.Duration(ended.Steps) * time.Second / time.Duration(s.seat.game.Rules.Info().StepRate),
	}
	slices.SortStableFunc(r.seats, func(a, b player.SeatResult) int { return cmp.Compare(b.Score, a.Score) })
	for _, seat := range r.seats {
		if seat.Seat != s.seat.state.Seat {
			continue
		}
		switch seat.Outcome {
		case game.Won:
			r.verdict, r.color = "Victory", ui.Good
		case game.Lost:
			r.verdict, r.color = "Game over", ui.Bad
		case game.Draw:
			r.verdict, r.color = "Draw", ui.Warn
		}
	}
	r.back = func() { s.show(newWaiting(s)) }
	buttons := []*ui.Button{{Label: "Continue", Press: r.back}}
	if s.seat.solo {
		r.back = s.exitRoom
		buttons = []*ui.Button{
			{Label: "Play again", Press: func() { s.request(s.seat.room.Start, nil) }},
			{Label: "Menu", Press: r.back},
		}
	}
	width := 256 * float64(len(buttons))
	r.form.Widgets = ui.Spread(canvas.Rect{X: (canvas.Width - width) / 2, Y: 582, W: width, H: 54}, buttons...)
	return r
}

func (r *result) title() string { return "Result: " + r.verdict }

func (r *result) handle(e input.Event) {
	if e.Action() == input.Back {
		r.back()
	} else if !e.Repeat { // a key still held from the match must not move the focus
		r.form.Handle(e)
	}
}

func (r *result) draw(c *canvas.Canvas) {
	const mid = canvas.Width / 2
	r.drawSky(c)
	heading := ui.Title.Sized(76).In(r.color.Mix(ui.Ink, 0.45)).Aligned(canvas.Center)
	heading.Tracking = 8
	c.Text(strings.ToUpper(r.verdict), mid, 100, heading)
	c.Fade(canvas.Rect{X: mid - 360, Y: 148, W: 360, H: 2}, canvas.Color{}, r.color)
	c.Fade(canvas.Rect{X: mid, Y: 148, W: 360, H: 2}, r.color, canvas.Color{})
	c.Text("TIME  "+ui.Clock(r.length), mid, 174, ui.Caption.Sized(16).Aligned(canvas.Center))
	if len(r.seats) == 0 {
		c.Text("The match was stopped early, so it has no result.", mid, 360, ui.Body.Sized(24).Aligned(canvas.Center))
	}
	for i, card := range cards(len(r.seats), canvas.Rect{X: ui.Margin, Y: 214, W: canvas.Width - 2*ui.Margin, H: 326}) {
		seat := r.seats[i]
		x, y := r.drawSeatCard(c, card, seat.Seat, seat.Name)
		c.Text(ui.Thousands(seat.Score), x, y, ui.Title.Sized(min(38, card.H/3)).Aligned(canvas.Center))
		if len(r.seats) > 1 && seat.Score == r.seats[0].Score && seat.Score > r.seats[len(r.seats)-1].Score {
			c.Text("TOP SCORE", card.Right()-14, card.Y+21, ui.Caption.In(ui.Warn).Aligned(canvas.Right))
		}
	}
	r.form.Draw(c, r.now)
	ui.Hints(c, ui.Hint{Key: "Enter", Does: "Select"}, ui.Hint{Key: "Esc", Does: "Back"})
}
