package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// The ids of records, with their fields. A pose is x, z and heading.
const (
	// idMatch: the steps at which the hunt starts, ends at the latest, and was
	// decided or 0; the bots' skill.
	idMatch = 1
	// idPlan: the size, and then the doors of each row.
	idPlan = 2
	// idSeats + seat: status, hits, outcome; the step in which it was eliminated and
	// by whom; its pose then.
	idSeats = 8
	// idBursts + seat: the step and the pose of its last ball's burst.
	idBursts = idSeats + Seats
	// idCamera: pose, spin, lens, whose eyes; when that seat may fire, or -1 while
	// its ball flies.
	idCamera = idBursts + Seats
	// idReplay: the step and pose of the burst; the shooter, and the victim or -1.
	idReplay = idCamera + 1
	// idCreatures + seat and idBalls + seat: a pose. Only an unrestricted view has them.
	idCreatures = 32
	idBalls     = idCreatures + Seats
	// idShapes and up are the picture, in order. A wall is X, Y, RightX, RightY and
	// its kind. A disc is X, Y, facing, seat and its kind.
	idShapes = 64

	// facingStep is the precision of a disc's facing.
	facingStep = 64
)

// Lens is what the picture is seen through.
type Lens int32

// The lenses.
const (
	// LensOwn is the player's own eyes.
	LensOwn Lens = iota
	// LensOther is the eyes of another seat.
	LensOther
	// LensDrone is a camera to which the living are invisible.
	LensDrone
)

// View gives a living creature its own sight. Anyone else watches: through the
// drone, unless the room is open or nothing is left to give away.
func (m *match) View(seat int, view *game.View) {
	switch {
	case seat != game.Spectator && m.Creatures[seat].Status.Alive():
		m.addPublicRecord(view)
		m.addSight(view, LensOwn, seat)
	case m.Open || m.decided():
		m.Reveal(view)
	default:
		m.addPublicRecord(view)
		m.addDrone(view)
	}
}

// Reveal gives the unrestricted view: everyone's place, and the action through the
// eyes of a creature in it. It cuts to the drone for the replay of a hit.
func (m *match) Reveal(view *game.View) {
	m.addPublicRecord(view)
	for seat := range uint32(Seats) {
		c := &m.Creatures[seat]
		if c.Status.Alive() {
			view.Add(idCreatures+seat, 0, int32(c.Pose.At.X), int32(c.Pose.At.Y), int32(c.Pose.Heading))
		}
		if c.Flying {
			view.Add(idBalls+seat, 0, int32(c.Ball.At.X), int32(c.Ball.At.Y), int32(c.Ball.Heading))
		}
	}
	// The hit is first seen live, if the star made it and lived.
	replaying := m.Drone.Replay.Step != 0 && m.Drone.Victim != nobody
	if replaying && (m.Drone.Shooter != m.Star || m.decided()) || !m.Creatures[m.Star].Status.Alive() {
		m.addDrone(view)
	} else {
		m.addSight(view, LensOther, int(m.Star))
	}
}

func (m *match) addPublicRecord(view *game.View) {
	view.Add(idMatch, 0, readySteps, int32(m.Deadline), int32(m.DecidedAt), m.Skill)
	plan := [1 + MaxSize]int32{m.Plan.Size}
	copy(plan[1:], m.Plan.Doors[:])
	view.Add(idPlan, 0, plan[:1+m.Plan.Size]...)
	for seat := range m.Creatures {
		c := &m.Creatures[seat]
		if c.Status == Unseated {
			continue
		}
		var grave Pose
		if !c.Status.Alive() {
			grave = c.Pose
		}
		view.Add(idSeats+uint32(seat), 0, int32(c.Status), c.Hits, int32(m.outcome(seat)), int32(c.OutAt), c.By,
			int32(grave.At.X), int32(grave.At.Y), int32(grave.Heading))
	}
	for seat := range uint32(Seats) {
		if b := m.Creatures[seat].Burst; b.Step != 0 {
			view.Add(idBursts+seat, 0, int32(b.Step), int32(b.Ball.At.X), int32(b.Ball.At.Y), int32(b.Ball.Heading))
		}
	}
}

func (m *match) addSight(view *game.View, lens Lens, seat int) {
	own := &m.Creatures[seat]
	loadedAt := int32(own.LoadedAt)
	if own.Flying {
		loadedAt = -1
	}
	m.beginPicture(view, own.Pose, lens, seat, loadedAt)
	for other := range m.Creatures {
		c := &m.Creatures[other]
		if other != seat && c.Status.Alive() {
			m.projector.add(KindCreature, other, c.Pose)
		}
		if c.Flying {
			m.projector.add(KindBall, other, c.Ball)
		}
	}
	m.finishPicture(view)
}

func (m *match) addDrone(view *game.View) {
	d := &m.Drone
	m.beginPicture(view, d.Pose, LensDrone, nobody, 0)
	if ball := d.Replay.Ball; d.Replay.Step != 0 {
		view.Add(idReplay, 0, int32(d.Replay.Step), int32(ball.At.X), int32(ball.At.Y), int32(ball.Heading), d.Shooter, d.Victim)
	}
	if m.Now < d.Replay.Step {
		m.projector.add(KindBall, int(d.Shooter), Pose{At: d.ball(m.Now)})
		if d.Victim != nobody {
			m.projector.add(KindCreature, int(d.Victim), m.Creatures[d.Victim].Pose)
		}
	}
	m.finishPicture(view)
}

func (m *match) beginPicture(view *game.View, eye Pose, lens Lens, seat int, loadedAt int32) {
	view.Add(idCamera, 0, int32(eye.At.X), int32(eye.At.Y), int32(eye.Heading), eye.Spin, int32(lens), int32(seat), loadedAt)
	m.projector.begin(&m.Plan, eye)
}

func (m *match) finishPicture(view *game.View) {
	for i, s := range m.projector.finish() {
		if s.IsWall() {
			view.Add(idShapes+uint32(i), 0, s.X, s.Y, s.RightX, s.RightY, int32(s.Kind))
		} else {
			view.Add(idShapes+uint32(i), 0, s.X, s.Y, int32(s.Facing/facingStep), s.Seat, int32(s.Kind))
		}
	}
}

func poseFrom(fields []int32) Pose {
	return Pose{At: fixed.Vec{X: fixed.Num(fields[0]), Y: fixed.Num(fields[1])}, Heading: fixed.Angle(fields[2])}
}
