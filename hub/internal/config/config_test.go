package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"golang.org/x/text/encoding/unicode"

	"github.com/sortie/sortie/pkg/game"
)

// load loads the text as hubd.toml in the current directory.
func load(t *testing.T, text string, args ...string) (*Config, error) {
	t.Helper()
	if err := os.WriteFile("hubd.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var flags Flags
	if _, err := kong.Must(&flags, kong.DefaultEnvars("SORTIE")).Parse(append(args, "--config=hubd.toml")); err != nil {
		t.Fatal(err)
	}
	return flags.Load()
}

func isolate(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("XDG_DATA_HOME", "/xdg")
	return dir
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	dir := isolate(t)
	t.Setenv("SORTIE_MAX_ROOMS", "2")
	t.Setenv("SORTIE_ROOM_PORT_BASE", "2000")
	t.Setenv("SORTIE_ADVERTISE", "")
	// The flag has the default's value, and must win all the same.
	c, err := load(t, "max_rooms = 3\nroom_port_base = 3000\nadvertise = '[::1]'\nroomd = 'bin/roomd'\n"+
		"guests = false\nsignups = true\nextra_roomds = ['a', '/b']", "--max-rooms=128", "--no-signups")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []Entry{
		{"max_rooms", 128, "flag --max-rooms"},
		{"room_port_base", 2000, "variable SORTIE_ROOM_PORT_BASE"},
		{"advertise", "::1", "hubd.toml, line 3"},
		{"roomd", filepath.Join(dir, "bin/roomd"), "hubd.toml, line 4"},
		{"guests", false, "hubd.toml, line 5"},
		{"signups", false, "flag --signups"},
		{"extra_roomds", []string{filepath.Join(dir, "a"), "/b"}, "hubd.toml, line 7"},
		{"listen", ":4242", "default"},
		{"data_dir", "/xdg/sortie", "default"},
	} {
		if !slices.ContainsFunc(c.Entries(), func(got Entry) bool { return reflect.DeepEqual(got, want) }) {
			t.Errorf("no %v in %v", want, c.Entries())
		}
	}
}

func TestEveryKeyHasItsFlagAndVariable(t *testing.T) {
	flags := map[string]string{}
	for _, flag := range kong.Must(new(Flags), kong.DefaultEnvars("SORTIE")).Model.Flags[1:] {
		flags[flag.Name] = strings.Join(flag.Envs, " ")
	}
	for _, entry := range new(Config).Entries() {
		if got := flags[strings.ReplaceAll(entry.Key, "_", "-")]; got != "SORTIE_"+strings.ToUpper(entry.Key) {
			t.Errorf("%s has the variable %q", entry.Key, got)
		}
	}
}

func TestExampleSetsEveryKeyHoweverItIsSaved(t *testing.T) {
	example, err := os.ReadFile("hubd.toml")
	if err != nil {
		t.Fatal(err)
	}
	isolate(t)
	text := regexp.MustCompile(`(?m)^#([a-z\[])`).ReplaceAllString(string(example), "$1")
	want, err := load(t, text)
	if err != nil || len(want.Rooms) != 1 || want.Rooms[0].Options["swarm"] != "100" {
		t.Fatalf("%+v, %v", want, err)
	}
	for _, entry := range want.Entries() {
		if entry.Source == "default" {
			t.Errorf("the example lacks %s", entry.Key)
		}
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, variant := range map[string]string{
		"BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "no final newline": strings.TrimSpace(text), "UTF-16": utf16,
	} {
		if got, err := load(t, variant); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	isolate(t)
	const room = "[[room]]\nname = 'a'\ngame = 'g'\n"
	games := []game.Info{{Name: "g", Options: []game.Option{{Key: "n", Default: "0", Max: 5}}}}
	for text, want := range map[string]string{
		"\ufeff# note\r\nmax_roms = 3\r\n":        `line 2: there is no key "max_roms"; the nearest is "max_rooms"`,
		"Data-Dir = 'x'":                          `line 1: there is no key "Data-Dir"; the nearest is "data_dir"`,
		"\n[[rooms]]":                             `line 2: there is no key "rooms"; the nearest is "room"`,
		room + "\n[[room]]\nname = 'b'\ngmae = 1": `line 7: there is no key "gmae"`,
		"\n\nlisten = :4242":                      "line 3: ",
		"max_rooms = 1\nmax_rooms = 2":            "line 2: ",
		"max_rooms = '3'":                         "line 1: max_rooms must be a whole number",
		"guests = 'no'":                           "line 1: guests must be true or false",
		"extra_roomds = 'a'":                      "line 1: extra_roomds must be a list",
		"extra_roomds = ['a', 1]":                 "line 1: extra_roomds must be a list",
		"hub_name = \"a\\nb\"":                    "line 1: hub_name must have at most 40 characters",
		"listen = 4242":                           "line 1: listen must be text",
		"\nmax_rooms = 0":                         "line 2: max_rooms is 0, but must be from 1 to 4096",
		"room_port_base = 65500":                  "line 1: room_port_base is 65500, but must be from 1 to 65407",
		"advertise = 'example.org:5000'":          "line 1: advertise is",
		"metrics_listen = 'localhost'":            "line 1: metrics_listen is",
		"tls_cert = 'c.pem'":                      "line 1: tls_cert needs tls_key",
		"log_level = 'loud'":                      "line 1: log_level is",
		"[room]\nname = 'a'":                      "line 1: each room must begin with [[room]]",
		"room = [1]":                              "line 1: a room needs a name and a game",
		room + "max_rooms = 3":                    "line 4: max_rooms must come before the first [[room]]",
		room + room:                               `line 5: there is already a room named "a"`,
		"[[room]]\nname=\"\\u001b\"\ngame='g'":    "line 1: the room's name holds the control code",
		"\n[[room]]\nname = 'a'\ngame = 'x'":      `line 2: there is no game "x"; roomd has g`,
		room + "[room.options]\nn = 9":            `line 1: option n is "9"`,
	} {
		c, err := load(t, text)
		if err == nil {
			err = c.CheckRooms(games)
		}
		if err == nil || !strings.Contains(err.Error(), "hubd.toml, "+want) || errors.As(err, new(UsageError)) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if _, err := load(t, "", "--max-rooms=0"); !errors.As(err, new(UsageError)) {
		t.Errorf("a bad flag: %v", err)
	}
}

func TestListenAddresses(t *testing.T) {
	for given, want := range map[string]string{
		"": ":4242", "5000": ":5000", ":0": ":0", "localhost": "localhost:4242", "10.0.0.1:80": "10.0.0.1:80",
		"::1": "[::1]:4242", "[::1]": "[::1]:4242", "[::]:9": "[::]:9", "a:b:c": "", "x:70000": "", "http://x": "",
	} {
		got := given
		if normaliseListen(&got, "4242") != nil {
			got = ""
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func FuzzKeyLines(f *testing.F) {
	f.Add("a.b = 1\n[[room]]\n'' = 2\n[room.options]\n\"x\" = [1]\n")
	path := filepath.Join(f.TempDir(), "hubd.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c := Config{File: path, Settings: Settings{MaxRooms: 4}, sources: map[string]string{}}
		if err := c.readFile(); err != nil && (!strings.Contains(err.Error(), path) || strings.Contains(err.Error(), path+", line 0")) {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
