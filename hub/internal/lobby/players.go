package lobby

import (
	"cmp"
	"context"
	"slices"
	"time"

	proto "github.com/sortie/sortie/protocol/lobby"
)

// Player is somebody who is logged in, is in a room, or both.
type Player struct {
	ID, Name string
	State    Activity
	// Address is empty if they are not connected to the hub.
	Address string
	// Room is 0 if they are in none. RTT and Loss are the room's measure.
	Room int
	RTT  time.Duration
	Loss float64
	// Guest and Admin are known only of those who are logged in.
	Guest, Admin bool
}

// Players lists the players by room, and then by name.
func (l *Lobby) Players() []Player {
	inRooms := newPlaces(l.rooms.Rooms()).byID // afresh, for the round trips
	var players []Player
	for _, p := range l.logins.find(func(*presence) bool { return true }) {
		players = append(players, describePlayer(&p, inRooms[p.id]))
		delete(inRooms, p.id)
	}
	for id, where := range inRooms {
		players = append(players, describePlayer(&presence{id: id, name: where.seat.Name}, where))
	}
	slices.SortFunc(players, func(a, b Player) int {
		return cmp.Or(a.Room-b.Room, cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return players
}

func describePlayer(p *presence, where place) Player {
	player := Player{
		ID: p.id, Name: p.name, State: where.activity(), Room: where.room, RTT: where.seat.RTT, Loss: where.seat.Loss,
		Guest: p.guest, Admin: p.isAdmin(),
	}
	if p.state == online {
		player.Address = p.address.String()
	} else if player.State == Browsing {
		player.State = Away
	}
	return player
}

func (s *session) who(_ context.Context, me presence, request proto.Who) (any, error) {
	page, total := s.lobby.logins.page(proto.FoldName(request.Name), proto.MaxPage)
	reply, inRooms := proto.Players{Total: total}, s.lobby.places.Load().byID
	for _, p := range page {
		player := describePlayer(&p, inRooms[p.id])
		if inRooms[p.id].private && !me.isAdmin() {
			player.Room = 0
		}
		reply.Players = append(reply.Players, proto.Player{
			Name: player.Name, State: string(player.State), Room: player.Room, Guest: player.Guest, Admin: player.Admin,
		})
	}
	return reply, nil
}
