package play

import "fmt"

// Reason says why a seat ended. It travels in a goodbye or a reset.
type Reason uint8

// The reasons. Their numbers are part of the protocol.
const (
	ReasonLeft Reason = iota + 1
	ReasonKicked
	ReasonExpired
	ReasonReplaced
	ReasonTooSlow
	ReasonKilled
	ReasonCrashed
	ReasonClosed
)

// String returns a sentence for the player whose seat it was.
func (r Reason) String() string {
	switch r {
	case ReasonLeft:
		return "you left the room"
	case ReasonKicked:
		return "you were removed from the room"
	case ReasonExpired:
		return "you were away too long, and your seat was freed"
	case ReasonReplaced:
		return "you joined the room again from somewhere else"
	case ReasonTooSlow:
		return "your connection fell too far behind the room"
	case ReasonKilled:
		return "the operator closed the room"
	case ReasonCrashed:
		return "the room kept crashing, and was closed"
	case ReasonClosed:
		return "the room was closed"
	default:
		return fmt.Sprintf("the room ended your seat, for a reason (%d) that this version does not know", uint8(r))
	}
}
