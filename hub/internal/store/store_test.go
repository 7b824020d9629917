package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var noon = time.UnixMilli(1_800_000_000_000)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) Store {
	t.Helper()
	s, err := OpenSQLite(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func login(i int, expires time.Time) Login {
	return Login{TokenHash: []byte{0, byte(i)}, Expires: expires}
}

func guest(i int) Player {
	return Player{ID: fmt.Sprint("p", i), Name: "Zoë'); DROP--", Created: noon}
}

func account(name string) Player {
	return Player{ID: name, Name: strings.ToUpper(name), Key: name, PasswordHash: "hash", Created: noon}
}

// storeTests are the checks that any Store must pass. Each gets two of them on
// one database, as two hubs would have.
var storeTests = map[string]func(t *testing.T, s, other Store){
	"logins": testLogins, "prune": testPrune, "accounts": testAccounts, "one login": testOneLogin, "mutes": testMutes,
	"bans": testBans, "results": testResults, "scores": testScores, "ratings": testRatings,
}

func TestSQLite(t *testing.T) {
	for name, test := range storeTests {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "odd ?#%41 name.db")
			test(t, open(t, path), open(t, path))
		})
	}
}

// race runs n writers at once, half on each store, and counts those that succeed.
// The others must fail with lose.
func race(t *testing.T, s, other Store, n int, lose error, write func(s Store, i int) error) int {
	t.Helper()
	var writing sync.WaitGroup
	var won atomic.Int32
	for i := range n {
		writing.Go(func() {
			if err := write([]Store{s, other}[i%2], i); err == nil {
				won.Add(1)
			} else if !errors.Is(err, lose) {
				t.Error(err)
			}
		})
	}
	writing.Wait()
	return int(won.Load())
}

func TestRefusedDatabaseIsUntouched(t *testing.T) {
	newer, garbage := filepath.Join(t.TempDir(), "hub.db"), filepath.Join(t.TempDir(), "hub.db")
	check(t, open(t, newer).Close())
	db, err := sql.Open("sqlite", newer)
	check(t, err)
	_, err = db.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1); PRAGMA journal_mode = DELETE`)
	check(t, errors.Join(err, db.Close()))
	check(t, os.WriteFile(garbage, bytes.Repeat([]byte("no database "), 500), 0o600))

	for path, want := range map[string]string{newer: "newer Sortie (schema 999", garbage: "not a database"} {
		before, _ := os.ReadFile(path)
		if _, err := OpenSQLite(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q and the path", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestSnapshotHoldsWhatWasAcknowledged(t *testing.T) {
	dir := t.TempDir()
	s := open(t, filepath.Join(dir, "hub.db"))
	check(t, s.AddPlayer(t.Context(), guest(1), login(1, noon)))
	check(t, s.Snapshot(t.Context(), filepath.Join(dir, "it's a copy")))
	_, _, err := open(t, filepath.Join(dir, "it's a copy")).Login(t.Context(), login(1, noon).TokenHash, time.UnixMilli(0))
	check(t, err)
	if info, err := os.Stat(filepath.Join(dir, "hub.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the database: %v, %v", info, err)
	}
}
