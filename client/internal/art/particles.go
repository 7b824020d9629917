package art

import (
	"math"
	"math/rand/v2"

	"github.com/sortie/sortie/client/app/canvas"
)

// MaxParticles bounds the effects alive at once. Past it, new ones are left out.
const MaxParticles = 700

// maxFireballs bounds the costliest of them.
const maxFireballs = 40

// Fire is the colour of an ordinary explosion.
var Fire = canvas.RGB(0xff8a2a)

type particleKind uint8

const (
	spark particleKind = iota
	fireball
	flash
	shockwave
	shard
	puff
)

type particle struct {
	kind         particleKind
	x, y, vx, vy float64
	size         float64
	// age is in seconds, and negative while the particle waits for its turn.
	age, life float64
	color     canvas.Color
	frames    Animation // a fireball's
}

// Particles animates explosions and sparks. The zero value has none.
type Particles struct {
	alive     []particle
	fireballs int
}

func between(low, high float64) float64 { return low + (high-low)*rand.Float64() }

// throw adds a particle that flies in any direction, no faster than speed.
func (ps *Particles) throw(p particle, speed float64) {
	if len(ps.alive) == MaxParticles || p.kind == fireball && ps.fireballs == maxFireballs {
		return
	}
	if p.kind == fireball {
		ps.fireballs++
	}
	sin, cos := math.Sincos(between(0, 2*math.Pi))
	speed *= between(0.3, 1)
	p.vx, p.vy = p.vx+cos*speed, p.vy+sin*speed
	ps.alive = append(ps.alive, p)
}

// Explode blows up something of the given radius, after a delay in seconds.
func (ps *Particles) Explode(x, y, radius float64, blast *Blast, delay float64) {
	ps.throw(particle{kind: flash, x: x, y: y, size: min(radius*2.6, 130), age: -delay, life: 0.14, color: blast.color.Mix(canvas.White, 0.4)}, 0)
	ps.throw(particle{kind: fireball, x: x, y: y, age: -delay, life: between(0.4, 0.5) + radius/170, frames: blast.sized(radius)}, 50)
	ps.Ring(x, y, radius*2.4, blast.color, delay)
	if radius > 30 {
		for range 2 {
			ps.throw(particle{kind: fireball, x: x, y: y, age: -delay - between(0.04, 0.16), life: 0.45, frames: blast.sized(0)}, radius*9)
		}
	}
	for range 5 + int(radius/4) {
		ps.throw(particle{kind: spark, x: x, y: y, size: 1.8, age: -delay, life: between(0.3, 0.7), color: blast.color}, 280+radius*8)
	}
	for range 1 + int(radius/12) {
		ps.throw(particle{kind: shard, x: x, y: y, size: between(3, 7), age: -delay, life: between(0.5, 1), color: steel}, 160+radius*4)
	}
}

// Ring sends a shock wave out to a radius, after a delay in seconds.
func (ps *Particles) Ring(x, y, radius float64, color canvas.Color, delay float64) {
	ps.throw(particle{kind: shockwave, x: x, y: y, size: radius, age: -delay, life: 0.3 + radius/700, color: color}, 0)
}

// Crumble breaks something of the given radius into dust and chips.
func (ps *Particles) Crumble(x, y, radius float64, color canvas.Color) {
	for range 3 {
		ps.throw(particle{kind: puff, x: x, y: y, size: radius * 1.3, life: between(0.3, 0.55), color: color.Fade(0.45)}, radius*5)
	}
	for range 4 + int(radius/5) {
		ps.throw(particle{kind: shard, x: x, y: y, size: between(3, 8), life: between(0.4, 0.8), color: color}, 180+radius*4)
	}
}

// Puff leaves a little smoke, or light, that sets out at vx, vy a second.
func (ps *Particles) Puff(x, y, vx, vy, radius float64, color canvas.Color) {
	if len(ps.alive) < MaxParticles/2 { // trails give way to explosions
		ps.throw(particle{kind: puff, x: x, y: y, vx: vx, vy: vy, size: radius, life: 0.25 + radius/40, color: color}, radius*2)
	}
}

// Sparks shows a shot that struck something on its right.
func (ps *Particles) Sparks(x, y float64, color canvas.Color) {
	ps.Flash(x, y, 20, color)
	for range 3 {
		ps.throw(particle{kind: spark, x: x, y: y, vx: -170, size: 1.5, life: between(0.12, 0.3), color: color}, 300)
	}
}

// Flash shows a brief light.
func (ps *Particles) Flash(x, y, radius float64, color canvas.Color) {
	ps.throw(particle{kind: flash, x: x, y: y, size: radius, life: 0.09, color: color.Mix(canvas.White, 0.5)}, 0)
}

// Glitter shows something good being taken.
func (ps *Particles) Glitter(x, y float64, color canvas.Color) {
	ps.Ring(x, y, 52, color, 0)
	for range 14 {
		ps.throw(particle{kind: flash, x: x, y: y, size: 7, life: between(0.4, 0.7), color: color}, 260)
	}
}

// Firework bursts into long-lived sparks.
func (ps *Particles) Firework(x, y float64, color canvas.Color) {
	ps.Flash(x, y, 50, color)
	for range 44 {
		ps.throw(particle{kind: spark, x: x, y: y, size: 2.6, life: between(0.7, 1.2), color: color}, 520)
	}
}

// Advance moves the effects on by some seconds.
func (ps *Particles) Advance(seconds float64) {
	drag := math.Exp(-3.6 * seconds)
	kept := ps.alive[:0]
	for _, p := range ps.alive {
		if p.age += seconds; p.age >= p.life {
			if p.kind == fireball {
				ps.fireballs--
			}
			continue
		}
		if p.age > 0 {
			p.x, p.y, p.vx, p.vy = p.x+p.vx*seconds, p.y+p.vy*seconds, p.vx*drag, p.vy*drag
		}
		kept = append(kept, p)
	}
	ps.alive = kept
}

// Draw draws the effects, shifted by dx, dy. glare, from 0 to 1, is the strength of
// their flashes.
func (ps *Particles) Draw(c *canvas.Canvas, dx, dy, glare float64) {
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
			c.Draw(p.frames[int(t*float64(len(p.frames)))], x, y)
		case puff:
			c.Glow(x, y, p.size*(0.6+0.7*eased), p.color.Fade(1-t))
		case flash:
			c.Glow(x, y, p.size, p.color.Light().Fade(glare*(1-t)))
		case shockwave:
			c.Ring(x, y, p.size*eased, 1+(3+p.size/160)*(1-t), p.color.Mix(canvas.White, 0.2).Light().Fade(0.9*(1-t)*(1-t)))
		case shard:
			sin, cos := math.Sincos(p.size*9 + p.age*11)
			c.Line(x-cos*p.size/2, y-sin*p.size/2, x+cos*p.size/2, y+sin*p.size/2, 1+p.size/3, p.color.Shade(0.8+0.3*sin).Fade(1-t*t))
		}
	}
}
