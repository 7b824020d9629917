package maze

// The kinds of [game.Event] that the maze sends. Every argument is a seat, whose
// name is in the room's roster.
const (
	// EventHit tells everyone of a victim, and of who hit them.
	EventHit uint8 = iota + 1
	// EventYouWereHit goes to the victim alone, with who hit them.
	EventYouWereHit
	// EventLeft tells everyone of a creature that was eliminated by leaving.
	EventLeft
	// EventWinner tells everyone who is the last one left.
	EventWinner
	// EventDraw tells everyone who shares a draw: those alive at the time limit,
	// or the last to explode if none is.
	EventDraw
)
