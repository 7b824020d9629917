package cluster

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/play"
)

// routeTimeout is how long a call waits for a room that is moving, or for a hub
// that is restarting.
const routeTimeout = 3 * time.Second

// route has the hub that owns a room run a method, and follows the room if it moves.
func route[Request, Reply any](
	ctx context.Context, c *Cluster, id, name string, here func(context.Context, Request) (Reply, error), request Request,
) (reply Reply, err error) {
	patience, cancel := context.WithTimeout(ctx, routeTimeout)
	defer cancel()
	for {
		var (
			room  supervisor.Room
			found bool
		)
		c.await(patience, func() bool {
			room, found = c.find(id)
			return !found || room.Site.Lost || room.Transit != supervisor.Departed && (room.Site.HubID == "" || c.peer(room.Site.HubID).conn != nil)
		})
		switch {
		case !found:
			return reply, supervisor.ErrNoRoom
		case room.Site.Lost:
			return reply, errLost
		}
		reply, err = ask(ctx, c, room.Site.HubID, name, here, request)
		if !errors.Is(err, supervisor.ErrMoved) || !wait.Sleep(patience, nudgePause) {
			return reply, err
		}
	}
}

// admission asks for a place in a room.
type admission struct {
	RoomID string
	Player supervisor.Player
	Watch  bool
}

// Admit seats a player. One who has a seat in a lost hub's room brings that back.
func (c *Cluster) Admit(ctx context.Context, id string, player supervisor.Player) (supervisor.Admission, error) {
	if room, _ := c.find(id); room.Site.Lost && seats(room, player.ID) {
		if err := c.takeOver(ctx, room); err != nil {
			return supervisor.Admission{}, err
		}
	}
	return c.admit(ctx, admission{RoomID: id, Player: player})
}

// Watch admits a spectator.
func (c *Cluster) Watch(ctx context.Context, id string, player supervisor.Player) (supervisor.Admission, error) {
	return c.admit(ctx, admission{RoomID: id, Player: player, Watch: true})
}

func (c *Cluster) admit(ctx context.Context, request admission) (supervisor.Admission, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	admitted, err := route(ctx, c, request.RoomID, "Admit", c.admitHere, request)
	admitted.Room = c.incoming(admitted.Room)
	return admitted, err
}

func (c *Cluster) admitHere(ctx context.Context, request admission) (supervisor.Admission, error) {
	admit := c.local.Admit
	if request.Watch {
		admit = c.local.Watch
	}
	admitted, err := admit(ctx, request.RoomID, request.Player)
	admitted.Room = c.outgoing(admitted.Room)
	return admitted, err
}

func seats(room supervisor.Room, playerID string) bool {
	return slices.ContainsFunc(room.Seats, func(seat supervisor.Seat) bool { return seat.ID == playerID })
}

type removal struct {
	RoomID, PlayerID string
	Why              play.Reason
}

// Remove puts a player or spectator out, and reports whether they were there.
func (c *Cluster) Remove(ctx context.Context, id, playerID string, why play.Reason) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return route(ctx, c, id, "Remove", c.removeHere, removal{id, playerID, why})
}

func (c *Cluster) removeHere(ctx context.Context, request removal) (bool, error) {
	return c.local.Remove(ctx, request.RoomID, request.PlayerID, request.Why)
}

// Start begins a match.
func (c *Cluster) Start(ctx context.Context, id string) error {
	_, err := route(ctx, c, id, "Start", c.startHere, id)
	return err
}

func (c *Cluster) startHere(ctx context.Context, id string) (none, error) {
	return none{}, c.local.Start(ctx, id)
}

// Stop ends a match with no result.
func (c *Cluster) Stop(ctx context.Context, id string) error {
	_, err := route(ctx, c, id, "Stop", c.stopHere, id)
	return err
}

func (c *Cluster) stopHere(ctx context.Context, id string) (none, error) {
	return none{}, c.local.Stop(ctx, id)
}

// Locate is the arrival at which a lost hub's room is restored.
func (c *Cluster) Locate(ctx context.Context, id, playerID string) (supervisor.Room, play.Reason, error) {
	room, found := c.find(id)
	if found && room.Site.Lost && seats(room, playerID) {
		if err := c.takeOver(ctx, room); err != nil {
			return room, 0, err
		}
		room, found = c.find(id)
	} else if found && room.Site.Lost && c.stillPlays(ctx, room) { // They may have sat down after the copy.
		return room, 0, errStillPlays
	}
	switch {
	case found && room.Number == 0: // Its hub was lost before it made a copy.
		return room, play.ReasonClosed, nil
	case found:
		return room, 0, nil
	}
	switch row, err := c.registry.Room(ctx, id); {
	case errors.Is(err, store.ErrNotFound) && c.hearsAll():
		return room, play.ReasonClosed, nil
	case errors.Is(err, store.ErrNotFound), err == nil && row.Number != 0:
		return room, 0, errAway
	default:
		return room, play.Reason(row.Ended), err
	}
}
