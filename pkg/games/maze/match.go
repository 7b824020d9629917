package maze

import (
	"errors"

	"github.com/sortie/sortie/pkg/game"
)

const (
	// readySteps begin a match. Creatures may look around, but not walk or fire.
	readySteps = 3 * StepRate
	// finaleSteps pass between the decision and the result, to show the last hit.
	finaleSteps = 4 * StepRate
	// reloadSteps is the least time between two of a creature's shots.
	reloadSteps = StepRate * 2 / 3
)

// nobody stands for a seat where there is none.
const nobody = -1

// Status is what has become of a seat's creature.
type Status int32

// The statuses.
const (
	// Unseated means that the seat has no part in the match.
	Unseated Status = iota
	// Hunting means alive, with its player at the controls.
	Hunting
	// Away means alive, and standing still until its player's link is back.
	Away
	// Exploded means hit by a ball.
	Exploded
	// Left means that its player left, or stayed away too long.
	Left
)

// Alive reports whether the creature is in the maze.
func (s Status) Alive() bool { return s == Hunting || s == Away }

func statusOf(presence game.Presence) Status {
	if presence == game.Absent {
		return Away
	}
	return Hunting
}

// Burst is the end of a ball's flight. Everyone hears of it.
type Burst struct {
	// Step is when it burst, or 0 if none has.
	Step uint32
	// Ball is its last pose.
	Ball Pose
}

type creature struct {
	Status Status
	Pose   Pose
	Hits   int32
	// Ball is its one ball, while Flying is set.
	Ball   Pose
	Flying bool
	// LoadedAt is the first step at which it may fire again.
	LoadedAt uint32
	// Burst is that of its last ball.
	Burst Burst
	// OutAt is when it was eliminated. If Exploded, Fatal is the ball and By its seat.
	OutAt uint32
	By    int32
	Fatal Pose
	// Replayed says that the drone has shown that ball.
	Replayed bool
}

// state is all that a save holds. Its fields' names are the save's keys.
type state struct {
	Version   int32
	Plan      Plan
	Creatures [Seats]creature
	// Now is the last step made. Deadline is the last of the hunt, unless it was
	// decided sooner, in the step DecidedAt.
	Now, Deadline, DecidedAt uint32
	// CutShort ends the finale at once.
	CutShort bool
	// Skill is the bots', and Open lets spectators see everything.
	Skill int32
	Open  bool
	Drone drone
	// Star is the seat whose eyes an unrestricted view has looked through since StarAt.
	Star   int32
	StarAt uint32
}

type match struct {
	state
	projector projector
}

func (m *match) decided() bool { return m.DecidedAt != 0 }

// SetPresence stops, restarts or eliminates a living creature. Once the hunt is
// decided, leaving changes no outcome. If one who won or drew leaves, the result
// comes at once, since a room that everyone has left would keep none.
func (m *match) SetPresence(seat int, presence game.Presence, emit game.Emit) {
	c := &m.Creatures[seat]
	switch outcome := m.outcome(seat); {
	case presence == game.Vacant && (outcome == game.Won || outcome == game.Draw):
		m.CutShort = true
	case !c.Status.Alive():
	case presence != game.Vacant:
		c.Status = statusOf(presence)
	default:
		c.Status, c.OutAt, c.Flying = Left, m.Now+1, false
		emit(game.Event{To: game.Everyone, Kind: EventLeft, Args: []int32{int32(seat)}})
	}
}

// Command refuses every text.
func (*match) Command(int, string, game.Emit) error {
	return errors.New("the maze has no commands: it is played with the keys")
}

// Step moves the creatures, then the balls, and then sees who is left.
func (m *match) Step(inputs []game.Input, emit game.Emit) {
	m.Now++
	for seat := range m.Creatures {
		var input game.Input
		if m.Creatures[seat].Status == Hunting {
			input = inputs[seat]
		}
		m.act(seat, allowed(input, m.Now))
	}
	if !m.decided() {
		m.moveBalls(emit)
		m.judge(emit)
	}
	m.Drone.step(&m.state)
	m.chooseStar()
}

// allowed returns the buttons that count in a step.
func allowed(input game.Input, step uint32) game.Input {
	if step <= readySteps {
		return input & (InputLeft | InputRight)
	}
	return input
}

func (m *match) act(seat int, input game.Input) {
	c := &m.Creatures[seat]
	if !c.Status.Alive() {
		return
	}
	from := c.Pose.At
	if c.Pose = m.Plan.walk(c.Pose, input); c.Pose.At != from {
		// Only the one that walks gives way. If it cannot, it stays where it was.
		if other := m.touching(seat, c.Pose.At, CreatureRadius); other != nobody {
			c.Pose.At = pushedFrom(m.Creatures[other].Pose.At, c.Pose.At, 2*CreatureRadius)
			if m.Plan.clearOfWalls(c.Pose.At, CreatureRadius) != c.Pose.At || m.touching(seat, c.Pose.At, CreatureRadius) != nobody {
				c.Pose.At = from
			}
		}
	}
	if input&InputFire != 0 && !c.Flying && m.Now >= c.LoadedAt && !m.decided() {
		c.Ball, c.Flying, c.LoadedAt = launch(c.Pose), true, m.Now+reloadSteps
	}
}

// judge decides the hunt when one creature is left, or none, or the time is up.
func (m *match) judge(emit game.Emit) {
	if m.alive() > 1 && m.Now < m.Deadline {
		return
	}
	m.DecidedAt = m.Now
	event := game.Event{To: game.Everyone, Kind: EventDraw}
	for seat := range m.Creatures {
		m.Creatures[seat].Flying = false
		switch m.outcome(seat) {
		case game.Won:
			event.Kind, event.Args = EventWinner, []int32{int32(seat)}
		case game.Draw:
			event.Args = append(event.Args, int32(seat))
		}
	}
	emit(event)
}

func (s *state) alive() (count int) {
	for i := range s.Creatures {
		if s.Creatures[i].Status.Alive() {
			count++
		}
	}
	return count
}

// outcome returns how the hunt went for a seat, or 0 if that is still open.
func (s *state) outcome(seat int) game.Outcome {
	switch c, alive := &s.Creatures[seat], s.alive(); {
	case c.Status == Unseated || s.DecidedAt == 0:
		return 0
	case c.Status.Alive() && alive == 1:
		return game.Won
	case c.Status.Alive(), alive == 0 && c.Status == Exploded && c.OutAt == s.DecidedAt:
		return game.Draw
	default:
		return game.Lost
	}
}

// Result scores a point for each hit.
func (m *match) Result() (game.Result, bool) {
	if !m.decided() || m.Now < m.DecidedAt+finaleSteps && !m.CutShort {
		return game.Result{}, false
	}
	result := game.Result{Seats: make([]game.SeatResult, Seats)}
	for seat := range m.Creatures {
		result.Seats[seat] = game.SeatResult{Outcome: m.outcome(seat), Score: int64(m.Creatures[seat].Hits)}
	}
	return result, true
}
