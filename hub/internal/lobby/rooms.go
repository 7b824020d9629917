package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
	engine "github.com/sortie/sortie/pkg/room"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// The keys of a room's metadata, which outlasts the hub with the room.
const (
	nameKey     = "name"
	codeKey     = "code"      // set if the room is private
	passwordKey = "password"  // its hash
	creatorKey  = "creator"   // a player's id
	addressKey  = "address"   // the creator's, as limits count it
	midMatchKey = "mid_match" // set if the game seats newcomers during a match
)

// RoomName returns the name that a room was given.
func RoomName(room supervisor.Room) string {
	return cmp.Or(room.Metadata[nameKey], fmt.Sprint("Room ", room.Number))
}

// RoomCode returns a private room's join code, or "".
func RoomCode(room supervisor.Room) string { return room.Metadata[codeKey] }

// OpenPermanentRoom starts a room that stays when it is empty.
func (l *Lobby) OpenPermanentRoom(ctx context.Context, name, gameName string, options game.Options) error {
	_, err := l.openRoom(ctx, supervisor.Spec{
		Game: gameName, Options: options, Permanent: true, Countdown: l.settings.Load().Countdown,
		Metadata: map[string]string{nameKey: name},
	})
	return err
}

func (l *Lobby) openRoom(ctx context.Context, spec supervisor.Spec) (supervisor.Room, error) {
	if info, err := l.findGame(ctx, spec.Game); err == nil && info.JoinMidMatch { // Create has the better error.
		spec.Metadata[midMatchKey] = "yes"
	}
	room, err := l.rooms.Create(ctx, spec)
	if errors.Is(err, supervisor.ErrNoPort) && l.echo.close() {
		room, err = l.rooms.Create(ctx, spec)
	}
	l.refresh()
	return room, err
}

func (l *Lobby) findGame(ctx context.Context, name string) (game.Info, error) {
	games, err := l.rooms.Games(ctx)
	if i := slices.IndexFunc(games, func(info game.Info) bool { return info.Name == name }); i >= 0 {
		return games[i], nil
	}
	if err != nil { // it may be a game of the program that failed
		return game.Info{}, err
	}
	return game.Info{}, fmt.Errorf("%w as %q", supervisor.ErrNoGame, name)
}

func (l *Lobby) findRoom(match func(supervisor.Room) bool) (supervisor.Room, bool) {
	rooms := l.rooms.Rooms()
	if i := slices.IndexFunc(rooms, match); i >= 0 {
		return rooms[i], true
	}
	return supervisor.Room{}, false
}

func noSuchRoom(number int) error {
	return proto.Errorf(proto.CodeNoSuchRoom, "there is no room %d", number)
}

func listing(room supervisor.Room) proto.Room {
	vacancy := len(room.Seats) < room.MaxSeats || slices.ContainsFunc(room.Seats, func(seat supervisor.Seat) bool { return seat.Bot })
	return proto.Room{
		Number: room.Number, ID: room.ID, Name: RoomName(room), Game: room.Game,
		Phase: string(cmp.Or(room.Phase, play.Empty)), Players: len(room.Seats), Seats: room.MaxSeats, Options: room.Options,
		Joinable:   vacancy && (room.Phase != play.Playing || room.Metadata[midMatchKey] != ""),
		Watchable:  len(room.Seats) > 0 && len(room.Spectators) < engine.MaxSpectators,
		Spectators: len(room.Spectators), Locked: room.Metadata[passwordKey] != "", Automatic: room.Countdown > 0, Code: RoomCode(room),
	}
}

func (s *session) listRooms(context.Context, presence, none) (any, error) {
	return s.lobby.list.whole(), nil
}

func (s *session) games(ctx context.Context, _ presence, _ none) (any, error) {
	infos, err := s.lobby.rooms.Games(ctx)
	if err != nil { // the rooms that are open can still be joined
		s.log().Error("cannot list the games", "error", err)
	}
	list := proto.Games{Games: []proto.Game{}}
	for _, info := range infos {
		described := proto.Game{
			Name: info.Name, Title: info.Title, Summary: info.Summary, MinSeats: info.MinSeats, MaxSeats: info.MaxSeats,
			JoinMidMatch: info.JoinMidMatch, TurnBased: info.TurnBased, Competitive: info.Competitive,
		}
		for _, option := range info.Options {
			described.Options = append(described.Options, proto.Option{
				Key: option.Key, Label: option.Label, Help: option.Help, Default: option.Default,
				Choices: option.Choices, Min: option.Min, Max: option.Max,
			})
		}
		if err := described.Validate(); err != nil {
			s.log().Error("a game cannot be listed", "game", info.Name, "error", err)
			continue
		}
		list.Games = append(list.Games, described)
	}
	return list, nil
}
