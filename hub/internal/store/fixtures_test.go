package store

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/sortie/sortie/hub/internal/pgtest"
)

var writeSet = flag.String("write", "", "add postgres.sql to this set of fixtures; see scripts/fixtures")

// TestFixtures migrates each release's PostgreSQL database. It must then have
// the rows of that release's SQLite database, whose meaning scripts/fixtures checks.
func TestFixtures(t *testing.T) {
	t.Parallel()
	server := pgtest.New(t)
	sets, _ := filepath.Glob("../../../scripts/fixtures/testdata/*") // the pattern is well formed
	if *writeSet != "" {
		sets = []string{*writeSet}
		writeDump(t, *writeSet, server.Database(t))
	}
	if len(sets) == 0 {
		t.Fatal("there is no set")
	}
	for _, set := range sets {
		t.Run(filepath.Base(set), func(t *testing.T) {
			statements, err := os.ReadFile(filepath.Join(set, "postgres.sql"))
			check(t, err)
			url := server.Database(t)
			pgtest.Exec(t, url, string(statements))
			s, err := OpenPostgres(t.Context(), url, false, quiet)
			check(t, err)
			defer s.Close()
			same(t, "SQLite", dump(t, sqliteOf(t, set).reader), "PostgreSQL", dump(t, s.(postgresStore).reader))

			ann, err := s.Account(t.Context(), "ann")
			check(t, err)
			results, err := s.Results(t.Context(), Query{PlayerID: ann.ID, Limit: 10})
			if check(t, err); !ann.Admin || len(results) != 1 || results[0].Seats[0].Outcome != "won" {
				t.Errorf("Ann is %+v, with the results %+v", ann, results)
			}
			check(t, s.AddPlayer(t.Context(), account("new"), login(1, noon)))
		})
	}
}

func sqliteOf(t *testing.T, set string) *sqliteStore {
	data, err := os.ReadFile(filepath.Join(set, "data", "hub.db"))
	check(t, err)
	path := filepath.Join(t.TempDir(), "hub.db")
	check(t, os.WriteFile(path, data, 0o600))
	return open(t, path).(*sqliteStore)
}

func writeDump(t *testing.T, set, url string) {
	_, err := sqliteOf(t, set).CopyTo(t.Context(), url)
	check(t, err)
	cmd := exec.Command("pg_dump", "--inserts", "--no-owner", "--no-privileges", url)
	cmd.Stderr = os.Stderr
	text, err := cmd.Output()
	check(t, err)
	// What is left suits any version of the server, and needs no psql.
	text = regexp.MustCompile(`(?m)^(--.*|\\.*|SET .*|)\n`).ReplaceAll(text, nil)
	check(t, os.WriteFile(filepath.Join(set, "postgres.sql"), text, 0o644))
}
