package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver
)

//go:embed migrations
var migrations embed.FS

const (
	sqliteReaders = 4
	sqliteWriting = "_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_pragma=journal_size_limit(8388608)"
	sqliteReading = "mode=ro&_pragma=busy_timeout(5000)"
)

// sqliteStore writes on one connection, so that writers queue here in order
// rather than poll for SQLite's lock. Readers never wait for it.
type sqliteStore struct{ *sqlStore }

// OpenSQLite opens or creates a database, and brings its schema up to date. It
// refuses one from a newer version, and leaves that as it was.
func OpenSQLite(ctx context.Context, path string) (Store, error) {
	s, err := openSQLite(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("the database %s: %w", path, err)
	}
	return s, nil
}

func openSQLite(ctx context.Context, path string) (_ *sqliteStore, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	source := func(query string) string { return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String() }
	s := &sqlStore{}
	if s.reader.DB, err = sql.Open("sqlite", source(sqliteReading)); err != nil {
		return nil, err
	}
	if s.writer.DB, err = sql.Open("sqlite", source(sqliteWriting)); err != nil {
		return nil, errors.Join(err, s.reader.Close())
	}
	defer func() {
		if err != nil {
			_ = s.Close()
		}
	}()
	s.reader.SetMaxOpenConns(sqliteReaders)
	s.reader.SetMaxIdleConns(sqliteReaders)
	s.writer.SetMaxOpenConns(1)

	files, err := fs.Sub(migrations, "migrations/sqlite")
	if err != nil {
		return nil, err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.writer.DB, files)
	if err != nil {
		return nil, err
	}
	found, err := sqliteVersion(ctx, s.reader.DB)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, provider, found); err != nil {
		return nil, err
	}
	return &sqliteStore{s}, nil
}

// migrate brings a schema up to date from the version found, unless that is newer.
func migrate(ctx context.Context, provider *goose.Provider, found int64) error {
	sources := provider.ListSources()
	if known := sources[len(sources)-1].Version; found > known {
		return fmt.Errorf("it is from a newer Sortie (schema %d, and this hubd knows %d), and was left as it is: "+
			"run the newer hubd, or restore a backup", found, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("updating its schema: %w", err)
	}
	return nil
}

// sqliteVersion reads the schema's version without writing, which goose cannot.
func sqliteVersion(ctx context.Context, db *sql.DB) (version int64, err error) {
	var versioned bool
	err = db.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&versioned)
	if err == nil && versioned {
		err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	}
	return version, err
}

func (s sqliteStore) Snapshot(ctx context.Context, path string) error {
	_, err := s.reader.ExecContext(ctx, `VACUUM INTO $1`, path)
	return err
}
