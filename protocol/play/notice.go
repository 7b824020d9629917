package play

import (
	"cmp"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/sortie/sortie/protocol/wire"
)

// Topic is what a [Notice] is about.
type Topic string

// The topics.
const (
	TopicChat   Topic = "chat" // with Text
	TopicJoined Topic = "joined"
	TopicLeft   Topic = "left"
	TopicAway   Topic = "away"
	TopicBack   Topic = "back"
)

// Notice tells of something that a player did.
type Notice struct {
	Topic Topic  `msgpack:"topic"`
	Name  string `msgpack:"name"`
	Text  string `msgpack:"text,omitempty"`
}

// Kind returns KindNotice.
func (Notice) Kind() Kind { return KindNotice }

// Validate checks the texts.
func (n Notice) Validate() error {
	return cmp.Or(wire.CheckText("the name", n.Name, MaxName), wire.CheckText("the message", n.Text, MaxChat))
}

// maxEventArgs is the most numbers in an [Event].
const maxEventArgs = 32

// Event is something that the game wants a player not to miss.
type Event struct {
	// Serial is one more than that of the seat's previous event.
	Serial uint64 `msgpack:"n"`
	// Type, Args and Text mean what the game says they do.
	Type int64   `msgpack:"type"`
	Args []int64 `msgpack:"args,omitempty"`
	Text string  `msgpack:"text,omitempty"`
}

// Kind returns KindEvent.
func (Event) Kind() Kind { return KindEvent }

// Validate checks the ranges and the text.
func (e Event) Validate() error {
	err := cmp.Or(
		checkRange("the type", e.Type, 0, math.MaxUint8),
		checkRange("the number of arguments", int64(len(e.Args)), 0, maxEventArgs),
		checkRange("the size of the text", int64(len(e.Text)), 0, MaxText),
		wire.CheckText("the text", e.Text, MaxText),
	)
	for _, arg := range e.Args {
		err = cmp.Or(err, checkRange("an argument", arg, math.MinInt32, math.MaxInt32))
	}
	return err
}

// AppendTo appends to dst what [Encode] would return, with no allocation.
func (e Event) AppendTo(dst []byte) []byte {
	dst = append(dst, byte(KindEvent), msgpcode.FixedMapLow|2)
	keys := len(dst) - 1
	dst = wire.AppendInt(wire.AppendString(dst, "n"), int64(e.Serial))
	dst = wire.AppendInt(wire.AppendString(dst, "type"), e.Type)
	if len(e.Args) > 0 {
		dst[keys]++
		dst = wire.AppendArray(wire.AppendString(dst, "args"), len(e.Args))
		for _, arg := range e.Args {
			dst = wire.AppendInt(dst, arg)
		}
	}
	if e.Text != "" {
		dst[keys]++
		dst = wire.AppendString(wire.AppendString(dst, "text"), e.Text)
	}
	return dst
}

// Args32 returns the arguments of a valid event at their true width.
func (e Event) Args32() (args []int32) {
	for _, arg := range e.Args {
		args = append(args, int32(arg))
	}
	return args
}
