package scene

import (
	"testing"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
)

func TestAMatchNeverWaitsForASprite(t *testing.T) {
	g, allow := duelGame(4), make(chan struct{})
	g.Sprites = []*canvas.Sprite{canvas.NewSprite(8, 8, func(*canvas.Pen) { <-allow })}
	c := start(t, Config{Games: []view.Game{g}, Solo: new(NewSolo(&g))})
	defer close(allow)
	frames := 0
	c.until("some frames", func() bool { frames++; return frames > 40 })
	if c.Title() != "Launching" {
		t.Fatalf("with a sprite still to paint, the screen is %q", c.Title())
	}
	allow <- struct{}{}
	c.reach("Playing")

	resized := canvas.New(640, 360)
	if c.Prepare(resized) {
		t.Fatal("the match took a canvas that has no sprites yet")
	}
	allow <- struct{}{}
	c.until("the resized canvas", func() bool { return c.Prepare(resized) })
}
