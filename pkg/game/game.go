// Package game is the interface between a game and Sortie: all that a game's
// author must read.
//
// A game is a deterministic function of its seed, its options and the calls
// made on its [Match]. It uses integers only, never ranges over a map, keeps
// its random state inside its saved state, and touches no clock, file, socket
// or goroutine. In return the engine can rebuild any match from a checkpoint
// and a journal, which is how a match survives the death of its process.
package game

// Limits that every game lives within.
const (
	// MaxSeats is the most seats a game may declare.
	MaxSeats = 16
	// MaxStepRate is the most steps a second a game may declare.
	MaxStepRate = 120
	// MaxSteps ends a match that has run this long (207 days at 60 steps a
	// second), so a step number always fits a record's field.
	MaxSteps = 1 << 30
	// MaxText is the longest command or event text, in bytes.
	MaxText = 1024
	// MaxEventArgs is the most numbers that one event carries.
	MaxEventArgs = 32
)

// Game describes one game and makes its matches. It holds no match state.
type Game interface {
	// Info describes the game. It returns the same value every time.
	Info() Info
	// Start begins a match at step 0.
	Start(setup Setup) (Match, error)
	// Restore rebuilds a match from what [Match.Save] wrote, in this version
	// of the game or an earlier one. It refuses other bytes with an error.
	Restore(saved []byte) (Match, error)
	// NewBot makes a computer player. Equal seeds make equal bots.
	NewBot(seed uint64) Bot
}

// Info is what the engine and the lobby know about a game.
type Info struct {
	// Name identifies the game in commands and stored results: "shooter".
	Name string
	// Title and Summary are shown to players.
	Title, Summary string
	// MinSeats players must be seated to start, and MaxSeats may be.
	MinSeats, MaxSeats int
	// StepRate is the number of steps in a second.
	StepRate int
	// StepsPerView is the number of steps in a tick: between two views.
	StepsPerView int
	// SharedView promises that every seat gets the same view, so the engine
	// asks for it, and encodes it, once for all of them.
	SharedView bool
	// JoinMidMatch lets a player take a vacant seat while a match runs.
	JoinMidMatch bool
	// TurnBased lets the room sleep. Players send commands and no inputs, steps
	// serve only as the game's clock, and its matches must be a [Sleeper].
	TurnBased bool
	// Competitive ranks players by a rating, and not by their best score.
	Competitive bool
	// Options are the settings that a room's creator may choose.
	Options []Option
}

// Setup is all that a new match depends on.
type Setup struct {
	// Seed is the match's only source of chance. Players never see it.
	Seed uint64
	// Options has passed [Info.Resolve]: every declared key has a legal value.
	Options Options
	// Seats has one element for each of the game's MaxSeats.
	Seats []Presence
	// Files holds the contents of each file that an option names, by the option's
	// key. The match's save must hold whatever it needs of them.
	Files map[string][]byte
}

// Presence says whether anybody is in a seat.
type Presence uint8

// The states of a seat.
const (
	// Vacant means that nobody has the seat, or that its player left for good.
	Vacant Presence = iota
	// Present means that the seat's player is connected.
	Present
	// Absent means that the seat is held for a player whose link is down.
	Absent
)

// Input is the set of buttons that a seat holds during one step, a bit each.
// Zero is neutral. It comes from the network, so any value may arrive.
type Input uint32

// Match is one match in progress. The engine calls it from one goroutine, and
// makes no more changes to it once Result reports an end.
type Match interface {
	// SetPresence reports that a seat changed. From Vacant it is a new player.
	SetPresence(seat int, presence Presence, emit Emit)
	// Command carries out a seat's command, which may be any text. An error is
	// shown to that player, and must leave the match unchanged.
	Command(seat int, text string, emit Emit) error
	// Step advances the match by one step: the first call makes step 1.
	// inputs has one element for each of the game's MaxSeats.
	Step(inputs []Input, emit Emit)
	// View adds to view, which arrives empty with its Step set, all that the
	// seat, or a [Spectator], may see now. It must not change the match.
	View(seat int, view *View)
	// Save appends the whole state to dst. Restoring it and stepping gives the
	// same bytes as stepping straight through.
	Save(dst []byte) []byte
	// Result reports whether the match has ended, and how.
	Result() (result Result, ended bool)
}

// Sleeper is a [Match] of a turn-based game. Its room wakes only for a packet
// or for the step that Wake names. It then runs the steps that have passed, with
// neutral inputs, before it carries out any command.
type Sleeper interface {
	// Wake returns the next step that will change a view, send an event or end
	// the match, if no command comes first, or 0 if none will.
	Wake() uint32
}

// Revealer is a [Match] whose replay shows what live spectators must not see. A
// replay is handed out only once its match has ended.
type Revealer interface {
	// Reveal is like [Match.View], for the replay.
	Reveal(view *View)
}

// Spectator stands for a seat in a view for those who only watch, which replays
// record unless the match is a [Revealer]. A spectator may be in league with a
// player, so it must give away nothing that is hidden from one.
const Spectator = -1

// Everyone addresses an [Event] to all seats, and to spectators.
const Everyone = -1

// Event is something that a player must not miss. Each arrives once and in
// order, and waits for an absent player, so keep them to a few a second and
// put the rest in the view.
type Event struct {
	// To is a seat, or Everyone.
	To int
	// Kind, Args and Text mean what the game says they do.
	Kind uint8
	Args []int32
	Text string
}

// Emit sends an event. It copies what it needs before it returns.
type Emit func(Event)

// Outcome is how a match ended for one seat.
type Outcome uint8

// The outcomes. The zero value is for a seat that took no part.
const (
	Won Outcome = iota + 1
	Lost
	Draw
)

// String returns "won", "lost", "draw" or "none".
func (o Outcome) String() string {
	switch o {
	case Won:
		return "won"
	case Lost:
		return "lost"
	case Draw:
		return "draw"
	default:
		return "none"
	}
}

// Result is how a match ended.
type Result struct {
	// Seats has one element for each of the game's MaxSeats.
	Seats []SeatResult
}

// SeatResult is one seat's part of a [Result].
type SeatResult struct {
	Outcome Outcome
	Score   int64
}

// Sight is all that a player's side knows of a match: what a bot decides from,
// and what a client predicts and draws from.
type Sight struct {
	// View is the newest view from the room.
	View *View
	// Seat is the player's own seat, or Spectator.
	Seat int
	// Pending holds the player's own inputs that the view does not reflect
	// yet: Pending[0] is for step View.Step+1, and so on. A spectator has them
	// too, but they move nothing: only their number counts, for [Sight.Step]. In a
	// turn-based match there are none.
	Pending []Input
}

// Step returns the predicted step: the one that the last pending input makes.
func (s Sight) Step() uint32 {
	return s.View.Step + uint32(len(s.Pending))
}

// Bot is a computer player.
type Bot interface {
	// Play is called once a step. It returns the input for step sight.Step()+1
	// and a command, or "" for none. After a command in a turn-based game it is
	// not called again until that is answered. It must not keep sight's memory.
	Play(sight Sight) (input Input, command string)
}
