package lobby

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/sortie/sortie/hub/internal/account"
	"github.com/sortie/sortie/hub/internal/store"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// madePassword is the length of a password that the hub makes up: 60 random bits.
const madePassword = 12

func (l *Lobby) findAccount(ctx context.Context, name string) (store.Player, error) {
	player, err := l.store.Account(ctx, proto.FoldName(name))
	if errors.Is(err, store.ErrNotFound) {
		err = proto.Errorf(proto.CodeNoSuchPlayer, "there is no account called %s", name)
	}
	return player, err
}

// ResetPassword gives an account a random password, and puts out whoever is
// logged in to it.
func (l *Lobby) ResetPassword(ctx context.Context, name string) (player store.Player, password string, err error) {
	if player, err = l.findAccount(ctx, name); err != nil {
		return player, "", err
	}
	password = strings.ToLower(rand.Text()[:madePassword])
	var hash string
	if err := l.hasher.Do(ctx, func(turn account.Turn) { hash = turn.Hash(password) }); err != nil {
		return player, "", err
	}
	l.log.Info("resetting a password", "player", player.Name, "player_id", player.ID)
	why := proto.Errorf(proto.CodeRevoked, "the operator reset the account's password")
	return player, password, l.enact(ctx, expulsion(player.ID, why), func(ctx context.Context) error {
		return l.store.ResetPassword(ctx, player.ID, hash, ending(why))
	})
}

// SetAdmin makes an account an administrator, or an ordinary one again, at once.
func (l *Lobby) SetAdmin(ctx context.Context, name string, admin bool) (store.Player, error) {
	player, err := l.findAccount(ctx, name)
	if err != nil {
		return player, err
	}
	player.Admin = admin
	l.log.Info("changing an account's rights", "player", player.Name, "player_id", player.ID, "admin", admin)
	return player, l.enact(ctx, Order{PlayerIDs: []string{player.ID}, Admin: admin}, func(ctx context.Context) error {
		return l.store.SetAdmin(ctx, player.ID, admin)
	})
}

// DeleteAccount forgets an account, and frees its name.
func (l *Lobby) DeleteAccount(ctx context.Context, name string) (store.Player, error) {
	player, err := l.findAccount(ctx, name)
	if err != nil {
		return player, err
	}
	l.log.Info("deleting an account", "player", player.Name, "player_id", player.ID)
	why := proto.Errorf(proto.CodeRevoked, "the operator deleted the account")
	return player, l.enact(ctx, expulsion(player.ID, why), func(ctx context.Context) error {
		return l.store.DeletePlayer(ctx, player.ID)
	})
}
