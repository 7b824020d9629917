package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
)

// maxFileBytes is the largest settings file.
const maxFileBytes = 64 << 10

// Dir is the folder that holds the client's files. It need not exist yet.
type Dir string

// DefaultDir returns the platform's usual place for the client's files.
func DefaultDir() (Dir, error) {
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("cannot tell where to keep settings (%w): name a folder with --config-dir", err)
	}
	return Dir(filepath.Join(base, "sortie")), nil
}

// PinsPath returns the file of known hubs and their keys.
func (d Dir) PinsPath() string { return filepath.Join(string(d), "known_hubs") }

// BookPath returns the folder of remembered hubs and logins.
func (d Dir) BookPath() string { return filepath.Join(string(d), "hubs") }

// Path returns the settings file.
func (d Dir) Path() string { return filepath.Join(string(d), "settings.toml") }

// Load reads the settings. With no file it returns the defaults, and with a
// broken one the defaults and an error that says what is wrong where.
func (d Dir) Load() (Settings, error) {
	text, err := d.read()
	if err != nil {
		return Defaults(), err
	}
	s, err := parse(text)
	if err != nil {
		return Defaults(), fmt.Errorf("%s: %w", d.Path(), err)
	}
	return s, nil
}

func (d Dir) read() ([]byte, error) {
	file, err := os.Open(d.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
}

// CheckControls names the first control in s that a game does not have. That
// does not make the file broken: another version of the game may have it.
func (d Dir) CheckControls(s Settings, game string, controls []string) error {
	known := make([]string, len(controls))
	for i, control := range controls {
		known[i] = controlKey(control)
	}
	for _, control := range slices.Sorted(maps.Keys(s.Keys[game])) {
		if !slices.Contains(known, control) {
			text, _ := d.read() // only for the line's number
			return fmt.Errorf("%s: line %d: %s has no control %q; it has %s",
				d.Path(), lineOf("keys."+game+"."+control, text), game, control, strings.Join(known, ", "))
		}
	}
	return nil
}

func parse(text []byte) (Settings, error) {
	s := Defaults()
	if len(text) > maxFileBytes {
		return s, fmt.Errorf("the file is larger than %d bytes", maxFileBytes)
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return s, fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		return s, fmt.Errorf("line %d: %s", line, causeOf(wrong, text))
	}
	if err != nil {
		return s, err
	}
	if key, err := s.check(); err != nil {
		return s, fmt.Errorf("line %d: %w", lineOf(key, text), err)
	}
	return s, nil
}

// causeOf words a fault in the terms of the file, and not of Go's types.
func causeOf(wrong *toml.DecodeError, text []byte) string {
	if toml.Unmarshal(text, new(map[string]any)) != nil || len(wrong.Key()) == 0 {
		return strings.TrimPrefix(wrong.Error(), "toml: ")
	}
	key, want := wrong.Key(), `a list of keys such as ["w", "pad_a"], in a table such as [keys.shooter]`
	for field := range reflect.TypeFor[Settings]().Fields() {
		if strings.EqualFold(field.Tag.Get("toml"), key[0]) {
			want = map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.String: "text in quotes"}[field.Type.Kind()]
		}
	}
	return fmt.Sprintf("%q must be %s", strings.Join(key, "."), want)
}

// lineOf returns the line that sets a dotted key, or the table that holds it.
func lineOf(key string, text []byte) (line int) {
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		expression := parser.Expression()
		path, at := table, 0
		if expression.Kind == unstable.Table {
			path = ""
		}
		for parts := expression.Key(); parts.Next(); {
			path, at = path+string(parts.Node().Data)+".", parser.Shape(parts.Node().Raw).Start.Line
		}
		if expression.Kind == unstable.Table {
			table = path
		}
		if strings.HasPrefix(strings.ToLower(key)+".", strings.ToLower(path)) {
			line = at
		}
	}
	return line
}

// Update applies a change to the file as it is now, so that it keeps what an
// editor or another window has put there. It leaves a broken file alone.
func (d Dir) Update(change func(*Settings)) error {
	s, err := d.Load()
	if err != nil {
		return err
	}
	before, err := toml.Marshal(s)
	if err != nil {
		return err
	}
	change(&s)
	after, err := toml.Marshal(s)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if _, err := parse(after); err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return replace(d.Path(), after)
}

// replace gives a file new contents in one step.
func replace(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
