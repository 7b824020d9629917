package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/hub/internal/store"
)

// HubState is how a hub looks from this one.
type HubState string

// The states.
const (
	Up          HubState = "up"
	Draining    HubState = "draining"
	NoLease     HubState = "no-lease"    // it answers, but cannot reach the database
	Unreachable HubState = "unreachable" // it has its lease, but does not answer
	Lost        HubState = "lost"        // neither, so its rooms can be taken over
	Stopped     HubState = "stopped"     // likewise, having given its lease up
)

// Hub describes a hub of the cluster.
type Hub struct {
	store.Hub
	State HubState
	Rooms int
	Self  bool
}

// Hubs lists them by name, this one included.
func (c *Cluster) Hubs() []Hub {
	own := Hub{Hub: c.self().Hub, Self: true, State: (&peer{draining: c.Draining()}).answeringState()}
	if !c.leased.Load() {
		own.State = NoLease
	}
	hubs := []Hub{own}
	for _, p := range c.findPeers(func(*peer) bool { return true }) {
		hubs = append(hubs, Hub{Hub: p.Hub, State: p.state()})
	}
	rooms := map[string]int{}
	for _, room := range c.Rooms() {
		rooms[room.Site.HubID]++
	}
	rooms[c.id] = rooms[""]
	for i := range hubs {
		hubs[i].Rooms = rooms[hubs[i].ID]
	}
	slices.SortStableFunc(hubs, func(a, b Hub) int { return strings.Compare(a.Name, b.Name) })
	return hubs
}

func (p *peer) state() HubState {
	switch {
	case p.conn != nil:
		return p.answeringState()
	case p.Stopped:
		return Stopped
	case p.Lapsed:
		return Lost
	default:
		return Unreachable
	}
}

func (p *peer) answeringState() HubState {
	switch {
	case p.draining:
		return Draining
	case p.Lapsed && !p.Stopped:
		return NoLease
	default:
		return Up
	}
}

// hubNamed finds a hub by its name or its address. A name may also be that of a
// hub which the node had before.
func (c *Cluster) hubNamed(name string) (id string, err error) {
	var names, ids []string
	state := HubState("")
	for _, hub := range c.Hubs() {
		gone := hub.State == Lost || hub.State == Stopped
		if !gone {
			names = append(names, hub.Name)
		}
		switch {
		case hub.Name != name && hub.Address != name && hub.Public != name:
		case gone:
			state = hub.State
		default:
			ids = append(ids, hub.ID)
		}
	}
	switch {
	case len(ids) > 1:
		return "", fmt.Errorf("%d hubs are called %s: give the address of one, from 'hubctl hubs'", len(ids), name)
	case len(ids) == 1:
		return ids[0], nil
	case state != "":
		return "", fmt.Errorf("the hub %s is %s", name, state)
	default:
		return "", fmt.Errorf("there is no hub %q; the cluster has %s", name, strings.Join(names, ", "))
	}
}

// Problems lists what the operator should look into, a sentence each.
func (c *Cluster) Problems() (problems []string) {
	if c.twin.Load() {
		problems = append(problems, fmt.Sprintf("the hub has no lease, as %v: if its data directory is a copy, stop it and delete hub-id there", store.ErrTwin))
	}
	c.copies.mu.Lock()
	if err := c.copies.failure; err != nil && c.leased.Load() {
		problems = append(problems, fmt.Sprintf("checkpoints are not being copied to the database: %v", err))
	}
	c.copies.mu.Unlock()
	for _, hub := range c.Hubs() {
		switch {
		case hub.Self:
		case hub.State == Unreachable:
			problems = append(problems, fmt.Sprintf("the hub %s does not answer at %s: %s", hub.Name, hub.Address, c.peer(hub.ID).silence))
		case hub.State == NoLease:
			problems = append(problems, fmt.Sprintf("the hub %s cannot renew its lease, so its checkpoints are not being copied", hub.Name))
		case hub.State == Lost && hub.Rooms > 0:
			problems = append(problems, fmt.Sprintf("the hub %s is lost, and %d of its rooms wait for their players", hub.Name, hub.Rooms))
		}
	}
	return problems
}
