package lobby

import (
	"context"
	"crypto/subtle"
	"errors"
	"unicode/utf8"

	"github.com/sortie/sortie/hub/internal/account"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/throttle"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// guessers is how many addresses' worth of wrong guesses one account or room
// takes. It is above 1 so that one stranger cannot lock its owner out.
const guessers = 10

var errTooManyGuesses = proto.Errorf(proto.CodeRateLimited, "too many wrong tries: wait a minute")

func checkNewPassword(password string) error {
	if utf8.RuneCountInString(password) < proto.MinPassword {
		return proto.Errorf(proto.CodeInvalid, "a password needs at least %d characters", proto.MinPassword)
	}
	return nil
}

func (s *session) hash(ctx context.Context, password string) (hash string, err error) {
	err = s.hashing(ctx, func(turn account.Turn) { hash = turn.Hash(password) })
	return hash, err
}

// hashing gives each address one place in the hasher's queue, so that no one of
// them can keep the others waiting.
func (s *session) hashing(ctx context.Context, work func(account.Turn)) error {
	if address := s.subscriber(); address != "" {
		release, err := s.lobby.takeTurn(ctx, "hash from "+address)
		if err != nil {
			return account.ErrBusy
		}
		defer release()
	}
	return s.lobby.hasher.Do(ctx, work)
}

// guessLimits are those on wrong guesses at one secret, which what names.
func (s *session) guessLimits(what string) []throttle.Limit {
	n := s.lobby.settings.Load().LoginFailures
	return s.andAddress("guesses", party*n, party*n,
		throttle.Limit{Key: "guesses here " + s.subscriber() + " at " + what, PerMinute: n, Burst: n},
		throttle.Limit{Key: "guesses at " + what, PerMinute: guessers * n, Burst: guessers * n})
}

// checkPassword returns wrong unless the password has that hash. Only failures
// count against the limits. They are counted inside the hash's turn, so guesses
// that queued together are not all tried.
func (s *session) checkPassword(ctx context.Context, what, hash, password string, wrong error) error {
	limits, table := s.guessLimits(what), &s.lobby.throttle
	var verdict error = errTooManyGuesses
	if !table.Open(limits...) {
		return verdict
	}
	err := s.hashing(ctx, func(turn account.Turn) {
		switch {
		case !table.Open(limits...):
		case turn.Matches(hash, password):
			verdict = nil
		default:
			table.Take(limits...)
			verdict = wrong
			// Not whose it was: people type their password where the name goes.
			s.lobby.log.Info("a wrong password was given", "address", s.conn.Remote(), "player", s.me().name)
		}
	})
	if err != nil {
		return err
	}
	return verdict
}

// changePassword also changes the token, of which a thief may have a copy.
func (s *session) changePassword(ctx context.Context, me presence, request proto.Password) (any, error) {
	l, wrong := s.lobby, proto.Errorf(proto.CodeBadLogin, "the old password is wrong")
	if err := checkNewPassword(request.New); err != nil {
		return nil, err
	}
	player, err := l.store.Account(ctx, me.key)
	if err == nil {
		err = s.checkPassword(ctx, "account "+me.key, player.PasswordHash, request.Old, wrong)
	}
	var hash string
	if err == nil {
		hash, err = s.hash(ctx, request.New)
	}
	if err != nil {
		return nil, err
	}
	leave, err := l.passGate(ctx, me.id)
	if err != nil {
		return nil, err
	}
	defer leave()
	if me = s.me(); me.state != online {
		return nil, errAnonymous
	}
	token, login := newLogin()
	err = l.store.ReplaceLogin(ctx, player, hash, login, ending(proto.Errorf(proto.CodeRevoked, "the account's password was changed")))
	if errors.Is(err, store.ErrNotFound) {
		return nil, wrong
	} else if err != nil {
		return nil, err
	}
	l.logins.change(me.id, func(p *presence) { p.tokenHash = login.TokenHash })
	s.log().Info("a player changed their password")
	return proto.Token{Token: token}, nil
}

func (s *session) claim(_ context.Context, me presence, request proto.Claim) (any, error) {
	secret := s.lobby.settings.Load().Secret // 128 random bits, which need no limit on guesses
	if secret == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(request.Secret)) != 1 {
		return nil, proto.Errorf(proto.CodeForbidden, "that is not this hub's secret")
	}
	return s.changeProfile(me, func(p *presence) { p.host = true })
}
