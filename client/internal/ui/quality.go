package ui

import (
	"time"

	"github.com/sortie/sortie/client/app/canvas"
)

// Quality rates a line, from 1 bar to 4.
type Quality struct {
	Bars  int
	Word  string
	Color canvas.Color
}

// Rate rates a line by the worse of its round trip and its share of packets lost.
func Rate(rtt time.Duration, loss float64) Quality {
	switch {
	case rtt < 50*time.Millisecond && loss < 0.02:
		return Quality{4, "Excellent", Good}
	case rtt < 120*time.Millisecond && loss < 0.08:
		return Quality{3, "Good", Good.Mix(Warn, 0.35)}
	case rtt < 250*time.Millisecond && loss < 0.2:
		return Quality{2, "Fair", Warn}
	default:
		return Quality{1, "Poor", Bad}
	}
}

// Latency draws signal bars and a round trip, ending at right. It draws nothing for 0,
// which is one not yet measured.
func Latency(c *canvas.Canvas, rtt time.Duration, right, y float64) {
	if rtt == 0 {
		return
	}
	quality := Rate(rtt, 0)
	x := right - 22 - c.Text(Milliseconds(rtt), right, y, Small.Sized(14).Aligned(canvas.Right))
	for i := range 4 {
		color, height := Faint.Fade(0.5), 4+2.5*float64(i)
		if i < quality.Bars {
			color = quality.Color
		}
		c.Fill(canvas.Rect{X: x + 4*float64(i), Y: y + 5 - height, W: 3, H: height}, color)
	}
}
