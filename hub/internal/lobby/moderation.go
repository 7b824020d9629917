package lobby

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	if p := l.logins.anyWithName(key); p.state != stopped {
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

// enact makes a change in the store, and then has every hub carry out the order
// that follows from it. Players who are expelled also lose their seat keys.
func (l *Lobby) enact(ctx context.Context, order Order, change func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout) // An order is never half carried out.
	defer cancel()
	var expelled []string
	l.gate.Lock()
	err := change(ctx)
	if err == nil {
		expelled = l.obey(order)
	}
	l.gate.Unlock()
	if err != nil {
		return err
	}
	if err = l.cluster.Order(ctx, order); err != nil {
		err = proto.Errorf(proto.CodeUnavailable, "it is stored, but may not have reached every hub, so do it again: %v", err)
	}
	if order.Expel != nil {
		expelled = slices.Compact(slices.Concat(order.PlayerIDs, expelled))
	}
	return cmp.Or(l.unseatAll(ctx, expelled), err)
}

func (l *Lobby) unseatAll(ctx context.Context, expelled []string) (err error) {
	for _, id := range expelled {
		release, failure := l.takeTurn(ctx, id) // A join may be under way.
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

func expulsion(playerID string, why *proto.Error) Order {
	return Order{PlayerIDs: []string{playerID}, Expel: why}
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
	if _, inRoom := l.places.Load().byID[player.ID]; !inRoom && l.logins.anyWithID(player.ID).state == stopped {
		return "", proto.Errorf(proto.CodeNoSuchPlayer, "%s is not here", player.Name)
	}
	why := proto.Errorf(proto.CodeKicked, "%s", strings.TrimSuffix(fmt.Sprintf("you were kicked by %s: %s", by, request.Reason), ": "))
	l.log.Info("kicking a player", "player", player.Name, "player_id", player.ID, "by", by.String(), "reason", request.Reason)
	return player.Name, l.enact(ctx, expulsion(player.ID, why), func(ctx context.Context) error {
		if err := l.store.EndLogin(ctx, player.ID, ending(why)); err != nil { // A full disk must not shield a pest.
			l.log.Warn("cannot revoke a kicked player's token", "player", player.Name, "error", err)
		}
		return nil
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
