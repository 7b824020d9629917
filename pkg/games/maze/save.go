package maze

import (
	"errors"
	"fmt"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/wire"
)

// saveVersion rises only with a change that an earlier release would misread. A
// save is a msgpack map, so a field for which zero is sound can simply be added.
const saveVersion = 1

// Save appends the whole state to dst.
func (m *match) Save(dst []byte) []byte {
	saved, err := wire.Marshal(&m.state)
	if err != nil {
		panic(err) // the state holds nothing but numbers
	}
	return append(dst, saved...)
}

// Restore rebuilds a saved match.
func (Game) Restore(saved []byte) (game.Match, error) {
	m := new(match)
	if err := wire.Unmarshal(saved, &m.state); err != nil {
		return nil, fmt.Errorf("cannot restore the maze: %w", err)
	}
	return m, nil
}

// Validate refuses a state that could not be played.
func (s *state) Validate() error {
	switch {
	case s.Version != saveVersion:
		return fmt.Errorf("the save has version %d, and this release reads %d", s.Version, saveVersion)
	case s.Plan.Size < 2 || s.Plan.Size > MaxSize:
		return fmt.Errorf("the size is %d, and must be from 2 to %d", s.Plan.Size, MaxSize)
	case s.Deadline > readySteps+maxSeconds*StepRate || s.Now > s.Deadline+finaleSteps || s.DecidedAt > s.Now:
		return fmt.Errorf("step %d is outside the match", s.Now)
	case s.Skill < 0 || int(s.Skill) >= len(skills):
		return fmt.Errorf("there is no skill %d", s.Skill)
	case seatOrNobody(s.Star) == nobody || !s.Drone.sound(s):
		return errors.New("a camera is outside the maze, or follows no seat")
	}
	for seat := range s.Creatures {
		c := &s.Creatures[seat]
		if c.Status < Unseated || c.Status > Left || seatOrNobody(c.By) == nobody {
			return fmt.Errorf("seat %d has an unknown status, or was hit by no seat", seat)
		}
		if !s.Plan.holdsAll(c.Pose.At, c.Ball.At, c.Burst.Ball.At, c.Fatal.At) || c.Status.Alive() && !s.Plan.hasRoom(c.Pose.At) {
			return fmt.Errorf("seat %d or its ball is outside the maze, or in a wall", seat)
		}
	}
	return nil
}

func (d *drone) sound(s *state) bool {
	return s.Plan.holdsAll(d.Pose.At, d.Replay.Ball.At) && s.Plan.hasRoom(d.Pose.At) && s.Plan.holds(d.Goal) &&
		d.Via >= North && d.Via < sides &&
		d.Offside >= -offside && d.Offside <= offside && d.Replay.Step <= s.Now+longestRide &&
		seatOrNobody(d.Shooter) != nobody && d.Victim >= nobody && d.Victim < Seats
}

// hasRoom reports whether a place is more than a step's walk from every wall.
func (p *Plan) hasRoom(place fixed.Vec) bool { return p.clearOfWalls(place, CreatureRadius/2) == place }

func (p *Plan) holdsAll(places ...fixed.Vec) bool {
	for _, place := range places {
		if !p.holds(cellAt(place)) {
			return false
		}
	}
	return true
}
