package netcode

import (
	"fmt"
	"math"
	"time"

	"github.com/flynn/noise"
)

// usualFrames is more than a packet has in ordinary play.
const usualFrames = 8

// Conn is an established connection: one pair of traffic keys, and all that is
// known about the line. A [Client] or [Peer] makes one with each handshake, and
// feeds and flushes it.
type Conn struct {
	link           uint8
	atRoom         bool
	sealer, opener trafficKey

	received        window
	sent            history
	rtt             roundTrip
	lossIn, lossOut lossMeter
	heardAt, sentAt time.Duration
	answeredTo      time.Duration // when the newest acknowledged packet was sent
	closed          uint8         // the reason in the other end's goodbye

	stream    *Stream
	inbox     inbox
	committed uint64 // the most that the other end has said it committed

	fragments, transfers assembly
	outbox               outbox
	// token is the last challenge that a client got, or the last response that
	// a room did.
	token [tokenSize]byte

	frames              []frame
	opened, plain, wire [MaxDatagram]byte
}

func newConn(link uint8, atRoom bool, stream *Stream, sending, receiving *noise.CipherState, now time.Duration) *Conn {
	return &Conn{
		link: link, atRoom: atRoom, sealer: newTrafficKey(sending), opener: newTrafficKey(receiving),
		rtt: newRoundTrip(), heardAt: now, sentAt: now,
		stream: stream, inbox: inbox{next: stream.Committed}, committed: stream.Released,
		outbox: outbox{wake: Never, heldFrom: math.MaxUint64, messages: make([]byte, 0, MaxUnreliable), ends: make([]int, 0, usualFrames)},
		frames: make([]frame, 0, usualFrames),
	}
}

// Send queues an unreliable message for the next flush. It panics past
// MaxUnreliable.
func (c *Conn) Send(message []byte) {
	if len(message) > MaxUnreliable {
		panic(fmt.Sprintf("netcode: an unreliable message of %d bytes passes the limit of %d", len(message), MaxUnreliable))
	}
	c.outbox.addMessage(message)
}

// Transfer starts sending a message whose fragments are acknowledged and resent
// one by one, in place of any such message still under way. It arrives as an
// unreliable message does, and holds up no other. Only a room may call it, and
// it panics past MaxTransfer.
func (c *Conn) Transfer(message []byte) {
	if len(message) > MaxTransfer {
		panic(fmt.Sprintf("netcode: a transfer of %d bytes passes the limit of %d", len(message), MaxTransfer))
	}
	c.outbox.transfer.start(message)
}

// Transferring reports whether the last transfer has yet to be acknowledged.
func (c *Conn) Transferring() bool { return !c.outbox.transfer.finished(&c.sent) }

// Hold keeps the stream's pieces numbered from and higher unsent, until a later
// call lets them go. Those below ridingTo may still share a packet with the whole
// of the transfer, and so cannot arrive before it.
func (c *Conn) Hold(from, ridingTo uint64) { c.outbox.heldFrom, c.outbox.ridingTo = from, ridingTo }

// Ping makes the next flush ask the other end for an ack.
func (c *Conn) Ping() { c.outbox.ping = true }

// OwesAck reports whether the next flush will send a packet to acknowledge one.
func (c *Conn) OwesAck() bool { return c.outbox.ackOwed }

// Read takes the next reliable message. Once it has been acted on, or made
// durable, the caller sets the stream's Committed to end.
func (c *Conn) Read() (message []byte, end uint64, ok bool) {
	message, ok = c.inbox.read()
	return message, c.inbox.next, ok
}

// Committed returns the count that the caller may pass to [Stream.Release].
func (c *Conn) Committed() uint64 { return c.committed }

// Quality is what a connection has measured of its line.
type Quality struct {
	// RTT is the smoothed round trip, without the time that acks were held.
	RTT time.Duration
	// Measured is false while RTT is only a guess, before the first ack.
	Measured bool
	// ResendTimer is the current wait for an ack, with its back-off.
	ResendTimer time.Duration
	// LossIn and LossOut are the shares of recent packets lost each way.
	LossIn, LossOut float64
}

// Loss returns the mean loss of the two directions.
func (q Quality) Loss() float64 { return (q.LossIn + q.LossOut) / 2 }

// Quality returns the current measurements.
func (c *Conn) Quality() Quality {
	return Quality{
		RTT: c.rtt.smoothed, Measured: c.rtt.measured, ResendTimer: c.rtt.resendTimer(),
		LossIn: c.lossIn.share, LossOut: c.lossOut.share,
	}
}

// Lag returns how much longer than an empty line's round trip the oldest
// unanswered packet has waited. It grows when a queue builds on the line, or
// the other end stops answering.
func (c *Conn) Lag(now time.Duration) time.Duration {
	return max(0, c.sent.waiting(now)-c.rtt.floor())
}

// Answered reports whether the other end has acknowledged any packet that was
// sent at or after the given time.
func (c *Conn) Answered(since time.Duration) bool { return c.answeredTo >= since }
