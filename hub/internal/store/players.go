package store

import (
	"context"
	"database/sql"
	"time"
)

const playerColumns = `id, name, coalesce(name_key, ''), password_hash, admin, created_at`

func playerFields(p *Player) []any {
	return []any{&p.ID, &p.Name, &p.Key, &p.PasswordHash, &p.Admin, millis{&p.Created}}
}

func (s *sqlStore) AddPlayer(ctx context.Context, player Player, login Login) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		err := changeOne(ctx, tx, ErrExists, `
			INSERT INTO players (id, name, name_key, password_hash, admin, created_at)
			VALUES ($1, $2, nullif($3, ''), $4, $5, $6) ON CONFLICT (name_key) DO NOTHING`,
			player.ID, player.Name, player.Key, player.PasswordHash, player.Admin, player.Created.UnixMilli())
		if err != nil {
			return err
		}
		return addLogin(ctx, tx, player.ID, login)
	})
}

func (s *sqlStore) Account(ctx context.Context, key string) (Player, error) {
	return first(collect(ctx, s.reader, playerFields, `SELECT `+playerColumns+` FROM players WHERE name_key = $1`, key))
}

func (s *sqlStore) Accounts(ctx context.Context) ([]Player, error) {
	return collect(ctx, s.reader, playerFields, `SELECT `+playerColumns+` FROM players WHERE name_key IS NOT NULL ORDER BY name_key`)
}

func (s *sqlStore) SetAdmin(ctx context.Context, playerID string, admin bool) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return changeOne(ctx, tx, ErrNotFound, `UPDATE players SET admin = $1 WHERE id = $2`, admin, playerID)
	})
}

func (s *sqlStore) ResetPassword(ctx context.Context, playerID, hash string, why Ending) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := changeOne(ctx, tx, ErrNotFound, `UPDATE players SET password_hash = $1 WHERE id = $2`, hash, playerID); err != nil {
			return err
		}
		return endLogin(ctx, tx, playerID, why)
	})
}

func (s *sqlStore) DeletePlayer(ctx context.Context, playerID string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return changeOne(ctx, tx, ErrNotFound, `DELETE FROM players WHERE id = $1`, playerID)
	})
}

func (s *sqlStore) ReplaceLogin(ctx context.Context, player Player, newHash string, login Login, why Ending) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		err := changeOne(ctx, tx, ErrNotFound, `UPDATE players SET password_hash = $1 WHERE id = $2 AND password_hash = $3`,
			newHash, player.ID, player.PasswordHash)
		if err == nil {
			err = endLogin(ctx, tx, player.ID, why)
		}
		if err != nil {
			return err
		}
		return addLogin(ctx, tx, player.ID, login)
	})
}

func (s *sqlStore) EndLogin(ctx context.Context, playerID string, why Ending) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, lockPlayer, playerID); err != nil {
			return err
		}
		return endLogin(ctx, tx, playerID, why)
	})
}

// lockPlayer changes nothing, and makes other writers of the player wait.
const lockPlayer = `UPDATE players SET admin = admin WHERE id = $1`

func addLogin(ctx context.Context, tx *sql.Tx, playerID string, login Login) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO logins (token_hash, player_id, expires_at) VALUES ($1, $2, $3)`,
		login.TokenHash, playerID, login.Expires.UnixMilli())
	return err
}

// endedLogins is how many of a player's logins are remembered before one more ends.
const endedLogins = 4

func endLogin(ctx context.Context, tx *sql.Tx, playerID string, why Ending) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM logins WHERE player_id = $1 AND end_code <> '' AND token_hash NOT IN (
			SELECT token_hash FROM logins WHERE player_id = $1 AND end_code <> '' ORDER BY expires_at DESC LIMIT $2)`,
		playerID, endedLogins)
	if err == nil {
		_, err = tx.ExecContext(ctx, `UPDATE logins SET end_code = $1, end_text = $2 WHERE player_id = $3 AND end_code = ''`,
			why.Code, why.Text, playerID)
	}
	return err
}

func (s *sqlStore) Login(ctx context.Context, tokenHash []byte, now time.Time) (Login, Player, error) {
	type row struct {
		login  Login
		player Player
	}
	found, err := first(collect(ctx, s.reader, func(r *row) []any {
		return append(playerFields(&r.player), &r.login.TokenHash, millis{&r.login.Expires}, &r.login.Ended.Code, &r.login.Ended.Text)
	}, `SELECT `+playerColumns+`, token_hash, expires_at, end_code, end_text FROM logins JOIN players ON id = player_id
		WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now.UnixMilli()))
	return found.login, found.player, err
}

func (s *sqlStore) Renew(ctx context.Context, tokenHash []byte, expires time.Time) error {
	return s.exec(ctx, `UPDATE logins SET expires_at = $1 WHERE token_hash = $2`, expires.UnixMilli(), tokenHash)
}

func (s *sqlStore) Prune(ctx context.Context, now time.Time, keep int) error {
	for _, query := range []string{`DELETE FROM logins WHERE expires_at <= $1`, `DELETE FROM bans WHERE ends_at <= $1`} {
		if err := s.exec(ctx, query, now.UnixMilli()); err != nil {
			return err
		}
	}
	// NOT IN would take PostgreSQL quadratic time, once the list outgrows its memory.
	return s.exec(ctx, `
		DELETE FROM players WHERE id IN (SELECT id FROM players WHERE name_key IS NULL EXCEPT SELECT id FROM (
			SELECT id FROM logins JOIN players ON id = player_id WHERE name_key IS NULL ORDER BY expires_at DESC LIMIT $1) AS kept)`, keep)
}

func (s *sqlStore) Mutes(ctx context.Context, playerID string) ([]string, error) {
	return collect(ctx, s.reader, func(name *string) []any { return []any{name} },
		`SELECT name FROM mutes WHERE player_id = $1 ORDER BY name_key`, playerID)
}

func (s *sqlStore) SetMute(ctx context.Context, playerID, key, name string, muted bool) error {
	if !muted {
		return s.exec(ctx, `DELETE FROM mutes WHERE player_id = $1 AND name_key = $2`, playerID, key)
	}
	return s.exec(ctx, `INSERT INTO mutes (player_id, name_key, name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, playerID, key, name)
}
