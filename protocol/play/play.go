// Package play defines the messages between a client and a room. Each is one
// byte that says its kind, followed by one msgpack value. Those sent many times
// a second are arrays with codecs of their own, and the rest are maps. A reader
// ignores kinds, map keys and trailing array elements that it does not know, so
// later versions can add them. docs/protocol.md describes them all.
package play

import (
	"fmt"

	"github.com/sortie/sortie/protocol/wire"
)

// Kind is the first byte of a message.
type Kind byte

// Unreliable messages, of which a newer replaces an older.
const (
	KindSnapshot Kind = iota + 1
	KindInputs
	KindLatencies
	KindMoved
)

// Reliable messages.
const (
	KindRequest Kind = iota + 16
	KindReply
	KindRoster
	KindNotice
	KindEvent
)

// Limits of what messages may hold.
const (
	// MaxSeats is the most seats in a room.
	MaxSeats = 16
	// MaxText is the longest command, event text or sentence, in bytes.
	MaxText = 1024
	// MaxChat is the longest line of chat, in characters.
	MaxChat = 256
	// MaxName is the longest name of a player or game, in characters.
	MaxName = 64
)

// Message is one whose value is a map: any reliable message, or [Moved].
type Message interface {
	Kind() Kind
	Validate() error
}

// Encode returns a message's bytes.
func Encode(message Message) []byte {
	return append([]byte{byte(message.Kind())}, mustMarshal(message)...)
}

// Decode reads bytes from Encode into message, a pointer to a zero value.
func Decode(data []byte, message Message) error {
	if KindOf(data) != message.Kind() {
		return fmt.Errorf("%w: its kind is %d, not %d", wire.ErrMalformed, KindOf(data), message.Kind())
	}
	return wire.Unmarshal(data[1:], message)
}

// KindOf returns a message's kind, or 0 if it is empty.
func KindOf(data []byte) Kind {
	if len(data) == 0 {
		return 0
	}
	return Kind(data[0])
}

// mustMarshal is for this package's own types, which always encode.
func mustMarshal(v any) []byte {
	data, err := wire.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func checkRange(what string, n, least, most int64) error {
	if n < least || n > most {
		return fmt.Errorf("%s is %d, but must be from %d to %d", what, n, least, most)
	}
	return nil
}
