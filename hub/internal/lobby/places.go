package lobby

import (
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// Activity is what a player is doing.
type Activity string

// The activities.
const (
	Browsing Activity = "browsing"
	Watching Activity = "watching"
	Seated   Activity = "seated"
	Ready    Activity = "ready"
	Playing  Activity = "playing"
	// Away is for one whom their room, or else the hub, cannot hear.
	Away Activity = "away"
)

// activityTransitions lists every move, each with the report from the player's
// room that causes it. Rooms own these facts, and their reports are merged or
// lost in a restart. So the hub keeps no activity of its own to go stale: it
// starts from Browsing, and takes the first move that applies until none does.
var activityTransitions = map[Activity][]struct {
	to   Activity
	when func(place) bool
}{
	Browsing: {
		{Watching, func(p place) bool { return p.room != 0 && p.seat.Seat == game.Spectator }},
		{Seated, func(p place) bool { return p.room != 0 }},
	},
	Seated: {
		{Away, func(p place) bool { return p.seat.Presence != game.Present }},
		{Playing, func(p place) bool { return p.phase == play.Playing }},
		{Ready, func(p place) bool { return p.seat.Ready }},
	},
}

// place is where a player is. The zero value is the lobby.
type place struct {
	room    int
	private bool
	phase   play.Phase
	seat    supervisor.Seat
	key     string // the seat's name, folded
}

func (p place) activity() Activity {
	state := Browsing
	for moved := true; moved; {
		moved = false
		for _, move := range activityTransitions[state] {
			if moved = move.when(p); moved {
				state = move.to
				break
			}
		}
	}
	return state
}

// places is an index of one reading of the rooms. It never changes.
type places struct {
	byID   map[string]place
	byName map[string]string     // players' ids, by folded name
	phases map[string]play.Phase // by room id
}

func newPlaces(rooms []supervisor.Room) *places { return new(places).next(rooms) }

// next indexes a later reading. Folding names is slow, so it keeps those it has.
func (before *places) next(rooms []supervisor.Room) *places {
	all := &places{
		byID: make(map[string]place, len(before.byID)), byName: make(map[string]string, len(before.byID)),
		phases: make(map[string]play.Phase, len(rooms)),
	}
	for _, room := range rooms {
		all.phases[room.ID] = room.Phase
		for _, seat := range people(room) {
			if _, sits := all.byID[seat.ID]; sits && room.Site.Lost { // which cannot hear that they have left
				continue
			}
			now := place{room: room.Number, private: room.Metadata[codeKey] != "", phase: room.Phase, seat: seat}
			if was := before.byID[seat.ID]; was.seat.Name == seat.Name {
				now.key = was.key
			} else {
				now.key = proto.FoldName(seat.Name)
			}
			all.byID[seat.ID], all.byName[now.key] = now, seat.ID
		}
	}
	return all
}

// people lists a room's players and spectators, and not its bots.
func people(room supervisor.Room) []supervisor.Seat {
	all := make([]supervisor.Seat, 0, len(room.Seats)+len(room.Spectators))
	for _, seat := range room.Seats {
		if !seat.Bot {
			all = append(all, seat)
		}
	}
	for _, spectator := range room.Spectators {
		all = append(all, supervisor.Seat{Seat: game.Spectator, Player: spectator})
	}
	return all
}

// holds reports whether a player sits in a room or watches it.
func holds(room supervisor.Room, playerID string) bool {
	for _, seat := range room.Seats {
		if seat.ID == playerID {
			return true
		}
	}
	for _, spectator := range room.Spectators {
		if spectator.ID == playerID {
			return true
		}
	}
	return false
}
