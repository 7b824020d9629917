package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

const (
	bossPhases = 3
	// bossHealth is every boss's. What a hit takes of it depends on the boss, the
	// difficulty and the number of players at that moment.
	bossHealth = 3_000_000
	// bossHitPoints is the score for each point of damage to a core.
	bossHitPoints = 5
	// bossBreather is the pause in its fire, in steps, when a boss changes phase.
	bossBreather = 110
	// supplySteps is how often a carrier comes during a boss fight, if it is needed.
	supplySteps = 14 * stepRate
)

// summon announces a boss and its parts. toughness is in percent.
func (m *match) summon(kind Kind, toughness int32) {
	plan, start := planOf(kind), m.step+longNotice
	entry, steps := m.course(&plan.entry, plan, start, pixel(Width+170, Height/2))
	e, ok := m.launch(kind, 0, entry)
	if !ok {
		return
	}
	m.boundaries.Get(e).leavesAt = 0
	m.bosses.Set(e, boss{health: bossHealth, toughness: plan.toughness * toughness / 100, bornAt: start, moveEnd: start + steps})
	m.lead(e, &entry, true)
	m.enterPhase(e, 1, start+2*stepRate)
}

// enterPhase arms a boss and its parts for a phase.
func (m *match) enterPhase(e ecs.Entity, phase int32, fireAt uint32) {
	m.bosses.Get(e).phase = phase
	m.arm(e, e, 0, fireAt)
	id := m.sprites.Get(e).id
	for member, p := range m.parts.All() {
		if p.of == id && p.slot != 0 {
			m.arm(e, member, p.slot, fireAt)
		}
	}
	m.announce(EventBoss, "", phase)
}

// arm gives one of a boss's parts, or with slot 0 the boss itself, its phase's gun.
func (m *match) arm(e, member ecs.Entity, slot int32, fireAt uint32) {
	m.shooters.Remove(member)
	for _, mount := range planOf(m.kindOf(e)).phases[m.bosses.Get(e).phase-1].guns {
		if mount.slot == slot {
			m.shooters.Set(member, shooter{pattern: mount.pattern, nextAt: fireAt + mount.first, every: mount.every})
		}
	}
}

// hurtBoss deals damage to the boss through its core.
func (m *match) hurtBoss(seat, damage int32) {
	for e, b := range m.bosses.All() {
		p := &m.pilots[seat]
		damage = min(damage, maxSpeed)
		p.earn(damage * bossHitPoints)
		add(&p.bossDamage, damage)
		loss := int64(damage) * bossHealth * 100 / (int64(b.toughness) * int64(m.scale().bossArmour))
		if b.health -= int32(min(max(loss, 1), int64(b.health))); b.health == 0 {
			m.kill(e, seat)
			m.announce(EventBoss, "", 0)
		}
	}
}

// directBoss changes a boss's phase as each third of its health goes, and
// announces its next move as the last draws to an end.
func (m *match) directBoss(e ecs.Entity, b *boss) {
	plan, at := planOf(m.kindOf(e)), m.step+longNotice
	if b.phase < bossPhases && (bossHealth-b.health)*bossPhases >= bossHealth*b.phase {
		m.sweep(true)
		m.enterPhase(e, b.phase+1, m.step+bossBreather)
	}
	if m.turns.Has(e) {
		return
	}
	if core, there := m.entity(b.core); there {
		m.marks.Set(core, marks{plan.move(b).marks})
	}
	if at < b.moveEnd {
		return
	}
	fresh := b.routine != b.phase
	if b.moves++; fresh {
		b.routine, b.routineAt, b.moves = b.phase, at, 1
	}
	from, _ := m.foresee(e, at)
	next, steps := m.course(plan.move(b), plan, at, from)
	b.moveEnd = at + steps
	m.turns.Set(e, next)
	m.lead(e, &next, fresh && plan.regrows)
}

// course returns the path of a move that starts from a point, and its length.
func (m *match) course(mv *move, plan *bossPlan, start uint32, from fixed.Vec) (path, uint32) {
	p, steps := mv.path, fixed.Num(mv.steps)
	switch mv.style {
	case glide:
		way := pixel(p.x, p.y).Sub(from)
		return setOut(start, from, fixed.Vec{X: way.X / steps, Y: way.Y / steps}), mv.steps
	case ram:
		way := pixel(p.x, clamp(m.target(from).Y.Round(), p.y, Height-p.y)).Sub(from)
		return setOut(start, from, fixed.Vec{X: way.X / steps, Y: way.Y / steps}), mv.steps
	case hover:
		still := setOut(start, from, fixed.Vec{})
		still.curve, still.bend, still.period = sine, p.bend, int32(mv.steps)
		return still, mv.steps
	default:
		// The next pass begins once most of the body has followed the head out.
		p.start = start
		return p, p.exit(plan.kind.Size()) - start + plan.parts[0].delay/2
	}
}

// lead has a boss's parts follow its next path, and with grow makes those that
// it lacks.
func (m *match) lead(e ecs.Entity, p *path, grow bool) {
	plan, id, b := planOf(m.kindOf(e)), m.sprites.Get(e).id, m.bosses.Get(e)
	var present uint32
	for member, joint := range m.parts.All() {
		if joint.of == id && joint.slot > 0 && int(joint.slot) <= len(plan.parts) {
			present |= 1 << joint.slot
			m.turns.Set(member, plan.parts[joint.slot-1].follow(p, b))
		}
	}
	for i := range plan.parts {
		slot, piece := int32(i+1), &plan.parts[i]
		if !grow || present&(1<<slot) != 0 {
			continue
		}
		member, ok := m.launch(piece.kind, 0, piece.follow(p, b))
		if !ok {
			continue
		}
		m.boundaries.Get(member).leavesAt = 0
		m.parts.Set(member, part{id, slot})
		m.toughen(member)
		if piece.kind == KindCore {
			b.core = m.sprites.Get(member).id
			m.marks.Set(member, marks{plan.entry.marks})
		}
		if b.phase > 0 {
			m.arm(e, member, slot, p.start)
		}
	}
}

// follow returns a part's path, given its boss's.
func (piece *bossPart) follow(p *path, b *boss) path {
	own := *p
	own.start += piece.delay
	if piece.period == 0 || b.routine < piece.circlesFrom {
		own.x, own.y = own.x+piece.dx, own.y+piece.dy
		return own
	}
	since := b.bornAt
	if piece.circlesFrom > 0 {
		since = b.routineAt
	}
	own.curve, own.bend, own.period = orbit, abs(piece.dx), piece.period
	own.phase = (piece.phase + int32(own.start-since)) % piece.period
	return own
}

// supply sends a carrier now and then while a player has next to no weapon.
func (m *match) supply() {
	weak := func(p *pilot) bool { return p.enterAt != 0 && p.power < 2 }
	if (m.step-m.actAt+1)%supplySteps != 0 || m.countPilots(weak) == 0 {
		return
	}
	carrier := usualSquad(KindCarrier)
	carrier.path.y = [...]int32{50, Height - 50}[m.dice.between(0, 1)]
	m.send(&carrier, 0)
}
