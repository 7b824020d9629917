package lobby

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sortie/sortie/protocol/wire"
)

// Limits of what a client sends. Text is measured in Unicode code points.
const (
	MaxPlayerName = 24
	MaxRoomName   = 40
	MaxHubName    = 40
	MaxOptions    = 32
	MaxChat       = 256
	// A new account's password has at least MinPassword characters.
	MinPassword    = 6
	MaxPassword    = 128
	JoinCodeLength = 6
	// MaxPage is the most players, matches or standings in one reply.
	MaxPage = 200
	// MaxMuted is the most names that one player may mute.
	MaxMuted = 100
	// MaxRooms is the highest room number.
	MaxRooms = 99_999
	// MaxHubs is the most hubs that a client is told of.
	MaxHubs = 16
)

const (
	maxKey        = 32  // a message id, code, game name, phase or option key
	maxValue      = 64  // an option's value, a token, a room's or player's id
	maxLabel      = 128 // a title, label or release
	maxHelp       = 512
	maxHost       = 253
	maxPort       = 65535
	maxSeats      = 255
	maxProbePorts = 16
	keySize       = 32
	maxInt        = 1<<31 - 1
)

func inRange(what string, n, least, most int) error {
	if n < least || n > most {
		return fmt.Errorf("%s is %d, but must be from %d to %d", what, n, least, most)
	}
	return nil
}

// checkName accepts text that shows as something.
func checkName(what, s string, maxRunes int) error {
	if strings.TrimSpace(s) == "" {
		return fmt.Errorf("%s is empty", what)
	}
	return wire.CheckText(what, s, maxRunes)
}

// isWord reports whether s has only ASCII letters and digits, and those of extra.
func isWord(s, extra string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(extra, r)
	})
}

// checkMatchID accepts only what is safe in a file's name.
func checkMatchID(id string) error {
	if id == "" || len(id) > maxValue || !isWord(id, "-_") {
		return fmt.Errorf("a match's id must be from 1 to %d letters, digits and hyphens", maxValue)
	}
	return nil
}

func checkOptions(options map[string]string) error {
	if len(options) > MaxOptions {
		return fmt.Errorf("there are %d options, but the limit is %d", len(options), MaxOptions)
	}
	for key, value := range options {
		if err := cmp.Or(checkName("an option's key", key, maxKey), wire.CheckText("an option's value", value, maxValue)); err != nil {
			return err
		}
	}
	return nil
}

func checkEach[T interface{ Validate() error }](items []T) error {
	for _, item := range items {
		if err := item.Validate(); err != nil {
			return err
		}
	}
	return nil
}
