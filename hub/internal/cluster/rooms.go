package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// routeTimeout is how long a call waits for a room that is moving, or for a hub
// that is restarting.
const routeTimeout = 3 * time.Second

// Games lists this hub's own, since all hubs should have the same.
func (c *Cluster) Games(ctx context.Context) ([]game.Info, error) { return c.local.Games(ctx) }

// Changed is signalled when a room of any hub changes. It is for one consumer.
func (c *Cluster) Changed() <-chan struct{} { return c.changed }

// ownRooms leaves out the copies that may never run here.
func (c *Cluster) ownRooms() []supervisor.Room {
	return slices.DeleteFunc(c.local.Rooms(), func(room supervisor.Room) bool { return room.Transit == supervisor.Arriving })
}

// Rooms lists the rooms of all hubs in order of number, each at its latest epoch.
func (c *Cluster) Rooms() []supervisor.Room { return c.roomsWith(c.ownRooms(), nil) }

// roomsWith takes some hubs' rooms from fresh, in place of their feeds.
func (c *Cluster) roomsWith(own []supervisor.Room, fresh map[string][]supervisor.Room) []supervisor.Room {
	c.mu.Lock()
	size := len(own)
	for _, p := range c.peers {
		size += len(p.rooms)
	}
	rooms, at := make([]supervisor.Room, 0, size), make(map[string]int, size)
	add := func(room supervisor.Room) {
		if i, seen := at[room.ID]; !seen && room.Number != 0 {
			rooms, at[room.ID] = append(rooms, room), len(rooms)
		} else if seen && room.Epoch > rooms[i].Epoch {
			rooms[i] = room
		}
	}
	for _, room := range own {
		add(room)
	}
	for id, p := range c.peers {
		listed, isFresh := fresh[id]
		for _, room := range listed {
			add(room)
		}
		if !isFresh {
			for _, room := range p.rooms {
				add(room)
			}
		}
	}
	c.mu.Unlock()
	slices.SortFunc(rooms, func(a, b supervisor.Room) int { return cmp.Compare(a.Number, b.Number) })
	return rooms
}

// find returns a room's copy of the latest epoch.
func (c *Cluster) find(id string) (latest supervisor.Room, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.local != nil {
		latest, found = c.local.Find(id)
		found = found && latest.Transit != supervisor.Arriving
	}
	for _, p := range c.peers {
		if room, has := p.rooms[id]; has && (!found || room.Epoch > latest.Epoch) {
			latest, found = room, true
		}
	}
	return latest, found
}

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
		if !errors.Is(err, supervisor.ErrMoved) || !sleep(patience, nudgePause) {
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

// incoming undoes outgoing, for a room of this hub's own.
func (c *Cluster) incoming(room supervisor.Room) supervisor.Room {
	if room.Site.HubID == c.id {
		room.Site = supervisor.Site{}
	}
	return room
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

// WhyEnded speaks only of a room that was killed or crashed. Any other may yet be
// playing where no hub sees it, and its players ask when it falls silent.
func (c *Cluster) WhyEnded(ctx context.Context, id string) play.Reason {
	if row, err := c.registry.Room(ctx, id); err == nil && play.Reason(row.Ended) != play.ReasonClosed {
		return play.Reason(row.Ended)
	}
	return 0
}

// RoomEnded takes the end of one of this hub's rooms. It does not block.
func (c *Cluster) RoomEnded(room supervisor.Room, why play.Reason) {
	c.feed.end(room, why)
	c.tellEnded(room, why)
	nudge(c.settleSoon)
}

// tellEnded keeps the end of a stale copy from the players of a later one.
func (c *Cluster) tellEnded(room supervisor.Room, why play.Reason) {
	if latest, found := c.find(room.ID); !found || latest.Epoch <= room.Epoch {
		c.lobby.RoomEnded(room, why)
	}
}

// Counts reports whether a result is to be stored. It is not if another hub went
// on from an earlier moment of the match.
func (c *Cluster) Counts(ctx context.Context, result supervisor.Result) (bool, error) {
	void, err := c.registry.TakenOver(ctx, result.RoomID, result.Epoch, result.Ended)
	if void {
		c.log.Warn("dropping the result of a room's copy that another hub replaced", "room_id", result.RoomID, "match", result.MatchID)
	}
	return !void, err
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
