package netcode

import "time"

// packet is an authentic, fresh and well-formed data packet. Its frames are
// valid until the connection opens another.
type packet struct {
	counter uint64
	ack     ack
	frames  []frame
}

// open checks a data packet of at least minDataSize, and changes no state.
func (c *Conn) open(datagram []byte) (packet, Drop) {
	counter, plaintext, authentic := c.opener.open(c.opened[:0], datagram, c.received.newest)
	if !authentic {
		return packet{}, DropForged
	}
	if !c.received.fresh(counter) {
		return packet{}, DropReplayed
	}
	a, frames, ok := parsePacket(plaintext, c.frames[:0])
	c.frames = frames
	if !ok {
		return packet{}, DropMalformed
	}
	for _, f := range frames {
		if !c.allows(f) {
			return packet{}, DropMalformed
		}
	}
	return packet{counter: counter, ack: a, frames: frames}, Accepted
}

// allows reports whether the other end may send a frame.
func (c *Conn) allows(f frame) bool {
	switch f.kind {
	case frameStreamAck:
		return f.number <= c.stream.Written()
	case framePiece, frameLastPiece:
		return f.number < c.stream.Committed+streamWindow
	case frameResponse:
		return c.atRoom
	case frameChallenge, frameTransfer:
		return !c.atRoom
	default:
		return true
	}
}

// accept acts on an opened packet, and hands its unreliable messages to deliver.
func (c *Conn) accept(now time.Duration, p packet, deliver func(message []byte)) {
	c.received.record(p.counter, now)
	c.heardAt = max(c.heardAt, now)
	c.lossIn.observe(c.received.newest, c.received.missing())
	c.acceptAck(now, p.ack)
	for _, f := range p.frames {
		c.acceptFrame(f, deliver)
	}
}

func (c *Conn) acceptAck(now time.Duration, a ack) {
	newest := widen(a.newest, c.sent.newest)
	sentAt, advanced := c.sent.acknowledge(newest, a.missing)
	if !advanced {
		return
	}
	c.answeredTo, c.outbox.timerFrom = sentAt, max(c.outbox.timerFrom, now)
	c.lossOut.observe(newest, a.missing)
	if a.delayMs < maxAckDelayMs {
		c.rtt.sample(now, now-sentAt-time.Duration(a.delayMs)*time.Millisecond)
	}
}

func (c *Conn) acceptFrame(f frame, deliver func(message []byte)) {
	switch f.kind {
	case framePing:
		c.outbox.ackOwed = true
	case frameChallenge:
		c.token, c.outbox.responseOwed = [tokenSize]byte(f.data), true
	case frameResponse:
		c.token = [tokenSize]byte(f.data)
	case frameClose:
		c.closed = uint8(f.number)
	case frameStreamAck:
		c.committed = max(c.committed, f.number)
	case framePiece, frameLastPiece:
		c.outbox.ackOwed = true
		c.inbox.add(f)
	case frameMessage, frameLastMessage:
		deliver(f.data)
	case frameFragment:
		if message, complete := c.fragments.add(f); complete {
			deliver(message)
		}
	case frameTransfer:
		c.outbox.ackOwed = true
		if message, complete := c.transfers.add(f); complete {
			deliver(message)
		}
	}
}
