// Package settings reads and writes the player's settings file.
package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// MaxAddress is the longest hub address, in characters.
	MaxAddress = 260
	// maxFileBytes is the largest settings file.
	maxFileBytes = 64 << 10
)

// Settings is what the client remembers from one run to the next.
type Settings struct {
	Name        string `toml:"name" comment:"The name that other players see."`
	Hub         string `toml:"hub" comment:"The address that Multiplayer offers."`
	FullScreen  bool   `toml:"full_screen"`
	AutoFire    bool   `toml:"auto_fire" comment:"Fire without holding a key."`
	ScreenShake bool   `toml:"screen_shake"`
}

func defaults() Settings { return Settings{ScreenShake: true} }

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

// Path returns the settings file.
func (d Dir) Path() string { return filepath.Join(string(d), "settings.toml") }

// Load reads the settings. With no file it returns the defaults, and with a
// broken one the defaults and an error that says what is wrong where.
func (d Dir) Load() (Settings, error) {
	file, err := os.Open(d.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return defaults(), nil
	} else if err != nil {
		return defaults(), err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return defaults(), err
	}
	s, err := parse(text)
	if err != nil {
		return defaults(), fmt.Errorf("%s: %w", d.Path(), err)
	}
	return s, nil
}

func parse(text []byte) (Settings, error) {
	s := defaults()
	if len(text) > maxFileBytes {
		return s, fmt.Errorf("the file is larger than %d bytes", maxFileBytes)
	}
	err := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).DisallowUnknownFields().Decode(&s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return s, fmt.Errorf("line %d: there is no setting %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		return s, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(wrong.Error(), "toml: "))
	}
	return s, cmp.Or(err, wire.CheckText("name", s.Name, lobby.MaxPlayerName), wire.CheckText("hub", s.Hub, MaxAddress))
}

// Update applies a change to the file as it is now, so that it keeps what an
// editor or another window has put there. It leaves a broken file alone.
func (d Dir) Update(change func(*Settings)) error {
	before, err := d.Load()
	if err != nil {
		return err
	}
	after := before
	if change(&after); after == before {
		return nil
	}
	text, err := toml.Marshal(after)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return replace(d.Path(), text)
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
