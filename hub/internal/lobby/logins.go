package lobby

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// loginState is where a login is in its life.
type loginState uint8

const (
	stopped loginState = iota // only the store has it, and its token works
	online                    // it has a connection
	away                      // it has lost that, and keeps its name and messages
	removed                   // its player must log in afresh
)

// loginEvent moves a login on.
type loginEvent uint8

const (
	connect loginEvent = iota
	drop               // the connection ended without a word
	expire             // the grace period passed
	quit
	revoke // by logout, kick, ban, password reset or deletion
	yield  // to a later login at another hub
)

// loginTransitions lists every move. Any other event is ignored.
var loginTransitions = map[loginState]map[loginEvent]loginState{
	stopped: {connect: online},
	online:  {connect: online, drop: away, quit: stopped, revoke: removed, yield: stopped},
	away:    {connect: online, expire: stopped, revoke: removed, yield: stopped},
}

// presence is a login that is online or away. Outside [logins] there are only copies.
type presence struct {
	id    string
	guest bool
	// hub is set for a login at another hub, which has no inbox or session here.
	hub   string
	inbox *inbox
	state loginState
	// session is nil while away, and expiry nil while online.
	session *session
	expiry  *time.Timer
	// client and address are those of the latest connection.
	client  string
	address netip.AddrPort
	since   int64
	// tokenHash finds the login in the store.
	tokenHash []byte

	// The profile. Of name, key is the folded form and given the one without a number.
	revision         int64
	name, key, given string
	// admin comes from the account, and host from the hub's secret.
	admin, host bool
	muted       []string

	// roomID is where the player was last known to play, and ended the last such
	// room to have gone.
	roomID string
	ended  proto.RoomEnded
}

func (p *presence) isAdmin() bool { return p.admin || p.host }

func (p *presence) profile() proto.Profile {
	return proto.Profile{Revision: p.revision, PlayerID: p.id, Name: p.name, Guest: p.guest, Admin: p.isAdmin(), Muted: p.muted}
}

// logins holds who is logged in: each player once, on one connection, under a
// name that nobody else has.
type logins struct {
	grace func() time.Duration
	// left is told of each login that stops or is removed, with the number that stay.
	left func(name string, others int)
	// share is told of each change.
	share func(Login)

	mu     sync.Mutex
	byID   map[string]*presence
	byName map[string]*presence // by key
	// keys are those of byName, in order, so that a page of players needs no sort.
	keys   []string
	others elsewhere
}

func errReplaced(name string) *proto.Error {
	return proto.Errorf(proto.CodeReplaced, "%s logged in from somewhere else", name)
}

// giveWay closes any connection, for a later one. If that is the same client's, it
// may be an attempt that the client had given up, so it must dial again.
func (p *presence) giveWay(client string) {
	switch {
	case p.session == nil:
	case client != "" && client == p.client:
		p.session.conn.Close(proto.Errorf(proto.CodeUnavailable, "the same client logged in on another connection"))
	default:
		p.session.conn.Close(errReplaced(p.name))
	}
}

func newLogins(grace func() time.Duration, left func(string, int), share func(Login)) *logins {
	return &logins{grace: grace, left: left, share: share, byID: map[string]*presence{}, byName: map[string]*presence{}}
}

// arrival is a player whom the store has vouched for.
type arrival struct {
	player    store.Player
	tokenHash []byte
	muted     []string
	// redial marks a client that came back by itself, and roomID is where it plays.
	redial bool
	roomID string
	// names are those that a guest would like, best first. Any that is reserved
	// belongs to somebody who is not logged in.
	names    []string
	reserved func(key string) bool
}

// connect makes s the player's one connection, and reports whether their login
// had stopped. It refuses a client that would take back what another took from it.
func (ls *logins) connect(s *session, a arrival) (_ presence, fresh bool, _ error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	p := ls.byID[a.player.ID]
	before := cmp.Or(p, ls.others.withID(a.player.ID))
	if before != nil && a.redial && before.client != s.conn.Client() {
		return presence{}, false, errReplaced(before.name)
	}
	since := time.Now().UnixNano()
	if before != nil { // whose hub's clock may be ahead
		since = max(since, before.since+1)
	}
	if fresh = p == nil; fresh {
		p = &presence{id: a.player.ID, guest: a.player.Guest(), given: a.player.Name, inbox: new(inbox)}
		if before != nil && len(a.names) > 0 && before.name != a.names[0] && strings.Contains(before.name, "#") {
			a.names = slices.Insert(a.names, 0, before.name)
		}
		ls.name(p, a)
		ls.byID[p.id] = p
	}
	p.giveWay(s.conn.Client())
	ls.move(p, connect)
	p.session, p.client, p.address, p.since = s, s.conn.Client(), s.conn.Remote(), since
	p.admin, p.muted, p.roomID, p.tokenHash = a.player.Admin, a.muted, a.roomID, a.tokenHash
	if p.ended.RoomID != a.roomID {
		p.ended = proto.RoomEnded{}
	}
	ls.share(p.shared())
	return *p, fresh, nil
}

// name gives an account its own name, and a guest the first that is free.
func (ls *logins) name(p *presence, a arrival) {
	name := a.player.Name
	for i := 0; p.guest; i++ {
		if i < len(a.names) {
			name = a.names[i]
		} else {
			name = numbered(p.given, i-len(a.names)+2)
		}
		if key := proto.FoldName(name); ls.byName[key] == nil && ls.others.withKey(key, p.id) == nil && !a.reserved(key) {
			break
		}
	}
	p.name, p.key = name, proto.FoldName(name)
	p.revision++
	guest := ls.byName[p.key]
	ls.byName[p.key] = p
	if i, found := slices.BinarySearch(ls.keys, p.key); !found {
		ls.keys = slices.Insert(ls.keys, i, p.key)
	}
	if guest != nil { // who had the name before the account was made
		ls.name(guest, arrival{reserved: a.reserved})
		ls.share(guest.shared())
		guest.wake()
	}
}

func (ls *logins) unname(p *presence) {
	delete(ls.byName, p.key)
	if i, found := slices.BinarySearch(ls.keys, p.key); found {
		ls.keys = slices.Delete(ls.keys, i, i+1)
	}
}

// numbered adds "#n" to a name, which it shortens if need be. No name that a
// player chooses has a #.
func numbered(name string, n int) string {
	suffix, runes := fmt.Sprint("#", n), []rune(name)
	return string(runes[:min(len(runes), proto.MaxPlayerName-len(suffix))]) + suffix
}

func (p *presence) wake() {
	if p.session != nil {
		p.session.conn.Wake()
	}
}

// move is the only place where a login's state changes. The caller holds mu.
func (ls *logins) move(p *presence, event loginEvent) {
	next, legal := loginTransitions[p.state][event]
	if !legal {
		return
	}
	if p.expiry != nil {
		p.expiry.Stop()
	}
	p.state, p.session, p.expiry = next, nil, nil
	switch next {
	case away:
		var timer *time.Timer
		timer = time.AfterFunc(ls.grace(), func() {
			ls.mu.Lock()
			defer ls.mu.Unlock()
			if p.expiry == timer {
				ls.move(p, expire)
			}
		})
		p.expiry = timer
	case stopped, removed:
		delete(ls.byID, p.id)
		ls.unname(p)
		if event != yield {
			ls.left(p.name, ls.total())
		}
	case online: // connect has more to change
		return
	}
	ls.share(p.shared())
}

// disconnect applies an event to the login that s has, if it still has it.
func (ls *logins) disconnect(s *session, id string, event loginEvent) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if p := ls.byID[id]; p != nil && p.session == s {
		ls.move(p, event)
	}
}

// remove ends a player's login, if they have one, and tells their connection why.
func (ls *logins) remove(id string, why *proto.Error) (had bool) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	p := ls.byID[id]
	if p == nil {
		return false
	}
	if p.session != nil {
		p.session.conn.Close(why)
	}
	ls.move(p, revoke)
	return true
}

// change edits a player's presence, if they have one, and returns the result.
func (ls *logins) change(id string, edit func(*presence)) presence {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	p := ls.byID[id]
	if p == nil {
		return presence{}
	}
	before := p.shared()
	if edit(p); p.shared() != before {
		ls.share(p.shared())
	}
	p.wake()
	return *p
}

func (ls *logins) setAdmin(id string, admin bool) {
	ls.change(id, func(p *presence) { p.admin, p.revision = admin, p.revision+1 })
}

// withID returns a presence that is stopped if it finds none at this hub.
func (ls *logins) withID(id string) presence {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if p := ls.byID[id]; p != nil {
		return *p
	}
	return presence{}
}

// find returns those at this hub that match, in no order.
func (ls *logins) find(match func(*presence) bool) (found []presence) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, p := range ls.byID {
		if match(p) {
			found = append(found, *p)
		}
	}
	return found
}

// page returns the first by name of those whose keys hold some text, and how many do.
func (ls *logins) page(text string, limit int) (found []presence, total int) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for p := range ls.everyone {
		if text == "" && total == limit {
			return found, ls.total()
		}
		if !strings.Contains(p.key, text) {
			continue
		}
		if total++; total <= limit {
			found = append(found, *p)
		}
	}
	return found, total
}

func (ls *logins) sessions() []*session {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	all := slices.Grow([]*session(nil), len(ls.byID))
	for _, p := range ls.byID {
		if p.session != nil {
			all = append(all, p.session)
		}
	}
	return all
}

func (ls *logins) count() int {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return ls.total()
}

// total counts a player who is changing hubs twice, for a moment. The caller holds mu.
func (ls *logins) total() int { return len(ls.byID) + len(ls.others.byID) }
