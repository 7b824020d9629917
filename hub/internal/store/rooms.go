package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Room says which hub of a cluster has a room.
type Room struct {
	ID, HubID string
	// Number is 0 once the room has ended, and Ended then a code for why.
	Number, Ended int
	Epoch         uint64
	// Permanent is a permanent room's name, which only one room has.
	Permanent string
	// Moving says that a move has begun, and was neither swapped nor cancelled.
	Moving bool
}

// Copy is what another hub restores a room from.
type Copy struct {
	RoomID string
	Epoch  uint64
	// Summary describes the room.
	Summary, Checkpoint []byte
	Saved               time.Time
	// Whole says that the room never went past the checkpoint.
	Whole     bool
	Permanent bool
}

const (
	roomColumns = `id, hub_id, coalesce(number, 0), ended, epoch, coalesce(permanent, ''), move <> ''`
	selectRoom  = `SELECT ` + roomColumns + ` FROM cluster_rooms WHERE id = $1`
	// owned is the condition that the hub $1 has the room $2, at the epoch $3.
	owned = `hub_id = $1 AND id = $2 AND epoch = $3 AND number IS NOT NULL`
)

func roomFields(r *Room) []any {
	return []any{&r.ID, &r.HubID, &r.Number, &r.Ended, &r.Epoch, &r.Permanent, &r.Moving}
}

func (r *Registry) changeOne(ctx context.Context, query string, args ...any) error {
	return r.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return changeOne(ctx, tx, ErrNotFound, query, args...)
	})
}

// Register records a room as this hub's, and returns its number: room.Number if
// that is free, and otherwise the next in rotation, up to highest. It replaces a
// record of an earlier epoch, or of the room's end at this hub and epoch. It returns
// ErrExists if any other has the id or the permanent name.
func (r *Registry) Register(ctx context.Context, room Room, highest int) (number int, err error) {
	err = r.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM cluster_rooms WHERE id = $2 AND (epoch < $3 OR hub_id = $1 AND epoch = $3 AND number IS NULL)`,
			r.hubID, room.ID, room.Epoch)
		if err == nil {
			number, err = takeNumber(ctx, tx, room.Number, highest)
		}
		if err != nil {
			return err
		}
		return changeOne(ctx, tx, ErrExists, `INSERT INTO cluster_rooms (hub_id, id, epoch, number, permanent)
			VALUES ($1, $2, $3, $4, nullif($5, '')) ON CONFLICT DO NOTHING`, r.hubID, room.ID, room.Epoch, number, room.Permanent)
	})
	return number, err
}

// takeNumber rotates through as many numbers as the hubs have places, so that
// they stay short. Its row lock lets one transaction at a time choose.
func takeNumber(ctx context.Context, tx *sql.Tx, wanted, highest int) (number int, err error) {
	var last, places int
	err = tx.QueryRowContext(ctx, `SELECT last, (SELECT coalesce(sum(max_rooms), 0) FROM cluster_hubs WHERE NOT stopped)
		FROM cluster_numbers FOR UPDATE`).Scan(&last, &places)
	if err != nil {
		return 0, err
	}
	if wanted != 0 {
		if number, err = firstFree(ctx, tx, wanted); err != nil || number == wanted {
			return number, err
		}
	}
	if number, err = firstFree(ctx, tx, last+1); err == nil && number > min(places, highest) {
		number, err = firstFree(ctx, tx, 1)
	}
	if err != nil {
		return 0, err
	}
	if number > highest {
		return 0, fmt.Errorf("all %d room numbers are in use", highest)
	}
	_, err = tx.ExecContext(ctx, `UPDATE cluster_numbers SET last = $1`, number)
	return number, err
}

func firstFree(ctx context.Context, tx *sql.Tx, from int) (number int, err error) {
	err = tx.QueryRowContext(ctx, `SELECT CASE WHEN EXISTS (SELECT FROM cluster_rooms WHERE number = $1) THEN (
		SELECT number + 1 FROM cluster_rooms AS r WHERE number >= $1
			AND NOT EXISTS (SELECT FROM cluster_rooms WHERE number = r.number + 1 OFFSET 0) ORDER BY number LIMIT 1
		) ELSE $1 END`, from).Scan(&number)
	return number, err
}

// Room returns ErrNotFound for a room that is unknown, or long gone.
func (r *Registry) Room(ctx context.Context, id string) (Room, error) {
	return first(collect(ctx, r.db.reader, roomFields, selectRoom, id))
}

// SettledRoom is [Registry.Room] once any change that is under way has been
// committed or undone, as one whose answer was lost may yet be.
func (r *Registry) SettledRoom(ctx context.Context, id string) (Room, error) {
	return first(collect(ctx, r.db.reader, roomFields, selectRoom+` FOR SHARE`, id))
}

// OwnRooms lists those that this hub has, and that have not ended.
func (r *Registry) OwnRooms(ctx context.Context) ([]Room, error) {
	return collect(ctx, r.db.reader, roomFields, `SELECT `+roomColumns+` FROM cluster_rooms WHERE hub_id = $1 AND number IS NOT NULL`, r.hubID)
}

// End frees a room's number and drops its copy. It returns ErrNotFound unless the
// room still has the given hub and epoch.
func (r *Registry) End(ctx context.Context, room Room, why int) error {
	return r.changeOne(ctx, `UPDATE cluster_rooms SET number = NULL, ended = $4, ended_at = now(), permanent = NULL, move = '',
		summary = NULL, checkpoint = NULL WHERE `+owned, room.HubID, room.ID, room.Epoch, why)
}

// Save stores copies of rooms, and returns those of the ones that this hub has.
func (r *Registry) Save(ctx context.Context, copies []Copy) (saved []Copy, err error) {
	err = r.db.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		saved = nil
		for _, c := range copies {
			err := changeOne(ctx, tx, ErrNotFound, `UPDATE cluster_rooms SET summary = $4, checkpoint = $5, saved_at = $6, whole = $7,
				permanent = CASE WHEN $8 THEN permanent END WHERE `+owned,
				r.hubID, c.RoomID, c.Epoch, c.Summary, c.Checkpoint, c.Saved.UnixMilli(), c.Whole, c.Permanent)
			if err == nil {
				saved = append(saved, c)
			} else if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		return nil
	})
	return saved, err
}

// Summaries lists the copies of a hub's rooms, without their checkpoints. A room
// that was never copied has no Summary.
func (r *Registry) Summaries(ctx context.Context, hubID string) ([]Copy, error) {
	return collect(ctx, r.db.reader, func(c *Copy) []any { return []any{&c.RoomID, &c.Epoch, &c.Summary} },
		`SELECT id, epoch, summary FROM cluster_rooms WHERE hub_id = $1 AND number IS NOT NULL`, hubID)
}

// Copy returns a room's latest, or ErrNotFound.
func (r *Registry) Copy(ctx context.Context, id string) (Copy, error) {
	return first(collect(ctx, r.db.reader, func(c *Copy) []any {
		return []any{&c.RoomID, &c.Epoch, &c.Summary, &c.Checkpoint, millis{&c.Saved}, &c.Whole}
	}, `SELECT id, epoch, summary, checkpoint, saved_at, whole FROM cluster_rooms WHERE id = $1 AND checkpoint IS NOT NULL`, id))
}

// BeginMove notes the token that [Registry.Swap] needs. Like the next two, it
// returns ErrNotFound unless this hub has the room at that epoch.
func (r *Registry) BeginMove(ctx context.Context, id string, epoch uint64, token string) error {
	return r.changeOne(ctx, `UPDATE cluster_rooms SET move = $4 WHERE `+owned, r.hubID, id, epoch, token)
}

// CancelMove makes sure that no swap, even one under way, takes effect.
func (r *Registry) CancelMove(ctx context.Context, id string, epoch uint64) error {
	return r.BeginMove(ctx, id, epoch, "")
}

// Swap gives a room, at the copy's epoch, to another hub with the next epoch.
func (r *Registry) Swap(ctx context.Context, token, toHubID string, c Copy) error {
	return r.changeOne(ctx, `UPDATE cluster_rooms SET hub_id = $5, epoch = epoch + 1, move = '',
		summary = $6, checkpoint = $7, saved_at = $8, whole = FALSE WHERE `+owned+` AND move = $4`,
		r.hubID, c.RoomID, c.Epoch, token, toHubID, c.Summary, c.Checkpoint, c.Saved.UnixMilli())
}

// Claim takes a room from a hub whose lease has lapsed, with the next epoch, and
// stores the copy's Summary. It returns ErrNotFound if the lease holds, or the
// copy is no longer the latest.
func (r *Registry) Claim(ctx context.Context, c Copy) error {
	return r.changeOne(ctx, `WITH claimed AS (
			UPDATE cluster_rooms AS r SET hub_id = $1, epoch = epoch + 1, move = '', summary = $5, whole = FALSE
			WHERE id = $2 AND epoch = $3 AND saved_at = $4 AND number IS NOT NULL
				AND EXISTS (SELECT FROM cluster_hubs AS h, cluster_hubs AS me WHERE h.id = r.hub_id AND me.id = $1 AND `+lapsed+`)
			RETURNING id)
		INSERT INTO cluster_takeovers SELECT id, $3, $4, now() FROM claimed`,
		r.hubID, c.RoomID, c.Epoch, c.Saved.UnixMilli(), c.Summary)
}

// TakenOver reports whether another hub went on from a copy that a room's copy of
// the given epoch made before some moment.
func (r *Registry) TakenOver(ctx context.Context, id string, epoch uint64, before time.Time) (bool, error) {
	_, err := first(collect(ctx, r.db.reader, func(n *int) []any { return []any{n} },
		`SELECT 1 FROM cluster_takeovers WHERE room_id = $1 AND epoch = $2 AND saved_at < $3`, id, epoch, before.UnixMilli()))
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
