package lobby

import (
	"cmp"

	"github.com/sortie/sortie/protocol/wire"
)

// Games lists what a hub can host.
type Games struct {
	Games []Game `msgpack:"games"`
}

// Validate checks the message's fields.
func (m Games) Validate() error { return checkEach(m.Games) }

// Game describes one game.
type Game struct {
	Name     string `msgpack:"name"`
	Title    string `msgpack:"title"`
	Summary  string `msgpack:"summary"`
	MinSeats int    `msgpack:"min_seats"`
	MaxSeats int    `msgpack:"max_seats"`
	// JoinMidMatch says that a vacant seat can be taken during a match.
	JoinMidMatch bool `msgpack:"join_mid_match"`
	// TurnBased says that it is played by commands alone.
	TurnBased bool `msgpack:"turn_based,omitempty"`
	// Competitive says that its leaderboard is by rating.
	Competitive bool     `msgpack:"competitive,omitempty"`
	Options     []Option `msgpack:"options,omitempty"`
}

// Validate checks the message's fields.
func (m Game) Validate() error {
	return cmp.Or(checkName("name", m.Name, maxKey), wire.CheckText("title", m.Title, maxLabel),
		wire.CheckText("summary", m.Summary, maxHelp), inRange("min_seats", m.MinSeats, 1, maxSeats),
		inRange("max_seats", m.MaxSeats, m.MinSeats, maxSeats),
		inRange("the number of options", len(m.Options), 0, MaxOptions), checkEach(m.Options))
}

// Option is one setting of a game: one of Choices if there are any, and
// otherwise a whole number from Min to Max.
type Option struct {
	Key     string   `msgpack:"key"`
	Label   string   `msgpack:"label"`
	Help    string   `msgpack:"help"`
	Default string   `msgpack:"default"`
	Choices []string `msgpack:"choices,omitempty"`
	Min     int      `msgpack:"min"`
	Max     int      `msgpack:"max"`
}

// Validate checks the message's fields.
func (m Option) Validate() error {
	err := cmp.Or(checkName("key", m.Key, maxKey), wire.CheckText("label", m.Label, maxLabel),
		wire.CheckText("help", m.Help, maxHelp), wire.CheckText("default", m.Default, maxValue))
	for _, choice := range m.Choices {
		err = cmp.Or(err, wire.CheckText("a choice", choice, maxValue))
	}
	return err
}

// Room is one line of the room list.
type Room struct {
	// Number is what players type. It is used again after the room has ended.
	Number int `msgpack:"number"`
	// ID is never used again.
	ID   string `msgpack:"id"`
	Name string `msgpack:"name"`
	Game string `msgpack:"game"`
	// Phase is "empty", "waiting", "full", "ready" or "playing".
	Phase string `msgpack:"phase"`
	// Players of the Seats are taken or held.
	Players int               `msgpack:"players"`
	Seats   int               `msgpack:"seats"`
	Options map[string]string `msgpack:"options,omitempty"`
	// Joinable says that a newcomer would get a seat, and Watchable a spectator's place.
	Joinable   bool `msgpack:"joinable,omitempty"`
	Watchable  bool `msgpack:"watchable,omitempty"`
	Spectators int  `msgpack:"spectators,omitempty"`
	// Locked says that it has a password.
	Locked bool `msgpack:"locked,omitempty"`
	// Automatic says that its matches start after a countdown.
	Automatic bool `msgpack:"automatic,omitempty"`
	// Code is a private room's join code. Such a room is in no list.
	Code string `msgpack:"code,omitempty"`
}

// Validate checks the message's fields.
func (m Room) Validate() error {
	return cmp.Or(inRange("number", m.Number, 1, MaxRooms), checkName("id", m.ID, maxValue),
		checkName("name", m.Name, MaxRoomName), checkName("game", m.Game, maxKey), checkName("phase", m.Phase, maxKey),
		inRange("seats", m.Seats, 0, maxSeats), inRange("players", m.Players, 0, m.Seats), checkOptions(m.Options),
		inRange("spectators", m.Spectators, 0, maxInt), wire.CheckText("code", m.Code, maxKey))
}

// Rooms is the room list, or what changed in it.
type Rooms struct {
	// Revision grows with each change, for as long as the hub runs.
	Revision int64 `msgpack:"revision"`
	// Full says that Rooms is the whole list. Otherwise it holds the rooms that
	// are new or different since the event before, and Removed the numbers
	// that are no longer in use.
	Full    bool   `msgpack:"full,omitempty"`
	Rooms   []Room `msgpack:"rooms,omitempty"`
	Removed []int  `msgpack:"removed,omitempty"`
}

// Validate checks the message's fields.
func (m Rooms) Validate() error {
	return cmp.Or(inRange("the number of rooms", len(m.Rooms), 0, MaxRooms),
		inRange("the number of removed rooms", len(m.Removed), 0, MaxRooms), checkEach(m.Rooms))
}

// Why a room ended.
const (
	EndedKilled  = "killed"  // by the operator
	EndedCrashed = "crashed" // it failed again and again
	EndedClosed  = "closed"  // for any other reason
)

// RoomEnded tells a player that the room in which they sat is gone for good.
type RoomEnded struct {
	RoomID string `msgpack:"room_id"`
	Reason string `msgpack:"reason"`
}

// Validate checks the message's fields.
func (m RoomEnded) Validate() error {
	return cmp.Or(checkName("room_id", m.RoomID, maxValue), checkName("reason", m.Reason, maxKey))
}
