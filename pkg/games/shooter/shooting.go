package shooter

import "github.com/sortie/sortie/pkg/fixed"

// pattern is what an enemy fires in one volley. A number never changes its meaning.
type pattern uint8

const (
	unarmed pattern = iota
	// aimed is one pellet at a ship.
	aimed
	// fan is three pellets around a ship.
	fan
	// ring is orbs in all directions.
	ring
	// lob is a bomb thrown to come down on a ship.
	lob
	// broadside alternates a wide fan with orbs that weave.
	broadside
	// spiral is turning arms of orbs, and now and then a pellet at a ship.
	spiral
	// fury takes turns at rings, fans and bombs.
	fury

	patternCount
)

// Speeds of enemy shots, in pixels a step.
const (
	pelletSpeed = fixed.One * 11 / 4
	orbSpeed    = fixed.One * 7 / 4
)

// shooting is the fourth system. It fires the ships' guns, and announces the
// volleys that enemies will fire.
func (m *match) shooting() {
	for seat := range int32(Seats) {
		p := &m.pilots[seat]
		if !p.fires(&m.rules, m.step) {
			continue
		}
		for barrel := range p.power {
			if e, ok := m.launch(KindBolt, seat, p.bolt(&m.rules, m.step, barrel)); ok {
				m.owners.Set(e, owner{seat, barrel})
			}
		}
	}
	for e := range m.loaded.All() {
		if m.bodies.Get(e).start <= m.step+1 {
			m.loaded.Remove(e) // It flies before anything can next destroy its source.
		}
	}
	at := m.step + notice
	for e, gun := range m.shooters.All() {
		if at < gun.nextAt {
			continue
		}
		gun.nextAt = at + gun.every
		if from, inside := m.foresee(e, at); inside {
			gun.volleys++
			v := volley{match: m, by: m.sprites.Get(e).id, at: at, from: from}
			v.fire(gun.pattern, int32(gun.volleys))
		}
	}
}

// volley is the shots that one enemy will fire from one point at one step.
type volley struct {
	match  *match
	by, at uint32
	from   fixed.Vec
}

// fire announces the n-th volley of a pattern.
func (v *volley) fire(p pattern, n int32) {
	switch p {
	case aimed:
		v.fan(1)
	case fan:
		v.fan(3)
	case ring:
		v.ring(8, fixed.Turns(n, 16))
	case lob:
		v.lob(0)
	case broadside:
		if n%3 != 0 {
			v.fan(5)
			return
		}
		for _, amplitude := range [...]int32{-90, -35, 35, 90} {
			weave := setOut(v.at, v.from, fixed.Vec{X: -orbSpeed})
			weave.curve, weave.bend, weave.period = sine, amplitude, 150
			v.shot(KindOrb, weave)
		}
	case spiral:
		v.ring(4, fixed.Turns(n, 46))
		if n%7 == 0 {
			v.fan(1)
		}
	case fury:
		switch n % 3 {
		case 0:
			v.ring(20, fixed.Turns(n, 120))
		case 1:
			v.fan(5)
		default:
			for miss := int32(-70); miss <= 70; miss += 70 {
				v.lob(miss)
			}
		}
	case unarmed, patternCount:
	}
}

func (v *volley) shot(kind Kind, p path) {
	if e, ok := v.match.launch(kind, 0, p); ok {
		v.match.loaded.Set(e, loaded{v.by})
	}
}

// fan fires an odd number of pellets, the middle one at a ship.
func (v *volley) fan(count int32) {
	middle := v.match.aim(v.from, pelletSpeed)
	for i := -count / 2; i <= count/2; i++ {
		v.shot(KindPellet, setOut(v.at, v.from, middle.Rotate(fixed.Turns(i, 30))))
	}
}

func (v *volley) ring(count int32, first fixed.Angle) {
	for i := range count {
		v.shot(KindOrb, setOut(v.at, v.from, fixed.Vec{X: orbSpeed}.Rotate(first+fixed.Turns(i, count))))
	}
}

// lob throws a bomb to land on a ship, or miss pixels to the right of it.
func (v *volley) lob(miss int32) {
	const flight, pull = 130, 14
	toward := v.match.target(v.from).Sub(v.from)
	toward.X += fixed.Int(miss)
	throw := fixed.Vec{X: toward.X / flight, Y: toward.Y/flight - fixed.One*pull*flight/2/gravityScale}
	p := setOut(v.at, v.from, throw)
	p.curve, p.bend = ballistic, pull
	v.shot(KindBomb, p)
}
