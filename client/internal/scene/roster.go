package scene

import (
	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
)

// emblem returns a seat's colour, and its picture or nil.
func emblem(g *view.Game, seat int) (*canvas.Sprite, canvas.Color) {
	if g.Emblem == nil || seat < 0 || seat >= g.Rules.Info().MaxSeats { // the room may run another version
		return nil, ui.Accent
	}
	return g.Emblem(seat)
}

// drawSeat draws a row in a seat's colour, with its picture if there is room,
// and returns the x from which the row is free.
func drawSeat(c *canvas.Canvas, g *view.Game, seat int, row canvas.Rect) float64 {
	picture, color := emblem(g, seat)
	c.Panel(row, 10, canvas.RGB(0x101a38).Fade(0.92), ui.Night.Fade(0.9), color.Fade(0.4))
	c.Fade(canvas.Rect{X: row.X + 1, Y: row.Y + 10, W: min(260, row.W/2), H: row.H - 11}, color.Fade(0.14), canvas.Color{})
	c.Fill(canvas.Rect{X: row.X, Y: row.Y + 10, W: 4, H: row.H - 10}, color)
	if picture == nil || row.H < 80 {
		return row.X + 24
	}
	size := min(row.H/116, 1)
	c.DrawPosed(picture, row.X+92, row.MidY(), canvas.Pose{Wide: size, Tall: size}, 1, canvas.Color{})
	return row.X + 182
}

// drawName draws a player's name in a row, with a note under it or after it.
func drawName(c *canvas.Canvas, r canvas.Rect, name, note string) {
	style, small := ui.Strong.Sized(min(23, r.H*0.62)), ui.Caption.Sized(12).In(ui.Accent)
	if r.H >= 60 && note != "" {
		c.Text(c.Fit(name, r.W, style), r.X, r.MidY()-10, style)
		c.Text(note, r.X, r.MidY()+17, small)
		return
	}
	if c.Measure(note, small) > r.W/2 {
		note = ""
	}
	width := c.Text(c.Fit(name, r.W-c.Measure(note, small)-12, style), r.X, r.MidY(), style)
	c.Text(note, r.X+width+12, r.MidY()+2, small)
}
