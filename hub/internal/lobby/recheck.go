package lobby

import (
	"context"
	"errors"
	"time"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/wait"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// recheckPause spares a database to which every hub has just returned.
const recheckPause = 5 * time.Millisecond

// Recheck compares each login with the store, for a hub that may have missed orders.
func (l *Lobby) Recheck(ctx context.Context) error {
	for _, p := range l.logins.find(func(*presence) bool { return true }) {
		expelled, err := l.recheck(ctx, p.id)
		if err != nil {
			return err
		}
		if expelled && l.logins.anyWithID(p.id).state == stopped { // A later login keeps its seat.
			_ = l.unseatAll(ctx, []string{p.id}) // The hub that gave the order has reported any seat out of reach.
		}
		if !wait.Sleep(ctx, recheckPause) {
			return ctx.Err()
		}
	}
	return nil
}

// recheck takes only its rights from a login that the store lacks, as that may have lost its data.
func (l *Lobby) recheck(ctx context.Context, playerID string) (expelled bool, _ error) {
	leave, err := l.passGate(ctx, playerID)
	if err != nil {
		return false, err
	}
	defer leave()
	p := l.logins.withID(playerID)
	if p.state == stopped {
		return false, nil
	}
	login, player, err := l.store.Login(ctx, p.tokenHash, time.Now())
	if err == nil {
		err = l.checkBans(ctx, player, p.address.Addr())
	}
	if err == nil && login.Ended.Code != "" {
		err = bye(login.Ended)
	}
	if why, refused := errors.AsType[*proto.Error](err); refused {
		return l.logins.remove(playerID, why) && why.Code != proto.CodeReplaced, nil
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	if player.Admin != p.admin {
		l.logins.setAdmin(playerID, player.Admin)
	}
	return false, nil
}
