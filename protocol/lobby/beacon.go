package lobby

import (
	"cmp"
	"fmt"
	"time"

	"github.com/sortie/sortie/protocol/wire"
)

// A hub that announces itself broadcasts a [Beacon] to this UDP port, this often.
const (
	BeaconPort     = 4242
	BeaconInterval = time.Second
	// MaxBeacon is the longest beacon, in bytes.
	MaxBeacon = 1200
)

// Beacon is the whole of one datagram. The hub is at the address that sent it.
// Anybody on the network can send one, so it proves nothing.
type Beacon struct {
	// Protocol is always [Protocol].
	Protocol string `msgpack:"protocol"`
	// Min and Max are the oldest and newest versions that the hub speaks.
	Min  int    `msgpack:"min"`
	Max  int    `msgpack:"max"`
	Name string `msgpack:"name"`
	// Port is the hub's TCP port.
	Port int `msgpack:"port"`
	// Fingerprint tells one hub heard on two networks from two hubs.
	Fingerprint string `msgpack:"fingerprint"`
	Players     int    `msgpack:"players"`
	Rooms       int    `msgpack:"rooms"`
}

// Validate checks the message's fields.
func (m Beacon) Validate() error {
	if m.Protocol != Protocol {
		return fmt.Errorf("the beacon must name the protocol %q", Protocol)
	}
	return cmp.Or(inRange("min", m.Min, 1, maxInt), inRange("max", m.Max, m.Min, maxInt), checkName("name", m.Name, MaxHubName),
		inRange("port", m.Port, 1, maxPort), wire.CheckText("fingerprint", m.Fingerprint, maxValue),
		inRange("players", m.Players, 0, maxInt), inRange("rooms", m.Rooms, 0, maxInt))
}

// Hosting is the line of JSON that `hubd --hosted` prints when it is ready.
type Hosting struct {
	// Addr is where this machine reaches the hub.
	Addr        string `json:"addr"`
	Fingerprint string `json:"fingerprint"`
	// Secret goes in a [Claim].
	Secret string `json:"secret"`
}
