package lobby

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// Player is somebody who is connected to the hub, has a seat, or both.
type Player struct {
	ID, Name string
	// State is "browsing", "seated", "ready", "playing", or "away" if their
	// room cannot hear them.
	State string
	// Address is empty if they are not connected to the hub.
	Address string
	// Room is 0 if they have no seat. RTT and Loss are the room's measure.
	Room int
	RTT  time.Duration
	Loss float64
}

// Players lists the players by room, and then by name.
func (l *Lobby) Players() []Player {
	players := map[string]Player{}
	for _, s := range l.sessions() {
		players[s.player.ID] = Player{ID: s.player.ID, Name: s.player.Name, State: "browsing", Address: s.conn.Remote().String()}
	}
	for _, room := range l.rooms.Rooms() {
		for _, seat := range room.Seats {
			state := "seated"
			switch {
			case seat.Presence != game.Present:
				state = "away"
			case room.Phase == play.Playing:
				state = "playing"
			case seat.Ready:
				state = "ready"
			}
			players[seat.ID] = Player{
				ID: seat.ID, Name: seat.Name, State: state, Address: players[seat.ID].Address,
				Room: room.Number, RTT: seat.RTT, Loss: seat.Loss,
			}
		}
	}
	return slices.SortedFunc(maps.Values(players), func(a, b Player) int {
		return cmp.Or(a.Room-b.Room, cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}
