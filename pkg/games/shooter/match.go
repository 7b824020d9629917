package shooter

import (
	"errors"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// outroSteps is how long a match plays on once it is won or lost.
const outroSteps = 150

// match is one match of the shooter.
type match struct {
	world
	rules  rules
	step   uint32
	dice   dice
	pilots [Seats]pilot
	// swarm is the option of that name.
	swarm int32
	// attrition is a running mean of the dangers that ships destroy in the time
	// of one notice.
	attrition fixed.Num

	// orders is what is left of the stage. It is timed by clock, which counts
	// only the steps in which somebody was there to play.
	orders      []order
	clock       uint32
	wave, waves int32

	// The match ends at step endAt, once outcome is set.
	outcome game.Outcome
	endAt   uint32

	// The rest is scratch memory, and is not saved.
	grid      grid
	contacts  []contact
	codec     codec
	emit      game.Emit
	args      [4]int32
	standings [Seats]game.SeatResult
}

func newMatch() *match {
	m := &match{rules: currentRules}
	m.init()
	return m
}

// Step runs the systems in order.
func (m *match) Step(inputs []game.Input, emit game.Emit) {
	m.step++
	m.emit = emit
	m.movement(inputs)
	m.physics()
	m.collision()
	m.shooting()
	m.spawn()
	m.judge()
	m.emit = nil
}

// announce sends an event to everyone.
func (m *match) announce(kind uint8, args ...int32) {
	m.emit(game.Event{To: game.Everyone, Kind: kind, Args: m.args[:copy(m.args[:], args)]})
}

// judge decides the outcome: lost when no seat has a life, and won when nothing
// is left of the stage.
func (m *match) judge() {
	if m.outcome != 0 {
		return
	}
	switch {
	case m.swarm == 0 && len(m.orders) == 0 && m.bosses.Len() == 0:
		m.outcome = game.Won
		m.celebrate()
	case m.countPilots(func(p *pilot) bool { return p.lives > 0 }) == 0:
		m.outcome = game.Lost
	default:
		return
	}
	m.endAt = m.step + outroSteps
}

// celebrate clears the field of dangers, and rewards the lives that are left.
func (m *match) celebrate() {
	for e, s := range m.sprites.All() {
		if s.kind.Class().Hurts() {
			m.destroy(e)
		}
	}
	for seat := range m.pilots {
		m.pilots[seat].earn(m.pilots[seat].lives * lifeBonus)
	}
}

// Command refuses every command: the shooter is played with buttons alone.
func (m *match) Command(int, string, game.Emit) error {
	return errors.New("the shooter has no commands")
}

// View is the same for every seat.
func (m *match) View(_ int, view *game.View) {
	m.rules.write(view)
	progress := progress{wave: m.wave, waves: m.waves, outcome: m.outcome, swarm: m.swarm}
	for e, b := range m.bosses.All() {
		progress.bossHealth, progress.bossMaxHealth, progress.bossPhase = m.healths.Get(e).points, b.maxHealth, b.phase
	}
	progress.write(view)
	for seat := range m.pilots {
		if p := &m.pilots[seat]; p.presence != game.Vacant {
			p.write(view, seat)
		}
	}
	var t thing
	for _, listed := range m.roster {
		if listed.id >= idPickups {
			m.describe(listed, &t)
			t.write(view)
		}
	}
}

// Result gives every seat that is still held the same outcome. Before the end it
// has the scores so far, which are good until the next call.
func (m *match) Result() (game.Result, bool) {
	ended := m.outcome != 0 && m.step >= m.endAt
	for seat := range m.pilots {
		p := &m.pilots[seat]
		m.standings[seat] = game.SeatResult{Score: int64(p.score)}
		if ended && p.presence != game.Vacant {
			m.standings[seat].Outcome = m.outcome
		}
	}
	return game.Result{Seats: m.standings[:]}, ended
}
