// Package narration lets a game be played in words, as `sortie text` does. It is
// optional: without it a text player can still send commands, but sees no board.
package narration

import "github.com/sortie/sortie/pkg/game"

// Narrator is a [game.Game] that can be put into words. Views and events come
// from the network, so its methods must accept any.
type Narrator interface {
	// Commands lists what a player may send to the match.
	Commands() []Command
	// Describe returns all that the view shows.
	Describe(at Moment) []Line
	// Moves returns each command by which the seat could take its turn now.
	Moves(at Moment) []string
	// Tell returns a sentence about an event, or "" if it needs none. names is
	// as in [Moment].
	Tell(event game.Event, names []string) string
}

// Command is one entry of a game's help.
type Command struct {
	// Usage starts with the command's word, in capitals: "MOVE a1 a2".
	Usage, Help string
}

// Moment is a match as one player or spectator knows it.
type Moment struct {
	View *game.View
	// Step is the match's clock, which runs on between views.
	Step uint32
	// Seat is the listener's own, or [game.Spectator].
	Seat int
	// Names has a player's name for each of the game's MaxSeats, as one word.
	Names []string
}

// Line is one line of a description.
type Line struct {
	// Topic is a word in capitals by which a script knows the line: "TURN". It is
	// neither OK nor ERR.
	Topic string
	Text  string
}
