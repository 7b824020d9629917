package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/maze"
)

var checkout = sync.OnceValues(findTree)

var today = sync.OnceValues(func() (map[string]*facts, error) {
	tree, err := checkout()
	if err != nil {
		return nil, err
	}
	return survey(tree.load(nil))
})

func must[V any](value V, err error) func(*testing.T) V {
	return func(t *testing.T) V {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestPromisesHold(t *testing.T) {
	broken, added, err := compare("record", must(today())(t))
	if err != nil {
		t.Fatal(err)
	}
	if len(broken) > 0 {
		t.Error(errBroken(broken))
	}
	if len(added) > 0 {
		t.Errorf("these are new:\n\t%s\nIf each is meant to last, run `make promises` and commit the result.", strings.Join(added, "\n\t"))
	}
}

// change replaces text in the files whose paths start with in.
type change struct{ in, from, to string }

// changed reads the checkout as it would be after the changes.
func changed(t *testing.T, changes []change) *source {
	t.Helper()
	made := map[change]bool{}
	s := must(checkout())(t).load(func(path, text string) string {
		for _, c := range changes {
			if strings.HasPrefix(path, c.in) && strings.Contains(text, c.from) {
				text, made[c] = strings.ReplaceAll(text, c.from, c.to), true
			}
		}
		return text
	})
	t.Cleanup(func() {
		for _, c := range changes {
			if !made[c] {
				t.Errorf("%s no longer holds %q, so choose another change", c.in, c.from)
			}
		}
	})
	return s
}

// recorded returns a folder in which the facts are recorded.
func recorded(t *testing.T, now map[string]*facts) string {
	t.Helper()
	dir := t.TempDir()
	must(record(dir, now))(t)
	return dir
}

// smallMaze has lost a choice.
type smallMaze struct{ maze.Game }

func (m smallMaze) Info() game.Info {
	info := m.Game.Info()
	info.Options = slices.Clone(info.Options)
	info.Options[0].Choices = []string{"auto"}
	return info
}

func TestEachKindOfBreakIsFound(t *testing.T) {
	breaks := map[string]change{
		"api.txt: pkg/cli: func Usagef(":                  {"pkg/cli/", "Usagef", "usagef"},
		"api.txt: client/app: func Main(":                 {"client/app/", "func Main(", "func Main(_ int, "},
		"api.txt: pkg/netsim: field Line.Loss":            {"pkg/netsim/", "Duplication float64", "Duplication float32"},
		"api.txt: pkg/netsim: type Line is comparable":    {"pkg/netsim/", "type Line struct {", "type Line struct {\nMore []int"},
		"api.txt: pkg/netsim: method Line.Validate":       {"pkg/netsim/", "(l Line) Validate", "(l *Line) Validate"},
		"api.txt: pkg/game: type Bot interface":           {"pkg/game/", "type Bot interface {", "type Bot interface {\nRest()"},
		"api.txt: protocol/play: const KindRoster":        {"protocol/play/", "iota + 16", "iota + 17"},
		"api.txt: pkg/replay: const MaxSize":              {"pkg/replay/", "MaxSize = ", "MaxSize = -1 + "},
		"commands.txt: sortie --no-lan: switch":           {"client/app/", `name:"no-lan"`, `name:"quiet"`},
		"commands.txt: sortie-bot --rooms: default 1":     {"client/cmd/sortie-bot/", `default:"1"`, `default:"2"`},
		"commands.txt: sortie-bot: needs nothing":         {"client/cmd/sortie-bot/", `name:"json"`, `name:"json" required:""`},
		"commands.txt: hubd --max-rooms: variable":        {"hub/internal/config/", `toml:"max_rooms" `, `toml:"max_rooms" env:"-" `},
		"commands.txt: hubctl completion ARG1: may be":    {"hub/cmd/hubctl/", `enum:"bash,`, `enum:"`},
		"commands.txt: hubctl shutdown: needs":            {"hub/cmd/hubctl/", "\tShutdown ", "\tHalt "},
		"commands.txt: variable SORTIE_ROOM_PROGRAM":      {"", `"SORTIE_ROOM_PROGRAM"`, `"SORTIE_ROOM"`},
		`config.txt: config.Settings "hub_name"`:          {"hub/internal/config/", `toml:"hub_name"`, `toml:"title"`},
		`config.txt: settings.Settings "flashes"`:         {"client/internal/settings/", `toml:"flashes"`, `toml:"flash"`},
		`json.txt: admin.Status "uptime_s"`:               {"hub/internal/admin/", `json:"uptime_s"`, `json:"uptime"`},
		`json.txt: bots.Report "dropped"`:                 {"client/internal/bots/", `json:"dropped"`, `json:"dropped,omitempty"`},
		"json.txt: hubctl.backupCommand prints the key":   {"hub/cmd/hubctl/", `{"file": `, `{"path": `},
		"http.txt: GET /status returns":                   {"hub/internal/admin/", `"GET /status"`, `"GET /state"`},
		"http.txt: GET /readyz":                           {"hub/", `"GET /readyz"`, `"GET /ready"`},
		"http.txt: parameter follow":                      {"hub/", `FormValue("follow")`, `FormValue("tail")`},
		"metrics.txt: sortie_room_step gauge":             {"hub/internal/metrics/", `"room_step"`, `"room_steps"`},
		"metrics.txt: sortie_room_bytes_total label dir":  {"hub/internal/metrics/", `"direction"`, `"way"`},
		"migrations.txt: sqlite/001":                      {migrationsFolder + "sqlite/001", "banned_by", "author"},
		`msgpack.txt: lobby.Mute "undo"`:                  {"protocol/lobby/", `msgpack:"undo`, `msgpack:"off`},
		`msgpack.txt: play.Seat "ready"`:                  {"protocol/play/", `msgpack:"ready`, `msgpack:"set`},
		"grpc.txt: sortie.control.v1.Seat owner = 5 bool": {"protocol/control/", `owner\x18\x05 \x01(\b`, `owner\x18\x3f \x01(\b`},
		"grpc.txt: sortie.control.v1.Result steps":        {"protocol/control/", `steps\x18\x05 \x01(\r`, `steps\x18\x05 \x01(\x03`},
		"grpc.txt: sortie.control.v1.Room/Admit":          {"protocol/control/", `\x05Admit\x12`, `\x05Allow\x12`},
		"saves.txt: shooter.pilot value 28 is bossDamage": {"pkg/games/shooter/", "field(c, &p.bossDamage, 0, maxCount)", ""},
		"saves.txt: shooter store 15 is diver":            {"pkg/games/shooter/", "w.divers = addStore[diver](w)", ""},
		"words.txt: error code key_changed":               {"client/internal/text/", `"key_changed"`, `"new_key"`},
		"words.txt: room error code not_owner":            {"protocol/play/", `"not_owner"`, `"forbidden"`},
		"words.txt: hub message room_ended":               {"protocol/lobby/", `"room_ended"`, `"ended"`},
		"words.txt: hub request mute takes":               {"hub/internal/lobby/", "(*session).mute)", "(*session).say)"},
		"words.txt: text command JOIN":                    {"client/internal/text/", "JOIN N|CODE [password]", "JOIN N|CODE password"},
		"words.txt: text line HELD":                       {"client/internal/text/", `"HELD"`, `"KEPT"`},
		"words.txt: chat command /ignore":                 {"pkg/player/", `"mute ignore"`, `"mute"`},
		"games.txt: maze size: may be huge":               {"pkg/games/maze/", "", ""}, // see smallMaze
	}
	var changes []change
	for _, c := range breaks {
		changes = append(changes, c)
	}
	s := changed(t, changes)
	s.games = []game.Game{smallMaze{}}
	after, _ := survey(s) // Some callers no longer compile.

	dir := recorded(t, must(today())(t))
	broken, _, err := compare(dir, after)
	if err != nil {
		t.Fatal(err)
	}
	tried := map[string]bool{}
	for want, c := range breaks {
		kind, _, _ := strings.Cut(want, ".txt")
		tried[kind] = true
		if !slices.ContainsFunc(broken, func(line string) bool { return strings.HasPrefix(line, want) }) {
			t.Errorf("%q to %q in %s did not break %s", c.from, c.to, c.in, want)
		}
	}
	for _, kind := range kinds {
		if !tried[kind.name] {
			t.Errorf("nothing shows that %s.txt can fail", kind.name)
		}
	}

	if _, err := record(dir, after); err == nil || !strings.Contains(err.Error(), "func Usagef") {
		t.Errorf("recording the breaks returned %v", err)
	}
	if broken, added, _ := compare(dir, must(today())(t)); len(broken)+len(added) > 0 {
		t.Errorf("a refused recording changed the files: %q, %q", broken, added)
	}
}

func TestAdditionsAreRecordedAndThenHeldTo(t *testing.T) {
	dir := recorded(t, must(today())(t))
	after := must(survey(changed(t, []change{
		{"pkg/replay/", "MaxSize = ", "MaxSize = 1 + "},
		{"pkg/netsim/", "type Line struct {", "type Line struct {\nBurst int"},
		{"pkg/cli/", "format string, args ...any) error {", "text string, args ...interface{}) error {\nformat := text"},
		{"pkg/player/discover_windows.go", "\nfunc ", "\nfunc Firewall() {}\nfunc "},
		{"client/app/", "type textFlags struct {", "type textFlags struct {\nQuiet bool"},
		{migrationsFolder + "sqlite/001", "-- +goose Up", "-- A comment.\n-- +goose Up"},
	})))(t)
	added := must(record(dir, after))(t)
	want := []string{
		"api.txt: pkg/netsim: field Line.Burst int",
		"api.txt: pkg/player: func Firewall() // on windows/amd64",
		"api.txt: pkg/replay: const MaxSize",
		"commands.txt: sortie text --quiet: switch",
		"commands.txt: sortie text --quiet: variable SORTIE_QUIET",
	}
	if !slices.EqualFunc(added, want, strings.HasPrefix) {
		t.Errorf("recorded %q, want %q", added, want)
	}
	if broken, _, _ := compare(dir, must(today())(t)); !slices.Equal(broken, added) {
		t.Errorf("taking the additions back broke %q", broken)
	}
	if text := must(os.ReadFile(filepath.Join(dir, "api.txt")))(t); strings.Count(string(text), "pkg/replay: const MaxSize") < 2 {
		t.Error("the earlier limit was forgotten")
	}
}

func TestALimitMayGrowTwice(t *testing.T) {
	var now facts
	now.add("const Max%s30", atLeast)
	for promised, kept := range map[string]bool{"4": true, "30": true, "100": false} {
		if now.keep("const Max"+atLeast+promised) != kept {
			t.Errorf("30 keeps a promise of %s: %v", promised, !kept)
		}
	}
}
