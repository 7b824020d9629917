package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"
)

// sqlStore holds the queries, in SQL that SQLite and PostgreSQL both take.
// Several hubs may write at once, with no more isolation than PostgreSQL's READ
// COMMITTED. So a transaction writes a row before it relies on it, and takes
// players' rows in order of id.
type sqlStore struct {
	reader, writer pool
	failing        atomic.Bool // the last write failed
}

// pool is some connections, and the PostgreSQL server that they lead to, if any.
type pool struct {
	*sql.DB
	server *server
}

func (p pool) run(ctx context.Context, operation func(context.Context) error) error {
	if p.server == nil {
		return operation(ctx)
	}
	return p.server.run(ctx, operation)
}

func transact(ctx context.Context, db *sql.DB, change func(context.Context, *sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// write runs one transaction, which may have to start again.
func (s *sqlStore) write(ctx context.Context, change func(context.Context, *sql.Tx) error) error {
	err := s.writer.run(ctx, func(ctx context.Context) error { return transact(ctx, s.writer.DB, change) })
	if ctx.Err() == nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrExists) {
		s.failing.Store(err != nil)
	}
	return err
}

func (s *sqlStore) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}

// changeOne runs a statement, and returns none if it touched no row.
func changeOne(ctx context.Context, tx *sql.Tx, none error, query string, args ...any) error {
	result, err := tx.ExecContext(ctx, query, args...)
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return none
}

// collect reads every row of a query. For each, fields says where its columns go.
func collect[T any](ctx context.Context, db pool, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	err = db.run(ctx, func(ctx context.Context) error {
		all, err = scanAll(ctx, db.DB, fields, query, args...)
		return err
	})
	return all, err
}

func scanAll[T any](ctx context.Context, db *sql.DB, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

func first[T any](all []T, err error) (item T, _ error) {
	if err != nil || len(all) == 0 {
		return item, cmp.Or(err, ErrNotFound)
	}
	return all[0], nil
}

// millis scans Unix milliseconds into a time. The value never leaves that zero.
type millis struct{ into *time.Time }

const never = math.MaxInt64

func (m millis) Scan(value any) error {
	n, isInteger := value.(int64)
	if !isInteger {
		return fmt.Errorf("a time is stored as %T", value)
	}
	if n != never {
		*m.into = time.UnixMilli(n)
	}
	return nil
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
