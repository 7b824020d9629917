package shooter

import "github.com/sortie/sortie/pkg/game"

// The kinds of [game.Event] that the shooter sends, each to everyone. A [Scene]
// needs none of them.
const (
	// EventStage begins a stage. Its arguments are the stage's number and the
	// number of stages, and its text is the title.
	EventStage uint8 = iota + 1
	// EventBoss has one argument: the phase that the boss enters, 1 as it
	// approaches, or 0 when it is destroyed.
	EventBoss
	// EventShipLost is read by [ParseShipLost].
	EventShipLost
	// EventSwarm is sent once a second in the swarm mode. Its argument is the
	// number of seconds played.
	EventSwarm
)

// ShipLost says that a ship was destroyed.
type ShipLost struct {
	Seat int
	// Step is the step in which the ship was hit.
	Step uint32
	// By is the id of the record that hit it.
	By uint32
	// Lives is the number of lives that the seat has left.
	Lives int
}

// ParseShipLost reads an [EventShipLost], and reports false for any other event.
func ParseShipLost(event game.Event) (ShipLost, bool) {
	args := event.Args
	if event.Kind != EventShipLost || len(args) < 4 || args[0] < 0 || args[0] >= Seats {
		return ShipLost{}, false
	}
	return ShipLost{Seat: int(args[0]), Step: uint32(args[1]), By: uint32(args[2]), Lives: int(args[3])}, true
}
