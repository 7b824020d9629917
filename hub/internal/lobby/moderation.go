package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// Moderator is who gives an order. The zero value is the operator, who alone may
// act against an administrator.
type Moderator struct{ me presence }

func (m Moderator) isOperator() bool { return m.me.id == "" }

func (m Moderator) String() string { return cmp.Or(m.me.name, "the operator") }

// identify finds whoever has a name: at the hub, in a room, or as their account's.
// Of the first two it fills in only ID, Name and Admin.
func (l *Lobby) identify(ctx context.Context, name string) (store.Player, error) {
	key := proto.FoldName(name)
	if p := l.logins.withName(key); p.state != stopped {
		return store.Player{ID: p.id, Name: p.name, Admin: p.isAdmin()}, nil
	}
	player, err := l.store.Account(ctx, key)
	if !errors.Is(err, store.ErrNotFound) {
		return player, err
	}
	if inRooms := l.places.Load(); inRooms.byName[key] != "" {
		seat := inRooms.byID[inRooms.byName[key]].seat
		return store.Player{ID: seat.ID, Name: seat.Name}, nil
	}
	return player, proto.Errorf(proto.CodeNoSuchPlayer, "no account, and no guest who is here, is called %s", name)
}

// target is identify for an order against the player.
func (l *Lobby) target(ctx context.Context, by Moderator, name string) (store.Player, error) {
	player, err := l.identify(ctx, name)
	if err == nil && player.Admin && !by.isOperator() {
		err = proto.Errorf(proto.CodeForbidden, "%s is an administrator, whom only the operator can put out", player.Name)
	}
	return player, err
}

// expel makes a change in the store, which returns whom it affects. It then ends
// their logins, and revokes their seat keys.
func (l *Lobby) expel(ctx context.Context, why *proto.Error, change func(context.Context) ([]string, error)) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout) // An order is never half carried out.
	defer cancel()
	l.gate.Lock()
	ids, err := change(ctx)
	if err == nil {
		for _, id := range ids {
			l.logins.remove(id, why)
		}
	}
	l.gate.Unlock()
	if err != nil {
		return err
	}
	for _, id := range ids {
		release, failure := l.turns.take(ctx, id) // A join may be under way.
		if failure == nil {
			failure = l.unseat(ctx, id, "", play.ReasonKicked)
			release()
		}
		if failure != nil {
			err = fmt.Errorf("the player is off the hub, but may still have a seat, so kick them again: %w", failure)
		}
	}
	return err
}

// Announce speaks to everybody, past any mute.
func (l *Lobby) Announce(by Moderator, text string) error {
	if err := (proto.Say{Text: text}).Validate(); err != nil {
		return invalid(err)
	}
	l.broadcast(proto.Message{Kind: proto.KindOperator, From: by.me.name, Text: strings.TrimSpace(text)})
	return nil
}

// Kick ends a player's login and seat, and returns their name.
func (l *Lobby) Kick(ctx context.Context, by Moderator, request proto.Kick) (string, error) {
	if err := request.Validate(); err != nil {
		return "", invalid(err)
	}
	player, err := l.target(ctx, by, request.Name)
	if err != nil {
		return "", err
	}
	if _, inRoom := l.places.Load().byID[player.ID]; !inRoom && l.logins.withID(player.ID).state == stopped {
		return "", proto.Errorf(proto.CodeNoSuchPlayer, "%s is not here", player.Name)
	}
	why := proto.Errorf(proto.CodeKicked, "%s", strings.TrimSuffix(fmt.Sprintf("you were kicked by %s: %s", by, request.Reason), ": "))
	l.log.Info("kicking a player", "player", player.Name, "player_id", player.ID, "by", by.String(), "reason", request.Reason)
	return player.Name, l.expel(ctx, why, func(ctx context.Context) ([]string, error) {
		if err := l.store.EndLogin(ctx, player.ID, ending(why)); err != nil { // A full disk must not shield a pest.
			l.log.Warn("cannot revoke a kicked player's token", "player", player.Name, "error", err)
		}
		return []string{player.ID}, nil
	})
}

func (s *session) announce(_ context.Context, me presence, request proto.Say) (any, error) {
	return nil, s.lobby.Announce(Moderator{me}, request.Text)
}

func (s *session) kick(ctx context.Context, me presence, request proto.Kick) (any, error) {
	_, err := s.lobby.Kick(ctx, Moderator{me}, request)
	return nil, err
}

// control makes the handler that gives a room an order.
func control(order func(Rooms, context.Context, string) error) func(*session, context.Context, presence, proto.Control) (any, error) {
	return func(s *session, ctx context.Context, _ presence, request proto.Control) (any, error) {
		l := s.lobby
		room, found := l.findRoom(func(room supervisor.Room) bool { return room.Number == request.Room })
		if !found {
			return nil, noSuchRoom(request.Room)
		}
		defer l.refresh()
		s.log().Info("an administrator is starting or stopping a match", "room", room.Number, "phase", room.Phase)
		return nil, order(l.rooms, ctx, room.ID)
	}
}
