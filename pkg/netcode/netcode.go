// Package netcode is one secure UDP connection as a state machine: a [Client]
// at the player's end and a [Peer] at the room's. They agree on keys from a
// shared seat key, and then carry unreliable messages, one large transfer at a
// time, and a reliable [Stream] that outlives the connection.
//
// The package knows no game and does no I/O. Its caller feeds it datagrams and
// the time, on any monotonic clock, and sends what it produces. The format is
// in docs/protocol.md.
package netcode

import (
	"net/netip"
	"time"
)

// Sizes, in bytes.
const (
	// MaxDatagram fits a path whose MTU is 1,280, over IPv4 or IPv6.
	MaxDatagram = 1200
	// FragmentSize is the largest message that travels in one datagram.
	FragmentSize = 1140
	// MaxUnreliable is the largest message for [Conn.Send].
	MaxUnreliable = 2 * FragmentSize
	// MaxTransfer is the largest message for [Conn.Transfer].
	MaxTransfer = 2048 * FragmentSize
)

// Never is the deadline of something that has none.
const Never = time.Duration(1<<63 - 1)

// Key is a seat key: the secret that the hub gives a player for one admission.
type Key [32]byte

// Path is the pair of addresses that a datagram travelled between.
type Path struct {
	// Remote is the player's address.
	Remote netip.AddrPort
	// Local is the address that they dialled, from which replies must leave.
	Local netip.Addr
}

// The first byte of a datagram is its kind, and the second its link number.
const (
	kindHello = iota + 1
	kindWelcome
	kindData
	kindReset
	kindProbe
	kindProbeReply

	prefixSize = 2
	tagSize    = 16
)

// Route returns the link that a datagram from a client is addressed to, or the
// reason to drop it unread.
func Route(datagram []byte) (link uint8, drop Drop) {
	switch {
	case len(datagram) > MaxDatagram:
		return 0, DropOversized
	case len(datagram) < prefixSize:
		return 0, DropTruncated
	case datagram[0] == kindData && len(datagram) < minDataSize,
		datagram[0] == kindHello && len(datagram) < minHelloSize:
		return 0, DropTruncated
	case datagram[0] != kindData && datagram[0] != kindHello:
		return 0, DropUnknownKind
	}
	return datagram[1], Accepted
}

// Drop is the reason that a datagram was ignored.
type Drop uint8

// The reasons, in the order in which they are checked.
const (
	// Accepted is the absence of a reason.
	Accepted Drop = iota
	DropOversized
	DropTruncated
	DropUnknownKind
	DropUnknownLink
	DropNoSession
	DropForged
	DropReplayed
	DropTooFast
	DropMalformed
	// Drops is the number of values of Drop.
	Drops
)

// String returns the reason's name in metrics.
func (d Drop) String() string {
	return [Drops]string{
		"accepted", "oversized", "truncated", "unknown_kind", "unknown_link",
		"no_session", "forged", "replayed", "too_fast", "malformed",
	}[d]
}
