// Package store keeps what must outlast a hub: logins and results.
package store

import (
	"context"
	"errors"
	"time"
)

// ErrNotFound says that the store is well, and has no such thing.
var ErrNotFound = errors.New("not found")

// Store is a hub's database. A write that returned nil is on disk, and one that
// failed changed nothing. All methods are safe for concurrent use.
type Store interface {
	// AddGuest stores a new player who has no account, with their one login.
	AddGuest(ctx context.Context, login Login) error
	// Login finds a login that has not expired by now, or returns ErrNotFound.
	Login(ctx context.Context, tokenHash []byte, now time.Time) (Login, error)
	// Renew moves a login's expiry.
	Renew(ctx context.Context, tokenHash []byte, expires time.Time) error
	// Prune forgets the logins that have expired by now, the guests' logins
	// beyond the keep that expire last, and the guests who are left with none.
	Prune(ctx context.Context, now time.Time, keep int) error

	// AddResult stores a result, unless its match has one already.
	AddResult(ctx context.Context, result Result) error
	// Results returns the latest results, newest first.
	Results(ctx context.Context, limit int) ([]Result, error)

	// Health returns why writes are failing, or nil if they work again.
	Health(ctx context.Context) error
	// Snapshot writes a consistent copy of the data to a new SQLite file.
	Snapshot(ctx context.Context, path string) error
	Close() error
}

// Login ties a secret token, of which only the hash is kept, to a player.
type Login struct {
	TokenHash      []byte
	PlayerID, Name string
	Expires        time.Time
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
	Seat           int
	PlayerID, Name string
	// Outcome is "won", "lost", "draw" or "none".
	Outcome string
	Score   int64
}
