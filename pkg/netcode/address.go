package netcode

import (
	"io"
	"net/netip"
)

// address is where a room sends one link's packets. It follows the newest
// authentic packet, but a source address can be faked: until the client echoes
// a token sent there, that address gets no more bytes than it has sent.
type address struct {
	path   Path
	proved netip.AddrPort
	credit int
	token  [tokenSize]byte
}

func (a *address) isProved() bool { return a.path.Remote == a.proved }

// heard notes an authentic packet of the given size.
func (a *address) heard(from Path, size int, newest bool, random io.Reader) {
	if newest {
		moved := from.Remote != a.path.Remote
		a.path = from
		if moved && !a.isProved() {
			a.credit = 0
			must(io.ReadFull(random, a.token[:]))
		}
	}
	if from.Remote == a.path.Remote && !a.isProved() {
		a.credit += size
	}
}

// check proves the address if response is its token.
func (a *address) check(response [tokenSize]byte) {
	if !a.isProved() && response == a.token {
		a.proved = a.path.Remote
	}
}

// spend reports whether a datagram of this size may be sent, and counts it.
func (a *address) spend(size int) bool {
	if a.isProved() {
		return true
	}
	if size > a.credit {
		return false
	}
	a.credit -= size
	return true
}
