package banqi

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

var (
	strong  = ui.Strong.In(ivory)
	small   = ui.Small.Sized(15).In(muted)
	caption = ui.Caption.Sized(12).In(muted)
)

func drawPanel(c *canvas.Canvas, r canvas.Rect, lit bool) {
	edge := gold.Fade(0.2)
	if lit {
		edge = gold
	}
	c.Panel(r, 10, canvas.RGB(0x1d2423).Fade(0.92), canvas.RGB(0x0e1212).Fade(0.92), edge)
}

// drawPlayers draws a bar for each seat, with the player's own the nearer.
func (t *table) drawPlayers(c *canvas.Canvas, frame *view.Frame) {
	s := &t.state
	for i, r := range barAreas {
		seat := (max(t.seat, 0) + i) % rules.Seats
		who, colour, active := frame.Players[seat], s.Colour(seat), s.Turn == seat && s.Ending == 0
		drawPanel(c, r, active)

		token, detail, detailStyle := rules.FaceDown, "No colour yet", small
		if colour != rules.NoColour {
			token, detail = rules.NewPiece(colour, rules.General), ui.Capital(colour.String())
		}
		switch {
		case who.Away:
			detail, detailStyle = "Reconnecting…", small.In(ui.Warn)
		case s.Offer == seat:
			detail, detailStyle = "Offers a draw", small.In(gold)
		case seat == t.seat:
			detail = "You · " + detail
		}
		c.Draw(smallSprite(token), r.X+32, r.MidY())
		c.Text(c.Fit(t.names[seat], 190, strong), r.X+60, r.Y+19, strong)
		c.Text(detail, r.X+60, r.Y+40, detailStyle)

		t.drawCaptures(c, colour.Other(), r.X+280, r.MidY())
		if frame.Online && !who.Bot && !who.Away && who.Name != "" {
			ui.Latency(c, who.Latency, r.Right()-136, r.MidY())
		}
		drawClock(c, canvas.Rect{X: r.Right() - 124, Y: r.Y + 8, W: 114, H: r.H - 16}, s.Clock(seat, t.step), active)
	}
}

// drawCaptures draws a colour's lost pieces in a row, with like ones overlapping.
func (t *table) drawCaptures(c *canvas.Canvas, colour rules.Colour, x, y float64) {
	for _, piece := range faces() {
		if count := t.state.Captured(piece); piece.Colour() == colour && count > 0 {
			for range count {
				c.Draw(smallSprite(piece), x, y)
				x += 17
			}
			x += 19
		}
	}
}

func drawClock(c *canvas.Canvas, r canvas.Rect, steps int, running bool) {
	text, back, front := rules.ClockText(steps), canvas.Black.Fade(0.45), muted
	if steps < lowClock {
		text = fmt.Sprintf("%d.%d", steps/rules.StepRate, steps%rules.StepRate*10/rules.StepRate)
	}
	switch {
	case steps <= lowClock && running, steps == 0:
		back, front = vermilion, canvas.White
	case running:
		back, front = gold, canvas.Black
	}
	c.Panel(r, 6, back, back.Shade(0.85), back)
	c.Text(text, r.MidX(), r.MidY(), strong.Sized(27).In(front).Aligned(canvas.Center))
}

func (t *table) drawSide(c *canvas.Canvas, frame *view.Frame) {
	r := statusArea
	heading, detail, urgent := t.status()
	drawPanel(c, r, urgent)
	style := strong.Sized(23)
	if urgent {
		style = style.In(gold)
	}
	c.Text(c.Fit(heading, r.W-32, style), r.X+16, r.Y+27, style)
	c.Within(r, func() { ui.Paragraph(c, detail, r.X+16, r.Y+56, r.W-32, small) })
	if t.seat == game.Spectator {
		label := "WATCHING"
		if frame.Replay {
			label = "REPLAY"
		}
		ui.Badge(c, label, r.MidX(), buttonArea(0).MidY(), gold)
	} else {
		for i, b := range t.buttons() {
			t.drawButton(c, i, b, frame.Device)
		}
	}
	t.drawLadder(c)
	t.drawRecent(c)
}

// status says what is going on, and whether it waits for the player.
func (t *table) status() (heading, detail string, urgent bool) {
	s := &t.state
	switch {
	case s.Ending != 0:
		return "Game over", fmt.Sprintf("It took %d turns.", s.Turns), false
	case t.resigning:
		return "Resign?", "Your opponent will win the game.", true
	case t.seat != game.Spectator && s.Offer == 1-t.seat:
		return "A draw is offered", "Taking your turn also declines it.", true
	}
	heading, urgent = t.names[s.Turn]+" to play", s.Turn == t.seat
	switch left := s.QuietLimit - s.Quiet; {
	case s.Turns == 0:
		detail = "Whoever flips first plays the colour that turns up."
	case left <= s.QuietLimit/2:
		detail = fmt.Sprintf("Turns until a draw, if none flips or captures: %d", left)
	case urgent && t.holding:
		detail = "Choose a marked square."
	case urgent && len(t.moves) > 0 && t.moves[0].IsFlip():
		detail = fmt.Sprintf("Flip a piece, or move a %v one.", s.Colour(t.seat))
	case urgent:
		detail = fmt.Sprintf("Move a %v piece.", s.Colour(t.seat))
	default:
		detail = fmt.Sprintf("Turn %d", s.Turns+1)
	}
	if urgent {
		heading = "Your turn"
	}
	return heading, detail, urgent
}

func (t *table) drawButton(c *canvas.Canvas, i int, b button, device input.Device) {
	r, back, edge, front := buttonArea(i), canvas.RGB(0x2f3a38), gold.Fade(0.35), ivory
	if b.urgent {
		back, edge = canvas.RGB(0x5a4520), gold
	}
	if b.press == nil {
		back, edge, front = back.Fade(0.4), edge.Fade(0.4), front.Fade(0.35)
	} else if !t.keys && r.Contains(t.pointer.X, t.pointer.Y) {
		back = back.Shade(1.45)
	}
	key := strings.ToUpper(string(b.letter))
	if device == input.Gamepad {
		key = []string{"X", "Y"}[i]
	}
	c.Panel(r, 6, back, back.Shade(0.7), edge)
	c.Disc(r.X+19, r.MidY(), 11, canvas.Black.Fade(0.45))
	c.Text(key, r.X+19, r.MidY(), strong.Sized(13).In(front).Aligned(canvas.Center))
	c.Text(b.label, r.X+36, r.MidY(), strong.Sized(16).In(front))
}

// drawLadder names the pieces in order of rank, and counts those still face down.
func (t *table) drawLadder(c *canvas.Canvas) {
	r := ladderArea
	drawPanel(c, r, false)
	c.Text("RANK", r.X+16, r.Y+19, caption)
	c.Text("FACE DOWN", r.Right()-14, r.Y+19, caption.Aligned(canvas.Right))
	y := r.Y + 48
	for kind := rules.General; kind >= rules.Soldier; kind-- {
		c.Text(strconv.Itoa(int(kind)), r.X+22, y, strong.Sized(17).In(gold).Aligned(canvas.Center))
		c.Text(ui.Capital(kind.String()), r.X+42, y, ui.Body.Sized(17).In(ivory))
		for i, colour := range []rules.Colour{rules.Red, rules.Black} {
			piece, x, opacity := rules.NewPiece(colour, kind), r.X+172+62*float64(i), 1.0
			unseen := t.state.Unseen(piece)
			if unseen == 0 {
				opacity = 0.4
			}
			c.DrawLit(smallSprite(piece), x, y, opacity, canvas.Color{})
			c.Text(strconv.Itoa(unseen), x+22, y, strong.Sized(17).In(ivory.Fade(opacity)))
		}
		y += 32
	}
	note := small.Sized(14)
	c.Text("A soldier beats the general. A cannon", r.X+16, r.Bottom()-35, note)
	c.Text("jumps one piece, and takes any rank.", r.X+16, r.Bottom()-16, note)
}

func (t *table) drawRecent(c *canvas.Canvas) {
	const rows = 5
	s, r := &t.state, recentArea
	drawPanel(c, r, false)
	c.Text("LAST TURNS", r.X+16, r.Y+19, caption)
	for i := range min(rows, len(s.Recent)) {
		turn, y := s.Recent[len(s.Recent)-1-i], r.Y+43+22*float64(i)
		style := small.In(ivory)
		if s.Colour(turn.Seat) == rules.Red {
			style = small.In(redText)
		}
		squares, what := fmt.Sprintf("%v–%v", turn.From, turn.To), turn.Piece.Kind().String()
		switch {
		case turn.IsFlip():
			squares, what = turn.To.String(), "flips "+turn.Piece.String()
		case turn.Taken != rules.Empty:
			squares, what = fmt.Sprintf("%v×%v", turn.From, turn.To), what+" takes "+turn.Taken.Kind().String()
		}
		c.Text(strconv.Itoa(s.Turns-i), r.X+40, y, small.Aligned(canvas.Right))
		c.Text(squares, r.X+50, y, style)
		c.Text(what, r.X+106, y, style)
	}
}
