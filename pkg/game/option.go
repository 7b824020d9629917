package game

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// MaxFileSize is the largest file that an option may name, in bytes.
const MaxFileSize = 256 << 10

// Option declares one setting of a game: a choice among words if Choices is
// set, and otherwise a whole number from Min to Max.
type Option struct {
	// Key names the option, as in KEY=VALUE.
	Key string
	// Label and Help are shown to players.
	Label, Help string
	// Default is the value when none is given.
	Default  string
	Choices  []string
	Min, Max int
	// Folder, if set, lets the value also be the name of a file in the hub's
	// folder of that name, such as "stages". The file arrives in [Setup.Files].
	// The game must be a [FileChecker], and Choices must hold the default.
	Folder string
}

// FileChecker is a [Game] with an option that may name a file.
type FileChecker interface {
	// CheckFile refuses a file that Start could not use, with an error that gives
	// its name, the line and the cause.
	CheckFile(key, name string, data []byte) error
}

// Options maps option keys to their values.
type Options map[string]string

// Int returns the value of a numeric option, or 0 if there is none.
func (o Options) Int(key string) int {
	n, _ := strconv.Atoi(o[key])
	return n
}

// Resolve checks the given options against those that the game declares, and
// returns them with the defaults filled in.
func (info Info) Resolve(given Options) (Options, error) {
	resolved := make(Options, len(info.Options))
	for _, option := range info.Options {
		value, set := given[option.Key]
		if !set {
			value = option.Default
		}
		if err := option.check(value); err != nil {
			return nil, err
		}
		resolved[option.Key] = value
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, declared := resolved[key]; declared {
			continue
		}
		if len(resolved) == 0 {
			return nil, fmt.Errorf("%s has no option %q, nor any other", info.Name, key)
		}
		return nil, fmt.Errorf("%s has no option %q; it has %s",
			info.Name, key, strings.Join(slices.Sorted(maps.Keys(resolved)), ", "))
	}
	return resolved, nil
}

func (o Option) check(value string) error {
	if len(o.Choices) > 0 {
		if !slices.Contains(o.Choices, value) {
			return fmt.Errorf("option %s is %q, but must be one of %s", o.Key, value, strings.Join(o.Choices, ", "))
		}
		return nil
	}
	if n, err := strconv.Atoi(value); err != nil || n < o.Min || n > o.Max {
		return fmt.Errorf("option %s is %q, but must be a whole number from %d to %d", o.Key, value, o.Min, o.Max)
	}
	return nil
}
