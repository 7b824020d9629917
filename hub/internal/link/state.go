package link

import (
	"time"

	"github.com/sortie/sortie/protocol/lobby"
)

// state is where a connection is in its life.
type state uint8

const (
	greeting  state = iota // TLS and the hello
	anonymous              // it takes requests, and must log in soon
	loggedIn
	closing // it has been told why, and has a moment to hang up
	closed
)

// event moves a connection on.
type event uint8

const (
	greeted event = iota
	logIn
	logOut
	refuse
	end
)

// transitions lists every move. Any other event is ignored.
var transitions = map[state]map[event]state{
	greeting:  {greeted: anonymous, refuse: closing, end: closed},
	anonymous: {logIn: loggedIn, refuse: closing, end: closed},
	loggedIn:  {logOut: anonymous, refuse: closing, end: closed},
	closing:   {end: closed},
}

// pending reports whether a connection in this state has yet to log in.
func (s state) pending() bool { return s == greeting || s == anonymous }

// move reports whether the event changed the state.
func (c *Conn) move(e event) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	next, legal := transitions[c.state][e]
	if !legal {
		return false
	}
	if next.pending() && !c.state.pending() {
		c.beginPending()
	} else if c.state.pending() && !next.pending() {
		c.server.pending.Add(-1)
		c.loginTimer.Stop()
	}
	c.state = next
	return true
}

// beginPending starts the time in which the connection must log in. The caller
// holds mu.
func (c *Conn) beginPending() {
	c.server.pending.Add(1)
	c.loginTimer = time.AfterFunc(c.loginTimeout, func() {
		c.Close(lobby.Errorf(lobby.CodeTimeout, "the connection did not log in within %v", c.loginTimeout))
	})
}

// LoggedIn lifts the limits on a connection that has not logged in.
func (c *Conn) LoggedIn() { c.move(logIn) }

// LoggedOut brings them back.
func (c *Conn) LoggedOut() { c.move(logOut) }

func (c *Conn) isClosing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state >= closing
}
