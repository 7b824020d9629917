package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

const (
	// Lease is how long a hub's registration lasts without a renewal.
	Lease = 5 * time.Second
	// A hub whose own renewals had a gap of leaseGap judges no other for a whole
	// lease. So after an outage, all get the time to renew theirs.
	leaseGap = 3 * time.Second
)

// ErrTwin is the error for a hub whose id another running hub has.
var ErrTwin = errors.New("another running hub has this hub's id")

// Registry is one hub's access to what the hubs of a cluster share. All times
// that decide anything are the database's.
type Registry struct {
	db    *sqlStore
	hubID string
}

// RegistryOf returns nil for a store that serves only one hub.
func RegistryOf(s Store, hubID string) *Registry {
	if shared, ok := s.(postgresStore); ok {
		return &Registry{db: shared.sqlStore, hubID: hubID}
	}
	return nil
}

// Hub is a hub's registration.
type Hub struct {
	ID, Name string
	// Address is the host and port that other hubs dial, and Public that for players.
	Address, Public      string
	Fingerprint, Version string
	MaxRooms             int

	// The rest is set by [Registry.Hubs]. Stopped says that it gave its lease up.
	Stopped, Lapsed bool
	// Silent is how long it has gone without a renewal, while this hub could make its own.
	Silent time.Duration
}

func interval(d time.Duration) string { return fmt.Sprintf("interval '%d ms'", d.Milliseconds()) }

// lapsed is the condition under which the hub me may treat the hub h as gone.
var lapsed = `(h.stopped OR greatest(h.renewed_at, me.steady_since) < now() - ` + interval(Lease) +
	` AND me.renewed_at > now() - ` + interval(leaseGap) + `)`

// Renew registers this hub, or renews its lease.
func (r *Registry) Renew(ctx context.Context, hub Hub) error {
	return r.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return changeOne(ctx, tx, fmt.Errorf("%w: %w", ErrTwin, ErrExists), `
			INSERT INTO cluster_hubs AS h VALUES ($1, $2, $3, $4, $5, $6, $7, now(), now(), FALSE)
			ON CONFLICT (id) DO UPDATE SET name = $2, address = $3, public = $4, fingerprint = $5, version = $6, max_rooms = $7,
				renewed_at = now(), stopped = FALSE,
				steady_since = CASE WHEN h.renewed_at > now() - `+interval(leaseGap)+` THEN least(h.steady_since, now()) ELSE now() END
			WHERE h.address = $3 OR h.stopped OR h.renewed_at < now() - `+interval(Lease),
			r.hubID, hub.Name, hub.Address, hub.Public, hub.Fingerprint, hub.Version, hub.MaxRooms)
	})
}

// Resign gives the lease up, so that other hubs need not wait for it to lapse.
func (r *Registry) Resign(ctx context.Context) error {
	return r.db.exec(ctx, `UPDATE cluster_hubs SET stopped = TRUE, renewed_at = now() WHERE id = $1`, r.hubID)
}

// Hubs lists the other hubs, by name.
func (r *Registry) Hubs(ctx context.Context) ([]Hub, error) {
	return collect(ctx, r.db.reader, func(h *Hub) []any {
		return []any{&h.ID, &h.Name, &h.Address, &h.Public, &h.Fingerprint, &h.Version, &h.MaxRooms, &h.Stopped, &h.Lapsed, &h.Silent}
	}, `SELECT h.id, h.name, h.address, h.public, h.fingerprint, h.version, h.max_rooms, h.stopped, `+lapsed+`,
			(extract(epoch FROM now() - greatest(h.renewed_at, me.steady_since)) * 1e9)::bigint
		FROM cluster_hubs AS h, cluster_hubs AS me WHERE me.id = $1 AND h.id <> $1 ORDER BY h.name, h.id`, r.hubID)
}

// Prune forgets rooms an hour after their end, hubs with no room after an hour of
// silence, and takeovers after 30 days.
func (r *Registry) Prune(ctx context.Context) error {
	return errors.Join(
		r.db.exec(ctx, `DELETE FROM cluster_rooms WHERE ended_at < now() - interval '1 hour'`),
		r.db.exec(ctx, `DELETE FROM cluster_takeovers WHERE taken_at < now() - interval '30 days'`),
		r.db.exec(ctx, `DELETE FROM cluster_hubs AS h WHERE renewed_at < now() - interval '1 hour'
			AND NOT EXISTS (SELECT FROM cluster_rooms WHERE hub_id = h.id AND number IS NOT NULL)`))
}
