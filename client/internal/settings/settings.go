// Package settings reads and writes the player's settings file.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// MaxAddress is the longest hub address, in characters.
const MaxAddress = 260

// The ways to scale the picture to the window.
const (
	// Fit makes it as large as fits, between black bars.
	Fit = "fit"
	// Whole enlarges it only by a whole number, so that nothing blurs.
	Whole = "whole"
	// Stretch fills the window, whatever its shape.
	Stretch = "stretch"
)

// The legal values of Scaling and Resolution.
var (
	Scalings    = []string{Fit, Whole, Stretch}
	Resolutions = []int{360, 540, 720, 1080, 1440, 2160}
)

// Settings is what the client remembers from one run to the next.
type Settings struct {
	Name          string `toml:"name" comment:"The name that other players see."`
	Hub           string `toml:"hub" comment:"The address that Multiplayer offers."`
	MusicVolume   int    `toml:"music_volume" comment:"Volumes are from 0 to 100."`
	EffectsVolume int    `toml:"effects_volume"`
	FullScreen    bool   `toml:"full_screen"`
	Scaling       string `toml:"scaling" comment:"fit, whole or stretch."`
	Resolution    int    `toml:"resolution" comment:"The most rows of pixels drawn: 360, 540, 720, 1080, 1440 or 2160."`
	ScreenShake   bool   `toml:"screen_shake"`
	Flashes       bool   `toml:"flashes"`
	AutoFire      bool   `toml:"auto_fire" comment:"Fire without holding a key."`
	// Keys holds the names of the keys that the player chose, by game and control.
	Keys map[string]map[string][]string `toml:"keys,omitempty"`
}

// Defaults returns the settings of a player who has changed none.
func Defaults() Settings {
	return Settings{MusicVolume: 70, EffectsVolume: 80, Scaling: Fit, Resolution: 1080, ScreenShake: true, Flashes: true}
}

// controlKey returns the key in the file for a control's name: move_up for "Move up".
func controlKey(control string) string {
	return strings.ToLower(strings.Join(strings.Fields(control), "_"))
}

// Binding returns the keys of one of a game's controls: those chosen, or else the usual.
func (s *Settings) Binding(game, control string, usual []input.Key) []input.Key {
	names, chosen := s.Keys[game][controlKey(control)]
	if !chosen {
		return usual
	}
	keys := make([]input.Key, len(names))
	for i, name := range names {
		keys[i], _ = parseKey(name) // check has passed it
	}
	return keys
}

// Bind chooses the keys of one of a game's controls.
func (s *Settings) Bind(game, control string, keys []input.Key) {
	if s.Keys == nil {
		s.Keys = map[string]map[string][]string{}
	}
	if s.Keys[game] == nil {
		s.Keys[game] = map[string][]string{}
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.String()
	}
	s.Keys[game][controlKey(control)] = names
}

// check returns the first wrong value's dotted key, and what is wrong with it.
func (s *Settings) check() (key string, err error) {
	volume := func(key string, v int) error {
		if v < 0 || v > 100 {
			return fmt.Errorf("%s is %d, but must be from 0 to 100", key, v)
		}
		return nil
	}
	for _, value := range []struct {
		key string
		err error
	}{
		{"name", wire.CheckText("name", s.Name, lobby.MaxPlayerName)},
		{"hub", wire.CheckText("hub", s.Hub, MaxAddress)},
		{"music_volume", volume("music_volume", s.MusicVolume)},
		{"effects_volume", volume("effects_volume", s.EffectsVolume)},
		{"scaling", oneOf("scaling", s.Scaling, Scalings)},
		{"resolution", oneOf("resolution", s.Resolution, Resolutions)},
	} {
		if value.err != nil {
			return value.key, value.err
		}
	}
	for _, game := range slices.Sorted(maps.Keys(s.Keys)) {
		for _, control := range slices.Sorted(maps.Keys(s.Keys[game])) {
			for _, name := range s.Keys[game][control] {
				key, err := parseKey(name)
				if err == nil && key.Reserved() {
					err = fmt.Errorf("the client keeps the key %q for itself", name)
				}
				if err != nil {
					return "keys." + game + "." + control, err
				}
			}
		}
	}
	return "", nil
}

func oneOf[T cmp.Ordered](key string, value T, legal []T) error {
	if slices.Contains(legal, value) {
		return nil
	}
	return fmt.Errorf("%s is %#v, but must be one of %s", key, value, strings.ReplaceAll(strings.Trim(fmt.Sprint(legal), "[]"), " ", ", "))
}

// parseKey is the reverse of [input.Key.String]. Only a keyboard has keys that go by number.
func parseKey(name string) (input.Key, error) {
	for key := input.KeyA; key <= input.PadRT; key++ {
		known := key.String()
		if strings.EqualFold(known, name) && (key.Device() == input.Keyboard || !strings.HasPrefix(known, "key_")) {
			return key, nil
		}
	}
	return 0, fmt.Errorf("there is no key %q; names look like w, space, left_shift, mouse_left, pad_a and stick_up", name)
}
