package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// skill is how well bots play.
type skill struct {
	// reaction is the steps for which a creature is in view before a bot minds it.
	reaction uint32
	// scatter is the most by which it aims off, at a distance of one cell.
	scatter fixed.Num
	// leads says that it aims at where a creature will be, and dodges that it
	// backs out of a ball's way.
	leads, dodges bool
}

var skills = [...]skill{
	{reaction: 55, scatter: fixed.One / 4},
	{reaction: 28, scatter: fixed.One / 8, dodges: true},
	{reaction: 10, scatter: fixed.One / 50, leads: true, dodges: true},
}

const (
	// forgetSteps is how long a creature may be out of view and be the same sighting.
	forgetSteps = StepRate / 2
	// paceSteps is the time over which a creature's speed is measured.
	paceSteps = 6
	// leadSteps is the longest for which it trusts a creature to keep its course.
	leadSteps = 12
	// patienceSteps is how long it hunts in vain before it fires at a wall, to draw others to it.
	patienceSteps = 15 * StepRate
)

// bot hunts by what a person would have: the picture, as wide as a screen shows it,
// the floor plan and the bursts.
type bot struct {
	dice   dice
	scene  Scene
	search search

	// quarry is the seat last seen: first at step since, and last at seenAt, in place.
	quarry        int
	since, seenAt uint32
	place         fixed.Vec
	// pace is its movement in a step, since it was at mark in step markAt.
	pace, mark fixed.Vec
	markAt     uint32
	// slip is the error of its present aim.
	slip fixed.Num
}

// Play returns the input for the next step.
func (b *bot) Play(sight game.Sight) (game.Input, string) {
	s := &b.scene
	if sight.View.Step != s.Step || s.Plan.Size == 0 {
		s.Read(sight.View)
	}
	if s.Lens != LensOwn || s.Eyes == nobody || s.DecidedAt != 0 || !s.Plan.holds(cellAt(s.Camera.At)) {
		return 0, ""
	}
	// It decides for the step to come, from where its pending inputs will have put it.
	pose, loaded := s.Camera, s.Loaded
	for i, input := range sight.Pending {
		input = allowed(input, s.Step+uint32(i)+1)
		pose, loaded = s.Plan.walk(pose, input), loaded && input&InputFire == 0
	}
	b.observe()
	level := skills[s.skill]
	if level.dodges && !loaded {
		if input := b.dodge(pose); input != 0 {
			return input, ""
		}
	}
	if b.quarry != nobody && s.Step <= b.seenAt+paceSteps && s.Step >= b.since+level.reaction {
		return b.attack(pose, loaded, level, sight.Step()), ""
	}
	if s.Step < s.StartsAt+3*level.reaction { // people, too, take a moment to set off
		return 0, ""
	}
	input := b.search.advance(s, pose, b.dice)
	if loaded && s.Step > max(b.seenAt, s.Seats[s.Eyes].Burst.Step, s.StartsAt)+patienceSteps {
		input |= InputFire
	}
	return input, ""
}

// onScreen reports whether a disc is within 45 degrees of straight ahead.
func onScreen(disc Shape) bool { return abs(disc.X)-disc.Y < Unit }

// observe keeps its eye on the quarry, or else takes the nearest creature in view.
func (b *bot) observe() {
	s := &b.scene
	var found Shape
	for _, shape := range s.Picture {
		if shape.Kind == KindCreature && onScreen(shape) && (found.Y == 0 || int(found.Seat) != b.quarry || shape.Y > 2*found.Y) {
			found = shape
		}
	}
	if found.Y == 0 {
		return
	}
	b.place = s.Place(found)
	if int(found.Seat) != b.quarry || s.Step > b.seenAt+forgetSteps {
		b.quarry, b.since, b.pace, b.mark, b.markAt = int(found.Seat), s.Step, fixed.Vec{}, b.place, s.Step
		b.aimAfresh()
	}
	if steps := fixed.Num(s.Step - b.markAt); steps >= paceSteps {
		moved := b.place.Sub(b.mark)
		b.pace, b.mark, b.markAt = moved.WithLen(min(moved.Len()/steps, forwardSpeed)), b.place, s.Step
	}
	b.seenAt = s.Step
	b.search.suspect(&s.Plan, b.place, s.Step)
}

func (b *bot) aimAfresh() {
	scatter := skills[b.scene.skill].scatter
	b.slip = fixed.Num(b.dice.below(2*int(scatter)+1)) - scatter
}

func (b *bot) attack(pose Pose, loaded bool, level skill, now uint32) game.Input {
	target, plan := b.place, &b.scene.Plan
	if level.leads {
		steps := fixed.Num(now-b.seenAt) + target.Sub(pose.At).Len()/ballSpeed
		steps = min(steps, leadSteps)
		target = target.Add(fixed.Vec{X: b.pace.X * steps, Y: b.pace.Y * steps})
	}
	if !plan.reaches(pose.At, target) { // only an edge of it shows, or it will be gone
		return b.search.advance(&b.scene, pose, b.dice)
	}
	line := target.Sub(pose.At)
	target = target.Add(fixed.Vec{X: line.Y.Mul(b.slip), Y: -line.X.Mul(b.slip)})
	input := pose.turnTo(target)
	seen := pose.Turned(input).local(target)
	if loaded && seen.Y > 0 && (abs(seen.X) < CreatureRadius/2 || input == 0) {
		b.aimAfresh()
		return input | InputFire
	}
	if !loaded && seen.Y > 2*fixed.One && seen.Y > 4*abs(seen.X) {
		return input | InputForward
	}
	return input
}

// dodge makes for the nearest opening to the side, if another's ball is in view.
func (b *bot) dodge(pose Pose) game.Input {
	s := &b.scene
	for _, shape := range s.Picture {
		if shape.Kind != KindBall || int(shape.Seat) == s.Eyes || !onScreen(shape) {
			continue
		}
		ball, here := s.Place(shape), cellAt(pose.At)
		for side := range sides {
			if refuge := here.next(side).centre(); s.Plan.open(here, side) && !s.Plan.reaches(ball, refuge) {
				if pose.local(refuge).Y >= 0 {
					return pose.walkTo(refuge)
				}
				pose.Heading += fixed.HalfTurn
				return pose.turnTo(refuge) | InputBack
			}
		}
	}
	return 0
}
