package cluster

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
)

// copyBatch is the most checkpoints in one transaction, whose row locks a move
// may have to wait for.
const copyBatch = 16

// copies remembers which checkpoint of each room the database has. The zero value
// is ready for use.
type copies struct {
	mu      sync.Mutex
	latest  map[string]copied
	failure error
}

type copied struct {
	name      string
	epoch     uint64
	permanent bool
}

func (c *copies) forget(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.latest, id)
}

// copyCheckpoints sends the database each checkpoint that is new. It reads the
// rooms' files, so no room waits for it.
func (c *Cluster) copyCheckpoints() {
	if !c.leased.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(c.life, storeTimeout)
	defer cancel()
	err := c.copyRooms(ctx, false)
	c.copies.mu.Lock()
	defer c.copies.mu.Unlock()
	if err != nil && c.copies.failure == nil && c.life.Err() == nil {
		c.log.Warn("cannot copy checkpoints to the database", "error", err)
	}
	c.copies.failure = err
}

// copyFinal is for rooms that have stopped.
func (c *Cluster) copyFinal(ctx context.Context) error { return c.copyRooms(ctx, true) }

func (c *Cluster) copyRooms(ctx context.Context, final bool) error {
	rooms := slices.DeleteFunc(c.local.Rooms(), func(room supervisor.Room) bool { return room.Transit != "" || room.Phase == "" })
	c.copies.mu.Lock()
	known := make(map[string]copied, len(rooms))
	for _, room := range rooms {
		if last := c.copies.latest[room.ID]; !final && last.epoch == room.Epoch && last.permanent == room.Permanent {
			known[room.ID] = last
		}
	}
	c.copies.latest = known
	c.copies.mu.Unlock()

	for some := range slices.Chunk(rooms, copyBatch) {
		var batch []store.Copy
		names := map[string]string{}
		for _, room := range some {
			c.copies.mu.Lock()
			last := known[room.ID].name
			c.copies.mu.Unlock()
			if checkpoint, found := c.local.Checkpoint(room.ID, last); found {
				names[room.ID] = checkpoint.Name
				batch = append(batch, store.Copy{
					RoomID: room.ID, Epoch: room.Epoch, Summary: summarise(c.outgoing(room)), Permanent: room.Permanent,
					Checkpoint: checkpoint.Data, Saved: checkpoint.Written, Whole: final && c.local.Saved(room.ID),
				})
			}
		}
		if len(batch) == 0 {
			continue
		}
		saved, err := c.registry.Save(ctx, batch)
		if err != nil {
			return err
		}
		c.copies.mu.Lock()
		for _, stored := range saved {
			known[stored.RoomID] = copied{name: names[stored.RoomID], epoch: stored.Epoch, permanent: stored.Permanent}
		}
		c.copies.mu.Unlock()
	}
	return nil
}

func summarise(room supervisor.Room) []byte {
	step := room.Step
	room = withoutFigures(room)
	room.Step, room.Transit = step, ""
	summary, err := json.Marshal(room)
	if err != nil {
		panic(err) // every room can be encoded
	}
	return summary
}
