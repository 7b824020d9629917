package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sortie/sortie/hub/internal/supervisor"
)

// movesAtOnce keeps a drain's forks from slowing each other, and so the matches.
const movesAtOnce = 2

// SetDraining says whether the hub refuses new rooms, and is named to no player.
func (c *Cluster) SetDraining(draining bool) { c.feed.setDraining(draining) }

// Draining reports what [Cluster.SetDraining] last set.
func (c *Cluster) Draining() bool { return c.feed.isDraining() }

// Evacuate tries once to move each of this hub's rooms to another. It returns the
// first failure, and with none reports whether the hub is empty yet.
func (c *Cluster) Evacuate(ctx context.Context) (empty bool, first error) {
	var (
		moving sync.WaitGroup
		mu     sync.Mutex
	)
	rooms := make(chan supervisor.Room)
	for range movesAtOnce {
		moving.Go(func() {
			for room := range rooms {
				_, err := c.moveFromHere(ctx, relocation{RoomID: room.ID})
				if err != nil && !errors.Is(err, supervisor.ErrNoRoom) && !errors.Is(err, supervisor.ErrMoved) {
					mu.Lock()
					first = cmp.Or(first, fmt.Errorf("room %d cannot move: %w", room.Number, err))
					mu.Unlock()
				}
			}
		})
	}
	for _, room := range c.ownRooms() {
		if room.Transit != supervisor.Departed && ctx.Err() == nil {
			rooms <- room
		}
	}
	close(rooms)
	moving.Wait()
	return c.local.Empty() && c.busy.Idle(), first
}

// HasOthers reports whether any other hub answers, and is not draining.
func (c *Cluster) HasOthers() bool {
	return len(c.findPeers(func(p *peer) bool { return p.conn != nil && !p.draining })) > 0
}
