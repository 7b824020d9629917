// Package lobby defines the messages between a client and a hub.
//
// The link is TLS 1.3 over TCP. The client sends a [Hello] frame and the hub a
// [Welcome] frame, and then the connection carries yamux streams, each begun by
// the client with an [Open] frame. Every later frame is an [Envelope]. All are
// msgpack maps, so a later version can add fields.
package lobby

import (
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/sortie/sortie/protocol/wire"
)

// The protocol's name, the versions of it that this package speaks, and the TCP
// port of a hub whose address names none.
const (
	Protocol    = "sortie"
	MinVersion  = 1
	MaxVersion  = 1
	DefaultPort = 4242
)

// The longest frames, in bytes, without their length prefix.
const (
	// MaxHelloFrame bounds a Hello, a Welcome and an Open.
	MaxHelloFrame = 1 << 10
	// MaxClientFrame bounds a request.
	MaxClientFrame = 16 << 10
	// MaxHubFrame bounds a reply and an event.
	MaxHubFrame = 16 << 20
)

// Hello is the client's first frame.
type Hello struct {
	// Protocol is always [Protocol].
	Protocol string `msgpack:"protocol"`
	// Min and Max are the oldest and newest versions that the client speaks.
	Min int `msgpack:"min"`
	Max int `msgpack:"max"`
	// Client is random, and stays the same when this client dials again.
	Client string `msgpack:"client,omitempty"`
}

// Validate checks the message's fields.
func (m Hello) Validate() error {
	if m.Protocol != Protocol {
		return fmt.Errorf("the hello must name the protocol %q", Protocol)
	}
	return cmp.Or(inRange("min", m.Min, 1, maxInt), inRange("max", m.Max, m.Min, maxInt), wire.CheckText("client", m.Client, maxValue))
}

// Welcome is the hub's first frame. With Error set it is also the last.
type Welcome struct {
	// Version is the newest version that both sides speak.
	Version int `msgpack:"version"`
	// Min and Max are the oldest and newest versions that the hub speaks.
	Min int `msgpack:"min"`
	Max int `msgpack:"max"`
	// Software is the hub's release, for people to read.
	Software string `msgpack:"software"`
	Error    *Error `msgpack:"error,omitempty"`
}

// Validate checks the message's fields.
func (m Welcome) Validate() error {
	return cmp.Or(inRange("min", m.Min, 1, maxInt), inRange("max", m.Max, m.Min, maxInt),
		wire.CheckText("software", m.Software, maxLabel), m.Error.check())
}

// Negotiate returns the newest version in both ranges. If there is none, the
// error gives both and says which side to update.
func Negotiate(clientMin, clientMax, hubMin, hubMax int) (int, *Error) {
	version := min(clientMax, hubMax)
	if version >= max(clientMin, hubMin) {
		return version, nil
	}
	older := "client"
	if hubMax < clientMin {
		older = "hub"
	}
	return 0, Errorf(CodeVersion, "the client speaks protocol %s and the hub speaks %s: update the %s",
		versions(clientMin, clientMax), versions(hubMin, hubMax), older)
}

func versions(oldest, newest int) string {
	if oldest == newest {
		return fmt.Sprintf("version %d", oldest)
	}
	return fmt.Sprintf("versions %d to %d", oldest, newest)
}

// The kinds of stream. A connection has at most one for requests and one for events.
const (
	// StreamRequests carries requests, and their replies in the same order.
	StreamRequests = "requests"
	// StreamEvents carries what the hub pushes.
	StreamEvents = "events"
	// StreamReplay carries one [Download], and then the bytes of a replay.
	StreamReplay = "replay"
)

// Open is the first frame on a stream.
type Open struct {
	Stream string `msgpack:"stream"`
	// Match is the id of the match whose replay is wanted.
	Match string `msgpack:"match,omitempty"`
}

// Validate checks the message's fields.
func (m Open) Validate() error {
	switch m.Stream {
	case StreamRequests, StreamEvents:
		return nil
	case StreamReplay:
		return checkMatchID(m.Match)
	default:
		return fmt.Errorf("stream must be %q, %q or %q", StreamRequests, StreamEvents, StreamReplay)
	}
}

// Envelope is a request, a reply or an event.
type Envelope struct {
	// ID says what Body is. A reply has its request's ID.
	ID ID `msgpack:"id"`
	// Seq is chosen by the client and repeated in the reply. Events have none.
	Seq  int64              `msgpack:"seq,omitempty"`
	Body msgpack.RawMessage `msgpack:"body,omitempty"`
	// Error is set in place of Body when a request failed.
	Error *Error `msgpack:"error,omitempty"`
}

// Validate checks the envelope, but not its body.
func (e Envelope) Validate() error {
	if e.Seq < 0 {
		return errors.New("seq is negative")
	}
	return cmp.Or(checkName("id", string(e.ID), maxKey), e.Error.check())
}

// Decode decodes and validates the body. No body reads as an empty map.
func (e Envelope) Decode(body any) error {
	if len(e.Body) == 0 {
		return wire.Unmarshal([]byte{0x80}, body)
	}
	return wire.Unmarshal(e.Body, body)
}

// Encode returns the payload of a frame that carries body, which is a message,
// an *[Error], or nil for none.
func Encode(id ID, seq int64, body any) ([]byte, error) {
	envelope := Envelope{ID: id, Seq: seq}
	switch body := body.(type) {
	case nil:
	case *Error:
		envelope.Error = body
	default:
		var err error
		if envelope.Body, err = wire.Marshal(body); err != nil {
			return nil, err
		}
	}
	return wire.Marshal(envelope)
}

// Fingerprint names a certificate's key: "SHA256:" and the unpadded base64 of
// the hash of its SubjectPublicKeyInfo.
func Fingerprint(certificate *x509.Certificate) string {
	sum := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return "SHA256:" + base64.RawStdEncoding.EncodeToString(sum[:])
}
