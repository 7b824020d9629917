package cluster

import (
	"context"
	"errors"
	"hash/maphash"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/wait"
	proto "github.com/sortie/sortie/protocol/lobby"
)

const pruneInterval = 10 * time.Minute

// renew keeps the lease, and reads who else has one.
func (c *Cluster) renew() {
	ctx, cancel := context.WithTimeout(c.life, storeTimeout)
	defer cancel()
	began := time.Now().Round(0) // The wall clock also counts a machine's sleep.
	err := c.registry.Renew(ctx, c.self().Hub)
	var hubs []store.Hub
	if err == nil {
		hubs, err = c.registry.Hubs(ctx)
	}
	if c.life.Err() != nil {
		return
	}
	c.twin.Store(errors.Is(err, store.ErrTwin))
	switch was := c.leased.Swap(err == nil); {
	case err == nil && !was:
		c.log.Info("the hub has its lease", "hub", c.self().Name, "other_hubs", len(hubs))
	case err != nil && was:
		c.log.Warn("cannot renew the hub's lease", "error", err)
	}
	if err == nil {
		c.meet(hubs)
		if c.joined.Swap(true) && time.Since(c.renewedAt) > store.Lease {
			wait.Nudge(c.lapses)
		}
		c.renewedAt = began
	}
	c.offerHubs()
}

// catchUpAfterLapses makes up for the orders that were not sent to a hub taken for
// lost. It first gives the others time to see that this one is back.
func (c *Cluster) catchUpAfterLapses() {
	for {
		select {
		case <-c.life.Done():
			return
		case <-c.lapses:
		}
		for wait.Sleep(c.life, 2*beat) && c.lobby.Recheck(c.life) != nil {
		}
	}
}

// meet makes the peers those that are registered.
func (c *Cluster) meet(hubs []store.Hub) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, p := range c.peers {
		// One that still answers may only have yet to register in a new database.
		if p.conn == nil && !slices.ContainsFunc(hubs, func(hub store.Hub) bool { return hub.ID == id }) {
			p.forget()
			delete(c.peers, id)
			wait.Nudge(c.changed)
		}
	}
	for _, hub := range hubs {
		p := c.peers[hub.ID]
		if p == nil {
			p = c.newPeer(hub)
			c.peers[hub.ID] = p
		}
		if hub.Lapsed && !p.Lapsed && !hub.Stopped {
			c.log.Warn("a hub's lease has lapsed", "hub", hub.Name, "answers", p.conn != nil)
		}
		p.Hub = hub
	}
}

// offerHubs tells the lobby of the hubs that take players. In a large cluster each
// hub names a different few, so that the players of a lost one spread out.
func (c *Cluster) offerHubs() {
	var offered []proto.Hub
	for _, p := range c.heardPeers() {
		host, service, _ := net.SplitHostPort(p.Public)
		port, _ := strconv.Atoi(service)
		if hub := (proto.Hub{Host: host, Port: port, Fingerprint: p.Fingerprint}); !p.draining && hub.Validate() == nil {
			offered = append(offered, hub)
		}
	}
	slices.SortFunc(offered, func(a, b proto.Hub) int {
		return int(maphash.Comparable(offerOrder, a)>>2) - int(maphash.Comparable(offerOrder, b)>>2)
	})
	c.lobby.HearHubs(offered[:min(len(offered), proto.MaxHubs)])
}

var offerOrder = maphash.MakeSeed()

func (c *Cluster) prune() {
	for wait.Sleep(c.life, pruneInterval) {
		if !c.leased.Load() {
			continue
		}
		if err := c.registry.Prune(c.life); err != nil && c.life.Err() == nil {
			c.log.Warn("cannot forget old rooms and hubs", "error", err)
		}
	}
}
