package banqi

import (
	"math"
	"strconv"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

var (
	lastColor    = canvas.RGB(0x2f7fd0)
	stepColor    = canvas.RGB(0x12703c)
	captureColor = canvas.RGB(0xff3b2f)
)

func (t *table) drawBoard(c *canvas.Canvas) {
	drawCoordinates(c)
	s := &t.state
	var last rules.Turn
	progress := 1.0
	if len(s.Recent) > 0 {
		last, progress = s.Recent[len(s.Recent)-1], min(1, (t.now-t.turnAt)/turnSeconds)
		c.Fill(squareArea(last.From).Inset(1, 1), lastColor.Fade(0.3))
		c.Fill(squareArea(last.To).Inset(1, 1), lastColor.Fade(0.42))
	}
	targets := t.markTargets(c)
	for square := range rules.Square(rules.Squares) {
		piece := s.Board[square]
		if piece == rules.Empty || progress < 1 && square == last.To || t.holding && square == t.held {
			continue
		}
		x, y := centre(square)
		drawPiece(c, piece, x, y, 1, t.lightOn(square))
	}
	for _, square := range targets {
		if x, y := centre(square); s.Board[square] == rules.Empty {
			c.Disc(x, y, 14, stepColor.Fade(0.85))
		} else {
			c.Ring(x, y, pieceRadius+2, 5, captureColor)
		}
	}
	if progress < 1 {
		t.drawTurn(c, last, progress)
	}
	t.drawHand(c)
}

func drawCoordinates(c *canvas.Canvas) {
	style := canvas.Style{Face: canvas.Bold, Size: 15, Color: gold.Fade(0.85), Align: canvas.Center}
	for file := range rules.Files {
		x, _ := centre(rules.SquareAt(file, 0))
		c.Text(string(rune('a'+file)), x, boardArea.Bottom()-rim/2, style)
	}
	for rank := range rules.Ranks {
		_, y := centre(rules.SquareAt(0, rank))
		c.Text(strconv.Itoa(rank+1), boardArea.X+rim/2-1, y, style)
	}
}

// markTargets tints and returns the squares that the piece in hand can reach.
func (t *table) markTargets(c *canvas.Canvas) (targets []rules.Square) {
	if !t.holding {
		return nil
	}
	c.Fill(squareArea(t.held).Inset(1, 1), canvas.White.Fade(0.4))
	for _, move := range t.moves {
		if move.From == t.held {
			targets = append(targets, move.To)
			if t.state.Board[move.To] != rules.Empty {
				c.Fill(squareArea(move.To).Inset(1, 1), captureColor.Fade(0.3))
			}
		}
	}
	return targets
}

// lightOn brightens the piece under the cursor, if the player can play it.
func (t *table) lightOn(square rules.Square) canvas.Color {
	if square == t.cursor && (t.keys || t.pointing) && !t.holding {
		for _, move := range t.moves {
			if move.From == square {
				return canvas.White.Fade(0.1)
			}
		}
	}
	return canvas.Color{}
}

func drawPiece(c *canvas.Canvas, piece rules.Piece, x, y, opacity float64, light canvas.Color) {
	c.DrawLit(pieceSprite(piece, 0), x, y, opacity, light)
	if piece != rules.FaceDown {
		face, _ := paints(piece)
		c.Text(strconv.Itoa(int(piece.Kind())), x, y+badgeY, canvas.Style{Face: canvas.Bold, Size: 19, Color: face.Fade(opacity), Align: canvas.Center})
	}
}

// drawTurn draws the last turn part of the way through.
func (t *table) drawTurn(c *canvas.Canvas, turn rules.Turn, progress float64) {
	x, y := centre(turn.To)
	if turn.IsFlip() {
		side := turn.Piece
		if progress < 0.5 {
			side = rules.FaceDown
		}
		y -= 16 * math.Sin(math.Pi*progress)
		if tilt := min(tilts-1, int((1-math.Abs(2*progress-1))*tilts)); tilt > 0 {
			c.Draw(pieceSprite(side, tilt), x, y)
		} else {
			drawPiece(c, side, x, y, 1, canvas.Color{})
		}
		return
	}
	const landing = 0.55 // the share of the time that the piece travels for
	travel, after := min(1, progress/landing), max(0, progress-landing)/(1-landing)
	if t.dropped {
		travel = 1
	}
	if turn.Taken != rules.Empty {
		drawPiece(c, turn.Taken, x+30*after, y-40*after, 1-after, canvas.Color{})
		if after > 0 {
			c.Ring(x, y, pieceRadius+26*after, 6*(1-after)+1, canvas.White.Fade(0.8*(1-after)))
		}
	}
	height := 8.0
	if turn.Piece.Kind() == rules.Cannon && turn.Taken != rules.Empty {
		height = 70
	}
	fromX, fromY := centre(turn.From)
	eased := travel * travel * (3 - 2*travel)
	drawPiece(c, turn.Piece, fromX+(x-fromX)*eased, fromY+(y-fromY)*eased-height*math.Sin(math.Pi*travel), 1, canvas.Color{})
}

// drawHand draws the piece that is picked up, and the cursor.
func (t *table) drawHand(c *canvas.Canvas) {
	if t.holding {
		x, y := centre(t.held)
		if t.dragging {
			x, y = t.pointer.X, t.pointer.Y+6
		}
		c.Glow(x+4, y+8, pieceRadius*1.5, canvas.Black.Fade(0.6))
		drawPiece(c, t.state.Board[t.held], x, y-6, 1, canvas.Color{})
	}
	if !t.keys || t.state.Ending != 0 {
		return
	}
	const arm = 22
	r := squareArea(t.cursor).Inset(3, 3)
	for _, pass := range []struct {
		width float64
		color canvas.Color
	}{{8, canvas.Black.Fade(0.8)}, {4.5, canvas.White}} {
		for _, corner := range [][4]float64{{r.X, r.Y, 1, 1}, {r.Right(), r.Y, -1, 1}, {r.X, r.Bottom(), 1, -1}, {r.Right(), r.Bottom(), -1, -1}} {
			x, y := corner[0], corner[1]
			c.Line(x, y, x+arm*corner[2], y, pass.width, pass.color)
			c.Line(x, y, x, y+arm*corner[3], pass.width, pass.color)
		}
	}
}

// drawNotice shows the last refusal, or other news, on the board's upper rim.
func (t *table) drawNotice(c *canvas.Canvas) {
	opacity := min(1, 3*(noticeSeconds-(t.now-t.noticeAt)))
	if t.notice == "" || opacity <= 0 {
		return
	}
	style := ui.Strong.Sized(18).In(ivory.Fade(opacity)).Aligned(canvas.Center)
	text := c.Fit(t.notice, boardArea.W-80, style)
	width := c.Measure(text, style) + 40
	r := canvas.Rect{X: boardArea.MidX() - width/2, Y: boardArea.Y - 4, W: width, H: 34}
	c.Panel(r, 8, lacquer.Fade(opacity), canvas.Black.Fade(opacity), gold.Fade(opacity))
	c.Text(text, r.MidX(), r.MidY(), style)
}

// drawEnding announces the result once the last turn has been seen.
func (t *table) drawEnding(c *canvas.Canvas) {
	s, opacity := &t.state, min(1, 4*(t.now-t.endAt-turnSeconds))
	if s.Ending == 0 || opacity <= 0 {
		return
	}
	heading, color := "Game over", ivory
	switch {
	case s.Winner == rules.Nobody:
		heading = "Nobody wins"
	case s.Winner == t.seat:
		heading, color = "You win", gold
	case t.seat != game.Spectator:
		heading = "You lose"
	}
	r := canvas.Rect{X: boardArea.MidX() - 310, Y: boardArea.MidY() - 60, W: 620, H: 120}
	c.Panel(r, 18, lacquer.Fade(0.95*opacity), canvas.Black.Fade(0.92*opacity), gold.Fade(opacity))
	c.Text(heading, r.MidX(), r.Y+42, ui.Title.In(color.Fade(opacity)).Aligned(canvas.Center))
	style := ui.Body.In(ivory.Fade(opacity)).Aligned(canvas.Center)
	c.Text(c.Fit(s.Ending.Sentence(s.Winner, t.names[:]), r.W-40, style), r.MidX(), r.Y+90, style)
}
