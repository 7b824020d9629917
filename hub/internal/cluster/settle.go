package cluster

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/protocol/play"
)

// verdict is what a hub must do about its copy of a room.
type verdict uint8

const (
	keep      verdict = iota // nothing: it is as the database says, or the swap is still to come
	resume                   // cancel any move, and then let it run
	register                 // enter it in a database that lacks it
	surrender                // end it without a goodbye: it is stale, or was never swapped
	destroy                  // kill it, as the operator did while this hub was away
)

// judge compares a copy of a room with the database's row, which is zero if there
// is none. Every way in which a move or a takeover can be cut short ends here.
func judge(room supervisor.Room, row store.Room, hubID string) verdict {
	mine, ended := row.HubID == hubID && row.Epoch == room.Epoch, row.Number == 0
	switch {
	case room.Transit == supervisor.Departed:
		return keep
	case room.Transit == supervisor.Arriving && !mine && row.Moving && row.Epoch+1 == room.Epoch:
		return keep
	case room.Transit == supervisor.Arriving && (!mine || ended):
		return surrender
	case row.ID == "" || row.Epoch < room.Epoch: // The database is new, or has lost its last writes.
		return register
	case !mine:
		return surrender
	case ended && play.Reason(row.Ended) == play.ReasonKilled:
		return destroy
	case ended: // Other hubs gave up waiting for this one.
		return register
	case row.Moving || room.Transit != "" || row.Number != room.Number:
		return resume
	default:
		return keep
	}
}

// settleAll makes this hub's rooms and the database agree.
func (c *Cluster) settleAll() {
	c.giveUpOvertaken()
	if !c.leased.Load() {
		return
	}
	c.settleWhere(c.life, func(room supervisor.Room, here bool, row store.Room) bool {
		return !here || judge(room, row, c.id) != keep
	})
}

// giveUpOvertaken needs no database, since no hub lists an epoch before that has granted it.
func (c *Cluster) giveUpOvertaken() {
	for _, listed := range c.local.Rooms() {
		if latest, _ := c.find(listed.ID); latest.Epoch <= listed.Epoch {
			continue
		}
		if release := c.busy.Try(listed.ID); release != nil {
			if room, here := c.local.Find(listed.ID); here && room.Epoch == listed.Epoch && room.Transit != supervisor.Departed {
				_ = c.giveUp(room) // It can only have ended meanwhile.
			}
			release()
		}
	}
}

// settleEnded only frees the numbers of rooms that have ended.
func (c *Cluster) settleEnded(ctx context.Context) {
	c.settleWhere(ctx, func(_ supervisor.Room, here bool, _ store.Room) bool { return !here })
}

// settleWhere takes one reading of both sides to choose rooms, and settles each by
// a fresh one.
func (c *Cluster) settleWhere(ctx context.Context, chosen func(room supervisor.Room, here bool, row store.Room) bool) {
	own, err := c.registry.OwnRooms(ctx)
	if err != nil {
		return
	}
	rows := map[string]store.Room{}
	for _, row := range own {
		rows[row.ID] = row
	}
	var ids []string
	for _, room := range c.local.Rooms() {
		if chosen(room, true, rows[room.ID]) {
			ids = append(ids, room.ID)
		}
		delete(rows, room.ID)
	}
	for id, row := range rows {
		if chosen(supervisor.Room{}, false, row) {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		if release := c.busy.Try(id); release != nil {
			if err := c.settle(ctx, id); err != nil && ctx.Err() == nil {
				c.log.Warn("cannot bring a room in line with the database", "room_id", id, "error", err)
			}
			release()
		}
	}
}

// settle is called with the room's lock held.
func (c *Cluster) settle(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	row, err := c.registry.SettledRoom(ctx, id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	room, here := c.local.Find(id)
	if !here {
		if row.HubID != c.id || row.Number == 0 {
			return nil
		}
		return c.registry.End(ctx, row, int(c.local.WhyEnded(ctx, id)))
	}
	switch judge(room, row, c.id) {
	case resume:
		err = c.registry.CancelMove(ctx, id, room.Epoch)
		if errors.Is(err, store.ErrNotFound) { // The swap came first.
			return c.settle(ctx, id)
		}
	case register:
		var stale bool
		if stale, err = c.registry.TakenOver(ctx, id, room.Epoch, time.UnixMilli(math.MaxInt64)); stale {
			return c.giveUp(room)
		} else if err == nil {
			row.Number, err = c.registerAgain(ctx, room)
		}
	case surrender:
		return c.giveUp(room)
	case destroy:
		return c.local.Kill(ctx, id)
	case keep:
		return nil
	}
	if err == nil && row.Number != room.Number {
		c.log.Info("a room gets another number, as its own is taken", "room", room.Number, "new", row.Number)
		err = c.local.Renumber(ctx, id, row.Number)
	}
	if err == nil && room.Transit != "" {
		err = c.thaw(ctx, id)
	}
	return err
}

// registerAgain makes a permanent room ordinary if another has taken its place.
func (c *Cluster) registerAgain(ctx context.Context, room supervisor.Room) (number int, err error) {
	c.copies.forget(room.ID)
	if number, err = c.register(ctx, room); !errors.Is(err, store.ErrExists) || !room.Permanent {
		return number, err
	}
	room.Permanent = false
	if number, err = c.register(ctx, room); err == nil {
		err = c.local.Release(ctx, room.ID)
	}
	return number, err
}

// giveUp sends a stale copy's players on, if the later one is known.
func (c *Cluster) giveUp(room supervisor.Room) error {
	var to *play.Moved
	if latest, _ := c.find(room.ID); latest.Epoch > room.Epoch && latest.Site.HubID != "" && !latest.Site.Lost {
		to = destination(latest)
	}
	if room.Transit != supervisor.Arriving {
		c.log.Warn("stopping a room's copy, since another hub has taken the room", "room", room.Number, "epoch", room.Epoch)
	}
	return c.local.Surrender(room.ID, to)
}
