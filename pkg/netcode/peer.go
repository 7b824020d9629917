package netcode

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"time"
)

const (
	// maxPending is how many unconfirmed handshakes one link keeps.
	maxPending = 4
	// sessionTimeout is the silence after which a room forgets a connection or
	// a handshake. The client can make a new one for as long as it has the seat.
	sessionTimeout = 10 * time.Second
	// Each new handshake spends handshakeCost of an allowance that refills in real
	// time, so that whoever holds a key cannot keep the room at Diffie-Hellman.
	handshakeCost  = 50 * time.Millisecond
	handshakeBurst = 16 * handshakeCost
)

// PeerHandler is the room's side of a [Peer].
type PeerHandler interface {
	// Greet returns the reply to a client's greeting, or false to drop it. The
	// greeting is authentic but may be a replay.
	Greet(greeting []byte) (reply []byte, ok bool)
	// Connected reports that a new connection has replaced any before it.
	Connected()
	// Message takes an unreliable message, whose memory it must not keep.
	Message(arrived time.Duration, message []byte)
	// Send sends a datagram, whose memory it must not keep.
	Send(to Path, datagram []byte)
}

// Peer is a room's end of one participant's link.
type Peer struct {
	link    uint8
	key     Key
	stream  *Stream
	random  io.Reader
	handler PeerHandler

	pending []pendingHandshake
	// attempt is that of the last handshake confirmed. Older ones are replays.
	attempt    uint32
	spentUntil time.Duration
	conn       *Conn
	address    address
}

// pendingHandshake has been answered, but changes nothing until a packet opens
// under its keys, since anyone who saw a hello can send it again.
type pendingHandshake struct {
	attempt        uint32
	hello, welcome []byte
	conn           *Conn
	// path is where the welcome went, if it only ever went to one place.
	path Path
}

// NewPeer returns a link that waits for its client's handshake.
func NewPeer(link uint8, key Key, stream *Stream, random io.Reader, handler PeerHandler) *Peer {
	return &Peer{link: link, key: key, stream: stream, random: random, handler: handler}
}

// Conn returns the current connection, or nil.
func (p *Peer) Conn() *Conn { return p.conn }

// Handshaking reports whether a handshake waits to be confirmed.
func (p *Peer) Handshaking() bool { return len(p.pending) > 0 }

// HeardAt returns when the current connection last got a packet.
func (p *Peer) HeardAt() time.Duration { return p.conn.heardAt }

// Left reports whether the client has said goodbye.
func (p *Peer) Left() bool { return p.conn != nil && p.conn.closed != 0 }

// Forget drops the connection and all handshakes, as a restart would.
func (p *Peer) Forget() { p.conn, p.pending = nil, nil }

// Receive takes a datagram that [Route] addressed to this link.
func (p *Peer) Receive(arrived time.Duration, from Path, datagram []byte) Drop {
	if datagram[0] == kindHello {
		return p.receiveHello(arrived, from, datagram)
	}
	opened, drop := p.open(datagram)
	if drop == DropNoSession {
		p.handler.Send(from, Refuse(p.key, datagram, handshakeAgain))
	}
	if drop != Accepted {
		return drop
	}
	p.address.heard(from, len(datagram), opened.counter > p.conn.received.newest, p.random)
	p.conn.accept(arrived, opened, func(message []byte) { p.handler.Message(arrived, message) })
	p.address.check(p.conn.token)
	return Accepted
}

// open opens a data packet under the current keys, or confirms the pending
// handshake whose keys do.
func (p *Peer) open(datagram []byte) (packet, Drop) {
	refusal := DropNoSession
	if p.conn != nil {
		opened, drop := p.conn.open(datagram)
		if drop != DropForged {
			return opened, drop
		}
		refusal = DropForged
	}
	for _, h := range p.pending {
		if opened, drop := h.conn.open(datagram); drop == Accepted {
			p.conn, p.attempt, p.address = h.conn, h.attempt, address{proved: h.path.Remote}
			p.conn.inbox.next = p.stream.Committed // the old connection may have read on since the hello
			p.pending = slices.DeleteFunc(p.pending, func(old pendingHandshake) bool { return old.attempt <= p.attempt })
			p.handler.Connected()
			return opened, Accepted
		}
	}
	return packet{}, refusal
}

func (p *Peer) receiveHello(now time.Duration, from Path, hello []byte) Drop {
	for i := range p.pending {
		if h := &p.pending[i]; bytes.Equal(h.hello, hello) {
			if h.path != from {
				h.path = Path{}
			}
			p.handler.Send(from, h.welcome)
			return Accepted
		}
	}
	// This costs no Diffie-Hellman until the hello has proved authentic and new.
	handshake := newHandshake(p.link, p.key, p.random, false)
	payload, _, _, err := handshake.ReadMessage(nil, hello[prefixSize:])
	if err != nil {
		return DropForged
	}
	attempt, greeting, ok := parseHelloPayload(payload)
	if !ok {
		return DropMalformed
	}
	// The real client's attempt is the highest, so no replay can push it out.
	if attempt <= p.attempt || len(p.pending) == maxPending && attempt <= p.pending[0].attempt {
		return DropReplayed
	}
	if p.spentUntil-now >= handshakeBurst {
		return DropTooFast
	}
	p.spentUntil = max(p.spentUntil, now) + handshakeCost
	reply, ok := p.handler.Greet(greeting)
	if !ok {
		return DropMalformed
	}
	welcome, toRoom, toClient, err := handshake.WriteMessage([]byte{kindWelcome, p.link}, reply[:min(len(reply), MaxGreeting)])
	if err != nil { // the client's ephemeral key is a point of low order
		return DropMalformed
	}
	if len(p.pending) == maxPending {
		p.pending = slices.Delete(p.pending, 0, 1)
	}
	p.pending = append(p.pending, pendingHandshake{
		attempt: attempt, hello: bytes.Clone(hello), welcome: welcome, path: from,
		conn: newConn(p.link, true, p.stream, toClient, toRoom, now),
	})
	slices.SortFunc(p.pending, func(a, b pendingHandshake) int { return cmp.Compare(a.attempt, b.attempt) })
	p.handler.Send(from, welcome)
	return Accepted
}

// Reachable reports whether a flush would send what the connection holds. It
// would not while the client has yet to prove a new address.
func (p *Peer) Reachable() bool { return p.conn != nil && p.address.isProved() }

// Flush sends all that is due, and forgets what has timed out.
func (p *Peer) Flush(now time.Duration) {
	p.pending = slices.DeleteFunc(p.pending, func(h pendingHandshake) bool { return now-h.conn.heardAt > sessionTimeout })
	switch {
	case p.conn == nil:
	case now-p.conn.heardAt > sessionTimeout:
		p.conn = nil
	case p.address.isProved():
		p.conn.flush(now, p.send)
	default:
		p.conn.outbox.dropMessages()
		if p.address.credit > 0 {
			p.conn.sendAlone(now, frame{kind: frameChallenge, data: p.address.token[:]}, p.send)
		}
	}
}

// Deadline returns when Flush may next have something to resend.
func (p *Peer) Deadline() time.Duration {
	if !p.Reachable() {
		return Never
	}
	return p.conn.outbox.wake
}

// Close says goodbye with a reason other than 0, and forgets the connection.
func (p *Peer) Close(now time.Duration, reason uint8) {
	if p.conn != nil {
		p.conn.sayGoodbye(now, reason, p.send)
	}
	p.Forget()
}

func (p *Peer) send(datagram []byte) {
	if p.address.spend(len(datagram)) {
		p.handler.Send(p.address.path, datagram)
	}
}
