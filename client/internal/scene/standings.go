package scene

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
)

// maxColumns is the most of a game's own columns that the results have room for.
const maxColumns = 5

// standings is the table of a match's results.
type standings struct {
	game    *view.Game
	report  view.Report
	verdict string
	color   canvas.Color
	lost    bool
	length  time.Duration
	// seats is best first.
	seats []player.SeatResult
	// mine is the seat to mark, or game.Spectator.
	mine int
}

func newStandings(g *view.Game, seats []player.SeatResult, mine int, length time.Duration, report view.Report) standings {
	t := standings{game: g, report: report, verdict: "Match ended", color: ui.Accent, length: length, seats: slices.Clone(seats), mine: mine}
	t.report.Columns = t.report.Columns[:min(len(t.report.Columns), maxColumns)]
	slices.SortStableFunc(t.seats, compareResults)
	if len(seats) == 0 {
		return t
	}
	// One who only watched is told how it went for the best.
	best, contested := t.seats[0], t.seats[0].Outcome != t.seats[len(seats)-1].Outcome
	if i := slices.IndexFunc(seats, func(s player.SeatResult) bool { return s.Seat == mine }); i >= 0 {
		best = seats[i]
	}
	switch {
	case best.Outcome == game.Won && best.Seat != mine && contested && t.seats[1].Outcome != game.Won:
		t.verdict, t.color = best.Name+" wins", ui.Good
	case best.Outcome == game.Won:
		t.verdict, t.color = "Victory", ui.Good
	case best.Outcome == game.Lost && contested:
		t.verdict, t.color, t.lost = "Defeat", ui.Bad, true
	case best.Outcome == game.Lost:
		t.verdict, t.color, t.lost = "Game over", ui.Bad, true
	case best.Outcome == game.Draw:
		t.verdict, t.color = "Draw", ui.Warn
	}
	return t
}

func compareResults(a, b player.SeatResult) int {
	order := []game.Outcome{game.Lost, game.Draw, game.Won}
	return cmp.Or(slices.Index(order, b.Outcome)-slices.Index(order, a.Outcome), cmp.Compare(b.Score, a.Score))
}

// draw draws the table as it is some seconds after it first showed. It ends above y 540.
func (t *standings) draw(c *canvas.Canvas, age float64) {
	const mid, top, height = canvas.Width / 2, 198, 344
	heading := ui.Title.Sized(64).In(t.color.Mix(ui.Ink, 0.45)).Aligned(canvas.Center)
	heading.Tracking = 6
	c.Text(c.Fit(strings.ToUpper(t.verdict), canvas.Width-2*ui.Margin, heading), mid, 70, heading)
	c.Fade(canvas.Rect{X: mid - 360, Y: 112, W: 360, H: 2}, canvas.Color{}, t.color)
	c.Fade(canvas.Rect{X: mid, Y: 112, W: 360, H: 2}, t.color, canvas.Color{})
	summary, style := ui.Clock(t.length), ui.Body.In(ui.Ink.Mix(ui.Muted, 0.4)).Aligned(canvas.Center)
	if t.report.Summary != "" {
		summary = t.report.Summary + "  ·  " + summary
	}
	c.Text(c.Fit(summary, canvas.Width-2*ui.Margin, style), mid, 138, style)
	if len(t.seats) == 0 {
		c.Text("The match was stopped early, so it has no result.", mid, 340, style.Sized(24))
		return
	}
	area := canvas.Rect{X: 300 - 42*float64(len(t.report.Columns))}
	area.W = canvas.Width - 2*area.X
	pitch := min(height/float64(len(t.seats)), 110)
	t.cells(area, func(title string, _ int, x, _ float64) {
		c.Text(c.Fit(strings.ToUpper(title), 112, ui.Caption), x, top-16, ui.Caption.Aligned(canvas.Right))
	})
	for i, seat := range t.seats {
		t.drawRow(c, canvas.Rect{X: area.X, Y: top + pitch*float64(i), W: area.W, H: pitch * 0.94}, seat, min(max(age-0.1*float64(i), 0)/0.9, 1))
	}
}

// cells calls cell with each column's heading, index and right edge, from the
// right. The score's index is -1. It returns where the last column begins.
func (t *standings) cells(row canvas.Rect, cell func(title string, column int, right, width float64)) float64 {
	x := row.Right() - 24
	if !t.report.NoScore {
		cell("Score", -1, x, 150)
		x -= 160
	}
	for i, column := range slices.Backward(t.report.Columns) {
		cell(column.Title, i, x, 112)
		x -= 120
	}
	return x
}

func (t *standings) drawRow(c *canvas.Canvas, row canvas.Rect, seat player.SeatResult, counted float64) {
	x := drawSeat(c, t.game, seat.Seat, row)
	right := t.cells(row, func(_ string, column int, right, width float64) {
		text, style := ui.Thousands(seat.Score), ui.Title.Sized(min(28, row.H*0.66)).Aligned(canvas.Right)
		switch {
		case column >= 0 && seat.Seat >= 0 && seat.Seat < game.MaxSeats:
			text, style = t.report.Columns[column].Seats[seat.Seat], ui.Body.Sized(min(20, row.H*0.6)).Aligned(canvas.Right)
		case counted < 1:
			text = ui.Thousands(int64(float64(seat.Score) * counted * (2 - counted)))
		}
		style.Tracking = 0
		c.Text(c.Fit(text, width, style), right, row.MidY(), style)
	})
	var notes []string
	first, last := t.seats[0], t.seats[len(t.seats)-1]
	switch place := slices.IndexFunc(t.seats, func(s player.SeatResult) bool { return compareResults(s, seat) == 0 }); {
	case compareResults(first, last) == 0:
	case seat.Outcome == game.Won && last.Outcome != game.Won:
		notes = append(notes, "WINNER")
	case place == 0 && !t.report.NoScore:
		notes = append(notes, "TOP SCORE")
	case len(t.seats) > 2 && !t.report.NoScore:
		notes = append(notes, "#"+strconv.Itoa(place+1))
	}
	if seat.Seat == t.mine && len(t.seats) > 1 {
		notes = append(notes, "YOU")
	}
	drawName(c, canvas.Rect{X: x, Y: row.Y, W: right - x, H: row.H}, seat.Name, strings.Join(notes, " · "))
}
