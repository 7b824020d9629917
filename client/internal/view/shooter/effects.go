package shooter

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// effects is all that moves by the screen's clock, and not by the match's.
type effects struct {
	particles art.Particles
	labels    []label
	// quake is how far the picture shakes, and dx, dy where that has put it.
	quake, dx, dy float64
	// banks holds each ship's roll, which follows its climb smoothly.
	banks [rules.Seats]float64
	// speed is the terrain's, in pixels a step, from the scroll and time last seen.
	speed, scroll, time float64
	// nextTrail is when smoke is next left behind.
	nextTrail float64
}

// label is a word that rises from where something was taken.
type label struct {
	text        string
	color       canvas.Color
	x, y, since float64
}

const (
	labelSeconds = 1.1
	maxLabels    = 8
)

// glare is the strength of flashes, which the player may turn down.
func (m *match) glare() float64 {
	if m.frame.Flashes {
		return 1
	}
	return 0.25
}

// approach moves v toward a target, by the given share a second. A view's first
// frame has it there at once, since a paused replay may draw no later one.
func (m *match) approach(v *float64, target, rate float64) {
	if !m.begun {
		*v = target
	}
	*v += (target - *v) * (1 - math.Exp(-rate*m.frame.Elapsed.Seconds()))
}

func (m *match) animate() {
	m.particles.Advance(m.frame.Elapsed.Seconds())
	m.labels = slices.DeleteFunc(m.labels, func(l label) bool { return m.now-l.since > labelSeconds })
	for _, burst := range m.scene.Bursts {
		m.begin(burst)
	}
	m.animateWreck()
	if m.now > m.nextTrail {
		m.nextTrail = m.now + 1.0/25
		m.leaveTrails()
		m.celebrate()
	}
	for seat, ship := range m.scene.Ships {
		m.approach(&m.banks[seat], min(max(ship.VY/1.5, -1), 1), 14)
	}
	if steps := m.scene.Time - m.time; steps > 0 {
		m.approach(&m.speed, min(max((m.scene.Scroll-m.scroll)/steps, 0), 4), 3)
	}
	m.scroll, m.time = m.scene.Scroll, m.scene.Time
	m.approach(&m.quake, 0, 6)
	m.dx, m.dy = 0, 0
	if m.frame.Shake {
		m.dx, m.dy = m.quake*math.Sin(m.now*83), 0.6*m.quake*math.Cos(m.now*67)
	}
}

func (m *match) shake(by float64) { m.quake = max(m.quake, by) }

func (m *match) begin(burst rules.Burst) {
	x, y, color := burst.X*zoom, burst.Y*zoom, shipOf(burst.Seat).Color
	hostile := burst.Of.Class() == rules.ClassEnemyShot
	switch burst.Kind {
	case rules.BurstMuzzle:
		switch {
		case burst.Of == rules.KindRay || burst.Of == rules.KindPillar:
			m.shake(2)
		case hostile:
			m.particles.Flash(x, y, 24, art.Danger)
		case burst.Of == rules.KindBeam:
			m.particles.Flash(x, y, 70, color)
			m.particles.Ring(x, y, 60, color, 0)
			if burst.Seat == m.frame.Seat {
				m.shake(3)
			}
		default:
			m.particles.Flash(x, y, 18, color)
		}
	case rules.BurstSpark:
		if hostile {
			m.particles.Flash(x, y, 22, art.Danger)
		} else {
			m.particles.Sparks(x, y, color)
		}
	case rules.BurstDeflect:
		m.particles.Flash(x, y, 11, ui.Faint)
	case rules.BurstBlock, rules.BurstLaunch, rules.BurstDock:
		m.particles.Flash(x, y, 24, color)
		m.particles.Ring(x, y, 30, color, 0)
	case rules.BurstPickup:
		if gift, known := gifts[burst.Of]; known {
			m.particles.Glitter(x, y, gift.Color)
			if (burst.Seat == m.frame.Seat || m.own() == nil) && len(m.labels) < maxLabels {
				m.labels = append(m.labels, label{gift.name, gift.Color, x, y, m.now})
			}
		}
	case rules.BurstPhase:
		m.scatter(x, y, 90, 6, 0.5, art.Flames)
		m.particles.Ring(x, y, 420, art.Danger, 0)
		m.shake(11)
	case rules.BurstExplosion:
		m.explode(burst, x, y)
	}
}

func (m *match) explode(burst rules.Burst, x, y float64) {
	radius, blast := float64(burst.Of.Size().W)*zoom/2, art.Flames
	if stuffOf(burst.Of) == flesh {
		blast = art.Ichor
	}
	_, isBoss := bosses[burst.Of]
	switch {
	case isBoss:
		m.wreck.since, m.wreck.x, m.wreck.y, m.wreck.blast = m.now, x, y, blast
	case burst.Of == rules.KindShip:
		m.particles.Explode(x, y, 42, blast, 0)
		m.particles.Ring(x, y, 170, shipOf(burst.Seat).Color, 0)
		m.particles.Crumble(x, y, 30, shipOf(burst.Seat).Color)
		if burst.Seat == m.frame.Seat {
			m.shake(12)
		}
	case burst.Of == rules.KindTerrain:
		m.particles.Crumble(x, y, radius, themeOf(m.scene).scenery.Tiles.Dust)
	case stuffOf(burst.Of) == mineral:
		m.particles.Crumble(x, y, radius, art.Sand)
		m.particles.Explode(x, y, radius*0.7, blast, 0)
	default:
		m.particles.Explode(x, y, radius, blast, 0)
	}
	if radius > 36 {
		m.shake(4)
	}
}

// scatter sets off some explosions within a radius, over some seconds.
func (m *match) scatter(x, y, radius float64, count int, seconds float64, blast *art.Blast) {
	for i := range count {
		sin, cos := math.Sincos(2.4 * float64(i))
		reach := radius * (0.4 + 0.6*rand.Float64())
		m.particles.Explode(x+reach*cos, y+reach*sin, 26, blast, seconds*float64(i)/float64(count))
	}
}

// leaveTrails puts smoke behind missiles, falling things and a damaged boss.
func (m *match) leaveTrails() {
	for i := range m.scene.Sprites {
		s := &m.scene.Sprites[i]
		x, y := s.X*zoom, s.Y*zoom
		switch s.Kind {
		case rules.KindMissile:
			m.particles.Puff(x-2*s.VX, y-2*s.VY, 0, 0, 6, shipOf(s.Seat).Color.Mix(ui.Muted, 0.6).Fade(0.35))
		case rules.KindRock:
			m.particles.Puff(x, y, 0, 0, 16, art.Fire.Light().Fade(0.3))
		case rules.KindDreadnought, rules.KindWarden:
			for range phaseOf(m.scene) {
				x, y := x+110*(rand.Float64()-0.4), y+110*(rand.Float64()-0.5)
				m.particles.Puff(x, y, 190, -70, 22, ui.Night.Mix(ui.Faint, 0.2).Fade(0.6))
				m.particles.Puff(x, y, 90, -40, 10, art.Fire.Light())
			}
		}
	}
}

func (m *match) drawLabels(c *canvas.Canvas) {
	for _, l := range m.labels {
		t := (m.now - l.since) / labelSeconds
		style := figures.Sized(17).Aligned(canvas.Center).In(l.color.Mix(canvas.White, 0.5).Fade(min(3*(1-t), 1)))
		c.Text(l.text, max(l.x, 60), max(l.y-30, 50)-34*t, style)
	}
}

// celebrate now and then sets off a firework, once the match is won.
func (m *match) celebrate() {
	if m.scene.Outcome != game.Won || rand.N(4) > 0 {
		return
	}
	m.particles.Firework(canvas.Width*(0.1+0.8*rand.Float64()), canvas.Height*(0.15+0.7*rand.Float64()), shipOf(rand.N(rules.Seats)).Color)
}
