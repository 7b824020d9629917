package lobby

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
)

const (
	// loginLifetime counts from a login's last use, give or take renewAfter,
	// which spares the store a write for each player when a hub restarts.
	loginLifetime  = 30 * 24 * time.Hour
	renewAfter     = 24 * time.Hour
	maxGuestLogins = 200_000
)

// PruneLogins forgets the expired logins, and the oldest guests past the limit.
func (l *Lobby) PruneLogins(ctx context.Context) error {
	return l.store.Prune(ctx, time.Now(), maxGuestLogins)
}

func (s *session) guest(ctx context.Context, request proto.Guest) (any, *proto.Error) {
	token := rand.Text()
	login := store.Login{
		TokenHash: hashToken(token), PlayerID: rand.Text(), Name: strings.TrimSpace(request.Name),
		Expires: time.Now().Add(loginLifetime),
	}
	if err := s.lobby.store.AddGuest(ctx, login); err != nil {
		s.log().Error("cannot store a login", "error", err)
		return nil, proto.Errorf(proto.CodeUnavailable, "the hub cannot save a new login at the moment; its disk may be full")
	}
	s.logIn(login, "")
	return proto.Login{Profile: proto.Profile{PlayerID: login.PlayerID, Name: login.Name, Guest: true}, Token: token, Cursor: "0"}, nil
}

func (s *session) resume(ctx context.Context, request proto.Resume) (any, *proto.Error) {
	now := time.Now()
	login, err := s.lobby.store.Login(ctx, hashToken(request.Token), now)
	if errors.Is(err, store.ErrNotFound) {
		return nil, proto.Errorf(proto.CodeBadToken, "the login is unknown or has expired")
	}
	if err != nil {
		s.log().Error("cannot read a login", "error", err)
		return nil, proto.Errorf(proto.CodeUnavailable, "the hub cannot read its logins at the moment")
	}
	if login.Expires.Sub(now) < loginLifetime-renewAfter {
		if err := s.lobby.store.Renew(ctx, login.TokenHash, now.Add(loginLifetime)); err != nil {
			s.log().Warn("cannot renew a login", "error", err)
		}
	}
	s.logIn(login, request.RoomID)

	reply := proto.Login{Profile: proto.Profile{PlayerID: login.PlayerID, Name: login.Name, Guest: true}, Token: request.Token, Cursor: "0"}
	rooms := s.lobby.rooms.Rooms()
	for _, room := range rooms {
		if seatOf(room, login.PlayerID) != nil {
			reply.Room = room.Number
		}
	}
	if request.RoomID != "" && !slices.ContainsFunc(rooms, func(room supervisor.Room) bool { return room.ID == request.RoomID }) {
		s.conn.Push(encodeEvent(proto.IDRoomEnded, proto.RoomEnded{RoomID: request.RoomID, Reason: proto.EndedClosed}))
	}
	return reply, nil
}

// logIn makes this the player's one connection.
func (s *session) logIn(login store.Login, roomID string) {
	s.state, s.player, s.roomID = loggedIn, supervisor.Player{ID: login.PlayerID, Name: login.Name}, roomID
	s.conn.LoggedIn()
	s.lobby.mu.Lock()
	older := s.lobby.players[s.player.ID]
	s.lobby.players[s.player.ID] = s
	s.lobby.mu.Unlock()
	if older != nil {
		older.conn.Close(proto.Errorf(proto.CodeReplaced, "%s logged in from somewhere else", s.player.Name))
	}
	s.pushRooms()
	s.log().Info("a player logged in", "address", s.conn.Remote())
}

// hashToken needs no salt or stretching, as a token is 128 random bits.
func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
