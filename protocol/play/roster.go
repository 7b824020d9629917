package play

import (
	"cmp"
	"math"

	"github.com/sortie/sortie/protocol/wire"
)

// Phase is the state of a room.
type Phase string

// The phases.
const (
	// Empty is a room with no seat taken.
	Empty Phase = "empty"
	// Waiting is a room with a free seat, and not yet Ready.
	Waiting Phase = "waiting"
	// Full is a room with every seat taken, and not yet Ready.
	Full Phase = "full"
	// Ready is a room with at least the game's minimum seated, all of them ready.
	Ready Phase = "ready"
	// Playing is a room whose match is under way.
	Playing Phase = "playing"
)

// maxStepRate is the most steps a second that a roster may declare.
const maxStepRate = 120

// Roster is the whole state of a room, outside its match. It is the first
// message on a stream, and comes again whenever any of it changes.
type Roster struct {
	Game     string            `msgpack:"game"`
	Options  map[string]string `msgpack:"options"`
	MinSeats int64             `msgpack:"min_seats"`
	MaxSeats int64             `msgpack:"max_seats"`
	StepRate int64             `msgpack:"step_rate"`
	// TurnBased says that the game takes commands, and no inputs.
	TurnBased bool  `msgpack:"turn_based,omitempty"`
	Phase     Phase `msgpack:"phase"`
	// StartsIn is the seconds left of a countdown to the next match, or 0.
	StartsIn int64 `msgpack:"starts_in,omitempty"`
	// Seat is the recipient's own, or -1 for a spectator, and Seats lists those
	// that are taken.
	Seat       int64  `msgpack:"seat"`
	Seats      []Seat `msgpack:"seats"`
	Spectators int64  `msgpack:"spectators,omitempty"`
	// Match counts the matches started.
	Match int64 `msgpack:"match"`
	// Result is that of the last match to end.
	Result *Result `msgpack:"result,omitempty"`
}

// Seat is a taken seat in a [Roster].
type Seat struct {
	Seat  int64  `msgpack:"seat"`
	Name  string `msgpack:"name"`
	Ready bool   `msgpack:"ready"`
	Owner bool   `msgpack:"owner"`
	// Present is false while the seat is held for a player with no connection.
	Present bool `msgpack:"present"`
	// Bot marks a seat that the room itself plays.
	Bot bool `msgpack:"bot,omitempty"`
}

// Result is how a match ended.
type Result struct {
	Match int64 `msgpack:"match"`
	Steps int64 `msgpack:"steps"`
	// Stopped marks a match that was cut short, and has no scores.
	Stopped bool    `msgpack:"stopped"`
	Scores  []Score `msgpack:"scores"`
}

// Score is one player's part of a [Result].
type Score struct {
	Seat int64  `msgpack:"seat"`
	Name string `msgpack:"name"`
	// Outcome is 1 for won, 2 for lost and 3 for a draw.
	Outcome int64 `msgpack:"outcome"`
	Score   int64 `msgpack:"score"`
}

// Kind returns KindRoster.
func (Roster) Kind() Kind { return KindRoster }

// Validate checks every number's range and every text.
func (r Roster) Validate() error {
	var firstMatch int64
	if r.Phase == Playing {
		firstMatch = 1
	}
	err := cmp.Or(
		wire.CheckText("the game", r.Game, MaxName),
		wire.CheckText("the phase", string(r.Phase), MaxName),
		checkRange("max_seats", r.MaxSeats, 1, MaxSeats),
		checkRange("min_seats", r.MinSeats, 1, r.MaxSeats),
		checkRange("step_rate", r.StepRate, 1, maxStepRate),
		checkRange("the seat", r.Seat, -1, r.MaxSeats-1),
		checkRange("the number of seats", int64(len(r.Seats)), 0, r.MaxSeats),
		checkRange("starts_in", r.StartsIn, 0, math.MaxInt32),
		checkRange("spectators", r.Spectators, 0, math.MaxInt32),
		checkRange("the match", r.Match, firstMatch, math.MaxInt32),
	)
	for key, value := range r.Options {
		err = cmp.Or(err, wire.CheckText("an option", key, MaxName), wire.CheckText("an option's value", value, MaxText))
	}
	for _, seat := range r.Seats {
		err = cmp.Or(err, r.checkPlayer(seat.Seat, seat.Name))
	}
	if r.Result == nil {
		return err
	}
	for _, score := range r.Result.Scores {
		err = cmp.Or(err, r.checkPlayer(score.Seat, score.Name), checkRange("an outcome", score.Outcome, 0, math.MaxUint8))
	}
	return cmp.Or(err,
		checkRange("the result's match", r.Result.Match, 1, r.Match),
		checkRange("the result's steps", r.Result.Steps, 0, maxStep),
		checkRange("the number of scores", int64(len(r.Result.Scores)), 0, r.MaxSeats),
	)
}

func (r Roster) checkPlayer(seat int64, name string) error {
	return cmp.Or(checkRange("a seat", seat, 0, r.MaxSeats-1), wire.CheckText("a name", name, MaxName))
}
