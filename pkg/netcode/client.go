package netcode

import (
	"io"
	"slices"
	"time"
)

const (
	// keepAlive is the longest that a client goes without sending, or without
	// asking a silent room for an ack.
	keepAlive = time.Second
	// A hello or a ping that gets no answer is repeated quickly at first, and
	// then slowly, but often enough to find a restored room within a moment.
	quickRetry, slowRetry = 100 * time.Millisecond, 250 * time.Millisecond
	quickRetries          = 10
	// rehandshakeAfter is the silence, beyond the resend timer, after which a
	// client tries a new handshake beside its old connection.
	rehandshakeAfter = 3 * time.Second
	// echoMemory is how many of its last datagrams a client knows a reset for.
	echoMemory = 128
)

// ClientHandler is the player's side of a [Client].
type ClientHandler interface {
	// Greeting returns at most MaxGreeting bytes for a new handshake.
	Greeting() []byte
	// Welcomed takes the room's reply to a greeting, just before a new
	// connection replaces any old one. It may reset the stream. Returning false
	// ignores the reply, and the hello is repeated as if none had come.
	Welcomed(reply []byte) bool
	// Message takes an unreliable message, whose memory it must not keep.
	Message(arrived time.Duration, message []byte)
	// Send sends a datagram, whose memory it must not keep.
	Send(datagram []byte)
}

// Client is a player's end of a link. It handshakes, and does so again whenever
// the room has lost its keys, until either end closes the link.
type Client struct {
	link    uint8
	key     Key
	stream  *Stream
	random  io.Reader
	handler ClientHandler

	attempt uint32
	dial    *dial
	conn    *Conn
	pingAt  time.Duration // the earliest time for another ping
	echoes  [echoMemory]echo
	sends   uint64
	closed  uint8
}

// NewClient returns a link that starts its handshake at the first Flush.
func NewClient(link uint8, key Key, stream *Stream, random io.Reader, handler ClientHandler) *Client {
	return &Client{link: link, key: key, stream: stream, random: random, handler: handler}
}

// Conn returns the current connection, or nil.
func (c *Client) Conn() *Conn { return c.conn }

// Closed returns the reason for which the link ended, or 0.
func (c *Client) Closed() uint8 { return c.closed }

// Receive takes a datagram from the room.
func (c *Client) Receive(arrived time.Duration, datagram []byte) Drop {
	switch {
	case len(datagram) > MaxDatagram:
		return DropOversized
	case len(datagram) < resetSize, datagram[0] == kindData && len(datagram) < minDataSize:
		return DropTruncated
	case datagram[1] != c.link:
		return DropUnknownLink
	}
	switch datagram[0] {
	case kindWelcome:
		return c.receiveWelcome(arrived, datagram)
	case kindData:
		return c.receiveData(arrived, datagram)
	case kindReset:
		return c.receiveReset(datagram)
	default:
		return DropUnknownKind
	}
}

func (c *Client) receiveWelcome(now time.Duration, datagram []byte) Drop {
	d := c.dial
	if d == nil {
		return DropNoSession
	}
	reply, toRoom, toClient, err := d.handshake.ReadMessage(nil, datagram[prefixSize:])
	if err != nil {
		d.rewind(c.link, c.key)
		return DropForged
	}
	if !c.handler.Welcomed(reply) {
		d.rewind(c.link, c.key)
		return DropMalformed
	}
	c.dial = nil
	c.conn = newConn(c.link, false, c.stream, toRoom, toClient, now)
	if d.tries == 1 {
		c.conn.rtt.sample(now, now-d.sentAt)
	}
	clear(c.echoes[:])
	c.pingAt = now
	return Accepted
}

func (c *Client) receiveData(now time.Duration, datagram []byte) Drop {
	conn := c.conn
	if conn == nil {
		return DropNoSession
	}
	opened, drop := conn.open(datagram)
	if drop != Accepted {
		return drop
	}
	c.dial = nil // the old connection works after all
	conn.accept(now, opened, func(message []byte) { c.handler.Message(now, message) })
	if conn.closed != 0 {
		c.end(conn.closed)
	}
	return Accepted
}

func (c *Client) receiveReset(datagram []byte) Drop {
	reason, answers, authentic := openReset(c.key, datagram)
	switch {
	case !authentic:
		return DropForged
	case reason != handshakeAgain: // a seat key is never used again, so a replay is as true
		c.end(reason)
	case answers == echo{} || !slices.Contains(c.echoes[:], answers):
		return DropReplayed
	default:
		c.conn = nil
		clear(c.echoes[:])
	}
	return Accepted
}

// Redial drops the connection, and any handshake under way, for a new handshake
// at the next Flush.
func (c *Client) Redial() {
	c.conn, c.dial = nil, nil
	clear(c.echoes[:])
}

// Flush sends all that is due.
func (c *Client) Flush(now time.Duration) {
	if c.closed != 0 {
		return
	}
	if c.dial == nil && (c.conn == nil || now-c.conn.heardAt > rehandshakeAfter+c.conn.rtt.resendTimer()) {
		c.attempt++
		c.dial = newDial(c.link, c.key, c.random, helloPayload(c.attempt, c.handler.Greeting()))
	}
	if d := c.dial; d != nil && (d.tries == 0 || now >= d.deadline()) {
		d.tries, d.sentAt = d.tries+1, now
		c.handler.Send(d.hello)
		for range c.spares(d.tries == 1) {
			c.handler.Send(d.hello)
		}
	}
	if c.conn == nil {
		return
	}
	if now >= c.pingDeadline() {
		c.conn.Ping()
		c.pingAt = now + min(c.conn.rtt.resendTimer(), slowRetry)
	}
	spares := c.spares(c.conn.sent.newest == 0)
	c.conn.flush(now, c.send)
	for range spares {
		c.conn.sendAlone(now, frame{kind: framePing}, c.send)
	}
}

// spares returns how many more packets go with a step of the handshake. A match
// waits for a client that comes back, so that client's first tries have some.
func (c *Client) spares(firstTry bool) int {
	if firstTry && c.attempt > 1 {
		return copies - 1
	}
	return 0
}

// Deadline returns when Flush is next due, if no datagram comes before.
func (c *Client) Deadline() time.Duration {
	deadline := Never
	if c.dial != nil {
		deadline = c.dial.deadline()
	}
	if c.conn != nil {
		deadline = min(deadline, c.pingDeadline(), c.conn.outbox.wake)
	}
	return deadline
}

// pingDeadline is at once for a connection that the room has yet to confirm.
func (c *Client) pingDeadline() time.Duration {
	if c.conn.received.newest == 0 {
		return c.pingAt
	}
	return max(c.pingAt, min(c.conn.heardAt, c.conn.sentAt)+keepAlive)
}

// Close says goodbye with a reason other than 0, and ends the link.
func (c *Client) Close(now time.Duration, reason uint8) {
	if c.conn != nil {
		c.conn.sayGoodbye(now, reason, c.send)
	}
	c.end(reason)
}

func (c *Client) end(reason uint8) {
	if c.closed == 0 {
		c.closed, c.conn, c.dial = reason, nil, nil
	}
}

func (c *Client) send(datagram []byte) {
	c.echoes[c.sends%echoMemory] = echoOf(datagram)
	c.sends++
	c.handler.Send(datagram)
}
