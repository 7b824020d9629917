package scene

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/ui"
)

// parade is the title screen's little fight: four ships fly in, and shoot the
// rocks that drift towards them.
type parade struct {
	rocks, bolts, sparks []mote
	// nextRock is when the next one appears.
	nextRock float64
}

// mote is something that flies straight.
type mote struct {
	x, y, vx, vy, age float64
	ship              int
	aimed             bool
}

var formation = [...]canvas.Point{{X: 330, Y: 440}, {X: 215, Y: 365}, {X: 225, Y: 525}, {X: 110, Y: 450}}

var rock = canvas.NewSprite(84, 84, func(p *canvas.Pen) {
	stone := canvas.RGB(0x70738c)
	p.Plate(canvas.Polygon(-36, -6, -22, -30, 4, -36, 30, -22, 38, 6, 20, 32, -10, 36, -30, 20).Rounded(), 13, canvas.Solid(stone))
	for _, crater := range [][3]float64{{-10, -10, 8}, {13, 8, 6}, {-8, 16, 4}} {
		x, y, r := crater[0], crater[1], crater[2]
		p.Fill(canvas.Ellipse(x, y, r, r*0.85), canvas.Vertical(y-r, stone.Shade(0.4), y+r, stone.Shade(1.05)))
	}
})

func shipPlace(ship int, now float64) (x, y, bank float64) {
	phase, arriving := now*0.9+1.7*float64(ship), max(1-now/(1.4+0.2*float64(ship)), 0)
	return formation[ship].X + 14*math.Sin(phase*0.6) - 520*arriving*arriving, formation[ship].Y + 14*math.Sin(phase), 0.5 * math.Cos(phase)
}

func (p *parade) advance(now, seconds float64) {
	if now > p.nextRock {
		ship := rand.IntN(len(formation))
		p.nextRock = now + 0.7 + rand.Float64()
		p.rocks = append(p.rocks, mote{x: canvas.Width + 50, y: formation[ship].Y, vx: -70 - 70*rand.Float64(), ship: ship})
	}
	for _, motes := range [][]mote{p.rocks, p.bolts, p.sparks} {
		for i := range motes {
			m := &motes[i]
			m.x, m.y, m.age = m.x+m.vx*seconds, m.y+m.vy*seconds, m.age+seconds
		}
	}
	for i := range p.rocks {
		r := &p.rocks[i]
		if x, y, _ := shipPlace(r.ship, now); r.x < 1120 && !r.aimed {
			r.aimed, p.bolts = true, append(p.bolts, mote{x: x + 40, y: y, vx: 1100, ship: r.ship})
		}
		if hit := slices.IndexFunc(p.bolts, func(b mote) bool { return b.ship == r.ship && b.x > r.x-30 }); hit >= 0 {
			for range 26 {
				sin, cos := math.Sincos(2 * math.Pi * rand.Float64())
				speed := 30 + 190*rand.Float64()*rand.Float64()
				p.sparks = append(p.sparks, mote{x: r.x, y: r.y, vx: speed * cos, vy: speed * sin, age: 0.3 * rand.Float64()})
			}
			r.x, p.bolts = -100, slices.Delete(p.bolts, hit, hit+1)
		}
	}
	p.rocks = slices.DeleteFunc(p.rocks, func(m mote) bool { return m.x < -50 })
	p.sparks = slices.DeleteFunc(p.sparks, func(m mote) bool { return m.age >= 1 })
}

func (p *parade) draw(c *canvas.Canvas, now, seconds float64) {
	p.advance(now, seconds)
	for _, r := range p.rocks {
		c.Draw(rock, r.x, r.y+5*math.Sin(2*r.age))
	}
	for _, b := range p.bolts {
		light := art.Ships[b.ship].Color.Light()
		c.Fade(canvas.Rect{X: b.x - 90, Y: b.y - 2, W: 90, H: 4}, canvas.Color{}, light)
		c.Glow(b.x, b.y, 16, light.Plus(canvas.White.Light().Fade(0.4)))
	}
	for _, s := range p.sparks {
		left := 1 - s.age
		c.Glow(s.x, s.y, 4+30*left*left, ui.Warn.Mix(canvas.RGB(0xff4a1f), 2*s.age).Light().Fade(0.7*left))
	}
	for i := range formation {
		ship := art.Ships[i]
		x, y, bank := shipPlace(i, now)
		c.Fade(canvas.Rect{X: x - 260, Y: y - 1.5, W: 225, H: 3}, canvas.Color{}, ship.Color.Light().Fade(0.5))
		c.Draw(ship.Exhaust.At(now*7), x, y)
		c.Draw(ship.Hull(bank), x, y)
	}
}
