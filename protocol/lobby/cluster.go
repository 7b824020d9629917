package lobby

import (
	"cmp"

	"github.com/sortie/sortie/protocol/wire"
)

// Hubs names the other hubs of a cluster, at any of which a login can resume. A
// hub that is in no cluster never sends it.
type Hubs struct {
	Hubs []Hub `msgpack:"hubs,omitempty"`
}

// Validate checks the message's fields.
func (m Hubs) Validate() error {
	return cmp.Or(inRange("the number of hubs", len(m.Hubs), 0, MaxHubs), checkEach(m.Hubs))
}

// Hub is where to dial a hub, and the [Fingerprint] of the key that it must have.
type Hub struct {
	Host        string `msgpack:"host"`
	Port        int    `msgpack:"port"`
	Fingerprint string `msgpack:"fingerprint"`
}

// Validate checks the message's fields.
func (m Hub) Validate() error {
	return cmp.Or(checkName("host", m.Host, maxHost), inRange("port", m.Port, 1, maxPort), checkName("fingerprint", m.Fingerprint, maxValue))
}

// Locate asks where a room is that has fallen silent. If its hub is gone and the
// player has a seat in it, another hub restores it first.
type Locate struct {
	RoomID string `msgpack:"room_id"`
}

// Validate checks the message's fields.
func (m Locate) Validate() error { return checkName("room_id", m.RoomID, maxValue) }

// Location answers a [Locate]. The player's link and key hold there.
type Location struct {
	// Ended is set, alone, for a room that is gone. It is a reason as in [RoomEnded].
	Ended string `msgpack:"ended,omitempty"`
	// Host is as in [Seat].
	Host string `msgpack:"host,omitempty"`
	Port int    `msgpack:"port,omitempty"`
	// Epoch is that of the room's copy there. A client goes only to a higher one.
	Epoch uint64 `msgpack:"epoch,omitempty"`
	// Stranger says that the room holds no place for the player.
	Stranger bool `msgpack:"stranger,omitempty"`
}

// Validate checks the message's fields.
func (m Location) Validate() error {
	if m.Ended != "" {
		return checkName("ended", m.Ended, maxKey)
	}
	return cmp.Or(wire.CheckText("host", m.Host, maxHost), inRange("port", m.Port, 1, maxPort))
}
