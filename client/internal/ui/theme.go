// Package ui holds the client's look, and the widgets that its screens are
// made of. Every widget works with keyboard, mouse or gamepad alone.
package ui

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// The palette.
var (
	Ink    = canvas.RGB(0xeef4ff)
	Muted  = canvas.RGB(0x9aabcc)
	Faint  = canvas.RGB(0x66759a)
	Accent = canvas.RGB(0x4fd2ff)
	Good   = canvas.RGB(0x5ef0a0)
	Warn   = canvas.RGB(0xffc24a)
	Bad    = canvas.RGB(0xff6b78)
	Night  = canvas.RGB(0x060a1a)
)

// The styles of text.
var (
	Title   = canvas.Style{Face: canvas.Display, Size: 42, Color: Ink, Tracking: 2, Shadow: true}
	Strong  = canvas.Style{Face: canvas.Bold, Size: 21, Color: Ink}
	Body    = canvas.Style{Size: 20, Color: Ink}
	Small   = canvas.Style{Size: 16, Color: Muted}
	Caption = canvas.Style{Face: canvas.Bold, Size: 13, Color: Muted, Tracking: 1.6}
)

// Margin is the space that screens keep clear at their sides.
const Margin = 90

// Panel draws the glass that content sits on.
func Panel(c *canvas.Canvas, r canvas.Rect, edge canvas.Color) {
	c.Panel(r, 18, canvas.RGB(0x101a38).Fade(0.92), Night.Fade(0.9), edge.Fade(0.4))
	c.Fill(canvas.Rect{X: r.X + 18, Y: r.Y, W: 72, H: 3}, edge)
}

// Modal dims the screen, hides its hints, and draws a solid panel over it.
func Modal(c *canvas.Canvas, r canvas.Rect, edge canvas.Color) {
	const hints = 56
	c.Fill(canvas.Rect{W: canvas.Width, H: canvas.Height - hints}, canvas.Black.Fade(0.6))
	c.Fill(canvas.Rect{Y: canvas.Height - hints, W: canvas.Width, H: hints}, Night.Shade(0.5))
	c.Panel(r, 18, canvas.RGB(0x101a38), Night, edge.Fade(0.4))
	c.Fill(canvas.Rect{X: r.X + 18, Y: r.Y, W: 72, H: 3}, edge)
}

// Heading draws a screen's title, with a line of detail under it.
func Heading(c *canvas.Canvas, title, detail string) {
	const width = canvas.Width - 2*Margin
	c.Text(c.Fit(title, width, Title), Margin, 64, Title)
	c.Fade(canvas.Rect{X: Margin, Y: 93, W: 620, H: 2}, Accent, canvas.Color{})
	style := Small.Sized(18)
	c.Text(c.Fit(detail, width, style), Margin, 114, style)
}

// Paragraph draws wrapped text, from a first line centred on y, and returns the
// y of the line after it.
func Paragraph(c *canvas.Canvas, text string, x, y, width float64, style canvas.Style) float64 {
	for _, line := range c.Wrap(text, width, style) {
		c.Text(line, x, y, style)
		y += LineHeight(style)
	}
	return y
}

// LineHeight returns the distance between lines of a style.
func LineHeight(style canvas.Style) float64 { return style.Size * 1.4 }

// Badge draws a word on a tinted tag, centred on x, y.
func Badge(c *canvas.Canvas, text string, x, y float64, color canvas.Color) {
	style := Caption.In(color).Aligned(canvas.Center)
	width := c.Measure(text, style) + 26
	c.Panel(canvas.Rect{X: x - width/2, Y: y - 13, W: width, H: 26}, 6, color.Fade(0.18), color.Fade(0.1), color.Fade(0.55))
	c.Text(text, x+style.Tracking/2, y, style)
}

// Spinner shows that something is under way. now is in seconds.
func Spinner(c *canvas.Canvas, x, y, radius, now float64, color canvas.Color) {
	const dots = 10
	for i := range dots {
		k := float64(i) / dots
		sin, cos := math.Sincos(2 * math.Pi * (k + now*0.9))
		c.Disc(x+radius*cos, y+radius*sin, radius*(0.08+0.14*k), color.Fade(k))
	}
}
