package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

const (
	// earshot is the longest walk that a bot takes to look into a burst. It is shared
	// among its rivals, so the last one is followed anywhere.
	earshot = 90
	// trailSteps is how long a sighting is worth more than a noise.
	trailSteps = 3 * StepRate
	// staleSteps is how long after a look at a cell it is as unknown as ever.
	staleSteps = 40 * StepRate
)

// search is a bot's way through the maze while it has nobody in its sights: to where
// it last saw somebody, or heard a ball, or else to where it has not looked for longest.
type search struct {
	// lookedAt is the last step in which each cell was straight ahead.
	lookedAt [MaxSize][MaxSize]uint32
	// goal is where it is going, if going is set, and route leads there.
	goal  cell
	going bool
	route distances
	// heardAt is the step of the last burst that it minded, and trailUntil the end
	// of the time in which it minds none.
	heardAt, trailUntil uint32
}

func (s *search) head(p *Plan, goal cell) {
	if p.holds(goal) && (!s.going || goal != s.goal) {
		s.goal, s.going, s.route = goal, true, p.distancesTo(goal)
	}
}

// suspect sends it to where a creature was seen.
func (s *search) suspect(p *Plan, place fixed.Vec, now uint32) {
	s.head(p, cellAt(place))
	s.trailUntil = now + trailSteps
}

// advance returns the buttons that carry on the search.
func (s *search) advance(scene *Scene, pose Pose, chance dice) game.Input {
	p, here := &scene.Plan, cellAt(pose.At)
	if !p.holds(here) {
		return 0
	}
	facing := Side((pose.Heading + fixed.QuarterTurn/2) / fixed.QuarterTurn)
	for c := here; ; c = c.next(facing) {
		s.lookedAt[c.Z][c.X] = scene.Step + staleSteps
		if !p.open(c, facing) {
			break
		}
	}
	s.listen(scene, here)
	if !s.going || here == s.goal {
		s.explore(scene, here, facing, chance)
	}
	for _, turn := range [...]Side{0, 1, 3, 2} {
		side := facing.turned(turn)
		if to := here.next(side); p.open(here, side) && s.route.of(to) < s.route.of(here) {
			return pose.walkTo(to.centre())
		}
	}
	return 0
}

// listen heads for the corridor that another's ball has just come down.
func (s *search) listen(scene *Scene, here cell) {
	heard := s.heardAt
	for seat := range scene.Seats {
		burst := scene.Seats[seat].Burst
		if burst.Step <= heard || seat == scene.Eyes || !scene.Seats[seat].Status.Alive() {
			continue
		}
		s.heardAt = max(s.heardAt, burst.Step)
		from := cellAt(burst.Ball.ahead(-fixed.Num(scene.Plan.runUp(burst.Ball)) * replaySpeed))
		if scene.Step < s.trailUntil || !scene.Plan.holds(from) {
			continue
		}
		if walk := scene.Plan.distancesTo(from); walk.of(here)*(scene.Alive()-1) <= earshot {
			s.head(&scene.Plan, from)
			s.trailUntil = scene.Step + trailSteps
		}
	}
}

// explore picks a cell that it has long not seen, not far off, and ahead if it can.
func (s *search) explore(scene *Scene, here cell, facing Side, chance dice) {
	p, from := &scene.Plan, here
	if p.open(here, facing) {
		from = here.next(facing)
	}
	walk, best, most := p.distancesTo(from), here, 0
	for c := range p.cells {
		stale := min(int(scene.Step+staleSteps)-int(s.lookedAt[c.Z][c.X]), staleSteps)
		if worth := stale + (unreachable-walk.of(c))*StepRate + chance.below(10*StepRate); c != here && worth > most {
			best, most = c, worth
		}
	}
	s.head(p, best)
}
