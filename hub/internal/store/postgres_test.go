package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sortie/sortie/hub/internal/pgtest"
)

var quiet = slog.New(slog.DiscardHandler)

func share(t *testing.T, url string) postgresStore {
	t.Helper()
	s, err := OpenPostgres(t.Context(), url, false, quiet)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s.(postgresStore)
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	for name, test := range storeTests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := server.Database(t)
			test(t, share(t, url), share(t, url))
		})
	}
	for name, test := range map[string]func(*testing.T, *pgtest.Server){
		"schemas agree": testSchemasAgree, "refusals": testRefusals, "copy": testCopy, "deadlock": testDeadlock, "lost lock": testLostLock,
		"hubs start together": testStartTogether, "leases": testLeases, "numbers": testNumbers, "swaps": testSwaps, "claims": testClaims,
		"vanished hub": testAVanishedHubHoldsNoLock, "writes in flight": testARoomIsReadAfterWritesInFlight,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, server)
		})
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), pgtest.Password) {
		t.Errorf("got %v, want %q and no password", err, want)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func newSQLite(t *testing.T) *sqliteStore {
	return open(t, filepath.Join(t.TempDir(), "hub.db")).(*sqliteStore)
}

// lines returns the sorted answers to queries of one column.
func lines(t *testing.T, db pool, queries ...string) (all []string) {
	t.Helper()
	for _, query := range queries {
		some, err := collect(t.Context(), db, func(line *string) []any { return []any{line} }, query)
		check(t, err)
		all = append(all, some...)
	}
	slices.Sort(all)
	return all
}

func same(t *testing.T, aName string, a []string, bName string, b []string) {
	t.Helper()
	for _, line := range slices.Concat(a, b) {
		if inA := slices.Contains(a, line); inA != slices.Contains(b, line) {
			t.Errorf("only %s has %s", map[bool]string{true: aName, false: bName}[inA], line)
		}
	}
	if len(a) != len(b) || len(a) == 0 {
		t.Errorf("%s has %d, and %s has %d", aName, len(a), bName, len(b))
	}
}

func testSchemasAgree(t *testing.T, server *pgtest.Server) {
	names := func(dialect string) (all []string) {
		entries, err := fs.ReadDir(migrations, "migrations/"+dialect)
		check(t, err)
		for _, entry := range entries {
			all = append(all, entry.Name())
		}
		return all
	}
	same(t, "SQLite", names("sqlite"), "PostgreSQL", names("postgres"))

	const liteTables = `(SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')) AS t`
	const pgTables = `(SELECT oid, relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname !~ '^(sortie_version$|cluster_)') AS t`
	lite, pg := newSQLite(t).reader, share(t, server.Database(t)).reader
	same(t, "SQLite", lines(t, lite,
		`SELECT format('column %s.%s %s required=%d default=%s', t.name, c.name, c.type, c."notnull" OR c.pk, c.dflt_value)
		FROM `+liteTables+`, pragma_table_info(t.name) AS c`,
		`SELECT format('index %s (%s) unique=%d partial=%d', t.name,
			(SELECT group_concat(name, ',' ORDER BY seqno) FROM pragma_index_info(i.name)), i."unique", i.partial)
		FROM `+liteTables+`, pragma_index_list(t.name) AS i WHERE t.name <> 'health'`,
		`SELECT format('reference %s.%s to %s cascade=%d', t.name, f."from", f."table", f.on_delete = 'CASCADE')
		FROM `+liteTables+`, pragma_foreign_key_list(t.name) AS f`,
	), "PostgreSQL", lines(t, pg,
		`SELECT format('column %s.%s %s required=%s default=%s', relname, attname,
			CASE format_type(atttypid, NULL) || coalesce(collname, '') WHEN 'bigint' THEN 'INTEGER' WHEN 'boolean' THEN 'INTEGER'
				WHEN 'textC' THEN 'TEXT' WHEN 'bytea' THEN 'BLOB' ELSE 'of an unfit type or collation' END,
			attnotnull::int, replace(pg_get_expr(adbin, adrelid), '::text', ''))
		FROM `+pgTables+` JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
		LEFT JOIN pg_collation AS c ON c.oid = attcollation LEFT JOIN pg_attrdef ON adrelid = t.oid AND adnum = attnum`,
		`SELECT format('index %s (%s) unique=%s partial=%s', relname,
			(SELECT string_agg(pg_get_indexdef(indexrelid, n, true), ',' ORDER BY n) FROM generate_series(1, indnatts) AS n),
			indisunique::int, (indpred IS NOT NULL)::int)
		FROM `+pgTables+` JOIN pg_index ON indrelid = t.oid WHERE relname <> 'health'`,
		`SELECT format('reference %s.%s to %s cascade=%s', relname, attname, confrelid::regclass, (confdeltype = 'c')::int)
		FROM `+pgTables+` JOIN pg_constraint ON conrelid = t.oid AND contype = 'f' JOIN pg_attribute ON attrelid = t.oid AND attnum = ANY (conkey)`,
	))
	same(t, "the schema", lines(t, lite, `SELECT name FROM `+liteTables+` WHERE name <> 'health'`), "the list to copy", tables)
}

func testRefusals(t *testing.T, server *pgtest.Server) {
	taken, newer := server.Database(t), server.Database(t)
	share(t, taken)
	pgtest.Exec(t, newer, `CREATE TABLE sortie_version (version_id BIGINT); INSERT INTO sortie_version VALUES (999)`)
	var trying sync.WaitGroup
	source := newSQLite(t)
	for url, want := range map[string]string{
		newer:                                         "newer Sortie (schema 999",
		server.Database(t, "ENCODING 'LATIN1'"):       "encoding is LATIN1",
		strings.Replace(taken, "@", "-not@", 1):       "password authentication failed",
		strings.Replace(taken, "/test", "/absent", 1): "does not exist",
		taken + "&connect_timeout=soon":               "invalid connect_timeout",
	} {
		trying.Go(func() {
			_, err := OpenPostgres(t.Context(), url, true, quiet)
			failsWith(t, err, want)
		})
		if url != newer { // The two would meet at its lock.
			trying.Go(func() {
				_, err := source.CopyTo(t.Context(), url)
				failsWith(t, err, want)
			})
		}
	}
	_, err := source.CopyTo(t.Context(), taken)
	failsWith(t, err, "another hub is using it")
	trying.Wait()
	_, err = source.CopyTo(t.Context(), newer)
	failsWith(t, err, "newer Sortie")
	pgtest.Exec(t, newer, `DO $$ BEGIN
		ASSERT (SELECT count(*) FROM pg_tables WHERE schemaname = 'public') = 1 AND (SELECT count(*) FROM sortie_version) = 1;
	END $$`)
}

// dump returns every row, in a form that both databases share.
func dump(t *testing.T, db pool) (all []string) {
	t.Helper()
	for _, table := range tables {
		rows, err := db.QueryContext(t.Context(), `SELECT * FROM `+table)
		check(t, err)
		names, err := rows.Columns()
		check(t, err)
		for rows.Next() {
			values, fields, row := make([]any, len(names)), make([]any, len(names)), map[string]any{}
			for i := range fields {
				fields[i] = &values[i]
			}
			check(t, rows.Scan(fields...))
			for i, value := range values {
				if truth, isBool := value.(bool); isBool {
					value = oneIf(truth)
				}
				row[names[i]] = value
			}
			all = append(all, fmt.Sprintf("%s %#v", table, row))
		}
		check(t, errors.Join(rows.Err(), rows.Close()))
	}
	return all
}

func testCopy(t *testing.T, server *pgtest.Server) {
	source, url := newSQLite(t), server.Database(t)
	testRatings(t, source, source)
	check(t, source.SetAdmin(t.Context(), "a", true))
	check(t, source.SetMute(t.Context(), "a", "zoë", "Zoë'); DROP--", true))
	check(t, source.AddBan(t.Context(), Ban{Target: "v4", Key: "v4", Addresses: netip.MustParsePrefix("192.0.2.64/26")}))
	check(t, source.exec(t.Context(), `
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
		INSERT INTO players (id, name, password_hash, admin, created_at) SELECT 'g' || i, 'G', '', 0, i FROM n`, postgresBatch))

	// The last table fails, and the others' rows go with it.
	check(t, share(t, url).Close())
	target, err := newPostgres(url) // which takes no lock, as a hub would
	check(t, err)
	defer target.Close()
	target.server.beginSession()
	pgtest.Exec(t, url, `ALTER TABLE standings ADD CONSTRAINT broken CHECK (FALSE)`)
	_, err = source.CopyTo(t.Context(), url)
	failsWith(t, err, "the table standings")
	if left := dump(t, target.reader); len(left) > 0 {
		t.Fatalf("a failed copy left %d rows", len(left))
	}
	pgtest.Exec(t, url, `ALTER TABLE standings DROP CONSTRAINT broken`)

	rows, err := source.CopyTo(t.Context(), url)
	check(t, err)
	if rows["players"] != postgresBatch+3 || slices.Contains(slices.Collect(maps.Values(rows)), 0) {
		t.Errorf("copied %v", rows)
	}
	_, err = newSQLite(t).CopyTo(t.Context(), url)
	failsWith(t, err, "holds data already")
	same(t, "the source", dump(t, source.reader), "the copy", dump(t, target.reader))

	path := filepath.Join(t.TempDir(), "snapshot")
	check(t, target.Snapshot(t.Context(), path))
	same(t, "the source", dump(t, source.reader), "the copy's snapshot", dump(t, open(t, path).(*sqliteStore).reader))
}

func testDeadlock(t *testing.T, server *pgtest.Server) {
	url := server.Database(t) + "&deadlock_timeout=10"
	s := share(t, url)
	addAccounts(t, s, "a", "b")
	var locked sync.WaitGroup
	locked.Add(2)
	race(t, s, share(t, url), 2, nil, func(s Store, i int) error {
		meet := sync.OnceFunc(func() { locked.Done(); locked.Wait() })
		return s.(postgresStore).write(t.Context(), func(ctx context.Context, tx *sql.Tx) error {
			_, first := tx.ExecContext(ctx, lockPlayer, "ab"[i:i+1])
			meet()
			_, second := tx.ExecContext(ctx, lockPlayer, "ba"[i:i+1])
			return errors.Join(first, second)
		})
	})
}

// A hub stays out while a copy has the lock, and returns when that is done.
func testLostLock(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	s := share(t, url)
	rival, err := sql.Open("pgx", url)
	check(t, err)
	defer rival.Close()
	_, err = rival.ExecContext(t.Context(), fmt.Sprintf(`SELECT pg_terminate_backend(pid), pg_advisory_lock(%d)
		FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'sortie lock'`, hubLock))
	check(t, err)
	eventually(t, "the store names its rival", func() bool { return strings.Contains(fmt.Sprint(s.Health(t.Context())), "another hub") })
	if err := s.AddPlayer(t.Context(), guest(1), login(1, noon)); !errors.Is(err, ErrUnavailable) {
		t.Errorf("a write without the lock: %v", err)
	}
	check(t, rival.Close())
	eventually(t, "the store is well", func() bool { return s.Health(t.Context()) == nil })
	check(t, s.AddPlayer(t.Context(), guest(1), login(1, noon)))
}
