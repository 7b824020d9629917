package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
)

const (
	// silenceLimit is how long a feed may miss its beats.
	silenceLimit = 3 * beat
	redialPause  = 200 * time.Millisecond
)

var errSilent = errors.New("it fell silent")

// peer is another hub. The cluster's mu guards it, and outside that there are
// only copies.
type peer struct {
	store.Hub
	// forget ends the goroutine that follows it.
	forget context.CancelFunc

	// conn is nil unless its feed is being heard, and silence then says why not.
	conn    *grpc.ClientConn
	silence string
	// How far its feed has been read, and what that said.
	run      string
	revision uint64
	draining bool
	// rooms stay while it is away, until the database's copies take their place.
	rooms map[string]supervisor.Room
}

// lost reports whether it has neither a lease nor a link.
func (p *peer) lost() bool { return p.Lapsed && p.conn == nil }

func (c *Cluster) newPeer(hub store.Hub) *peer {
	ctx, cancel := context.WithCancel(c.life)
	p := &peer{Hub: hub, forget: cancel, silence: "not dialled yet", rooms: map[string]supervisor.Room{}}
	c.workers.Go(func() {
		for {
			c.follow(ctx, p)
			if !wait.Sleep(ctx, redialPause) {
				return
			}
		}
	})
	return p
}

// peer returns a copy, which is zero for a hub that is unknown.
func (c *Cluster) peer(id string) peer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.peers[id]; p != nil {
		return *p
	}
	return peer{}
}

// findPeers returns copies of those that match, by name.
func (c *Cluster) findPeers(match func(*peer) bool) (found []peer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.peers {
		if match(p) {
			found = append(found, *p)
		}
	}
	slices.SortFunc(found, func(a, b peer) int { return strings.Compare(a.Name, b.Name) })
	return found
}

func (c *Cluster) heardPeers() []peer {
	return c.findPeers(func(p *peer) bool { return p.conn != nil })
}

// unheardPeers returns those that hold a lease, and should answer.
func (c *Cluster) unheardPeers() []peer {
	return c.findPeers(func(p *peer) bool { return p.conn == nil && !p.Lapsed })
}

func (c *Cluster) hearsAll() bool {
	return !slices.ContainsFunc(c.unheardPeers(), func(p peer) bool { return p.Silent < store.Lease })
}

// follow reads a hub's feed over one connection, until that fails.
func (c *Cluster) follow(ctx context.Context, p *peer) {
	c.mu.Lock()
	before := *p
	c.mu.Unlock()
	if before.Stopped {
		return
	}
	conn, err := c.dial(before.Hub)
	if err == nil {
		err = c.read(ctx, p, conn, subscription{HubID: before.ID, Run: before.run, Revision: before.revision})
		_ = conn.Close()
	}
	c.mu.Lock()
	heard := p.conn != nil
	p.conn, p.silence = nil, strings.TrimPrefix(err.Error(), errAway.Message+" ")
	c.mu.Unlock()
	if heard && ctx.Err() == nil {
		c.log.Info("a hub no longer answers", "hub", before.Name, "why", err)
		c.lobby.HearLogins(before.ID, nil, true)
		c.change(func() {})
		wait.Nudge(c.renewSoon)
	}
}

func (c *Cluster) read(ctx context.Context, p *peer, conn *grpc.ClientConn, from subscription) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silenceLimit, func() { cancel(errSilent) })
	defer watchdog.Stop()
	call, err := openOn(ctx, conn, "Follow", from)
	for err == nil {
		var batch []update
		if err = call.RecvMsg(&batch); err == nil {
			watchdog.Stop()
			for _, u := range batch {
				c.apply(p, from.HubID, conn, u)
			}
			watchdog.Reset(silenceLimit)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// apply takes the revision last, so that whoever waits for it sees all the rest.
func (c *Cluster) apply(p *peer, hubID string, conn *grpc.ClientConn, u update) {
	whole := u.Run != ""
	if whole || len(u.Logins) > 0 {
		c.lobby.HearLogins(hubID, u.Logins, whole)
	}
	for _, posted := range u.Messages {
		c.lobby.HearMessage(posted.Message)
	}
	for _, ended := range u.Ended {
		c.tellEnded(ended.Room, ended.Why)
	}
	c.mu.Lock()
	if whole {
		p.conn, p.run, p.rooms = conn, u.Run, map[string]supervisor.Room{}
	}
	for _, room := range u.Rooms {
		p.rooms[room.ID] = room
	}
	for _, id := range u.Gone {
		delete(p.rooms, id)
	}
	name, offered := p.Name, whole || p.draining != u.Draining
	p.revision, p.draining = u.Revision, u.Draining
	c.announce(whole || len(u.Rooms)+len(u.Gone) > 0)
	c.mu.Unlock()
	if whole {
		c.log.Info("a hub answers", "hub", name, "rooms", len(u.Rooms))
	}
	if offered {
		c.offerHubs()
	}
}
