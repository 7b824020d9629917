package lobby

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// codeLetters spell no word, and none is taken for a digit or another.
const codeLetters = "BCDFGHJKLMNPQRSTVWXZ"

func (s *session) create(ctx context.Context, me presence, request proto.Create) (_ any, err error) {
	spec := supervisor.Spec{Game: request.Game, Options: request.Options, Metadata: map[string]string{nameKey: strings.TrimSpace(request.Name)}}
	if request.Password != "" {
		if spec.Metadata[passwordKey], err = s.hash(ctx, request.Password); err != nil {
			return nil, err
		}
	}
	if request.Private {
		spec.Metadata[codeKey] = s.lobby.newCode()
	}
	release, err := s.takeTurn(ctx, me)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.openAndSit(ctx, me, spec)
}

func (l *Lobby) newCode() string {
	for {
		code := make([]byte, proto.JoinCodeLength)
		for i := range code {
			n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(codeLetters)))) // It never fails.
			code[i] = codeLetters[n.Int64()]
		}
		if _, used := l.findRoom(func(room supervisor.Room) bool { return RoomCode(room) == string(code) }); !used {
			return string(code)
		}
	}
}

// openAndSit opens a room within the player's limits. The caller has their turn.
func (s *session) openAndSit(ctx context.Context, me presence, spec supervisor.Spec) (any, error) {
	l, address := s.lobby, s.subscriber()
	if address != "" {
		release, err := l.takeTurn(ctx, "rooms from "+address)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	var own, local int
	for _, room := range l.rooms.Rooms() {
		if len(people(room)) == 0 { // it is about to go
			continue
		}
		if room.Metadata[creatorKey] == me.id {
			own++
		}
		if address != "" && room.Metadata[addressKey] == address {
			local++
		}
	}
	switch settings := l.settings.Load(); {
	case settings.RoomsPerPlayer == 0:
		return nil, proto.Errorf(proto.CodeLimit, "players open no rooms on this hub: join one of those listed")
	case own >= settings.RoomsPerPlayer:
		return nil, proto.Errorf(proto.CodeLimit, "you have opened as many rooms as one player may (%d), and they are still in use", own)
	case local >= settings.RoomsPerAddress:
		return nil, proto.Errorf(proto.CodeLimit, "players at your address have opened as many rooms as one address may (%d)", local)
	}
	spec.Metadata[creatorKey], spec.Metadata[addressKey] = me.id, address
	room, err := l.openRoom(ctx, spec)
	if err != nil {
		return nil, err
	}
	s.log().Info("a player opened a room", "room", room.Number, "name", RoomName(room), "game", room.Game)
	return s.sit(ctx, me, room, Rooms.Admit)
}

func (s *session) join(ctx context.Context, me presence, request proto.Join) (any, error) {
	room, err := s.wantedRoom(me, request)
	if err != nil {
		return nil, err
	}
	if hash := room.Metadata[passwordKey]; hash != "" && !holds(room, me.id) && !me.isAdmin() {
		if request.Password == "" {
			return nil, proto.Errorf(proto.CodeBadPassword, "the room needs a password")
		}
		err := s.checkPassword(ctx, "room "+room.ID, hash, request.Password, proto.Errorf(proto.CodeBadPassword, "that is not the room's password"))
		if err != nil {
			return nil, err
		}
	}
	release, err := s.takeTurn(ctx, me)
	if err != nil {
		return nil, err
	}
	defer release()
	if request.Watch {
		return s.sit(ctx, me, room, Rooms.Watch)
	}
	return s.sit(ctx, me, room, Rooms.Admit)
}

// wantedRoom hides a private room's number from all but its players and administrators.
func (s *session) wantedRoom(me presence, request proto.Join) (supervisor.Room, error) {
	l := s.lobby
	if request.Code == "" {
		room, found := l.findRoom(func(room supervisor.Room) bool { return room.Number == request.Room })
		if !found || RoomCode(room) != "" && !holds(room, me.id) && !me.isAdmin() {
			return room, noSuchRoom(request.Room)
		}
		return room, nil
	}
	limits := s.guessLimits("codes by " + me.id)
	if !l.throttle.Open(limits...) {
		return supervisor.Room{}, errTooManyGuesses
	}
	room, found := l.findRoom(func(room supervisor.Room) bool { return strings.EqualFold(RoomCode(room), request.Code) })
	if !found {
		l.throttle.Take(limits...)
		return room, proto.Errorf(proto.CodeNoSuchRoom, "no room has the code %s", strings.ToUpper(request.Code))
	}
	return room, nil
}

// admitter is [Rooms.Admit] or [Rooms.Watch].
type admitter func(Rooms, context.Context, string, supervisor.Player) (supervisor.Admission, error)

// sit asks a room for a place, and then gives up any other. The caller has the
// player's turn.
func (s *session) sit(ctx context.Context, me presence, room supervisor.Room, admit admitter) (any, error) {
	l := s.lobby
	ctx = context.WithoutCancel(ctx) // A connection that drops halfway must not leave two seats.
	admission, err := admit(l.rooms, ctx, room.ID, supervisor.Player{ID: me.id, Name: me.name})
	if err != nil {
		return nil, err
	}
	l.logins.change(me.id, func(p *presence) { p.roomID = room.ID })
	if err := l.unseat(ctx, me.id, room.ID, play.ReasonLeft); err != nil {
		s.log().Warn("cannot free an old seat, which will expire instead", "error", err)
	}
	s.log().Info("a player entered a room", "room", room.Number, "seat", admission.Seat)
	host, port := l.settings.Load().address(admission.Room)
	return proto.Seat{
		Room: listing(admission.Room), Host: host, Port: port,
		Seat: admission.Seat, Link: admission.Link, Key: admission.Key[:],
	}, nil
}

// unseat puts a player out of every room but one, which revokes their keys. The
// caller has the player's turn.
func (l *Lobby) unseat(ctx context.Context, playerID, except string, why play.Reason) (err error) {
	defer l.refresh()
	for _, room := range l.rooms.Rooms() {
		if room.ID != except && holds(room, playerID) {
			if _, failure := l.rooms.Remove(ctx, room.ID, playerID, why); failure != nil && !errors.Is(failure, supervisor.ErrNoRoom) {
				err = fmt.Errorf("room %d: %w", room.Number, failure)
			}
		}
	}
	return err
}

func (s *session) leave(ctx context.Context, me presence, request proto.Leave) (any, error) {
	release, err := s.takeTurn(ctx, me)
	if err != nil {
		return nil, err
	}
	defer release()
	l := s.lobby
	if me.roomID == request.RoomID {
		l.logins.change(me.id, func(p *presence) { p.roomID = "" })
	}
	if _, err := l.rooms.Remove(ctx, request.RoomID, me.id, play.ReasonLeft); err != nil && !errors.Is(err, supervisor.ErrNoRoom) {
		return nil, err
	}
	l.refresh()
	return nil, nil
}
