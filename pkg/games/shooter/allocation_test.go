// Under the race detector, growing a slice by append and make allocates twice.
//go:build !race

package shooter

import (
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// AllocsPerRun plays the campaign twice, so the second time every array has its size.
func TestTheCampaignDoesNotAllocate(t *testing.T) {
	m, view, inputs := newTable(t, 1, Seats, "difficulty=easy").match, new(game.View), make([]game.Input, Seats)
	first := m.campaign
	var predictor Predictor
	allocs := testing.AllocsPerRun(1, func() {
		m.campaign, m.outcome, m.dice = first, 0, 1
		m.begin(ActIntro)
		for d := dice(1); m.outcome == 0; {
			seat := m.step % Seats
			if p := &m.pilots[seat]; d.percent(20) {
				inputs[seat] = headings[d.between(0, 8)] | game.Input(d.between(0, 7))*InputFire
				p.lives, p.missiles = 3, MaxMissiles
			}
			for _, b := range m.bosses.All() {
				if b.health = max(b.health-bossHealth/1500, 1); b.health == 1 {
					m.emit = ignore
					m.hurtBoss(0, 1)
				}
			}
			if m.Step(inputs, ignore); m.step%stepsPerView == 0 {
				view.Reset(m.step)
				m.View(0, view)
			}
			if m.step%(10*stepsPerView) == 0 {
				predictor.Scene(game.Sight{View: view, Pending: inputs}, 0.5)
			}
		}
	})
	// The scene makes a string of each new title and caption, and an array may yet grow.
	if allocs > 50 || m.outcome != game.Won {
		t.Errorf("%v allocations in a campaign that was %v", allocs, m.outcome)
	}
}
