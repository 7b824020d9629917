package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
)

const maxFileSize = 1 << 20

var roomKeys = []string{"name", "game", "options"}

// document is a parsed file. A key's path is like "listen" or "room.0.name".
type document struct {
	path   string
	values map[string]any
	lines  map[string]int // by key path
}

// readFile takes from the file each setting that has no source yet.
func (c *Config) readFile() error {
	doc, err := parse(c.File)
	if err != nil {
		return err
	}
	keys := []string{"room"}
	for field := range c.all() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	if err := doc.checkKeys("", doc.values, keys); err != nil {
		return err
	}
	taken := map[string]bool{}
	for field, setting := range c.all() {
		key := field.Tag.Get("toml")
		value, present := doc.values[key]
		if !present {
			continue
		}
		if value = native(value); reflect.TypeOf(value) != field.Type {
			return doc.errorf(key, "%s must be %s", key, spellings[field.Type.Kind()])
		}
		if c.sources[key] == "" {
			setting.Set(reflect.ValueOf(value))
			c.sources[key], taken[key] = doc.locate(key), true
		}
	}
	if c.Rooms, err = doc.rooms(keys, c.MaxRooms); err != nil {
		return err
	}
	return c.resolvePaths(filepath.Dir(c.File), func(key string) bool { return taken[key] })
}

// spellings says how each kind of setting is written.
var spellings = map[reflect.Kind]string{
	reflect.Int: "a whole number, without quotes", reflect.Bool: "true or false, without quotes",
	reflect.String: "text in quotes", reflect.Slice: `a list of text in quotes, such as ["a", "b"]`,
}

// native gives a TOML value the type that a setting would have.
func native(value any) any {
	switch value := value.(type) {
	case int64:
		return int(value)
	case []any:
		var texts []string
		for _, element := range value {
			text, isText := element.(string)
			if !isText {
				return value
			}
			texts = append(texts, text)
		}
		return texts
	default:
		return value
	}
}

func parse(path string) (*document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is longer than %d bytes", path, maxFileSize)
	}
	doc := &document{path: path}
	if err := toml.Unmarshal(text, &doc.values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("%s, line %d: %s", path, line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	doc.lines = keyLines(text)
	return doc, nil
}

// keyLines finds the line on which each key first appears, in valid TOML.
func keyLines(text []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(text)
	table, rooms := "", 0
	for parser.NextExpression() {
		node := parser.Expression()
		path := ""
		if node.Kind == unstable.KeyValue {
			path = table
		}
		for keys := node.Key(); keys.Next(); {
			line := parser.Shape(keys.Node().Raw).Start.Line
			path += string(keys.Node().Data)
			if lines[path] == 0 {
				lines[path] = line
			}
			if path == "room" && node.Kind != unstable.KeyValue {
				if node.Kind == unstable.ArrayTable && keys.IsLast() {
					lines[fmt.Sprintf("room.%d", rooms)] = line
					rooms++
				}
				path = fmt.Sprintf("room.%d", rooms-1)
			}
			path += "."
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
	}
	return lines
}

// locate names the file and the line of a key, or of the table around it.
func (d *document) locate(key string) string {
	for d.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	return fmt.Sprintf("%s, line %d", d.path, d.lines[key])
}

func (d *document) errorf(key, format string, args ...any) error {
	return fmt.Errorf("%s: %s", d.locate(key), fmt.Sprintf(format, args...))
}

func (d *document) checkKeys(prefix string, table map[string]any, known []string) error {
	byLine := func(a, b string) int { return d.lines[prefix+a] - d.lines[prefix+b] }
	for _, key := range slices.SortedFunc(maps.Keys(table), byLine) {
		if !slices.Contains(known, key) {
			return d.errorf(prefix+key, "there is no key %q; the nearest is %q", key, nearest(key, known))
		}
	}
	return nil
}

func (d *document) rooms(topKeys []string, limit int) ([]Room, error) {
	tables, isList := d.values["room"].([]any)
	if !isList && d.values["room"] != nil {
		return nil, d.errorf("room", "each room must begin with [[room]], in double brackets")
	}
	if len(tables) > limit {
		return nil, d.errorf("room", "there are %d rooms, but max_rooms is %d", len(tables), limit)
	}
	var rooms []Room
	for i, element := range tables {
		path := fmt.Sprintf("room.%d", i)
		table, _ := element.(map[string]any)
		for _, key := range topKeys {
			if table[key] != nil {
				return nil, d.errorf(path+"."+key, "%s must come before the first [[room]]", key)
			}
		}
		if err := d.checkKeys(path+".", table, roomKeys); err != nil {
			return nil, err
		}
		room, err := d.room(path, table)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(rooms, func(other Room) bool { return other.Name == room.Name }) {
			return nil, d.errorf(path+".name", "there is already a room named %q", room.Name)
		}
		rooms = append(rooms, room)
	}
	return rooms, nil
}

func (d *document) room(path string, table map[string]any) (Room, error) {
	room := Room{Source: d.locate(path), Options: game.Options{}}
	room.Name, _ = table["name"].(string)
	room.Game, _ = table["game"].(string)
	if room.Name == "" || room.Game == "" {
		return room, d.errorf(path, "a room needs a name and a game, both in quotes")
	}
	options, isTable := table["options"].(map[string]any)
	if !isTable && table["options"] != nil {
		return room, d.errorf(path+".options", "options must be a table, such as { swarm = 100 }")
	}
	for key, value := range options {
		room.Options[key] = fmt.Sprint(value)
	}
	if err := (lobby.Create{Name: room.Name, Game: room.Game, Options: room.Options}).Validate(); err != nil {
		return room, d.errorf(path, "%v", err)
	}
	return room, nil
}
