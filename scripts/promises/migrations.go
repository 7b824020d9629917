package main

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"strings"
)

const migrationsFolder = "hub/internal/store/migrations/"

// listMigrations lists a digest of each migration, less its spacing and comments.
// A database runs each only once, so a change would reach only new databases.
func listMigrations(s *source, out *facts) {
	paths, _ := fs.Glob(os.DirFS(s.root), migrationsFolder+"*/*.sql") // the pattern is well formed
	for _, path := range paths {
		var words []string
		for line := range strings.Lines(s.read(path)) {
			statement, _, _ := strings.Cut(line, "--")
			words = append(words, strings.Fields(statement)...)
		}
		sum := sha256.Sum256([]byte(strings.Join(words, " ")))
		out.add("%s %x", strings.TrimPrefix(path, migrationsFolder), sum[:8])
	}
}
