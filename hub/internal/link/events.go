package link

import (
	"net"

	"github.com/sortie/sortie/protocol/lobby"
)

// Push queues an encoded event. A client whose queue is full is dropped.
func (c *Conn) Push(event []byte) {
	c.mu.Lock()
	full := len(c.queue) == maxQueuedEvents
	if !full {
		c.queue = append(c.queue, event)
		c.startPushing()
	}
	c.mu.Unlock()
	if full {
		c.Close(lobby.Errorf(lobby.CodeTooSlow, "the client has %d events unread", maxQueuedEvents))
	}
}

// PushLatest sends the event that encode returns when the client can next take
// one, unless that is nil. It replaces an earlier call that is still waiting, so
// a slow client gets fewer and newer events. No two encodes overlap.
func (c *Conn) PushLatest(encode func() []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest = encode
	c.startPushing()
}

// attachEvents reports false if the connection has its event stream already.
func (c *Conn) attachEvents(stream net.Conn) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.events != nil {
		return false
	}
	c.events = stream
	c.startPushing()
	return true
}

// startPushing is called with mu held. The goroutine lasts only while there is
// something to write, which spares an idle connection its stack.
func (c *Conn) startPushing() {
	if c.pushing || c.events == nil {
		return
	}
	c.pushing = true
	go func() {
		for next := c.nextEvent(); next != nil; next = c.nextEvent() {
			if event := next(); event != nil {
				if err := c.writeFrame(c.events, event); err != nil {
					c.fail(err)
					return
				}
			}
		}
	}()
}

func (c *Conn) nextEvent() func() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) > 0 {
		event := c.queue[0]
		c.queue = c.queue[1:]
		return func() []byte { return event }
	}
	next := c.latest
	c.latest, c.queue, c.pushing = nil, nil, next != nil
	return next
}
