package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// Scene is a view, read into the game's own terms. The zero value is ready for use.
type Scene struct {
	// The hunt runs from after StartsAt until Deadline, or until DecidedAt if set.
	Step, StartsAt, Deadline, DecidedAt uint32
	Plan                                Plan
	Seats                               [Seats]SeatScene

	// Camera is where the picture is seen from, and Eyes whose seat that is, or -1.
	Camera Pose
	Lens   Lens
	Eyes   int
	// Loaded says that the seat could fire in the next step.
	Loaded bool
	// Picture is in the order to paint it: from far to near.
	Picture []Shape

	// Replay is the ball that the drone shows. Its Step is when it bursts again, or
	// 0. Shooter is its seat, and Victim the one that it hit, or -1.
	Replay          Burst
	Shooter, Victim int

	skill int32
}

// SeatScene is what a view says about one seat.
type SeatScene struct {
	Status Status
	Hits   int
	// Outcome is set once the hunt is decided.
	Outcome game.Outcome
	// OutAt is the step in which it was eliminated, and By who hit it.
	OutAt uint32
	By    int
	// Pose is where it fell. For the living it is known only if Revealed is set.
	Pose     Pose
	Revealed bool
	// Ball is known only if BallRevealed is set.
	Ball         Pose
	BallRevealed bool
	// Burst is that of its last ball.
	Burst Burst
}

// maxWalls is the number of squares in the largest grid. No picture has more polygons.
const maxWalls = 2 * MaxSize * (MaxSize + 1)

// tally counts the shapes of a picture as it is read.
type tally struct {
	walls int
	// discs marks each seat's creature, and its ball.
	discs [Seats][2]bool
}

// Read fills the scene, and reuses its memory. It skips records that it does not
// know, whose values could not be used, or that no maze could hold, so any view is
// safe to read and draw.
func (s *Scene) Read(view *game.View) {
	*s = Scene{Step: view.Step, Picture: s.Picture[:0], Lens: LensDrone, Eyes: nobody, Victim: nobody}
	var read tally
	for i := range view.Len() {
		record := view.At(i)
		var f [game.MaxFields]int32 // a missing field reads as zero
		copy(f[:], record.Fields)
		switch id := record.ID; {
		case id >= idShapes:
			s.readShape(f[:], &read)
		case id == idMatch:
			s.StartsAt, s.Deadline, s.DecidedAt = uint32(f[0]), uint32(f[1]), uint32(f[2])
			s.skill = min(max(f[3], 0), int32(len(skills)-1))
		case id == idPlan:
			s.Plan.Size = min(max(f[0], 0), MaxSize)
			copy(s.Plan.Doors[:], f[1:])
		case id == idCamera:
			s.Camera, s.Lens, s.Eyes = poseFrom(f[:]), Lens(f[4]), seatOrNobody(f[5])
			s.Camera.Spin, s.Loaded = f[3], f[6] >= 0 && uint32(f[6]) <= view.Step+1
		case id == idReplay:
			s.Replay = Burst{Step: uint32(f[0]), Ball: poseFrom(f[1:])}
			s.Shooter, s.Victim = max(seatOrNobody(f[4]), 0), seatOrNobody(f[5])
		default:
			s.Seats[id%Seats].read(id-id%Seats, f[:])
		}
	}
}

func (s *SeatScene) read(group uint32, f []int32) {
	switch group {
	case idSeats:
		s.Status, s.Hits, s.Outcome = Status(f[0]), int(f[1]), game.Outcome(f[2])
		s.OutAt, s.By, s.Pose = uint32(f[3]), max(seatOrNobody(f[4]), 0), poseFrom(f[5:])
	case idBursts:
		s.Burst = Burst{Step: uint32(f[0]), Ball: poseFrom(f[1:])}
	case idCreatures:
		s.Pose, s.Revealed = poseFrom(f), true
	case idBalls:
		s.Ball, s.BallRevealed = poseFrom(f), true
	}
}

func (s *Scene) readShape(f []int32, read *tally) {
	shape := Shape{Kind: Kind(f[4]), X: f[0], Y: f[1]}
	switch {
	case shape.Kind < 0 || shape.Kind > KindBall || shape.Y <= 0:
	case shape.IsWall() && f[2] > f[0] && f[3] > 0 && read.walls < maxWalls:
		read.walls++
		shape.RightX, shape.RightY = f[2], f[3]
		s.Picture = append(s.Picture, shape)
	case !shape.IsWall() && seatOrNobody(f[3]) != nobody && !read.discs[f[3]][shape.Kind-KindCreature]:
		read.discs[f[3]][shape.Kind-KindCreature] = true
		shape.Facing, shape.Seat = fixed.Angle(f[2])*facingStep, f[3]
		s.Picture = append(s.Picture, shape)
	}
}

func seatOrNobody(n int32) int {
	if n < 0 || n >= Seats {
		return nobody
	}
	return int(n)
}

// Alive returns the number of creatures in the maze.
func (s *Scene) Alive() (count int) {
	for i := range s.Seats {
		if s.Seats[i].Status.Alive() {
			count++
		}
	}
	return count
}

// Place returns where in the maze a disc is. Its size tells its depth.
func (s *Scene) Place(disc Shape) fixed.Vec {
	radius := int64(BallRadius)
	if disc.Kind == KindCreature {
		radius = int64(CreatureRadius)
	}
	seen := fixed.Vec{X: fixed.Saturate(radius * int64(disc.X) / int64(disc.Y)), Y: fixed.Saturate(radius * Unit / int64(disc.Y))}
	return s.Camera.At.Add(seen.Rotate(-s.Camera.Heading))
}
