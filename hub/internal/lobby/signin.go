package lobby

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/sortie/sortie/hub/internal/account"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// loginLifetime counts from a login's last use, give or take renewAfter,
	// which spares the store a write for each player when a hub restarts.
	loginLifetime  = 30 * 24 * time.Hour
	renewAfter     = 24 * time.Hour
	maxGuestLogins = 200_000
)

var (
	errNoGuests = proto.Errorf(proto.CodeNoGuests, "this hub admits no guests: log in to an account")
	errBadToken = proto.Errorf(proto.CodeBadToken, "the login is unknown or has expired: log in again")
	// errBadLogin is the same for an unknown name as for a wrong password.
	errBadLogin = proto.Errorf(proto.CodeBadLogin, "the name or the password is wrong")
)

// Prune forgets the logins and bans that have run out, and the oldest guests
// past the limit.
func (l *Lobby) Prune(ctx context.Context) error {
	return l.store.Prune(ctx, time.Now(), maxGuestLogins)
}

func newLogin() (token string, _ store.Login) {
	token, hash := account.NewToken()
	return token, store.Login{TokenHash: hash, Expires: time.Now().Add(loginLifetime)}
}

func ending(why *proto.Error) store.Ending {
	return store.Ending{Code: string(why.Code), Text: why.Message}
}

// bye undoes ending.
func bye(why store.Ending) *proto.Error { return proto.Errorf(proto.Code(why.Code), "%s", why.Text) }

func (s *session) guest(ctx context.Context, _ presence, request proto.Guest) (any, error) {
	if !s.lobby.settings.Load().Guests {
		return nil, errNoGuests
	}
	player, err := s.newPlayer(ctx, request.Name)
	if err != nil {
		return nil, err
	}
	return s.addPlayer(ctx, player)
}

func (s *session) signUp(ctx context.Context, _ presence, request proto.Credentials) (any, error) {
	if !s.lobby.settings.Load().SignUps {
		return nil, proto.Errorf(proto.CodeNoSignUps, "this hub makes no new accounts")
	}
	if err := checkNewPassword(request.Password); err != nil {
		return nil, err
	}
	player, err := s.newPlayer(ctx, request.Name)
	if err != nil {
		return nil, err
	}
	player.Key = proto.FoldName(player.Name)
	if player.PasswordHash, err = s.hash(ctx, request.Password); err != nil {
		return nil, err
	}
	return s.addPlayer(ctx, player)
}

// newPlayer vets a name that no account may have, and counts one more player
// against the client's address.
func (s *session) newPlayer(ctx context.Context, name string) (player store.Player, err error) {
	if player.Name, err = proto.CleanName(name); err != nil {
		return player, invalid(err)
	}
	if taken, err := s.lobby.isAccount(ctx, player.Name); err != nil {
		return player, err
	} else if taken {
		return player, nameTaken(player.Name)
	}
	limit := s.lobby.settings.Load().NewPlayersPerAddress
	if !s.lobby.throttle.Take(s.andAddress("new players", limit, limit)...) {
		return player, proto.Errorf(proto.CodeRateLimited, "the hub takes %d new players a minute from one address: wait a moment", limit)
	}
	player.ID, player.Created = rand.Text(), time.Now()
	return player, nil
}

func (l *Lobby) isAccount(ctx context.Context, name string) (bool, error) {
	_, err := l.store.Account(ctx, proto.FoldName(name))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func nameTaken(name string) error {
	return proto.Errorf(proto.CodeNameTaken, "an account is called %s: log in with its password, or choose another name", name)
}

func (s *session) addPlayer(ctx context.Context, player store.Player) (any, error) {
	l := s.lobby
	l.gate.RLock()
	defer l.gate.RUnlock()
	if err := l.checkBans(ctx, player, s.conn.Remote().Addr()); err != nil {
		return nil, err
	}
	token, login := newLogin()
	if err := l.store.AddPlayer(ctx, player, login); errors.Is(err, store.ErrExists) {
		return nil, nameTaken(player.Name)
	} else if err != nil {
		return nil, err
	}
	return s.enter(ctx, arrival{player: player, names: []string{player.Name}}, token, "")
}

func (s *session) logIn(ctx context.Context, _ presence, request proto.Credentials) (any, error) {
	l, key := s.lobby, proto.FoldName(request.Name)
	player, err := l.store.Account(ctx, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if err := s.checkPassword(ctx, "account "+key, player.PasswordHash, request.Password, errBadLogin); err != nil {
		return nil, err
	}
	leave, err := l.passGate(ctx, player.ID)
	if err != nil {
		return nil, err
	}
	defer leave()
	// Hashing took a while. The store refuses the login if the password has changed.
	a := arrival{}
	if a.player, err = l.store.Account(ctx, key); err == nil {
		err = s.vet(ctx, &a)
	}
	token, login := newLogin()
	if err == nil {
		err = l.store.ReplaceLogin(ctx, player, player.PasswordHash, login, ending(errReplaced(player.Name)))
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, errBadLogin
	} else if err != nil {
		return nil, err
	}
	return s.enter(ctx, a, token, "")
}

func (s *session) resume(ctx context.Context, _ presence, request proto.Resume) (any, error) {
	l, now, hash := s.lobby, time.Now(), account.HashToken(request.Token)
	login, player, err := l.store.Login(ctx, hash, now)
	if err == nil { // That said whose turn to take. Only a reading inside the turn counts.
		var leave func()
		if leave, err = l.passGate(ctx, player.ID); err != nil {
			return nil, err
		}
		defer leave()
		login, player, err = l.store.Login(ctx, hash, now)
	}
	a := arrival{player: player, redial: request.Cursor != "", roomID: request.RoomID}
	if errors.Is(err, store.ErrNotFound) {
		return nil, errBadToken
	} else if err == nil {
		err = s.vet(ctx, &a)
	}
	switch {
	case err != nil:
		return nil, err
	case login.Ended.Code != "" && a.redial: // It missed the bye.
		return nil, bye(login.Ended)
	case login.Ended.Code != "":
		return nil, proto.Errorf(proto.CodeBadToken, "the login has ended: %s", login.Ended.Text)
	case player.Guest() && !l.settings.Load().Guests:
		return nil, errNoGuests
	}
	if login.Expires.Sub(now) < loginLifetime-renewAfter {
		if err := l.store.Renew(ctx, hash, now.Add(loginLifetime)); err != nil {
			s.log().Warn("cannot renew a login", "error", err)
		}
	}
	return s.enter(ctx, a, request.Token, request.Cursor)
}

// passGate takes the player's turn, and holds off kicks and bans.
func (l *Lobby) passGate(ctx context.Context, playerID string) (leave func(), err error) {
	release, err := l.takeTurn(ctx, playerID)
	if err != nil {
		return nil, err
	}
	l.gate.RLock()
	return func() {
		l.gate.RUnlock()
		release()
	}, nil
}

// vet refuses a known player who is banned, and fills in their mutes and names.
func (s *session) vet(ctx context.Context, a *arrival) (err error) {
	l := s.lobby
	if err := l.checkBans(ctx, a.player, s.conn.Remote().Addr()); err != nil {
		return err
	}
	if a.muted, err = l.store.Mutes(ctx, a.player.ID); err != nil || !a.player.Guest() {
		return err
	}
	// A guest keeps the name that their room knows them by, if they can.
	for _, name := range []string{l.places.Load().byID[a.player.ID].seat.Name, a.player.Name} {
		if name == "" {
			continue
		}
		if taken, err := l.isAccount(ctx, name); err != nil {
			return err
		} else if !taken {
			a.names = append(a.names, name)
		}
	}
	return nil
}

// enter logs the session in.
func (s *session) enter(ctx context.Context, a arrival, token, cursor string) (any, error) {
	l, inRooms := s.lobby, s.lobby.places.Load()
	a.reserved = func(key string) bool { return inRooms.byName[key] != "" && inRooms.byName[key] != a.player.ID }
	a.tokenHash = account.HashToken(token)
	known := l.logins.anyWithID(a.player.ID).state != stopped
	s.mu.Lock()
	me, fresh, err := l.logins.connect(s, a)
	if err != nil {
		s.mu.Unlock()
		return nil, err
	}
	l.chat.mute(me.inbox, me.muted)
	position := l.chat.start(me.inbox, cursor, fresh, time.Now().Add(-l.settings.Load().Grace))
	s.playerID, s.told = me.id, told{profile: me.revision, messages: position}
	s.mu.Unlock()

	s.conn.LoggedIn()
	// Those who come back after a restart were never said to have left.
	if !known && (!a.redial || l.chat.issued(cursor)) {
		l.announceJoined(me.name)
	}
	if a.roomID != "" && me.ended.RoomID != a.roomID {
		if _, open := l.findRoom(func(room supervisor.Room) bool { return room.ID == a.roomID }); !open {
			if why := l.rooms.WhyEnded(ctx, a.roomID); why != 0 {
				l.logins.change(me.id, func(p *presence) { p.ended = roomEnded(a.roomID, why) })
			}
		}
	}
	s.conn.Wake()
	s.log().Info("a player logged in", "address", s.conn.Remote(), "guest", me.guest)
	return l.loginReply(me, token, position), nil
}

func (l *Lobby) loginReply(me presence, token string, position uint64) proto.Login {
	held, _ := l.findRoom(func(room supervisor.Room) bool {
		return slices.ContainsFunc(room.Seats, func(seat supervisor.Seat) bool { return seat.ID == me.id })
	})
	return proto.Login{Profile: me.profile(), Token: token, Cursor: l.chat.cursor(position), Room: held.Number, Hub: l.settings.Load().Name}
}

// quit stops the login without waiting for the player's return. It keeps their seat.
func (s *session) quit(_ context.Context, me presence, _ none) (any, error) {
	s.lobby.logins.disconnect(s, me.id, quit)
	s.conn.LoggedOut()
	return nil, nil
}

func (s *session) logOut(ctx context.Context, me presence, _ none) (any, error) {
	release, err := s.takeTurn(ctx, me)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx = context.WithoutCancel(ctx)
	if err := s.lobby.store.EndLogin(ctx, me.id, ending(proto.Errorf(proto.CodeRevoked, "%s logged out", me.name))); err != nil {
		return nil, err
	}
	s.log().Info("a player logged out")
	s.lobby.logins.disconnect(s, me.id, revoke)
	s.conn.LoggedOut()
	_ = s.lobby.unseat(ctx, me.id, "", play.ReasonLeft) // A seat that cannot be reached expires.
	return nil, nil
}
