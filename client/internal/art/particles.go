package art

import (
	"math"
	"math/rand/v2"

	"github.com/sortie/sortie/client/internal/canvas"
)

// MaxParticles bounds the effects alive at once. Past it, new ones are left out.
const MaxParticles = 900

// Fire is the colour of an ordinary explosion.
var Fire = canvas.RGB(0xff8a2a)

type particleKind uint8

const (
	spark particleKind = iota
	fireball
	flash
	shockwave
	shard
)

type particle struct {
	kind         particleKind
	x, y, vx, vy float64
	size         float64
	// age is in seconds, and negative while the particle waits for its turn.
	age, life float64
	color     canvas.Color
}

// Particles animates explosions and sparks. The zero value has none.
type Particles struct{ alive []particle }

func between(low, high float64) float64 { return low + (high-low)*rand.Float64() }

// throw adds a particle that flies in any direction, no faster than speed.
func (ps *Particles) throw(p particle, speed float64) {
	if len(ps.alive) == MaxParticles {
		return
	}
	sin, cos := math.Sincos(between(0, 2*math.Pi))
	speed *= between(0.3, 1)
	p.vx, p.vy = p.vx+cos*speed, p.vy+sin*speed
	ps.alive = append(ps.alive, p)
}

// Explode blows up something of the given radius, after a delay in seconds.
func (ps *Particles) Explode(x, y, radius float64, color canvas.Color, delay float64) {
	ps.throw(particle{kind: flash, x: x, y: y, size: radius * 2.4, age: -delay, life: 0.16, color: color.Mix(canvas.White, 0.6)}, 0)
	ps.throw(particle{kind: shockwave, x: x, y: y, size: radius * 2.5, age: -delay, life: 0.3 + radius/250, color: color}, 0)
	for range 7 {
		ps.throw(particle{
			kind: fireball, x: x, y: y, size: min(radius, 44) * between(0.8, 1.6),
			age: -delay - between(0, 0.07), life: between(0.35, 0.6), color: color,
		}, radius*7)
	}
	for range 6 + int(radius/3) {
		ps.throw(particle{kind: spark, x: x, y: y, size: 2, age: -delay, life: between(0.3, 0.7), color: color}, 280+radius*9)
	}
	for range 2 + int(radius/10) {
		ps.throw(particle{kind: shard, x: x, y: y, size: between(3, 6), age: -delay, life: between(0.5, 1), color: steel}, 160+radius*4)
	}
}

// Sparks shows a shot that struck something on its right.
func (ps *Particles) Sparks(x, y float64, color canvas.Color) {
	ps.Flash(x, y, 20, color)
	for range 4 {
		ps.throw(particle{kind: spark, x: x, y: y, vx: -170, size: 1.5, life: between(0.12, 0.3), color: color}, 300)
	}
}

// Flash shows a brief light.
func (ps *Particles) Flash(x, y, radius float64, color canvas.Color) {
	ps.throw(particle{kind: flash, x: x, y: y, size: radius, life: 0.09, color: color.Mix(canvas.White, 0.5)}, 0)
}

// Glitter shows something good being taken.
func (ps *Particles) Glitter(x, y float64, color canvas.Color) {
	ps.throw(particle{kind: shockwave, x: x, y: y, size: 52, life: 0.4, color: color}, 0)
	for range 14 {
		ps.throw(particle{kind: flash, x: x, y: y, size: 7, life: between(0.4, 0.7), color: color}, 260)
	}
}

// Advance moves the effects on by some seconds.
func (ps *Particles) Advance(seconds float64) {
	drag := math.Exp(-3.6 * seconds)
	kept := ps.alive[:0]
	for _, p := range ps.alive {
		if p.age += seconds; p.age >= p.life {
			continue
		}
		if p.age > 0 {
			p.x, p.y, p.vx, p.vy = p.x+p.vx*seconds, p.y+p.vy*seconds, p.vx*drag, p.vy*drag
		}
		kept = append(kept, p)
	}
	ps.alive = kept
}

// Draw draws the effects, shifted by dx, dy.
func (ps *Particles) Draw(c *canvas.Canvas, dx, dy float64) {
	for _, p := range ps.alive {
		if p.age < 0 {
			continue
		}
		x, y, t := p.x+dx, p.y+dy, p.age/p.life
		eased := 1 - (1-t)*(1-t)*(1-t)
		switch p.kind {
		case spark:
			c.Line(x, y, x-p.vx*0.035, y-p.vy*0.035, p.size, canvas.White.Mix(p.color, 2*t).Light().Fade(1-t*t))
		case fireball:
			heat := p.color.Mix(canvas.White, 0.55-2*t).Mix(p.color.Mix(blood, 0.5).Shade(0.35), 1.6*t-0.4)
			heat.A = 0.35
			c.Glow(x, y, p.size*(0.5+0.7*eased), heat.Fade(1-t*t))
		case flash:
			c.Glow(x, y, p.size, p.color.Light().Fade(1-t))
		case shockwave:
			c.Ring(x, y, p.size*eased, 1+4*(1-t), p.color.Mix(canvas.White, 0.4).Light().Fade(0.6*(1-t)*(1-t)))
		case shard:
			sin, cos := math.Sincos(p.size*9 + p.age*11)
			c.Line(x-cos*p.size/2, y-sin*p.size/2, x+cos*p.size/2, y+sin*p.size/2, 2.4, Fire.Mix(p.color, 2*t).Fade(1-t*t))
		}
	}
}
