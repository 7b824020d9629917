// Package store keeps what must outlast a hub: players, logins, bans and results.
package store

import (
	"context"
	"errors"
	"net/netip"
	"time"
)

// These errors say that the store is well.
var (
	ErrNotFound = errors.New("not found")
	ErrExists   = errors.New("it exists already")
)

// ErrUnavailable is wrapped by the errors of a store whose server is away. A write
// that failed so may have happened all the same, but then it happened whole.
var ErrUnavailable = errors.New("the database is unavailable")

// Store is a hub's database. A write that returned nil is on disk, and one that
// failed changed nothing. All methods are safe for concurrent use, by several
// hubs too.
type Store interface {
	// AddPlayer stores a new guest or account, with their first login. It returns
	// ErrExists if an account has the key.
	AddPlayer(ctx context.Context, player Player, login Login) error
	// Account finds an account by its key, or returns ErrNotFound.
	Account(ctx context.Context, key string) (Player, error)
	// Accounts lists them all, by key.
	Accounts(ctx context.Context) ([]Player, error)
	// SetAdmin, like the next two, returns ErrNotFound for an unknown player.
	SetAdmin(ctx context.Context, playerID string, admin bool) error
	// ResetPassword sets a password's hash, and ends the player's login.
	ResetPassword(ctx context.Context, playerID, hash string, why Ending) error
	// DeletePlayer forgets a player with their logins, mutes and standings. Their
	// matches stay in the history.
	DeletePlayer(ctx context.Context, playerID string) error

	// ReplaceLogin gives an account a new login and the password hash newHash,
	// and ends its earlier login. It returns ErrNotFound unless the account still
	// has the hash that is in player.
	ReplaceLogin(ctx context.Context, player Player, newHash string, login Login, why Ending) error
	// Login finds a login that has not expired by now, or returns ErrNotFound.
	Login(ctx context.Context, tokenHash []byte, now time.Time) (Login, Player, error)
	// Renew moves a login's expiry.
	Renew(ctx context.Context, tokenHash []byte, expires time.Time) error
	// EndLogin ends a player's login, if they have one.
	EndLogin(ctx context.Context, playerID string, why Ending) error
	// Prune forgets the logins and bans that have run out by now, and all guests
	// but the keep whose logins expire last.
	Prune(ctx context.Context, now time.Time, keep int) error

	// Mutes lists the names that a player has muted, by key.
	Mutes(ctx context.Context, playerID string) ([]string, error)
	// SetMute adds or removes one.
	SetMute(ctx context.Context, playerID, key, name string, muted bool) error

	// AddBan stores a ban, in place of any with the same key.
	AddBan(ctx context.Context, ban Ban) error
	// RemoveBan returns ErrNotFound if no ban in force has the key.
	RemoveBan(ctx context.Context, key string, now time.Time) error
	// Bans lists those in force, by key.
	Bans(ctx context.Context, now time.Time) ([]Ban, error)
	// FindBan returns the longest ban in force on a player, a name's key or an
	// address, or ErrNotFound. The zero address matches none.
	FindBan(ctx context.Context, playerID, key string, address netip.Addr, now time.Time) (Ban, error)

	// AddResult stores a result and counts it on a leaderboard. It returns
	// ErrExists if the match has one already.
	AddResult(ctx context.Context, result Result, board Board) error
	// Results returns results, newest first.
	Results(ctx context.Context, query Query) ([]Result, error)
	// Standings returns a leaderboard's best players.
	Standings(ctx context.Context, board Board, limit int) ([]Standing, error)
	// Standing returns one player's line, or ErrNotFound.
	Standing(ctx context.Context, board Board, playerID string) (Standing, error)
	// Variants lists the Options, other than none, of a game's boards by score.
	// Those with the most players come first.
	Variants(ctx context.Context, game string, limit int) ([]map[string]string, error)

	// Health returns why writes are failing, or nil if they work again.
	Health(ctx context.Context) error
	// Snapshot writes a consistent copy of the data to a new SQLite file.
	Snapshot(ctx context.Context, path string) error
	// CopyTo copies all the data, or none, to a PostgreSQL database that has none.
	// It counts the rows of each table.
	CopyTo(ctx context.Context, url string) (map[string]int, error)
	Close() error
}

// Player is an account or a guest.
type Player struct {
	ID, Name string
	// Key is an account's folded name, which is unique. A guest has neither that
	// nor a PasswordHash.
	Key, PasswordHash string
	Admin             bool
	Created           time.Time
}

// Guest reports whether the player has no account.
func (p Player) Guest() bool { return p.Key == "" }

// Login is a secret token, of which only the hash is kept. A player has at most
// one that has not ended.
type Login struct {
	TokenHash []byte
	Expires   time.Time
	// Ended is zero while the login works.
	Ended Ending
}

// Ending is why a login ended: a code, and a sentence for its client.
type Ending struct{ Code, Text string }

// Ban keeps out a player and their name, or a range of addresses.
type Ban struct {
	// Target is the name or the range as it is shown, and Key its folded form.
	Target, Key string
	// Either PlayerID or Addresses is set. Only AddBan uses them.
	PlayerID   string
	Addresses  netip.Prefix
	Reason, By string
	// Until is zero for never.
	Until time.Time
}

// Ranking is how a game's players are compared.
type Ranking bool

// The rankings.
const (
	ByScore  Ranking = false
	ByRating Ranking = true
)

// Board names one leaderboard.
type Board struct {
	Game    string
	Ranking Ranking
	// Options set it apart from the game's others.
	Options map[string]string
}

// Result is how one match ended.
type Result struct {
	MatchID, RoomID, Game string
	Options               map[string]string
	Steps                 uint32
	Duration              time.Duration
	Ended                 time.Time
	Seats                 []SeatResult
}

// SeatResult is one player's part of a [Result].
type SeatResult struct {
	Seat int
	// PlayerID is empty for a bot.
	PlayerID, Name string
	// Outcome is "won", "lost", "draw" or "none".
	Outcome string
	Score   int64
	// The store works out Rating, which is 0 if the match was not rated, and the
	// Change that led to it.
	Rating, Change int
}

// Query chooses results. Each field that is set narrows them.
type Query struct {
	MatchID, Game, PlayerID string
	// Before is the id of a match.
	Before string
	// Limit must be set.
	Limit int
}

// Standing is a player's place on one leaderboard.
type Standing struct {
	Rank  int
	Name  string
	Guest bool
	// Points is the rating, or the best score.
	Points             int64
	Played, Won, Drawn int
}
