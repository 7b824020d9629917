package maze

import (
	"cmp"
	"math"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
)

const (
	maxSparks = 1200
	// floorLevel is the height of the floor, from eye level.
	floorLevel = -0.5
)

var flameColor = canvas.RGB(0xff8a30)

// spark is a speck of light in the maze. Its radius passes from one size to another.
type spark struct {
	at, speed         vec
	color             canvas.Color
	from, to          float64
	age, life, weight float64
	// shines makes it light the walls, and solid makes it a piece that hides them.
	shines, solid bool
	// seen is where it is for the eye, in this frame.
	seen vec
}

type sparks struct {
	live  []spark
	draws int
}

func (s *sparks) random(low, high float64) float64 {
	s.draws++
	return low + (high-low)*noise(s.draws, 7)
}

// scatter adds sparks like the one given, each flying off at up to a speed.
func (s *sparks) scatter(count int, speed float64, like spark) {
	for range min(count, maxSparks-len(s.live)) {
		up, one := s.random(-1, 1), like
		way := rotationBy(s.random(0, 2*math.Pi)).apply(vec{y: up, z: math.Sqrt(1 - up*up)})
		one.speed, one.life = like.speed.plus(way, speed*s.random(0.3, 1)), like.life*s.random(0.6, 1)
		s.live = append(s.live, one)
	}
}

func (s *sparks) trail(at vec, color canvas.Color) {
	s.scatter(1, 0.25, spark{at: at, color: color, from: 0.03, life: 0.35})
}

func (s *sparks) burst(at vec, color canvas.Color) {
	s.scatter(1, 0, spark{at: at, color: color, from: 0.15, to: 0.4, life: 0.35, shines: true})
	s.scatter(28, 2, spark{at: at, color: color.Mix(canvas.White, 0.4), from: 0.022, to: 0.008, life: 0.7, weight: 2})
}

// explode also throws a fountain above the walls, for all to see.
func (s *sparks) explode(at vec, color canvas.Color) {
	s.scatter(36, 2.4, spark{at: at, speed: vec{y: 0.8}, color: color, from: 0.05, to: 0.025, life: 2.2, weight: 3.5, solid: true})
	s.scatter(10, 1.5, spark{at: at, color: flameColor.Fade(0.5), from: 0.1, to: 0.24, life: 0.9, weight: -0.7})
	s.scatter(1, 0, spark{at: at, color: color.Mix(flameColor, 0.5).Fade(1.2), from: 0.3, to: 0.55, life: 0.6, shines: true})
	s.scatter(70, 4, spark{at: at, color: canvas.RGB(0xffe0a0), from: 0.02, to: 0.008, life: 0.9, weight: 1.5})
	s.scatter(60, 1.5, spark{at: at, speed: vec{y: 5.5}, color: color.Fade(1.3), from: 0.012, to: 0.06, life: 2.4, weight: 1.6})
}

func (s *sparks) advance(seconds float64) {
	drag := math.Exp(-1.3 * seconds)
	for i := range s.live {
		p := &s.live[i]
		p.speed = vec{y: -p.weight * seconds}.plus(p.speed, drag)
		if p.at, p.age = p.at.plus(p.speed, seconds), p.age+seconds; p.at.y < floorLevel {
			p.at.y, p.speed.y = floorLevel, -0.45*p.speed.y
		}
	}
	s.live = slices.DeleteFunc(s.live, func(p spark) bool { return p.age >= p.life })
}

func (p *spark) light() canvas.Color { return p.color.Light().Fade(1 - p.age/p.life) }

// sortSparks returns the sparks from far to near.
func (m *match) sortSparks() []spark {
	for i := range m.sparks.live {
		m.sparks.live[i].seen = m.eye.see(m.sparks.live[i].at)
	}
	slices.SortFunc(m.sparks.live, func(a, b spark) int { return cmp.Compare(b.seen.z, a.seen.z) })
	return m.sparks.live
}

// drawSparks draws the sorted sparks that are beyond a depth, and returns the others.
func (m *match) drawSparks(c *canvas.Canvas, sorted []spark, depth float64) []spark {
	for ; len(sorted) > 0 && sorted[0].seen.z > depth; sorted = sorted[1:] {
		p := &sorted[0]
		seen, color, share := p.seen, p.light(), p.age/p.life
		if p.solid {
			color = p.color.Fade(clamp(3 - 3*share))
		}
		// What flies past the eye fades, so that it neither blinds nor slows the frame.
		if radius := p.from + (p.to-p.from)*math.Sqrt(share); seen.z > 0.25+radius {
			m.drawGlow(c, seen, radius, color.Fade(clamp((seen.z-0.25-radius)*4)))
		}
	}
	return sorted
}
