package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/sortie/sortie/hub/internal/dburl"
)

const (
	// Readers and writers have this many connections each.
	postgresConnections = 8
	// versionTable is not goose's usual one, which another program may have.
	versionTable = "sortie_version"
	// allowPauses is for a transaction that waits for work elsewhere.
	allowPauses = `SET LOCAL idle_in_transaction_session_timeout = '10min'`
)

// postgresStore works only while its server has the hub's lock.
type postgresStore struct {
	*sqlStore
	server *server
}

// OpenPostgres opens a database, which other hubs may have too, and brings its
// schema up to date. It refuses one from a newer version, and leaves that as it
// was. No error or log line has the URL's password.
//
// A hub that is resuming earlier work gets its store even if the server does not answer.
func OpenPostgres(ctx context.Context, url string, resuming bool, log *slog.Logger) (Store, error) {
	s, err := newPostgres(url)
	if err != nil {
		return nil, err
	}
	if err := s.server.start(ctx, resuming, log); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("the database %s: %w", dburl.Redact(url), err)
	}
	return s, nil
}

// newPostgres connects to nothing yet.
func newPostgres(url string) (postgresStore, error) {
	if err := dburl.Check(url); err != nil {
		return postgresStore{}, fmt.Errorf("the database %w", err)
	}
	config, err := pgx.ParseConfig(url)
	if err != nil {
		text := err.Error() // It quotes the URL before it gives the cause.
		if end := strings.LastIndex(text, "`: "); end >= 0 {
			text = text[end+len("`: "):]
		}
		return postgresStore{}, fmt.Errorf("the database %s: %s", dburl.Redact(url), text)
	}
	config.RuntimeParams["application_name"] = "sortie"
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["default_transaction_isolation"] = "read committed"
	// A hub that vanishes in a transaction must let go of its rows before its lease
	// lapses, as another then claims them.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = milliseconds(answerTimeout)
	s := &server{config: config.Copy(), stop: func() {}}
	s.config.RuntimeParams["application_name"] = "sortie lock"
	s.config.RuntimeParams["idle_session_timeout"] = milliseconds(lockExpiry)
	s.config.RuntimeParams["lock_timeout"] = milliseconds(lockWait)
	s.reader, s.writer = stdlib.OpenDB(*config), stdlib.OpenDB(*config)
	s.reader.SetMaxOpenConns(postgresConnections)
	s.writer.SetMaxOpenConns(postgresConnections)
	return postgresStore{&sqlStore{reader: pool{s.reader, s}, writer: pool{s.writer, s}}, s}, nil
}

func milliseconds(d time.Duration) string { return fmt.Sprint(d.Milliseconds()) }

// migratePostgres waits for any other hub that is doing the same.
func migratePostgres(ctx context.Context, db *sql.DB) error {
	return transact(ctx, db, func(ctx context.Context, turn *sql.Tx) error {
		_, err := turn.ExecContext(ctx, allowPauses)
		if err == nil {
			_, err = turn.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, migrationLock)
		}
		if err != nil {
			return err
		}
		return migrateAlone(ctx, db)
	})
}

func migrateAlone(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations/postgres")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	var found int64
	versioned, err := hasTable(ctx, db, versionTable)
	if versioned {
		err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+versionTable).Scan(&found)
	}
	if err != nil {
		return err
	}
	return migrate(ctx, provider, found)
}

func hasTable(ctx context.Context, db *sql.DB, name string) (exists bool, err error) {
	err = db.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, name).Scan(&exists)
	return exists, err
}

func (s postgresStore) Health(ctx context.Context) error {
	if err := context.Cause(s.server.session()); err != nil {
		return err
	}
	return s.sqlStore.Health(ctx)
}

func (s postgresStore) Snapshot(ctx context.Context, path string) error {
	file, err := openSQLite(ctx, path)
	if err != nil {
		return err
	}
	_, err = s.copyInto(ctx, file.writer, 1)
	return errors.Join(err, file.Close())
}

// Close lets go of the lock last.
func (s postgresStore) Close() error {
	err := s.sqlStore.Close()
	s.server.stop()
	return err
}
