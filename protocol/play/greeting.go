package play

// Hello is a client's greeting, inside the first handshake message. It says how
// much of the room's history the client has seen, so that a room which has lost
// some can tell.
type Hello struct {
	// Timeline is the one from the last Welcome, or 0.
	Timeline uint64 `msgpack:"timeline"`
	// Received counts the reliable pieces that the client has committed, and
	// Released those of its own that the room has.
	Received uint64 `msgpack:"received"`
	Released uint64 `msgpack:"released"`
	// Match and Step are those of the newest snapshot, or 0.
	Match uint64 `msgpack:"match"`
	Step  uint64 `msgpack:"step"`
}

// Encode returns the greeting's bytes: a msgpack map, with no kind before it.
func (h Hello) Encode() []byte { return mustMarshal(h) }

// Welcome is a room's reply, inside the second handshake message.
type Welcome struct {
	// Timeline names the seat's unbroken history. If it is not the client's,
	// both reliable streams and the view start afresh.
	Timeline uint64 `msgpack:"timeline"`
	// Epoch grows each time that a room passes to another hub. A client refuses
	// a lower one than it has known: that copy of the room is a stale one.
	Epoch uint64 `msgpack:"epoch,omitempty"`
}

// Encode returns the reply's bytes: a msgpack map, with no kind before it.
func (w Welcome) Encode() []byte { return mustMarshal(w) }
