package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
)

// serveReceive is the target's side of a move. A copy that it is left with is settled.
func (c *Cluster) serveReceive(call stream) error {
	ctx := call.Context()
	var offer shipment
	if err := call.RecvMsg(&offer); err != nil {
		return err
	}
	if offer.Room == nil {
		return errors.New("a move must begin with its room")
	}
	release, err := c.busy.Take(ctx, offer.Room.ID)
	if err != nil {
		return err
	}
	defer wait.Nudge(c.settleSoon)
	defer release()
	var recording supervisor.Recording
	for {
		var next shipment
		if err := call.RecvMsg(&next); err != nil {
			return err
		}
		var reply any = none{}
		switch {
		case next.Recording != nil:
			recording = recording.Extend(*next.Recording)
			continue
		case next.Ready:
			err = c.prepare(ctx, *offer.Room)
		case next.Parcel != nil:
			next.Parcel.Recording = recording.Extend(next.Parcel.Recording)
			reply, err = c.receive(ctx, *next.Parcel)
		case next.Swapped:
			if err := c.thaw(ctx, offer.Room.ID); err != nil {
				return err
			}
			return call.SendMsg(reply)
		}
		if err == nil {
			err = call.SendMsg(reply)
		}
		if err != nil {
			return err
		}
	}
}

// prepare does what can be done, or can fail, before a room is frozen.
func (c *Cluster) prepare(ctx context.Context, room supervisor.Room) error {
	if !c.leased.Load() {
		return fmt.Errorf("it has no lease: %w", store.ErrUnavailable)
	}
	room.Epoch++
	if err := c.local.MakeWay(ctx, room); err != nil {
		return err
	}
	return c.takesRooms()
}

// receive opens a parcel's room at the next epoch, held.
func (c *Cluster) receive(ctx context.Context, parcel supervisor.Parcel) (supervisor.Room, error) {
	parcel.Room.Epoch++
	room, err := c.local.Receive(ctx, parcel)
	return c.outgoing(room), err
}

func (c *Cluster) thaw(ctx context.Context, id string) error {
	defer c.publishRooms()
	return c.local.Thaw(ctx, id)
}
