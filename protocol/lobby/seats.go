package lobby

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sortie/sortie/protocol/wire"
)

// Create opens a room and takes its first seat.
type Create struct {
	Name    string            `msgpack:"name"`
	Game    string            `msgpack:"game"`
	Options map[string]string `msgpack:"options,omitempty"`
	// Password, if set, is asked of those who join or watch.
	Password string `msgpack:"password,omitempty"`
	// Private keeps the room off the list. Players join it by its code.
	Private bool `msgpack:"private,omitempty"`
}

// Validate checks the message's fields.
func (m Create) Validate() error {
	return cmp.Or(checkName("the room's name", m.Name, MaxRoomName), checkName("the game's name", m.Game, maxKey),
		checkOptions(m.Options), checkSecret("the room's password", m.Password))
}

// Join takes a seat, or gets a fresh key for the one that the player has there.
// A seat in another room is given up once this one is granted.
type Join struct {
	// Either Room or Code names the room.
	Room int    `msgpack:"room,omitempty"`
	Code string `msgpack:"code,omitempty"`
	// Password is not needed by a player who is in the room already.
	Password string `msgpack:"password,omitempty"`
	// Watch asks for a spectator's place, which takes no seat.
	Watch bool `msgpack:"watch,omitempty"`
}

// ParseJoin reads what a player typed for a room: its number, or its join code.
func ParseJoin(room string) (Join, error) {
	join := Join{Code: strings.ToUpper(strings.TrimSpace(room))}
	if number, err := strconv.Atoi(join.Code); err == nil {
		join = Join{Room: number}
	}
	return join, join.Validate()
}

// Validate checks the message's fields.
func (m Join) Validate() error {
	var err error
	switch {
	case m.Code == "":
		err = inRange("the room's number", m.Room, 1, MaxRooms)
	case m.Room != 0:
		err = errors.New("give the room's number or its code, not both")
	case len(m.Code) != JoinCodeLength || !isWord(m.Code, ""):
		err = fmt.Errorf("a room is named by its number, or by a join code of %d letters", JoinCodeLength)
	}
	return cmp.Or(err, checkSecret("the room's password", m.Password))
}

// Quick takes a seat in the best open room of a game, or in a new one.
type Quick struct {
	Game string `msgpack:"game"`
}

// Validate checks the message's fields.
func (m Quick) Validate() error { return checkName("the game's name", m.Game, maxKey) }

// Seat answers a [Create], a [Join] or a [Quick] with all that the room link needs.
type Seat struct {
	Room Room `msgpack:"room"`
	// Host is where the room is. If empty, that is the hub's own address.
	Host string `msgpack:"host,omitempty"`
	Port int    `msgpack:"port"`
	// Seat is -1 for one who watches.
	Seat int `msgpack:"seat"`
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
		inRange("seat", m.Seat, -1, maxSeats), inRange("link", m.Link, 0, maxInt))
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
