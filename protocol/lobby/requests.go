package lobby

import (
	"cmp"
	"fmt"

	"github.com/sortie/sortie/protocol/wire"
)

// ID names a kind of message.
type ID string

// The requests, with the types of their bodies and replies.
const (
	IDGuest  ID = "guest"  // Guest, Login
	IDResume ID = "resume" // Resume, Login
	IDGames  ID = "games"  // nothing, Games
	IDList   ID = "list"   // nothing, Rooms
	IDCreate ID = "create" // Create, Seat
	IDJoin   ID = "join"   // Join, Seat
	IDLeave  ID = "leave"  // Leave, nothing
	IDProbe  ID = "probe"  // nothing, Probe
)

// The events, with the types of their bodies.
const (
	IDRooms     ID = "rooms"      // Rooms
	IDRoomEnded ID = "room_ended" // RoomEnded
	// IDBye has an Error and no body. It is the last frame on the request stream.
	IDBye ID = "bye"
)

// Guest logs in as a new player with no account.
type Guest struct {
	Name string `msgpack:"name"`
}

// Validate checks the message's fields.
func (m Guest) Validate() error { return checkName("the player's name", m.Name, MaxPlayerName) }

// Resume takes up an earlier login, and replaces any connection that has it.
type Resume struct {
	Token string `msgpack:"token"`
	// RoomID is the room that the client is playing in, if any. If that room is
	// gone, the hub sends a [RoomEnded].
	RoomID string `msgpack:"room_id,omitempty"`
}

// Validate checks the message's fields.
func (m Resume) Validate() error {
	return cmp.Or(checkName("token", m.Token, maxValue), wire.CheckText("room_id", m.RoomID, maxValue))
}

// Login answers a [Guest] or a [Resume].
type Login struct {
	PlayerID string `msgpack:"player_id"`
	Name     string `msgpack:"name"`
	// Token is the secret that resumes this login.
	Token string `msgpack:"token"`
	// Room is the number of the room that holds a seat for the player, or 0.
	Room int `msgpack:"room,omitempty"`
}

// Validate checks the message's fields.
func (m Login) Validate() error {
	return cmp.Or(checkName("player_id", m.PlayerID, maxValue), checkName("name", m.Name, MaxPlayerName),
		checkName("token", m.Token, maxValue), inRange("room", m.Room, 0, MaxRooms))
}

// Create opens a room and takes its first seat.
type Create struct {
	Name    string            `msgpack:"name"`
	Game    string            `msgpack:"game"`
	Options map[string]string `msgpack:"options,omitempty"`
}

// Validate checks the message's fields.
func (m Create) Validate() error {
	return cmp.Or(checkName("the room's name", m.Name, MaxRoomName), checkName("the game's name", m.Game, maxKey),
		checkOptions(m.Options))
}

// Join takes a seat, or gets a fresh key for the one that the player has there.
// A seat in another room is given up once this one is granted.
type Join struct {
	Room int `msgpack:"room"`
}

// Validate checks the message's fields.
func (m Join) Validate() error { return inRange("the room's number", m.Room, 1, MaxRooms) }

// Seat answers a [Create] or a [Join] with all that the room link needs.
type Seat struct {
	Room Room `msgpack:"room"`
	// Host is where the room is. If empty, that is the hub's own address.
	Host string `msgpack:"host,omitempty"`
	Port int    `msgpack:"port"`
	Seat int    `msgpack:"seat"`
	// Link names the participant in datagrams, and Key is their secret.
	Link int    `msgpack:"link"`
	Key  []byte `msgpack:"key"`
}

// Validate checks the message's fields.
func (m Seat) Validate() error {
	if len(m.Key) != keySize {
		return fmt.Errorf("key has %d bytes, but must have %d", len(m.Key), keySize)
	}
	return cmp.Or(m.Room.Validate(), wire.CheckText("host", m.Host, maxHost), inRange("port", m.Port, 1, maxPort),
		inRange("seat", m.Seat, 0, maxSeats), inRange("link", m.Link, 0, maxInt))
}

// Leave gives up the player's seat in a room. It succeeds if they have none.
type Leave struct {
	RoomID string `msgpack:"room_id"`
}

// Validate checks the message's fields.
func (m Leave) Validate() error { return checkName("room_id", m.RoomID, maxValue) }

// Probe tells a client how to test its path to the rooms.
type Probe struct {
	// Host is as in [Seat].
	Host string `msgpack:"host,omitempty"`
	// FirstPort and LastPort bound the UDP ports that players must reach.
	FirstPort int `msgpack:"first_port"`
	LastPort  int `msgpack:"last_port"`
	// Ports are those among them that answer a probe for the next few seconds.
	Ports []int `msgpack:"ports"`
}

// Validate checks the message's fields.
func (m Probe) Validate() error {
	err := cmp.Or(wire.CheckText("host", m.Host, maxHost), inRange("first_port", m.FirstPort, 1, maxPort),
		inRange("last_port", m.LastPort, m.FirstPort, maxPort), inRange("the number of ports", len(m.Ports), 0, maxProbePorts))
	for _, port := range m.Ports {
		err = cmp.Or(err, inRange("a port", port, 1, maxPort))
	}
	return err
}
