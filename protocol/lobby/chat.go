package lobby

import (
	"cmp"
	"fmt"

	"github.com/sortie/sortie/protocol/wire"
)

// Say speaks to the whole lobby, or whispers to the player named To.
type Say struct {
	To   string `msgpack:"to,omitempty"`
	Text string `msgpack:"text"`
}

// Validate checks the message's fields.
func (m Say) Validate() error {
	return cmp.Or(wire.CheckText("the player's name", m.To, MaxPlayerName), checkName("the message", m.Text, MaxChat))
}

// Mute stops a name's chat and whispers from reaching the player, or with Undo
// lets them through again.
type Mute struct {
	Name string `msgpack:"name"`
	Undo bool   `msgpack:"undo,omitempty"`
}

// Validate checks the message's fields.
func (m Mute) Validate() error { return checkName("the player's name", m.Name, MaxPlayerName) }

// The kinds of [Message]. Show the Text of one whose kind you do not know.
const (
	KindChat     = "chat"     // From spoke to the lobby
	KindWhisper  = "whisper"  // From spoke to To, and both get the message
	KindOperator = "operator" // from the operator, or the administrator From
	KindJoined   = "joined"   // From logged in
	KindLeft     = "left"     // From logged out, or stayed away
	KindStarted  = "started"  // a match began
	KindFinished = "finished" // a match ended
	KindNotice   = "notice"   // any other news, such as a shutdown
)

// Message is a line of chat, or an announcement with a sentence for its Text.
type Message struct {
	Kind string `msgpack:"kind"`
	From string `msgpack:"from,omitempty"`
	To   string `msgpack:"to,omitempty"`
	Text string `msgpack:"text"`
	// At is when the hub took it, in Unix milliseconds.
	At int64 `msgpack:"at"`
}

// Validate checks the message's fields.
func (m Message) Validate() error {
	return cmp.Or(checkName("kind", m.Kind, maxKey), wire.CheckText("from", m.From, MaxPlayerName),
		wire.CheckText("to", m.To, MaxPlayerName), wire.CheckText("text", m.Text, maxMessage))
}

// String returns the message as one line for a person.
func (m Message) String() string {
	switch m.Kind {
	case KindChat:
		return fmt.Sprintf("%s: %s", m.From, m.Text)
	case KindWhisper:
		return fmt.Sprintf("%s whispers to %s: %s", m.From, m.To, m.Text)
	case KindOperator:
		return fmt.Sprintf("* Announcement from %s: %s", cmp.Or(m.From, "the operator"), m.Text)
	default:
		return "* " + m.Text
	}
}

// Messages carries those that follow the ones sent before.
type Messages struct {
	Messages []Message `msgpack:"messages"`
	// Cursor, given in a [Resume], gets the messages after these.
	Cursor string `msgpack:"cursor"`
	// Gap says that some before these were too old to be kept.
	Gap bool `msgpack:"gap,omitempty"`
}

// Validate checks the message's fields.
func (m Messages) Validate() error {
	return cmp.Or(checkName("cursor", m.Cursor, maxValue), checkEach(m.Messages))
}

// Who asks for the players whose names hold Name, whatever its case.
type Who struct {
	Name string `msgpack:"name,omitempty"`
}

// Validate checks the message's fields.
func (m Who) Validate() error { return wire.CheckText("the player's name", m.Name, MaxPlayerName) }

// Players has the first [MaxPage] by name, of Total.
type Players struct {
	Players []Player `msgpack:"players"`
	Total   int      `msgpack:"total"`
}

// Validate checks the message's fields.
func (m Players) Validate() error { return checkEach(m.Players) }

// Player is somebody who is logged in.
type Player struct {
	Name string `msgpack:"name"`
	// State is "browsing", "watching", "seated", "ready", "playing" or "away".
	State string `msgpack:"state"`
	// Room is 0 in the lobby. For a private room, only administrators are told.
	Room  int  `msgpack:"room,omitempty"`
	Guest bool `msgpack:"guest,omitempty"`
	Admin bool `msgpack:"admin,omitempty"`
}

// Validate checks the message's fields.
func (m Player) Validate() error {
	return cmp.Or(checkName("name", m.Name, MaxPlayerName), checkName("state", m.State, maxKey), inRange("room", m.Room, 0, MaxRooms))
}
