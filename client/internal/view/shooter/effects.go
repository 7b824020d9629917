package shooter

import (
	"math"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// animate moves on all that runs by the screen's clock, and not by the match's.
func (m *match) animate(scene *rules.Scene, frame *view.Frame) {
	seconds := frame.Elapsed.Seconds()
	approach := func(v *float64, target, rate float64) { *v += (target - *v) * (1 - math.Exp(-rate*seconds)) }
	m.now += seconds
	m.particles.Advance(seconds)
	for _, burst := range scene.Bursts {
		m.begin(burst, frame.Seat)
	}
	for seat, ship := range scene.Ships {
		approach(&m.banks[seat], min(max(ship.VY/1.5, -1), 1), 14)
	}
	approach(&m.bossTrail, bossHealth(scene), 2.5)
	approach(&m.quake, 0, 6)
	m.dx, m.dy = 0, 0
	if frame.Shake {
		m.dx, m.dy = m.quake*math.Sin(m.now*83), m.quake*math.Cos(m.now*67)
	}
	if m.ending += seconds; scene.Outcome == 0 {
		m.ending = 0
	}
}

func (m *match) begin(burst rules.Burst, ownSeat int) {
	x, y := burst.X*zoom, burst.Y*zoom
	switch burst.Kind {
	case rules.BurstMuzzle:
		m.particles.Flash(x, y, 18, shipOf(burst.Seat).Color)
	case rules.BurstSpark:
		if burst.Of.Class() == rules.ClassEnemyShot {
			m.particles.Flash(x, y, 22, art.Danger)
		} else {
			m.particles.Sparks(x, y, shipOf(burst.Seat).Color)
		}
	case rules.BurstPickup:
		m.particles.Glitter(x, y, ui.Good.Mix(canvas.White, 0.3))
	case rules.BurstExplosion:
		m.explode(burst, x, y, ownSeat)
	}
}

func (m *match) explode(burst rules.Burst, x, y float64, ownSeat int) {
	radius := float64(burst.Of.Size().W) * zoom / 2
	switch burst.Of {
	case rules.KindDreadnought:
		for i := range 12 {
			sin, cos := math.Sincos(2.4 * float64(i))
			reach := radius * math.Sqrt(float64(i)/12)
			m.particles.Explode(x+reach*cos, y+reach*sin, 46, art.Fire, 0.09*float64(i))
		}
		m.particles.Explode(x, y, radius, art.Fire, 0)
		m.quake = 18
	case rules.KindShip:
		m.particles.Explode(x, y, 40, shipOf(burst.Seat).Color, 0)
		m.particles.Explode(x, y, 26, art.Fire, 0.1)
		if burst.Seat == ownSeat {
			m.quake = max(m.quake, 11)
		}
	default:
		m.particles.Explode(x, y, radius, art.Fire, 0)
		if radius > 30 {
			m.quake = max(m.quake, 4)
		}
	}
}

func bossHealth(scene *rules.Scene) float64 {
	return min(max(float64(scene.Boss.Health)/float64(max(scene.Boss.MaxHealth, 1)), 0), 1)
}
