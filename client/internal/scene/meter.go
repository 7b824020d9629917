package scene

import (
	"fmt"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
)

// meter is the F3 overlay. Its figures are those of the last whole second.
type meter struct {
	shown    bool
	readings []reading

	since  time.Duration
	frames int
	seat   *seat
	stats  player.Stats // the seat's, at since
}

type reading struct {
	label, value string
	color        canvas.Color
}

func (m *meter) update(now time.Duration, current *seat) {
	m.frames++
	span := now - m.since
	if span < time.Second {
		return
	}
	if current != m.seat {
		m.seat, m.stats = current, player.Stats{}
	}
	if current == nil || current.solo != nil {
		m.readings = []reading{{"Room link", "none", ui.Muted}}
	} else {
		stats := current.room.Stats()
		m.readings, m.stats = linkReadings(m.stats, stats), stats
	}
	m.readings = append(m.readings, reading{"Frames a second", fmt.Sprintf("%.0f", float64(m.frames)/span.Seconds()), ui.Ink})
	m.since, m.frames = now, 0
}

// linkReadings describes a room link between two moments.
func linkReadings(before, now player.Stats) []reading {
	rate := func(bytes uint64) string {
		return fmt.Sprintf("%.1f kB/s", float64(bytes)/1000/max(now.Uptime-before.Uptime, time.Millisecond).Seconds())
	}
	down, up := now.BytesReceived-before.BytesReceived, now.BytesSent-before.BytesSent
	packets := now.PacketsReceived - before.PacketsReceived + now.PacketsSent - before.PacketsSent
	quality := ui.Rate(now.RTT, now.Loss)
	return []reading{
		{"Round trip", ui.Milliseconds(now.RTT), ui.Ink},
		{"Quality", quality.Word, quality.Color},
		{"Loss", fmt.Sprintf("%.1f%%", 100*now.Loss), ui.Ink},
		{"Down", rate(down), ui.Ink},
		{"Up", rate(up), ui.Ink},
		{"Packets received", ui.Thousands(int64(now.PacketsReceived)), ui.Ink},
		{"Packets sent", ui.Thousands(int64(now.PacketsSent)), ui.Ink},
		{"Mean packet size", fmt.Sprintf("%d bytes", (down+up)/max(packets, 1)), ui.Ink},
		{"Uptime", ui.Clock(now.Uptime), ui.Ink},
	}
}

func (m *meter) draw(c *canvas.Canvas) {
	if !m.shown {
		return
	}
	const pitch = 23
	box := canvas.Rect{X: canvas.Width - 274, Y: 82, W: 260, H: 52 + pitch*float64(len(m.readings))}
	c.Panel(box, 12, ui.Night.Fade(0.6), ui.Night.Fade(0.6), ui.Accent.Fade(0.4))
	c.Text("STATISTICS", box.X+18, box.Y+23, ui.Caption.In(ui.Accent))
	for i, r := range m.readings {
		y := box.Y + 50 + pitch*float64(i)
		c.Text(r.label, box.X+18, y, ui.Small.Sized(15))
		c.Text(r.value, box.Right()-18, y, ui.Strong.Sized(15).In(r.color).Aligned(canvas.Right))
	}
}
