package maze

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// launch returns a new ball. It starts inside its creature, and so clear of walls.
func launch(from Pose) Pose {
	return Pose{At: from.ahead(CreatureRadius - BallRadius), Heading: from.Heading}
}

// touching returns the nearest living creature, other than a seat's own, that a
// sphere cuts, or nobody.
func (m *match) touching(own int, place fixed.Vec, radius fixed.Num) int {
	found, reach := nobody, radius+CreatureRadius
	for seat := range m.Creatures {
		if c := &m.Creatures[seat]; seat != own && c.Status.Alive() && within(c.Pose.At, place, reach) {
			found, reach = seat, c.Pose.At.Sub(place).Len()
		}
	}
	return found
}

// moveBalls finds every hit before it applies any, so that no seat has an edge. A
// ball flies on when its creature has exploded.
func (m *match) moveBalls(emit game.Emit) {
	var victims [Seats]int
	for seat := range m.Creatures {
		c := &m.Creatures[seat]
		if victims[seat] = nobody; !c.Flying {
			continue
		}
		c.Ball, c.Flying = m.Plan.fly(c.Ball)
		if victims[seat] = m.touching(seat, c.Ball.At, BallRadius); victims[seat] != nobody || !c.Flying {
			c.Flying, c.Burst = false, Burst{Step: m.Now, Ball: c.Ball}
		}
	}
	for seat, victim := range victims {
		if victim == nobody {
			continue
		}
		m.Creatures[seat].Hits++
		if c := &m.Creatures[victim]; c.Status.Alive() {
			c.Status, c.OutAt, c.By, c.Fatal = Exploded, m.Now, int32(seat), m.Creatures[seat].Ball
			emit(game.Event{To: victim, Kind: EventYouWereHit, Args: []int32{int32(seat)}})
			emit(game.Event{To: game.Everyone, Kind: EventHit, Args: []int32{int32(victim), int32(seat)}})
		}
	}
}
