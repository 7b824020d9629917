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
	campaign
	rules      rules
	step       uint32
	dice       dice
	pilots     [Seats]pilot
	difficulty difficulty
	// swarm is the option of that name.
	swarm int32
	// attrition is a running mean of the swarm's members that ships destroy in the
	// time of one notice.
	attrition fixed.Num

	// The match ends at step endAt, once outcome is set.
	outcome game.Outcome
	endAt   uint32

	// The rest is scratch memory, and is not saved.
	grid      grid
	contacts  []contact
	salvo     salvo
	codec     codec
	emit      game.Emit
	args      [4]int32
	standings [Seats]game.SeatResult
}

func newMatch() *match {
	m := &match{grid: newGrid(), contacts: make([]contact, 0, usualFriends)}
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
	if m.outcome == 0 && m.countPilots(func(p *pilot) bool { return p.lives > 0 }) == 0 {
		m.end(game.Lost)
	}
	m.emit = nil
}

// announce sends an event to everyone.
func (m *match) announce(kind uint8, text string, args ...int32) {
	m.emit(game.Event{To: game.Everyone, Kind: kind, Args: m.args[:copy(m.args[:], args)], Text: text})
}

func (m *match) end(outcome game.Outcome) { m.outcome, m.endAt = outcome, m.step+outroSteps }

// Command refuses every command: the shooter is played with buttons alone.
func (m *match) Command(int, string, game.Emit) error {
	return errors.New("the shooter has no commands")
}

// View is the same for every seat. It adds its records in order of id.
func (m *match) View(_ int, view *game.View) {
	m.rules.write(view)
	progress := m.progress()
	progress.write(view)
	if m.swarm == 0 {
		writeText(view, idTitle, 0, m.stages[0].title)
	}
	m.viewPilots(view, (*pilot).write)
	if m.swarm == 0 {
		m.viewPilots(view, (*pilot).writeOutfit)
		m.viewPilots(view, (*pilot).writeTally)
		if m.step < m.captionUntil {
			writeText(view, idCaption, m.captionUntil, m.caption())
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

func (m *match) viewPilots(view *game.View, write func(*pilot, *game.View, uint32)) {
	for seat := range m.pilots {
		if p := &m.pilots[seat]; p.presence != game.Vacant {
			write(p, view, uint32(seat))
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
