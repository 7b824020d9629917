// Package shooter is a side-scrolling co-operative shooter for one to four
// players: its rules ([Game]), a computer player, and what a client needs to
// draw it ([Predictor]).
//
// A view describes each thing by its path, and each ship by the buttons that it
// holds, so a record changes only when something departs from what a client
// would expect. Whatever can hurt, and any change to its path, is in the view at
// least 30 steps before it takes effect. A client that draws the predicted step
// therefore shows exactly what the room will test its ship against.
package shooter

const (
	// Name is the game's name in commands and stored results.
	Name = "shooter"
	// Seats is the most players in a match.
	Seats = 4

	stepRate     = 60
	stepsPerView = 3
	// notice is the number of steps between announcing a danger and its taking
	// effect: 30, and the wait for the next view.
	notice = 30 + stepsPerView
	// longNotice is the same for what takes a player longer to escape: a ray, a
	// boss's move, or an enemy from any side.
	longNotice = 60 + stepsPerView
)
