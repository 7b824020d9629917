package store

import (
	"context"
	"database/sql"
	"net/netip"
	"time"
)

const banColumns = `target, target_key, reason, banned_by, ends_at`

func banFields(b *Ban) []any { return []any{&b.Target, &b.Key, &b.Reason, &b.By, millis{&b.Until}} }

func (s *sqlStore) AddBan(ctx context.Context, ban Ban) error {
	ends := int64(never)
	if !ban.Until.IsZero() {
		ends = ban.Until.UnixMilli()
	}
	var lowest, highest any
	if ban.Addresses.IsValid() {
		low := ban.Addresses.Masked().Addr().As16()
		high := low
		for bit := range ban.Addresses.Addr().BitLen() - ban.Addresses.Bits() {
			high[len(high)-1-bit/8] |= 1 << (bit % 8)
		}
		lowest, highest = low[:], high[:]
	}
	return s.exec(ctx, `
		INSERT INTO bans (`+banColumns+`, player_id, first_address, last_address) VALUES ($1, $2, $3, $4, $5, nullif($6, ''), $7, $8)
		ON CONFLICT (target_key) DO UPDATE SET target = $1, reason = $3, banned_by = $4, ends_at = $5, player_id = nullif($6, '')`,
		ban.Target, ban.Key, ban.Reason, ban.By, ends, ban.PlayerID, lowest, highest)
}

func (s *sqlStore) RemoveBan(ctx context.Context, key string, now time.Time) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return changeOne(ctx, tx, ErrNotFound, `DELETE FROM bans WHERE target_key = $1 AND ends_at > $2`, key, now.UnixMilli())
	})
}

func (s *sqlStore) Bans(ctx context.Context, now time.Time) ([]Ban, error) {
	return collect(ctx, s.reader, banFields, `SELECT `+banColumns+` FROM bans WHERE ends_at > $1 ORDER BY target_key`, now.UnixMilli())
}

func (s *sqlStore) FindBan(ctx context.Context, playerID, key string, address netip.Addr, now time.Time) (Ban, error) {
	var bytes any
	if address.IsValid() {
		all := address.As16()
		bytes = all[:]
	}
	return first(collect(ctx, s.reader, banFields, `
		SELECT `+banColumns+` FROM bans
		WHERE ends_at > $1 AND (player_id = $2 OR target_key = $3 OR first_address <= $4 AND last_address >= $4)
		ORDER BY ends_at DESC LIMIT 1`, now.UnixMilli(), playerID, key, bytes))
}
