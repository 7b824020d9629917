package shooter

import "github.com/sortie/sortie/pkg/game"

const (
	introSteps   = 3 * stepRate
	alarmSteps   = 3 * stepRate
	clearedSteps = 5 * stepRate
	captionSteps = 5 * stepRate

	// Clearing a stage earns stageBonus, what its boss is worth, and hurryBonus for
	// each second of parSteps that the fight left over.
	stageBonus, hurryBonus = 5000, 100
	parSteps               = 90 * stepRate
	// lifeBonus is added for each life that a player has left.
	lifeBonus = 2000
)

// campaign is a match's way through its stages.
type campaign struct {
	// stages holds the one under way, which is the number-th, and those to come.
	// It is empty in the swarm mode.
	stages []*stage
	number int32
	// bossesOnly is 1 if the waves are left out.
	bossesOnly uint8

	act   Act
	actAt uint32
	// clock times the waves. It counts only steps in which somebody could play.
	clock uint32
	// orders is what is left of the stage's. It follows from clock.
	orders []order
	// mirrors has a bit for each wave that is played upside down, if it may be.
	mirrors uint32
	// wave is the last to have begun. Its caption, or the boss's, stands until a step.
	wave         int32
	captionUntil uint32
	bonus        int32
	scroll       scroll
}

// direct moves the stage on by a step.
func (m *match) direct() {
	s, age := m.stages[0], m.step-m.actAt
	switch m.act {
	case ActIntro:
		if age == 1 {
			m.announce(EventStage, s.title, m.number, m.number+int32(len(m.stages))-1)
		}
		if age >= introSteps {
			m.beginWaves()
		}
	case ActWaves:
		if m.crew() == 0 {
			return // The stage waits for a player to come back.
		}
		for ; len(m.orders) > 0 && m.orders[0].at <= m.clock; m.orders = m.orders[1:] {
			m.carryOut(&m.orders[0])
		}
		if m.clock++; m.clock >= s.steps {
			m.endWaves()
		}
	case ActAlarm:
		if age >= alarmSteps && m.crew() > 0 {
			m.begin(ActBoss)
			m.captionUntil = m.step + captionSteps
			m.summon(s.boss, s.bossToughness)
		}
	case ActBoss:
		if m.supply(); m.bosses.Len() == 0 {
			m.clearStage(s.boss.traits().points + int32((parSteps-min(age, parSteps))/stepRate)*hurryBonus)
		}
	case ActClear:
		if age >= clearedSteps && len(m.stages) > 1 {
			m.stages, m.number, m.clock = m.stages[1:], m.number+1, 0
			m.begin(ActIntro)
		} else if age >= clearedSteps {
			m.end(game.Won)
		}
	}
}

func (m *match) begin(act Act) { m.act, m.actAt, m.captionUntil, m.orders = act, m.step, 0, nil }

func (m *match) beginWaves() {
	s := m.stages[0]
	if m.bossesOnly != 0 && s.boss != 0 {
		m.clock = s.steps
		m.endWaves()
		return
	}
	m.begin(ActWaves)
	m.orders, m.mirrors = s.orders, uint32(m.dice.between(0, maxCount))
}

func (m *match) endWaves() {
	switch s := m.stages[0]; {
	case s.boss != 0:
		m.begin(ActAlarm)
		m.scroll.change(m.step+notice, subpixels)
	case len(m.hazards())+m.terrain.Len() == 0 || m.clock >= s.steps+straggleSteps:
		m.clearStage(0)
	}
}

// straggleSteps is how long a stage with no boss waits for its field to empty.
const straggleSteps = 25 * stepRate

// clearStage rewards every player, and makes up their lives, so that nobody sits
// out more than the rest of a stage.
func (m *match) clearStage(bonus int32) {
	m.begin(ActClear)
	m.sweep(false)
	m.bonus = stageBonus + bonus
	for seat := range int32(Seats) {
		p := &m.pilots[seat]
		p.earn(m.bonus + p.lives*lifeBonus)
		for p.presence != game.Vacant && p.lives < scales[m.difficulty].refill {
			m.grantLife(seat)
		}
	}
}

// caption returns the line that stands until captionUntil.
func (c *campaign) caption() string {
	switch s := c.stages[0]; {
	case c.act == ActBoss:
		return planOf(s.boss).hint
	case int(c.wave) < len(s.waves):
		return s.waves[c.wave].caption
	default:
		return ""
	}
}

func (m *match) progress() progress {
	p := progress{outcome: m.outcome, swarm: m.swarm, difficulty: m.difficulty, scroll: m.scroll, act: m.act, actAt: m.actAt}
	if m.swarm > 0 {
		return p
	}
	s := m.stages[0]
	p.number, p.count, p.theme, p.length = m.number, m.number+int32(len(m.stages))-1, s.theme, s.steps
	switch m.act {
	case ActWaves:
		p.origin = m.step - m.clock
	case ActAlarm, ActBoss:
		p.bossKind = s.boss
	case ActClear:
		p.bonus = m.bonus
	case ActIntro:
	}
	for _, b := range m.bosses.All() {
		p.bossHealth, p.bossPhase = (b.health-1)/(bossHealth/bossBar)+1, b.phase
	}
	return p
}
