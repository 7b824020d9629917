package app

import (
	"context"
	"image"
	"time"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/platform"
	"github.com/sortie/sortie/client/internal/scene"
)

// resizeDelay is how long a window must keep its size before the art is painted
// afresh for it. Until then the old picture is stretched.
const resizeDelay = 250 * time.Millisecond

// play opens the window and draws frames until the player quits or ctx ends.
func play(ctx context.Context, config scene.Config) error {
	window, err := platform.Open("Sortie")
	if err != nil {
		return err
	}
	config.KeyLabel = window.KeyLabel
	shell := scene.New(config)
	defer shell.Close()
	defer window.Close() // first, so that it does not linger through the goodbyes

	var (
		start   = time.Now()
		events  []input.Event
		picture *canvas.Canvas
		size    image.Point
		resized time.Time
	)
	for ctx.Err() == nil && !shell.Done() {
		events = window.Poll(events[:0])
		for _, event := range events {
			shell.Handle(event)
		}
		shell.Update(time.Since(start))
		window.SetTyping(shell.Typing())
		if err := window.SetFullScreen(shell.FullScreen()); err != nil {
			config.Log.Warn("Cannot switch full screen", "cause", err)
		}

		if now := image.Pt(canvas.SizeFor(window.Size())); now != size {
			size, resized = now, time.Now()
		}
		if picture == nil || picture.Size() != size && time.Since(resized) > resizeDelay {
			picture = canvas.New(window.Size())
		}
		shell.Draw(picture)
		if err := window.Present(picture); err != nil {
			return err
		}
		window.SetTitle("Sortie - " + shell.Title())
		window.Pace()
	}
	return nil
}
