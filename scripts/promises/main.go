// Promises lists all that other people's programs and files may rely on, one
// fact to a line, and keeps the lists in the folder record. Its test fails when
// a recorded line no longer holds. Run as a program, it records what is new.
package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sortie/sortie/pkg/cli"
)

// kinds are the kinds of promise. Each has the file record/NAME.txt.
var kinds = []struct {
	name string
	list func(*source, *facts)
}{
	{"api", listAPI},
	{"commands", listCommands},
	{"config", listKeys("toml")},
	{"games", listGames},
	{"grpc", listGRPC},
	{"http", listHTTP},
	{"json", listKeys("json")},
	{"metrics", listMetrics},
	{"migrations", listMigrations},
	{"msgpack", listKeys("msgpack")},
	{"saves", listSaves},
	{"words", listWords},
}

func main() {
	program := cli.Program{
		Name:     "promises",
		Summary:  "Records what has been added to the API, flags, keys, routes and messages. It removes no line.",
		Examples: []string{"make promises"},
	}
	program.Parse(&struct{}{})
	program.Exit(run())
}

func run() error {
	tree, err := findTree()
	if err != nil {
		return err
	}
	now, err := survey(tree.load(nil))
	if err != nil {
		return err
	}
	added, err := record(filepath.Join(tree.root, "scripts", "promises", "record"), now)
	for _, line := range added {
		fmt.Println("+", line)
	}
	return err
}

// survey returns the facts of each kind that hold in the source.
func survey(s *source) (map[string]*facts, error) {
	now := map[string]*facts{}
	for _, kind := range kinds {
		now[kind.name] = new(facts)
		kind.list(s, now[kind.name])
	}
	if len(s.faults) > 0 {
		return now, fmt.Errorf("the source cannot be surveyed:\n\t%s", strings.Join(s.faults, "\n\t"))
	}
	return now, nil
}
