package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// nameKey holds a room's name in its metadata.
const nameKey = "name"

// refusalCodes lists the supervisor's errors whose text is fit for players.
var refusalCodes = map[error]proto.Code{
	supervisor.ErrNoRoom:     proto.CodeNoSuchRoom,
	supervisor.ErrNoGame:     proto.CodeNoSuchGame,
	supervisor.ErrBadOption:  proto.CodeBadOption,
	supervisor.ErrRoomLimit:  proto.CodeNoCapacity,
	supervisor.ErrNoPort:     proto.CodeNoCapacity,
	supervisor.ErrDraining:   proto.CodeDraining,
	supervisor.ErrFull:       proto.CodeRoomFull,
	supervisor.ErrPlaying:    proto.CodeRoomPlaying,
	supervisor.ErrClosed:     proto.CodeUnavailable,
	supervisor.ErrNotRunning: proto.CodeUnavailable,
}

// RoomName returns the name that a room was given.
func RoomName(room supervisor.Room) string {
	return cmp.Or(room.Metadata[nameKey], fmt.Sprint("Room ", room.Number))
}

// OpenRoom starts a room with nobody in it.
func (l *Lobby) OpenRoom(ctx context.Context, name string, spec supervisor.Spec) (supervisor.Room, error) {
	spec.Metadata = map[string]string{nameKey: name}
	room, err := l.rooms.Create(ctx, spec)
	if errors.Is(err, supervisor.ErrNoPort) && l.echo.close() {
		room, err = l.rooms.Create(ctx, spec)
	}
	l.refresh()
	return room, err
}

func (s *session) create(ctx context.Context, request proto.Create) (any, *proto.Error) {
	room, err := s.lobby.OpenRoom(ctx, strings.TrimSpace(request.Name), supervisor.Spec{Game: request.Game, Options: request.Options})
	if err != nil {
		return nil, s.refusal("start a room", err)
	}
	s.log().Info("a player opened a room", "room", room.Number, "name", RoomName(room), "game", room.Game)
	return s.sit(ctx, room)
}

func (s *session) join(ctx context.Context, request proto.Join) (any, *proto.Error) {
	room, exists := s.lobby.rooms.Room(request.Room)
	if !exists {
		return nil, proto.Errorf(proto.CodeNoSuchRoom, "there is no room %d", request.Room)
	}
	return s.sit(ctx, room)
}

// sit asks a room for a seat, and then gives up any other.
func (s *session) sit(ctx context.Context, room supervisor.Room) (any, *proto.Error) {
	l := s.lobby
	admission, err := l.rooms.Admit(ctx, room.ID, s.player)
	if err != nil {
		return nil, s.refusal("reach the room", err)
	}
	l.mu.Lock()
	s.roomID = room.ID
	settings := l.settings
	l.mu.Unlock()
	for _, other := range l.rooms.Rooms() {
		if other.ID != room.ID && seatOf(other, s.player.ID) != nil {
			if _, err := l.rooms.Remove(ctx, other.ID, s.player.ID, play.ReasonLeft); err != nil && !errors.Is(err, supervisor.ErrNoRoom) {
				s.log().Warn("cannot free an old seat, which will expire instead", "room", other.Number, "error", err)
			}
		}
	}
	l.refresh()
	s.log().Info("a player took a seat", "room", room.Number, "seat", admission.Seat)
	return proto.Seat{
		Room: listing(admission.Room), Host: settings.Advertise, Port: settings.publicPort(room.Port),
		Seat: admission.Seat, Link: admission.Link, Key: admission.Key[:],
	}, nil
}

func (s *session) leave(ctx context.Context, request proto.Leave) (any, *proto.Error) {
	s.lobby.mu.Lock()
	if s.roomID == request.RoomID {
		s.roomID = ""
	}
	s.lobby.mu.Unlock()
	_, err := s.lobby.rooms.Remove(ctx, request.RoomID, s.player.ID, play.ReasonLeft)
	if err != nil && !errors.Is(err, supervisor.ErrNoRoom) {
		return nil, s.refusal("reach the room", err)
	}
	s.lobby.refresh()
	return nil, nil
}

// refusal puts a supervisor's error to a player. One that is the hub's own
// fault may name its files, so only the log gets it.
func (s *session) refusal(action string, err error) *proto.Error {
	for cause, code := range refusalCodes {
		if errors.Is(err, cause) {
			return proto.Errorf(code, "%v", err)
		}
	}
	s.log().Error("a player's request failed", "action", action, "error", err)
	return proto.Errorf(proto.CodeUnavailable, "the hub could not %s; its log says why", action)
}

func seatOf(room supervisor.Room, playerID string) *supervisor.Seat {
	for i := range room.Seats {
		if room.Seats[i].ID == playerID {
			return &room.Seats[i]
		}
	}
	return nil
}

func listing(room supervisor.Room) proto.Room {
	return proto.Room{
		Number: room.Number, ID: room.ID, Name: RoomName(room), Game: room.Game,
		Phase: string(cmp.Or(room.Phase, play.Empty)), Players: len(room.Seats), Seats: room.MaxSeats, Options: room.Options,
	}
}
