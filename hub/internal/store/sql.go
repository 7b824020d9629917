package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"
)

// sqlStore holds the queries, in SQL that SQLite and PostgreSQL both take.
type sqlStore struct {
	reader, writer *sql.DB
	failing        atomic.Bool // the last write failed
}

// write runs one transaction.
func (s *sqlStore) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err == nil {
		if err = change(tx); err == nil {
			err = tx.Commit()
		}
		_ = tx.Rollback()
	}
	if ctx.Err() == nil {
		s.failing.Store(err != nil)
	}
	return err
}

func (s *sqlStore) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}

func (s *sqlStore) AddGuest(ctx context.Context, login Login) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO players (id, name, guest) VALUES ($1, $2, TRUE)`, login.PlayerID, login.Name)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO logins (token_hash, player_id, expires_at) VALUES ($1, $2, $3)`,
			login.TokenHash, login.PlayerID, login.Expires.UnixMilli())
		return err
	})
}

func (s *sqlStore) Login(ctx context.Context, tokenHash []byte, now time.Time) (Login, error) {
	login := Login{TokenHash: tokenHash}
	var expires int64
	err := s.reader.QueryRowContext(ctx, `
		SELECT id, name, expires_at FROM logins JOIN players ON id = player_id
		WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now.UnixMilli()).Scan(&login.PlayerID, &login.Name, &expires)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	login.Expires = time.UnixMilli(expires)
	return login, err
}

func (s *sqlStore) Renew(ctx context.Context, tokenHash []byte, expires time.Time) error {
	return s.exec(ctx, `UPDATE logins SET expires_at = $1 WHERE token_hash = $2`, expires.UnixMilli(), tokenHash)
}

func (s *sqlStore) Prune(ctx context.Context, now time.Time, keep int) error {
	if err := s.exec(ctx, `DELETE FROM logins WHERE expires_at <= $1`, now.UnixMilli()); err != nil {
		return err
	}
	return s.exec(ctx, `
		DELETE FROM players WHERE guest AND id NOT IN (
			SELECT id FROM logins JOIN players ON id = player_id WHERE guest ORDER BY expires_at DESC LIMIT $1)`, keep)
}

func (s *sqlStore) AddResult(ctx context.Context, result Result) error {
	options, err := json.Marshal(result.Options)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		inserted, err := tx.ExecContext(ctx, `
			INSERT INTO matches (id, room_id, game, options, steps, duration_ms, ended_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING`,
			result.MatchID, result.RoomID, result.Game, string(options), result.Steps,
			result.Duration.Milliseconds(), result.Ended.UnixMilli())
		if err != nil {
			return err
		}
		if n, err := inserted.RowsAffected(); err != nil || n == 0 {
			return err
		}
		for _, seat := range result.Seats {
			_, err := tx.ExecContext(ctx, `
				INSERT INTO match_seats (match_id, seat, player_id, name, outcome, score) VALUES ($1, $2, $3, $4, $5, $6)`,
				result.MatchID, seat.Seat, seat.PlayerID, seat.Name, seat.Outcome, seat.Score)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *sqlStore) Results(ctx context.Context, limit int) ([]Result, error) {
	rows, err := s.reader.QueryContext(ctx, `
		SELECT id, room_id, game, options, steps, duration_ms, ended_at,
			coalesce(seat, -1), coalesce(player_id, ''), coalesce(name, ''), coalesce(outcome, ''), coalesce(score, 0)
		FROM (SELECT * FROM matches ORDER BY ended_at DESC, id LIMIT $1) AS latest
		LEFT JOIN match_seats ON match_id = id
		ORDER BY ended_at DESC, id, seat`, limit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var results []Result
	for rows.Next() {
		var (
			result          Result
			seat            SeatResult
			options         []byte
			duration, ended int64
		)
		err := rows.Scan(&result.MatchID, &result.RoomID, &result.Game, &options, &result.Steps, &duration, &ended,
			&seat.Seat, &seat.PlayerID, &seat.Name, &seat.Outcome, &seat.Score)
		if err != nil {
			return nil, err
		}
		if len(results) == 0 || results[len(results)-1].MatchID != result.MatchID {
			if err := json.Unmarshal(options, &result.Options); err != nil {
				return nil, err
			}
			result.Duration, result.Ended = time.Duration(duration)*time.Millisecond, time.UnixMilli(ended)
			results = append(results, result)
		}
		if last := &results[len(results)-1]; seat.Seat >= 0 {
			last.Seats = append(last.Seats, seat)
		}
	}
	return results, rows.Err()
}

// healthRows is how many rows Health writes: enough to need as much room as any
// other write, so that it does not pass where they would fail.
const healthRows = 4096

func (s *sqlStore) Health(ctx context.Context) error {
	if !s.failing.Load() {
		return nil
	}
	return s.exec(ctx, `
		WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < $1)
		INSERT INTO health (id, checks) SELECT id, 1 FROM n WHERE TRUE
		ON CONFLICT (id) DO UPDATE SET checks = health.checks + 1`, healthRows)
}

// Close closes the writer last, which lets it fold the log into the database.
func (s *sqlStore) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }
