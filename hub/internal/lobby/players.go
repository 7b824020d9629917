package lobby

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/sortie/sortie/hub/internal/supervisor"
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

// Players lists all who are logged in or in one of the rooms, by room and then by name.
func (l *Lobby) Players(rooms []supervisor.Room) []Player {
	logins, _ := l.logins.page("", math.MaxInt)
	return describePlayers(logins, newPlaces(rooms).byID)
}

// OwnPlayers is [Lobby.Players] for one hub of a cluster, so that each player
// counts at one hub: where they are logged in, or else where their room is.
func (l *Lobby) OwnPlayers() []Player {
	rooms := l.rooms.Rooms()
	inRooms, logins := newPlaces(rooms).byID, l.logins.find(func(*presence) bool { return true })
	for _, room := range rooms {
		for _, seat := range people(room) {
			if p := l.logins.anyWithID(seat.ID); p.hub != "" || p.state == stopped && room.Site.HubID != "" {
				delete(inRooms, seat.ID)
			}
		}
	}
	return describePlayers(logins, inRooms)
}

func describePlayers(logins []presence, inRooms map[string]place) (players []Player) {
	for _, p := range logins {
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
