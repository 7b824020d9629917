package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
)

// onBoard takes the first three of the arguments that [Board.and] returns.
const onBoard = `game = $1 AND rated = $2 AND options = $3`

func (b Board) and(more ...any) []any {
	options := []byte("{}")
	if len(b.Options) > 0 {
		options, _ = json.Marshal(b.Options) // It sorts the keys, and strings cannot fail.
	}
	return append([]any{b.Game, bool(b.Ranking), string(options)}, more...)
}

// rank counts a match in its players' standings, and fills in the seats' ratings.
// Bots and players who have been forgotten are left out, and a rating moves only
// between two who are not.
func rank(ctx context.Context, tx *sql.Tx, board Board, seats []SeatResult) error {
	ranking := board.Ranking
	var ranked []*SeatResult
	for i := range seats {
		seats[i].Rating, seats[i].Change = 0, 0
		if seats[i].PlayerID != "" && (ranking == ByScore || seats[i].Outcome != "none") {
			ranked = append(ranked, &seats[i])
		}
	}
	// Whoever left and came back in another seat counts once, by their worse result.
	slices.SortFunc(ranked, func(a, b *SeatResult) int { return cmp.Or(cmp.Compare(a.PlayerID, b.PlayerID), compareSeats(a, b)) })
	var known []*SeatResult
	for _, seat := range slices.CompactFunc(ranked, func(a, b *SeatResult) bool { return a.PlayerID == b.PlayerID }) {
		if err := changeOne(ctx, tx, ErrNotFound, lockPlayer, seat.PlayerID); err == nil {
			known = append(known, seat)
		} else if !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	if ranking == ByRating && len(known) < 2 {
		return nil
	}
	points := make([]int64, len(known))
	for i, seat := range known {
		if points[i] = seat.Score; ranking == ByRating {
			points[i] = firstRating
		}
		err := tx.QueryRowContext(ctx, `SELECT points FROM standings WHERE `+onBoard+` AND player_id = $4`,
			board.and(seat.PlayerID)...).Scan(&points[i])
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if ranking == ByRating {
		rate(known, points)
	}
	for i, seat := range known {
		now := int64(seat.Rating)
		if ranking == ByScore {
			now = max(points[i], seat.Score)
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO standings (game, rated, options, player_id, points, played, won, drawn) VALUES ($1, $2, $3, $4, $5, 1, $6, $7)
			ON CONFLICT (player_id, game, rated, options) DO UPDATE
			SET points = $5, played = standings.played + 1, won = standings.won + $6, drawn = standings.drawn + $7`,
			board.and(seat.PlayerID, now, oneIf(seat.Outcome == "won"), oneIf(seat.Outcome == "draw"))...)
		if err != nil {
			return err
		}
	}
	return nil
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

const standingsOfBoard = `name, name_key IS NULL, points, played, won, drawn
	FROM standings AS own JOIN players ON id = player_id WHERE ` + onBoard

func standingFields(s *Standing) []any {
	return []any{&s.Rank, &s.Name, &s.Guest, &s.Points, &s.Played, &s.Won, &s.Drawn}
}

func (s *sqlStore) Standings(ctx context.Context, board Board, limit int) ([]Standing, error) {
	all, err := collect(ctx, s.reader, standingFields, `SELECT 0, `+standingsOfBoard+` ORDER BY points DESC, name, id LIMIT $4`,
		board.and(limit)...)
	for i := range all {
		if all[i].Rank = i + 1; i > 0 && all[i].Points == all[i-1].Points {
			all[i].Rank = all[i-1].Rank
		}
	}
	return all, err
}

func (s *sqlStore) Standing(ctx context.Context, board Board, playerID string) (Standing, error) {
	return first(collect(ctx, s.reader, standingFields, `
		SELECT (SELECT count(*) + 1 FROM standings WHERE `+onBoard+` AND points > own.points), `+
		standingsOfBoard+` AND player_id = $4`, board.and(playerID)...))
}

func (s *sqlStore) Variants(ctx context.Context, game string, limit int) ([]map[string]string, error) {
	encoded, err := collect(ctx, s.reader, func(options *[]byte) []any { return []any{options} }, `
		SELECT options FROM standings WHERE game = $1 AND rated = $2 AND options <> $3
		GROUP BY options ORDER BY count(*) DESC, options LIMIT $4`, Board{Game: game, Ranking: ByScore}.and(limit)...)
	variants := make([]map[string]string, len(encoded))
	for i, options := range encoded {
		err = cmp.Or(err, json.Unmarshal(options, &variants[i]))
	}
	return variants, err
}
