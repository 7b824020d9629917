package app

import (
	"context"
	"image"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/platform"
	"github.com/sortie/sortie/client/internal/scene"
)

// resizeDelay is how long a window must keep its size before the art is painted
// afresh for it. Until then the old picture is stretched.
const resizeDelay = 250 * time.Millisecond

// client is a window, and the screens that it shows.
type client struct {
	window *platform.Window
	shell  *scene.Shell

	events []input.Event
	// next takes over from picture once the shell has prepared it.
	picture, next *canvas.Canvas
	// size is the picture that has suited the window since resized.
	size    image.Point
	resized time.Duration
}

// play opens the window and draws frames until the player quits or ctx ends.
func play(ctx context.Context, config scene.Config) error {
	c, err := open(config)
	if err != nil {
		return err
	}
	defer c.close()
	for start := time.Now(); ctx.Err() == nil && !c.shell.Done(); c.window.Pace() {
		if err := c.frame(time.Since(start)); err != nil {
			return err
		}
	}
	return nil
}

func open(config scene.Config) (*client, error) {
	window, err := platform.Open("Sortie")
	if err != nil {
		return nil, err
	}
	window.SetIcon(scene.Icon())
	config.KeyLabel = window.KeyLabel
	c := &client{window: window, shell: scene.New(config)}
	if err := window.StartAudio(c.shell.Mixer()); err != nil {
		c.shell.Warn("Playing with no sound", err)
	}
	return c, nil
}

func (c *client) close() {
	c.window.Close() // first, so that it does not linger through the goodbyes
	c.shell.Close()
}

// frame takes the player's input, and shows one picture. now is the time since the start.
func (c *client) frame(now time.Duration) error {
	c.events = c.window.Poll(c.events[:0])
	for _, event := range c.events {
		c.shell.Handle(event)
	}
	c.shell.Update(now)
	c.window.SetTyping(c.shell.Typing())
	settings := c.shell.Settings()
	c.window.SetScaling(settings.Scaling, settings.Resolution)
	if err := c.window.SetFullScreen(settings.FullScreen); err != nil {
		c.shell.Warn("Cannot switch full screen", err)
	}
	if size := c.window.PictureSize(); size != c.size {
		c.size, c.resized = size, now
	}
	if c.next == nil || c.next.Size() != c.size && now-c.resized > resizeDelay {
		c.next = canvas.New(c.size.X, c.size.X) // its width decides
	}
	if c.shell.Prepare(c.next) || c.picture == nil {
		c.picture = c.next
	}
	c.shell.Draw(c.picture)
	if err := c.window.Present(c.picture); err != nil {
		return err
	}
	c.window.SetTitle("Sortie - " + c.shell.Title())
	return nil
}
