package lobby

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sortie/sortie/protocol/wire"
)

// History asks for finished matches, newest first. Each field narrows them.
type History struct {
	Game string `msgpack:"game,omitempty"`
	// Player is an account's name, or that of a guest who is logged in.
	Player string `msgpack:"player,omitempty"`
	// Before is the id of the last match on the page before.
	Before string `msgpack:"before,omitempty"`
	// Limit is at most [MaxPage], and 0 means 20.
	Limit int `msgpack:"limit,omitempty"`
}

// Validate checks the message's fields.
func (m History) Validate() error {
	return cmp.Or(wire.CheckText("the game's name", m.Game, maxKey), wire.CheckText("the player's name", m.Player, MaxPlayerName),
		wire.CheckText("before", m.Before, maxValue), inRange("the limit", m.Limit, 0, MaxPage))
}

// Matches answers a [History].
type Matches struct {
	Matches []Match `msgpack:"matches"`
}

// Validate checks the message's fields.
func (m Matches) Validate() error { return checkEach(m.Matches) }

// Match is a finished match.
type Match struct {
	ID      string            `msgpack:"id"`
	Game    string            `msgpack:"game"`
	Options map[string]string `msgpack:"options,omitempty"`
	// Ended is in Unix milliseconds.
	Ended      int64 `msgpack:"ended"`
	DurationMS int64 `msgpack:"duration_ms"`
	// In a match that was stopped and left only a replay, each outcome is "none".
	Seats []Score `msgpack:"seats,omitempty"`
	// ReplayBytes is the size of its replay, or 0 if there is none to download.
	ReplayBytes int64 `msgpack:"replay_bytes,omitempty"`
}

// Validate checks the message's fields.
func (m Match) Validate() error {
	return cmp.Or(checkMatchID(m.ID), checkName("game", m.Game, maxKey), checkOptions(m.Options), checkEach(m.Seats))
}

// Score is one player's part in a [Match].
type Score struct {
	Name string `msgpack:"name"`
	// Outcome is "won", "lost", "draw" or "none".
	Outcome string `msgpack:"outcome"`
	Score   int64  `msgpack:"score"`
	Bot     bool   `msgpack:"bot,omitempty"`
	// Rating is the player's after the match, which moved it by Change. It is 0
	// if the match was not rated.
	Rating int `msgpack:"rating,omitempty"`
	Change int `msgpack:"change,omitempty"`
}

// Validate checks the message's fields.
func (m Score) Validate() error {
	return cmp.Or(wire.CheckText("name", m.Name, maxLabel), checkName("outcome", m.Outcome, maxKey))
}

// Ranking asks for a game's leaderboard.
type Ranking struct {
	Game string `msgpack:"game"`
	// Limit is at most [MaxPage], and 0 means 20.
	Limit int `msgpack:"limit,omitempty"`
	// Options choose among the boards of a game that is ranked by score. Those that
	// are left out take their defaults.
	Options map[string]string `msgpack:"options,omitempty"`
}

// Validate checks the message's fields.
func (m Ranking) Validate() error {
	return cmp.Or(checkName("the game's name", m.Game, maxKey), inRange("the limit", m.Limit, 0, MaxPage), checkOptions(m.Options))
}

// Leaderboard lists a game's best players.
type Leaderboard struct {
	// Rated says that they are ranked by rating, and not by best score.
	Rated     bool       `msgpack:"rated,omitempty"`
	Standings []Standing `msgpack:"standings"`
	// Own is the asker's line wherever it falls, if they have one.
	Own *Standing `msgpack:"own,omitempty"`
	// Scores compare only under the same options. Options has those of this board
	// that are not defaults, and Boards lists the game's: first that of the
	// defaults, and then the others that have scores. A rated game has neither.
	Options map[string]string `msgpack:"options,omitempty"`
	Boards  []Board           `msgpack:"boards,omitempty"`
}

// Validate checks the message's fields.
func (m Leaderboard) Validate() error {
	err := cmp.Or(checkEach(m.Standings), checkOptions(m.Options), checkEach(m.Boards))
	if m.Own != nil {
		return cmp.Or(m.Own.Validate(), err)
	}
	return err
}

// Board is one of a game's leaderboards, with the Options that ask for it.
type Board struct {
	Options map[string]string `msgpack:"options,omitempty"`
}

// Validate checks the message's fields.
func (m Board) Validate() error { return checkOptions(m.Options) }

// String names the board for a person: difficulty=hard stage="my stage.toml".
func (m Board) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(m.Options)) {
		value := m.Options[key]
		if strings.ContainsFunc(value, unicode.IsSpace) {
			value = `"` + value + `"`
		}
		pairs = append(pairs, key+"="+value)
	}
	return cmp.Or(strings.Join(pairs, " "), "default options")
}

// Standing is one line of a [Leaderboard].
type Standing struct {
	// Rank starts at 1. Players with equal points share one.
	Rank  int    `msgpack:"rank"`
	Name  string `msgpack:"name"`
	Guest bool   `msgpack:"guest,omitempty"`
	// Points is the rating, or the best score.
	Points int64 `msgpack:"points"`
	Played int   `msgpack:"played"`
	Won    int   `msgpack:"won"`
	Drawn  int   `msgpack:"drawn"`
}

// Validate checks the message's fields.
func (m Standing) Validate() error { return checkName("name", m.Name, MaxPlayerName) }

// Download says how many bytes follow it on a replay stream.
type Download struct {
	Bytes int64 `msgpack:"bytes"`
}

// Validate checks the message's fields.
func (m Download) Validate() error { return inRange("bytes", int(min(m.Bytes, maxInt)), 0, maxInt-1) }
