package netcode

import "time"

// copies is how many times something is sent at once if its loss would be found
// late or never. At 5% loss, all are lost once in 8,000 times.
const copies = 3

// packer fills packets with frames, and sends each when it is full.
type packer struct {
	conn   *Conn
	now    time.Duration
	plain  []byte // the open packet, or nil
	resend bool   // the resend timer has expired
	// waiting says that something sent is not yet acknowledged.
	waiting bool
}

// flush sends all that is due: reliable pieces, then unreliable messages, then
// the transfer. With nothing due and no ack owed, it sends nothing.
func (c *Conn) flush(now time.Duration, send func(datagram []byte)) {
	o := &c.outbox
	p := packer{conn: c, now: now, resend: o.wake != Never && now >= o.timerFrom+c.rtt.resendTimer()}
	o.wake = Never
	if o.ping {
		p.add(frame{kind: framePing}, send)
	}
	if o.responseOwed {
		p.add(frame{kind: frameResponse, data: c.token[:]}, send)
	}
	blind := !c.rtt.measured && o.transfer.smallAndUnsent()
	p.addPieces(send)
	p.addMessages(send)
	p.addTransfer(send)
	if o.ackOwed && p.plain == nil {
		p.begin()
	}
	p.finish(send)
	if blind {
		c.sendSpareTransfers(now, send)
	}
	o.ping, o.responseOwed = false, false
	if p.waiting {
		if p.resend {
			c.rtt.backoffs++
		}
		o.wake = min(o.wake, o.timerFrom+c.rtt.resendTimer())
	}
}

// sendAlone sends one frame in a packet of its own.
func (c *Conn) sendAlone(now time.Duration, f frame, send func(datagram []byte)) {
	p := packer{conn: c, now: now}
	p.add(f, send)
	p.finish(send)
}

// sendSpareTransfers is for a new connection's first view. Its player sees nothing
// without it, and the timers are slow until a round trip has been measured.
func (c *Conn) sendSpareTransfers(now time.Duration, send func(datagram []byte)) {
	t := &c.outbox.transfer
	for range copies - 1 {
		for i := range t.flights {
			c.sendAlone(now, fragmentOf(frameTransfer, t.id, t.message, i), send)
		}
	}
}

// sayGoodbye tells the other end why the connection ends. Nothing will be there
// to resend it, so it goes several times.
func (c *Conn) sayGoodbye(now time.Duration, reason uint8, send func(datagram []byte)) {
	for range copies {
		c.sendAlone(now, frame{kind: frameClose, number: uint64(reason)}, send)
	}
}

func (p *packer) addPieces(send func([]byte)) {
	c := p.conn
	// An expired timer resends one packet's worth: its ack reveals the rest.
	allowance := pieceSize
	for i, piece := range c.stream.Queue[:min(len(c.stream.Queue), streamWindow)] {
		number := c.stream.Released + uint64(i)
		if number >= c.outbox.heldFrom {
			return
		}
		f := c.outbox.flightOf(number)
		if number < c.committed || f.arrived(&c.sent) || !p.due(f, p.resend && allowance > 0) {
			continue
		}
		p.addTracked(f, piece.frame(number), send)
		allowance -= len(piece.Data)
	}
}

// addRiders fills the open packet with the held pieces that may go with the transfer.
func (p *packer) addRiders(send func([]byte)) {
	c, o := p.conn, &p.conn.outbox
	first := c.stream.Released
	for number := max(o.heldFrom, first); number < min(o.ridingTo, first+streamWindow); number++ {
		content := c.stream.Queue[number-first].frame(number)
		if !p.fits(content) {
			return
		}
		p.addTracked(o.flightOf(number), content, send)
	}
}

func (p *packer) addMessages(send func([]byte)) {
	o := &p.conn.outbox
	start := 0
	for i, end := range o.ends {
		message := o.messages[start:end]
		start = end
		switch {
		case len(message) > FragmentSize:
			o.fragmented++
			for index := range fragmentCount(message) {
				p.add(fragmentOf(frameFragment, o.fragmented, message, index), send)
			}
		case i == len(o.ends)-1:
			p.add(frame{kind: frameLastMessage, data: message}, send)
			p.finish(send)
		default:
			p.add(frame{kind: frameMessage, data: message}, send)
		}
	}
	o.dropMessages()
}

func (p *packer) addTransfer(send func([]byte)) {
	t := &p.conn.outbox.transfer
	unacked := 0
	for i := 0; i < len(t.flights) && unacked < transferWindow; i++ {
		f := &t.flights[i]
		if f.arrived(&p.conn.sent) {
			continue
		}
		if unacked++; p.due(f, p.resend && unacked == 1) {
			p.addTracked(f, fragmentOf(frameTransfer, t.id, t.message, i), send)
			if len(t.flights) == 1 {
				p.addRiders(send)
			}
		}
	}
}

// due reports whether something undelivered is to be sent now: because it never
// was, because it is forced, or because a later packet was acknowledged and it
// has had time to be. Mere lateness is no reason, so a queue on the line is
// never fed with copies of what it already holds.
func (p *packer) due(f *flight, forced bool) bool {
	c := p.conn
	p.waiting = true
	if f.packet == 0 || forced {
		return true
	}
	if c.sent.newestAcked < f.packet {
		return false
	}
	lostAt := f.sentAt + c.rtt.lossDelay()
	if p.now < lostAt {
		c.outbox.wake = min(c.outbox.wake, lostAt)
	}
	return p.now >= lostAt
}

func (p *packer) addTracked(f *flight, content frame, send func([]byte)) {
	p.add(content, send)
	f.packet, f.sentAt = p.conn.sent.newest+1, p.now
	p.conn.outbox.timerFrom = p.now
}

func (p *packer) fits(f frame) bool {
	const maxFrameHead = 17
	return len(p.plain)+maxFrameHead+len(f.data) <= maxPlaintext
}

func (p *packer) add(f frame, send func([]byte)) {
	if !p.fits(f) {
		p.finish(send)
	}
	if p.plain == nil {
		p.begin()
	}
	p.plain = f.appendTo(p.plain)
}

func (p *packer) begin() {
	c, o := p.conn, &p.conn.outbox
	a := ack{newest: uint16(c.received.newest), missing: c.received.missing()}
	if c.received.newest > 0 {
		held := max(0, p.now-c.received.newestAt).Round(time.Millisecond)
		a.delayMs = min(uint64(held.Milliseconds()), maxAckDelayMs)
	}
	p.plain = a.appendTo(c.plain[:0])
	if o.told != c.stream.Committed {
		o.told, o.toldFrom = c.stream.Committed, c.sent.newest+1
	}
	if c.sent.newestAcked < o.toldFrom {
		p.plain = frame{kind: frameStreamAck, number: o.told}.appendTo(p.plain)
	}
}

func (p *packer) finish(send func([]byte)) {
	if p.plain == nil {
		return
	}
	c := p.conn
	send(c.sealer.seal(c.wire[:0], c.link, c.sent.next(p.now), p.plain))
	p.plain, c.sentAt, c.outbox.ackOwed = nil, p.now, false
}
