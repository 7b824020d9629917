package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
)

// rank counts a match in its players' standings, and fills in the seats' ratings.
// Bots and players who have been forgotten are left out, and a rating moves only
// between two who are not.
func rank(ctx context.Context, tx *sql.Tx, game string, ranking Ranking, seats []SeatResult) error {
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
		err := tx.QueryRowContext(ctx, `SELECT points FROM standings WHERE player_id = $1 AND game = $2 AND rated = $3`,
			seat.PlayerID, game, bool(ranking)).Scan(&points[i])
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
			INSERT INTO standings (player_id, game, rated, points, played, won, drawn) VALUES ($1, $2, $3, $4, 1, $5, $6)
			ON CONFLICT (player_id, game, rated) DO UPDATE
			SET points = $4, played = standings.played + 1, won = standings.won + $5, drawn = standings.drawn + $6`,
			seat.PlayerID, game, bool(ranking), now, oneIf(seat.Outcome == "won"), oneIf(seat.Outcome == "draw"))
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

const standingsOfGame = `name, name_key IS NULL, points, played, won, drawn
	FROM standings AS own JOIN players ON id = player_id WHERE game = $1 AND rated = $2`

func standingFields(s *Standing) []any {
	return []any{&s.Rank, &s.Name, &s.Guest, &s.Points, &s.Played, &s.Won, &s.Drawn}
}

func (s *sqlStore) Standings(ctx context.Context, game string, ranking Ranking, limit int) ([]Standing, error) {
	all, err := collect(ctx, s.reader, standingFields, `SELECT 0, `+standingsOfGame+` ORDER BY points DESC, name, id LIMIT $3`,
		game, bool(ranking), limit)
	for i := range all {
		if all[i].Rank = i + 1; i > 0 && all[i].Points == all[i-1].Points {
			all[i].Rank = all[i-1].Rank
		}
	}
	return all, err
}

func (s *sqlStore) Standing(ctx context.Context, game string, ranking Ranking, playerID string) (Standing, error) {
	return first(collect(ctx, s.reader, standingFields, `
		SELECT (SELECT count(*) + 1 FROM standings WHERE game = $1 AND rated = $2 AND points > own.points), `+
		standingsOfGame+` AND player_id = $3`, game, bool(ranking), playerID))
}
