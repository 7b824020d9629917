package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// firstEpoch is above that of a room which began outside a cluster.
const firstEpoch = 1

// place tries the hubs that take rooms, the least full first, until one succeeds.
// This hub comes first among equals, unless others is set. The error is the first hub's.
func (c *Cluster) place(ctx context.Context, others bool, try func(hubID string) error) (first error) {
	var tried []string
	if others || c.feed.isDraining() {
		tried = append(tried, "")
	}
	for ctx.Err() == nil {
		hubID, found := c.reserve(tried)
		if !found {
			break
		}
		err := try(hubID)
		c.mu.Lock()
		if c.placing[hubID]--; c.placing[hubID] == 0 {
			delete(c.placing, hubID)
		}
		c.mu.Unlock()
		if err == nil || errors.As(err, new(finalError)) || errors.Is(err, ErrOpenElsewhere) {
			return err
		}
		first, tried = cmp.Or(first, err), append(tried, hubID)
	}
	if others {
		return cmp.Or(first, ctx.Err(), errNowhere)
	}
	return cmp.Or(first, ctx.Err(), supervisor.ErrDraining)
}

var errNowhere = errors.New("no other hub takes rooms")

// finalError is one after which no other hub should be tried.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// reserve counts one more room at the least full hub that has not been tried.
func (c *Cluster) reserve(tried []string) (best string, found bool) {
	own, limit := len(c.local.Rooms()), c.self().MaxRooms
	c.mu.Lock()
	defer c.mu.Unlock()
	var least float64
	consider := func(hubID string, rooms, limit int) {
		if load := float64(rooms+c.placing[hubID]) / float64(limit); !slices.Contains(tried, hubID) && (!found || load < least) {
			best, least, found = hubID, load, true
		}
	}
	consider("", own, limit)
	for id, p := range c.peers {
		if p.conn != nil && !p.draining && !p.Lapsed {
			consider(id, len(p.rooms), p.MaxRooms)
		}
	}
	if found {
		c.placing[best]++
	}
	return best, found
}

// Create opens a room on a hub that has space, under a number that no other has.
func (c *Cluster) Create(ctx context.Context, spec supervisor.Spec) (room supervisor.Room, err error) {
	if spec.Permanent { // which another hub would close, unless its settings have it too
		return c.createHere(ctx, spec)
	}
	err = c.place(ctx, false, func(hubID string) (err error) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		room, err = ask(ctx, c, hubID, "Create", c.createHere, spec)
		return err
	})
	return c.incoming(room), err
}

func (c *Cluster) createHere(ctx context.Context, spec supervisor.Spec) (supervisor.Room, error) {
	if err := cmp.Or(c.local.Check(ctx, spec), c.takesRooms()); err != nil {
		return supervisor.Room{}, err
	}
	room := supervisor.Room{ID: supervisor.NewID(), Epoch: firstEpoch, Spec: spec}
	release := c.busy.Try(room.ID)
	defer release()
	number, err := c.register(ctx, room)
	if errors.Is(err, store.ErrExists) {
		return room, ErrOpenElsewhere
	}
	if err == nil {
		room, err = c.local.CreateAs(ctx, supervisor.Identity{ID: room.ID, Number: number, Epoch: room.Epoch}, spec)
	}
	if err != nil {
		wait.Nudge(c.settleSoon) // which frees the number
	}
	return c.outgoing(room), err
}

func (c *Cluster) takesRooms() error {
	switch {
	case c.twin.Load(): // whose sibling would free the number of a room that it lacks
		return errTwin
	case c.feed.isDraining():
		return supervisor.ErrDraining
	default:
		return c.local.HasSpace()
	}
}

func (c *Cluster) register(ctx context.Context, room supervisor.Room) (number int, err error) {
	row := store.Room{ID: room.ID, Number: room.Number, Epoch: room.Epoch}
	if room.Permanent {
		row.Permanent = lobby.RoomName(room)
	}
	return c.registry.Register(ctx, row, proto.MaxRooms)
}
