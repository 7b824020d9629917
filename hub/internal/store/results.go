package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

func (s *sqlStore) AddResult(ctx context.Context, result Result, board Board) error {
	options, err := json.Marshal(result.Options)
	if err != nil {
		return err
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		err := changeOne(ctx, tx, ErrExists, `
			INSERT INTO matches (id, room_id, game, options, steps, duration_ms, ended_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING`,
			result.MatchID, result.RoomID, result.Game, string(options), result.Steps,
			result.Duration.Milliseconds(), result.Ended.UnixMilli())
		if err != nil {
			return err
		}
		seats := slices.Clone(result.Seats)
		if err := rank(ctx, tx, board, seats); err != nil {
			return err
		}
		for _, seat := range seats {
			_, err := tx.ExecContext(ctx, `
				INSERT INTO match_seats (match_id, seat, player_id, name, outcome, score, rating, change)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
				result.MatchID, seat.Seat, seat.PlayerID, seat.Name, seat.Outcome, seat.Score, seat.Rating, seat.Change)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *sqlStore) Results(ctx context.Context, query Query) ([]Result, error) {
	where, args := "TRUE", []any{query.Limit}
	for _, filter := range []struct{ value, condition string }{
		{query.MatchID, "id = $%d"},
		{query.Game, "game = $%d"},
		{query.PlayerID, "id IN (SELECT match_id FROM match_seats WHERE player_id = $%d)"},
		{query.Before, "(ended_at, id) < (SELECT ended_at, id FROM matches WHERE id = $%d)"},
	} {
		if filter.value != "" {
			args = append(args, filter.value)
			where += " AND " + fmt.Sprintf(filter.condition, len(args))
		}
	}
	type row struct {
		Result
		seat       SeatResult
		options    []byte
		durationMS int64
	}
	rows, err := collect(ctx, s.reader, func(r *row) []any {
		return []any{
			&r.MatchID, &r.RoomID, &r.Game, &r.options, &r.Steps, &r.durationMS, millis{&r.Ended},
			&r.seat.Seat, &r.seat.PlayerID, &r.seat.Name, &r.seat.Outcome, &r.seat.Score, &r.seat.Rating, &r.seat.Change,
		}
	}, `SELECT id, room_id, game, options, steps, duration_ms, ended_at, coalesce(seat, -1), coalesce(player_id, ''),
			coalesce(name, ''), coalesce(outcome, ''), coalesce(score, 0), coalesce(rating, 0), coalesce(change, 0)
		FROM (SELECT * FROM matches WHERE `+where+` ORDER BY ended_at DESC, id DESC LIMIT $1) AS latest
		LEFT JOIN match_seats ON match_id = id
		ORDER BY ended_at DESC, id DESC, seat`, args...)
	var results []Result
	for _, r := range rows {
		if len(results) == 0 || results[len(results)-1].MatchID != r.MatchID {
			if err := json.Unmarshal(r.options, &r.Options); err != nil {
				return nil, err
			}
			r.Duration = time.Duration(r.durationMS) * time.Millisecond
			results = append(results, r.Result)
		}
		if last := &results[len(results)-1]; r.seat.Seat >= 0 {
			last.Seats = append(last.Seats, r.seat)
		}
	}
	return results, err
}
