package play

import (
	"cmp"
	"math"

	"github.com/sortie/sortie/protocol/wire"
)

// maxHost is the longest name of a host, in characters.
const maxHost = 255

// Moved says that the room has gone to another address, where the same link and
// seat key work. The old room repeats it unreliably, and says nothing else new.
type Moved struct {
	Host string `msgpack:"host"`
	Port int64  `msgpack:"port"`
	// Epoch is that of the room's new copy.
	Epoch uint64 `msgpack:"epoch"`
}

// Kind returns KindMoved.
func (Moved) Kind() Kind { return KindMoved }

// Validate checks the address.
func (m Moved) Validate() error {
	return cmp.Or(
		checkRange("the host's length", int64(len(m.Host)), 1, maxHost),
		wire.CheckText("the host", m.Host, maxHost),
		checkRange("the port", m.Port, 1, math.MaxUint16),
	)
}
