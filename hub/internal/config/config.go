package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/pkg/game"
)

// Flags is the part of hubd's command line that holds settings.
type Flags struct {
	Config   string `placeholder:"FILE" help:"The configuration file. Default: sortie/hubd.toml in the user's XDG config folder, if it exists."`
	Hosted   bool   `env:"-" help:"Run for a client's \"Host a game\": print an administrator's secret, and end with all rooms when standard input closes."`
	Settings `embed:""`

	given map[string]string // the flag or variable that set each key
}

// AfterApply is called by kong. It notes which settings the user gave.
func (f *Flags) AfterApply(ctx *kong.Context) error {
	f.given = map[string]string{}
	for _, flag := range ctx.Flags() {
		key := strings.ReplaceAll(flag.Name, "-", "_")
		if slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool { return p.Flag == flag }) {
			f.given[key] = "flag --" + flag.Name
		} else if len(flag.Envs) > 0 && os.Getenv(flag.Envs[0]) != "" {
			f.given[key] = "variable " + flag.Envs[0]
		}
	}
	return nil
}

// Config is the settings in force.
type Config struct {
	Settings
	// Rooms exist from start-up, and stay when they are empty.
	Rooms []Room
	// File is the path of the file that was read, if any.
	File string

	sources map[string]string
}

// Room is a permanent room.
type Room struct {
	Name    string       `json:"name"`
	Game    string       `json:"game"`
	Options game.Options `json:"options"`
	// Source names the file and line.
	Source string `json:"source"`
}

// Entry is one setting, for display.
type Entry struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source string `json:"source"`
}

// UsageError is an illegal value in a flag or a variable, rather than the file.
type UsageError struct{ error }

// Load reads the file, lays the flags and variables over it, and checks the
// result. An error names the flag, the variable, or the file and line.
func (f *Flags) Load() (*Config, error) {
	c := &Config{Settings: f.Settings, File: f.Config, sources: map[string]string{}}
	maps.Copy(c.sources, f.given)
	if c.File == "" {
		c.File = userFile()
	}
	if c.File != "" {
		if err := c.readFile(); err != nil {
			return nil, err
		}
	}
	c.DataDir = cmp.Or(c.DataDir, datadir.User())
	c.FilesDir = cmp.Or(c.FilesDir, c.DataDir)
	if key, err := c.check(); err != nil {
		err = fmt.Errorf("%s: %s %w", c.source(key), key, err)
		if f.given[key] != "" {
			return nil, UsageError{err}
		}
		return nil, err
	}
	return c, c.resolvePaths(".", func(string) bool { return true })
}

// Entries lists the settings, and where each came from. It hides passwords.
func (c *Config) Entries() []Entry {
	var entries []Entry
	shown := c.Settings
	shown.Database = dburl.Redact(shown.Database)
	for field, value := range shown.all() {
		key := field.Tag.Get("toml")
		if value.Kind() == reflect.Slice && value.IsNil() { // JSON would have null
			value = reflect.MakeSlice(field.Type, 0, 0)
		}
		entries = append(entries, Entry{Key: key, Value: value.Interface(), Source: c.source(key)})
	}
	return entries
}

// KeepFixed takes from the running configuration the settings that only a
// restart can change, and returns the keys of those that differed.
func (c *Config) KeepFixed(running *Config) (differed []string) {
	for field, value := range c.all() {
		old := reflect.ValueOf(running.Settings).FieldByIndex(field.Index)
		if _, fixed := field.Tag.Lookup("restart"); fixed && !value.Equal(old) {
			value.Set(old)
			differed = append(differed, field.Tag.Get("toml"))
		}
	}
	return differed
}

// CheckRooms checks each permanent room against the games that there are.
func (c *Config) CheckRooms(games []game.Info) error {
	names := make([]string, len(games))
	for i, info := range games {
		names[i] = info.Name
	}
	for _, room := range c.Rooms {
		i := slices.Index(names, room.Game)
		if i < 0 {
			return fmt.Errorf("%s: there is no game %q; roomd has %s", room.Source, room.Game, strings.Join(names, ", "))
		}
		if _, err := games[i].Resolve(room.Options); err != nil {
			return fmt.Errorf("%s: %w", room.Source, err)
		}
	}
	return nil
}

func (c *Config) source(key string) string { return cmp.Or(c.sources[key], "default") }

// resolvePaths makes the chosen path settings absolute, from dir or from the
// home directory if they start with ~/.
func (c *Config) resolvePaths(dir string, chosen func(key string) bool) error {
	for field, value := range c.all() {
		if _, isPath := field.Tag.Lookup("path"); !isPath || !chosen(field.Tag.Get("toml")) {
			continue
		}
		var err error
		switch setting := value.Addr().Interface().(type) {
		case *string:
			err = resolvePath(dir, setting)
		case *[]string:
			*setting = slices.Clone(*setting) // the flags keep their own
			for i := range *setting {
				err = errors.Join(err, resolvePath(dir, &(*setting)[i]))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func resolvePath(dir string, path *string) (err error) {
	switch {
	case *path == "":
		return nil
	case strings.HasPrefix(*path, "~/"):
		*path = kong.ExpandPath(*path)
	case !filepath.IsAbs(*path):
		*path = filepath.Join(dir, *path)
	}
	*path, err = filepath.Abs(*path)
	return err
}

// userFile returns the path of the user's own file, or "" if they have none.
func userFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	path := filepath.Join(dir, "sortie", "hubd.toml")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}
