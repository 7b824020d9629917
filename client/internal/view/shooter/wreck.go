package shooter

import (
	"math"
	"math/rand/v2"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

const (
	// bossThroes is the number of seconds from a boss's defeat to its last blast.
	bossThroes = 1.1
	// whiteoutSeconds is how long the flash of that blast lasts.
	whiteoutSeconds = 0.5
)

// wreck is a boss's body as it was last seen. The rules remove a beaten boss at
// once, and this stays behind to burn up.
type wreck struct {
	parts []rules.Sprite
	// blast is nil until the boss is beaten, at since and at x, y on the canvas.
	blast       *art.Blast
	since, x, y float64
	// blasts counts the small ones set off so far.
	blasts int
}

func (m *match) animateWreck() {
	w := &m.wreck
	if w.blast == nil {
		w.remember(m.scene)
		return
	}
	age := m.now - w.since
	switch {
	case age < bossThroes:
		m.shake(7)
		for ; len(w.parts) > 0 && float64(w.blasts) < 16*age; w.blasts++ {
			part := w.parts[w.blasts%len(w.parts)]
			stray := func() float64 { return float64(part.Kind.Size().W) * zoom * (rand.Float64() - 0.5) * 0.8 }
			m.particles.Explode(part.X*zoom+stray(), part.Y*zoom+stray(), 26, w.blast, 0)
		}
	case len(w.parts) > 0:
		m.shake(20)
		m.particles.Ring(w.x, w.y, 800, art.Weakness, 0)
		m.particles.Ring(w.x, w.y, 480, canvas.White, 0.1)
		for _, part := range w.parts {
			radius := float64(part.Kind.Size().W) * zoom / 2
			pieces := max(int(radius/14)-3, 1)
			for i := range pieces {
				sin, cos := math.Sincos(2.4 * float64(i))
				reach := 1.1 * radius * math.Sqrt(float64(i)/float64(pieces))
				m.particles.Explode(part.X*zoom+reach*cos, part.Y*zoom+reach*sin, min(radius, 70)-10, w.blast, 0.04*float64(i))
			}
		}
		w.parts = w.parts[:0]
	case age > bossThroes+whiteoutSeconds:
		*w = wreck{}
	}
}

// remember notes the boss's body, if it is in sight.
func (w *wreck) remember(scene *rules.Scene) {
	if scene.Boss.MaxHealth == 0 {
		return
	}
	w.parts = w.parts[:0]
	for _, s := range scene.Sprites {
		if _, isBoss := bosses[s.Kind]; isBoss || s.Kind == rules.KindWyrmBody {
			w.parts = append(w.parts, s)
		}
	}
}

// drawWreck draws the body shuddering and heating, as light breaks out of it.
func (m *match) drawWreck(c *canvas.Canvas) {
	w := &m.wreck
	if w.blast == nil || len(w.parts) == 0 {
		return
	}
	t := (m.now - w.since) / bossThroes
	c.DrawLit(art.Sunburst, w.x+m.dx, w.y+m.dy, (0.2+t)*m.glare(), canvas.Color{})
	for i := len(w.parts) - 1; i >= 0; i-- {
		x, y := m.at(w.parts[i].X, w.parts[i].Y)
		m.drawBoss(c, &w.parts[i], art.Phases-1, x+3*math.Sin(m.now*70), y, art.Fire.Mix(canvas.White, t).Fade(0.6*t))
	}
}

func (m *match) drawWhiteout(c *canvas.Canvas) {
	if t := (m.now - m.wreck.since - bossThroes) / whiteoutSeconds; m.frame.Flashes && m.wreck.blast != nil && t >= 0 && t < 1 {
		c.Fill(canvas.Screen, canvas.RGB(0xfff0d8).Fade(0.7*(1-t)*(1-t)))
	}
}
