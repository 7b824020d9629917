package lobby

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// passedOver are the refusals after which quick play tries the next room.
var passedOver = []error{supervisor.ErrFull, supervisor.ErrPlaying, supervisor.ErrNoRoom, supervisor.ErrKicked}

func (s *session) quick(ctx context.Context, me presence, request proto.Quick) (any, error) {
	l := s.lobby
	release, err := s.takeTurn(ctx, me)
	if err != nil {
		return nil, err
	}
	defer release()
	// Players who ask at the same moment must meet, and not each open a room.
	releaseGame, err := l.takeTurn(ctx, "quick play of "+request.Game)
	if err != nil {
		return nil, err
	}
	defer releaseGame()
	for _, room := range bestRooms(l.rooms.Rooms(), request.Game) {
		seat, err := s.sit(ctx, me, room, Rooms.Admit)
		if !slices.ContainsFunc(passedOver, func(cause error) bool { return errors.Is(err, cause) }) {
			return seat, err
		}
	}
	return s.openAndSit(ctx, me, supervisor.Spec{
		Game: request.Game, Countdown: l.settings.Load().Countdown, Metadata: map[string]string{nameKey: "Quick play"},
	})
}

// bestRooms returns a game's open rooms, best first: company before none, a match
// yet to start before one under way, one that starts by itself, and more people.
func bestRooms(rooms []supervisor.Room, gameName string) []supervisor.Room {
	rooms = slices.DeleteFunc(rooms, func(room supervisor.Room) bool {
		line := listing(room)
		return room.Game != gameName || room.PID == 0 || room.Paused || !line.Joinable || line.Locked || line.Code != "" ||
			line.Players == 0 && !line.Automatic
	})
	merits := func(room supervisor.Room) []int {
		company := len(people(room)) - len(room.Spectators)
		return []int{min(company, 1), oneIf(room.Phase != play.Playing), oneIf(room.Countdown > 0), company}
	}
	slices.SortFunc(rooms, func(a, b supervisor.Room) int {
		return cmp.Or(slices.Compare(merits(b), merits(a)), a.Created.Compare(b.Created))
	})
	return rooms
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
