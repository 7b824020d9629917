package shooter

import "github.com/sortie/sortie/pkg/ecs"

const (
	bossPhases = 3
	// bossHitPoints is the score for each hit on a boss.
	bossHitPoints = 10
	// The boss hovers about this point, and every move ends level with it.
	bossHomeX, bossHomeY = 540, Height / 2
	// bossBreather is the pause in its fire, in steps, when the boss changes phase.
	bossBreather = 70
)

// bossMove is one leg of the boss's routine.
type bossMove uint8

const (
	// approach goes straight to the boss's home, from wherever it is.
	approach bossMove = iota
	// hover swings up and down once.
	hover
	// lunge rams along the middle of the field.
	lunge
)

// bossRoutine is what the boss does in each phase.
var bossRoutine = [bossPhases]struct {
	gun    shooter
	hover  sway
	lunges bool
}{
	{gun: shooter{pattern: broadside, every: 42}, hover: sway{100, 360}},
	{gun: shooter{pattern: spiral, every: 11}, hover: sway{-60, 300}},
	{gun: shooter{pattern: fury, every: 34}, hover: sway{115, 270}, lunges: true},
}

// awaken makes a newly announced enemy a boss, with health for each player.
func (m *match) awaken(e ecs.Entity) {
	h := m.healths.Get(e)
	h.points *= max(m.countPilots(func(p *pilot) bool { return p.enterAt != 0 }), 1)
	m.boundaries.Get(e).leavesAt = 0
	start := m.bodies.Get(e).start
	entry, end := approachHome(start, m.bodies.Get(e).x)
	m.setPath(e, entry)
	m.bosses.Set(e, boss{maxHealth: h.points, move: approach, moveEnd: end})
	m.enterPhase(e, 1, end)
}

// approachHome returns the path home from x, and the step at which it gets there.
func approachHome(start uint32, x int32) (path, uint32) {
	const speed = 2
	p := path{start: start, x: x, y: bossHomeY, vx: speed * subpixels}
	if x > bossHomeX {
		p.vx = -p.vx
	}
	return p, start + uint32(max(x-bossHomeX, bossHomeX-x)/speed)
}

func (m *match) enterPhase(e ecs.Entity, phase int32, fireAt uint32) {
	gun := bossRoutine[phase-1].gun
	gun.nextAt = fireAt
	m.shooters.Set(e, gun)
	m.bosses.Get(e).phase = phase
	m.announce(EventBoss, phase)
}

// directBoss changes the boss's phase as each third of its health goes, and
// announces its next move as the last draws to an end.
func (m *match) directBoss(e ecs.Entity, b *boss) {
	const lungeSpeed, lungeSteps = 4, 90
	at := m.step + notice
	lost := int64(b.maxHealth - m.healths.Get(e).points)
	if b.phase < bossPhases && lost*bossPhases >= int64(b.maxHealth)*int64(b.phase) {
		m.enterPhase(e, b.phase+1, at+bossBreather)
	}
	if at < b.moveEnd || m.turns.Has(e) {
		return
	}
	routine, next := &bossRoutine[b.phase-1], path{start: at, x: bossHomeX, y: bossHomeY}
	switch {
	case b.move == lunge:
		b.move = approach
		next, b.moveEnd = approachHome(at, bossHomeX-lungeSpeed*lungeSteps)
	case b.move == hover && routine.lunges:
		b.move, b.moveEnd, next.vx = lunge, at+lungeSteps, -lungeSpeed*subpixels
	default:
		b.move, b.moveEnd = hover, at+uint32(routine.hover.period)
		next.curve, next.bend, next.period = sine, routine.hover.amplitude, routine.hover.period
	}
	m.turns.Set(e, next)
}
