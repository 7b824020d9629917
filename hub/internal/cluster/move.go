package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// moveTimeout bounds a whole move, and frozenTimeout each of the copy and the
	// swap, for which the match stands still.
	moveTimeout   = time.Minute
	frozenTimeout = 3 * time.Second
	// chunkBytes is the piece in which a replay crosses to another hub.
	chunkBytes = 256 << 10
)

// relocation asks for a move. With no HubID, the room goes to the least full hub.
type relocation struct{ RoomID, HubID string }

// shipment is what the source of a move sends, in this order: the room; its replay
// so far, in pieces; Ready; the frozen Parcel; Swapped. The target answers the last
// three, the Parcel with its own copy of the room.
type shipment struct {
	Room           *supervisor.Room      `json:",omitempty"`
	Recording      *supervisor.Recording `json:",omitempty"`
	Parcel         *supervisor.Parcel    `json:",omitempty"`
	Ready, Swapped bool                  `json:",omitempty"`
}

// Move carries a room to the hub of the given name or address, or with "" to the
// least full one, and returns it as it is there.
func (c *Cluster) Move(ctx context.Context, id, to string) (supervisor.Room, error) {
	request := relocation{RoomID: id}
	if to != "" {
		var err error
		if request.HubID, err = c.hubNamed(to); err != nil {
			return supervisor.Room{}, err
		}
	}
	moved, err := route(ctx, c, id, "Move", c.moveFromHere, request)
	if err == nil {
		c.awaitEpoch(ctx, moved)
	}
	return c.incoming(moved), err
}

// awaitEpoch waits a moment for a room's new copy to be listed, and returns it.
func (c *Cluster) awaitEpoch(ctx context.Context, room supervisor.Room) (latest supervisor.Room, listed bool) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	listed = c.await(ctx, func() bool {
		latest, _ = c.find(room.ID)
		return latest.Epoch >= room.Epoch
	})
	return latest, listed
}

func (c *Cluster) moveFromHere(ctx context.Context, request relocation) (moved supervisor.Room, err error) {
	if request.HubID == c.id {
		return moved, fmt.Errorf("it is on %s already", c.self().Name)
	}
	release, err := c.busy.Take(ctx, request.RoomID)
	if err != nil {
		return moved, err
	}
	defer release()
	// A move that has begun is seen through, whoever gives up waiting for it.
	ctx, cancel := context.WithTimeout(c.life, moveTimeout)
	defer cancel()
	try := func(hubID string) (err error) {
		moved, err = c.moveTo(ctx, request.RoomID, hubID)
		return err
	}
	if request.HubID != "" {
		err = try(request.HubID)
	} else {
		err = c.place(ctx, true, try)
	}
	return moved, err
}

// moveTo is one attempt, by a caller that has the room's lock.
func (c *Cluster) moveTo(ctx context.Context, id, hubID string) (supervisor.Room, error) {
	room, here := c.local.Find(id)
	switch {
	case c.leaving.Load():
		return room, finalError{supervisor.ErrClosed}
	case !here:
		return room, finalError{supervisor.ErrNoRoom}
	case room.Transit == supervisor.Departed:
		return room, finalError{supervisor.ErrMoved}
	case room.Transit != "":
		return room, finalError{errors.New("an earlier move is waiting for the database")}
	}
	token, to := rand.Text(), c.peer(hubID).Name
	if err := c.registry.BeginMove(ctx, id, room.Epoch, token); errors.Is(err, store.ErrNotFound) {
		return room, finalError{errors.New("the database does not have the room at this hub: try again in a moment")}
	} else if err != nil {
		return room, finalError{err}
	}

	talking, hangUp := context.WithCancel(ctx)
	defer hangUp()
	call, parcel, moved, err := c.ship(talking, room, hubID)
	if err != nil {
		// No swap was asked for, so the room can go on whatever the database says.
		_ = c.local.Thaw(context.WithoutCancel(ctx), id)
		wait.Nudge(c.settleSoon)
		c.log.Warn("a move failed, and the room plays on", "room", room.Number, "to", to, "error", err)
		return room, fmt.Errorf("to %s: %w", to, err)
	}
	if err := c.swap(ctx, token, hubID, parcel, moved); err != nil {
		c.log.Warn("a move's swap failed", "room", room.Number, "error", err)
		hangUp() // so that the target reads the database for itself
		return c.resolve(ctx, room, moved, err)
	}
	_ = call.SendMsg(shipment{Swapped: true})
	_ = c.local.Surrender(id, destination(moved))
	c.log.Info("a room has moved", "room", room.Number, "to", to, "epoch", moved.Epoch)
	defer time.AfterFunc(frozenTimeout, hangUp).Stop()
	_ = call.RecvMsg(new(none)) // Without the word, the target reads it in the database.
	moved.Transit = ""
	return moved, nil
}

func destination(room supervisor.Room) *play.Moved {
	return &play.Moved{Host: room.Site.Host, Port: int64(room.Site.Port), Epoch: room.Epoch}
}

// ship sends all that it can while the room plays, then freezes it and sends the rest.
func (c *Cluster) ship(ctx context.Context, room supervisor.Room, hubID string) (call stream, parcel supervisor.Parcel, moved supervisor.Room, err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			abort(err)
		}
	}()
	if call, err = c.open(ctx, hubID, "Receive", shipment{Room: &room}); err != nil {
		return nil, parcel, moved, err
	}
	sent, piece := c.local.Recording(room.ID), supervisor.Recording{}
	for data := range slices.Chunk(sent.Data, chunkBytes) {
		piece = supervisor.Recording{MatchID: sent.MatchID, Offset: piece.Offset + int64(len(piece.Data)), Data: data}
		_ = call.SendMsg(shipment{Recording: &piece})
	}
	if err = exchange(call, shipment{Ready: true}, new(none)); err != nil {
		return nil, parcel, moved, err
	}
	defer time.AfterFunc(frozenTimeout, func() { abort(fmt.Errorf("the copy took more than %v", frozenTimeout)) }).Stop()
	if parcel, err = c.local.Freeze(ctx, room.ID, sent); err == nil {
		err = exchange(call, shipment{Parcel: &parcel}, &moved)
	}
	return call, parcel, moved, err
}

func exchange(call stream, request shipment, reply any) error {
	if err := call.SendMsg(request); err != nil {
		return err
	}
	return call.RecvMsg(reply)
}

func (c *Cluster) swap(ctx context.Context, token, hubID string, parcel supervisor.Parcel, moved supervisor.Room) error {
	ctx, cancel := context.WithTimeout(ctx, frozenTimeout)
	defer cancel()
	return c.registry.Swap(ctx, token, hubID, store.Copy{
		RoomID: parcel.Room.ID, Epoch: parcel.Room.Epoch, Summary: summarise(moved), Checkpoint: parcel.Checkpoint, Saved: time.Now(),
	})
}

// resolve follows a swap that failed, and may have happened all the same. The room
// goes on here, or leaves, or stays frozen until the database or the target says which.
func (c *Cluster) resolve(ctx context.Context, room, moved supervisor.Room, failure error) (supervisor.Room, error) {
	limited, cancel := context.WithTimeout(ctx, frozenTimeout)
	defer cancel()
	if c.registry.CancelMove(limited, room.ID, room.Epoch) != nil {
		if latest, listed := c.awaitEpoch(ctx, moved); listed {
			_ = c.giveUp(room) // It can only have ended meanwhile.
			return latest, nil
		}
	}
	outcome := "the room has left this hub, though the database answered"
	if c.settle(ctx, room.ID) != nil {
		outcome = "the room stands still until the database says whether it has moved"
	} else if now, here := c.local.Find(room.ID); here && now.Transit == "" {
		outcome = "the move was cancelled, and the room plays on"
	}
	return room, finalError{fmt.Errorf("%s: %w", outcome, failure)}
}
