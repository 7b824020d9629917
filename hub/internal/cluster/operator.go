package cluster

import (
	"context"
	"errors"
	"io"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/protocol/play"
)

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
	release, err := c.busy.Take(ctx, id)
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
