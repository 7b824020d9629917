package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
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

func guest(i int, expires time.Time) Login {
	return Login{TokenHash: []byte{0, byte(i)}, PlayerID: fmt.Sprint("p", i), Name: "Zoë'); DROP--", Expires: expires}
}

// TestSQLite runs the checks that any Store must pass.
func TestSQLite(t *testing.T) {
	for name, test := range map[string]func(*testing.T, Store){"logins": testLogins, "prune": testPrune, "results": testResults} {
		t.Run(name, func(t *testing.T) { test(t, open(t, filepath.Join(t.TempDir(), "odd ?#%41 name.db"))) })
	}
}

func testLogins(t *testing.T, s Store) {
	want := guest(1, noon)
	check(t, s.AddGuest(t.Context(), want))
	if got, err := s.Login(t.Context(), want.TokenHash, noon.Add(-time.Second)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := s.Login(t.Context(), want.TokenHash, noon); !errors.Is(err, ErrNotFound) {
		t.Errorf("expired: %v", err)
	}
	if _, err := s.Login(t.Context(), []byte{9}, time.Time{}); !errors.Is(err, ErrNotFound) {
		t.Errorf("unknown: %v", err)
	}
	check(t, s.Renew(t.Context(), want.TokenHash, noon.Add(time.Hour)))
	_, err := s.Login(t.Context(), want.TokenHash, noon)
	check(t, err)

	clash := guest(2, noon)
	clash.TokenHash = want.TokenHash
	if s.AddGuest(t.Context(), clash) == nil {
		t.Error("two logins share a token")
	}
	check(t, s.AddGuest(t.Context(), guest(2, noon))) // the failure left no player behind
}

func testPrune(t *testing.T, s Store) {
	for i := range 5 {
		check(t, s.AddGuest(t.Context(), guest(i, noon.Add(time.Duration(i)*time.Hour))))
	}
	for _, c := range []struct {
		keep int
		want string
	}{{10, "1234"}, {2, "34"}} {
		check(t, s.Prune(t.Context(), noon, c.keep))
		got := ""
		for i := range 5 {
			if _, err := s.Login(t.Context(), guest(i, noon).TokenHash, time.UnixMilli(0)); err == nil {
				got += fmt.Sprint(i)
			}
		}
		if got != c.want {
			t.Errorf("keeping %d left %q, want %q", c.keep, got, c.want)
		}
	}
}

func testResults(t *testing.T, s Store) {
	first := Result{
		MatchID: "m1", RoomID: "r", Game: "g", Options: map[string]string{"a": "1"}, Steps: 60, Duration: time.Second, Ended: noon,
		Seats: []SeatResult{{0, "p0", "한", "won", 1 << 40}, {3, "p3", "b", "lost", -5}},
	}
	second := Result{MatchID: "m2", Ended: noon.Add(time.Minute)}
	var adding sync.WaitGroup
	for range 8 {
		adding.Go(func() {
			if err := errors.Join(s.AddResult(t.Context(), first), s.AddResult(t.Context(), second)); err != nil {
				t.Error(err)
			}
		})
	}
	adding.Wait()
	replayed := first
	replayed.Seats = []SeatResult{{Seat: 1}}
	check(t, s.AddResult(t.Context(), replayed))
	for limit, want := range map[int][]Result{1: {second}, 9: {second, first}} {
		if got, err := s.Results(t.Context(), limit); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("limit %d: got %+v, %v", limit, got, err)
		}
	}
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
	check(t, s.AddGuest(t.Context(), guest(1, noon)))
	check(t, s.Snapshot(t.Context(), filepath.Join(dir, "it's a copy")))
	_, err := open(t, filepath.Join(dir, "it's a copy")).Login(t.Context(), guest(1, noon).TokenHash, time.UnixMilli(0))
	check(t, err)
	if info, err := os.Stat(filepath.Join(dir, "hub.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the database: %v, %v", info, err)
	}
}
