package link

import "net"

// Wake says that the session may have events. The connection asks for each when
// the client can take it, so nothing queues here, and a slow client gets fewer
// and newer ones.
func (c *Conn) Wake() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.woken = true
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
	if c.pushing || !c.woken || c.events == nil {
		return
	}
	c.pushing = true
	go func() {
		for c.keepPushing() {
			for event := c.session.NextEvent(); event != nil; event = c.session.NextEvent() {
				if err := c.writeFrame(c.events, event); err != nil {
					c.fail(err)
					return
				}
			}
		}
	}()
}

func (c *Conn) keepPushing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pushing, c.woken = c.woken, false
	return c.pushing
}
