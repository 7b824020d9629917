package netcode

import (
	"bytes"
	"io"
	"time"

	"github.com/flynn/noise"
)

// dial is a client's handshake under way: one hello, repeated until answered.
type dial struct {
	secret    [ephemeralSize]byte
	payload   []byte
	handshake *noise.HandshakeState
	hello     []byte

	tries  int
	sentAt time.Duration
}

func newDial(link uint8, key Key, random io.Reader, payload []byte) *dial {
	d := &dial{payload: payload}
	must(io.ReadFull(random, d.secret[:]))
	d.rewind(link, key)
	return d
}

// rewind puts the handshake in its state just after the hello, which comes out
// the same each time. The Noise library does not undo every failed read, so
// without this a forged welcome could spoil the real one.
func (d *dial) rewind(link uint8, key Key) {
	d.handshake = newHandshake(link, key, bytes.NewReader(d.secret[:]), true)
	hello, _, _, err := d.handshake.WriteMessage([]byte{kindHello, link}, d.payload)
	d.hello = must(hello, err)
}

func (d *dial) deadline() time.Duration {
	if d.tries < quickRetries {
		return d.sentAt + quickRetry
	}
	return d.sentAt + slowRetry
}
