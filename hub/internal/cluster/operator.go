package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/protocol/play"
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

// Survey is [Cluster.Rooms] with the figures that each hub has now, and with
// measure CPU and memory too.
func (c *Cluster) Survey(ctx context.Context, measure bool) []supervisor.Room {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	fresh, _ := askOthers(ctx, c, "Survey", c.surveyHere, measure) // The feed stands in for a hub that is slow.
	own, _ := c.surveyHere(ctx, measure)
	for i := range own {
		own[i] = c.incoming(own[i])
	}
	return c.roomsWith(own, fresh)
}

func (c *Cluster) surveyHere(_ context.Context, measure bool) (rooms []supervisor.Room, _ error) {
	read := c.local.Rooms
	if measure {
		read = c.local.Measure
	}
	for _, room := range read() {
		if room.Transit != supervisor.Arriving {
			rooms = append(rooms, c.outgoing(room))
		}
	}
	return rooms, nil
}

// Kill ends a room for good. A lost hub ends its copy if it returns.
func (c *Cluster) Kill(ctx context.Context, id string) error {
	if room, _ := c.find(id); room.Site.Lost {
		if err := c.endLost(ctx, room, play.ReasonKilled); !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	_, err := route(ctx, c, id, "Kill", c.killHere, id)
	return err
}

func (c *Cluster) killHere(ctx context.Context, id string) (none, error) {
	return none{}, c.whileHere(ctx, id, func() error {
		if err := c.local.Kill(ctx, id); err != nil {
			return err
		}
		if c.leased.Load() {
			_ = c.settle(ctx, id) // so that no other hub could restore it; or else at the next beat
		}
		return nil
	})
}

// Restart moves a room to a new process on its hub.
func (c *Cluster) Restart(ctx context.Context, id string) error {
	_, err := route(ctx, c, id, "Restart", c.restartHere, id)
	return err
}

func (c *Cluster) restartHere(ctx context.Context, id string) (none, error) {
	return none{}, c.whileHere(ctx, id, func() error { return c.local.Restart(ctx, id) })
}

// whileHere does some work on a room that no move has, or may have, taken.
func (c *Cluster) whileHere(ctx context.Context, id string, work func() error) error {
	release, err := c.busy.take(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	switch room, _ := c.local.Find(id); room.Transit {
	case "":
		return work()
	case supervisor.Departed:
		return supervisor.ErrMoved
	default:
		return errors.New("a move of the room is waiting for the database")
	}
}

type logsRequest struct {
	RoomID string
	Follow bool
}

// Logs writes the log that a room has made on the hub where it is now.
func (c *Cluster) Logs(ctx context.Context, id string, follow bool, w io.Writer) error {
	switch room, found := c.find(id); {
	case !found:
		return supervisor.ErrNoRoom
	case room.Site.Lost:
		return errLost
	case room.Site.HubID != "":
		return c.download(ctx, room.Site.HubID, "Logs", logsRequest{id, follow}, w)
	}
	return c.local.Logs(ctx, id, follow, w)
}

func (c *Cluster) serveLogs(call stream) error {
	var request logsRequest
	if err := call.RecvMsg(&request); err != nil {
		return err
	}
	return c.local.Logs(call.Context(), request.RoomID, request.Follow, pieces{call})
}
