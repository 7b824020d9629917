package lobby

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// usualPage is how many matches or standings a request gets if it does not say.
const usualPage = 20

// StoreResult stores and announces a result, and reports whether it was new.
func (l *Lobby) StoreResult(ctx context.Context, result supervisor.Result) (bool, error) {
	select {
	case <-l.attached:
	case <-ctx.Done():
		return false, ctx.Err()
	}
	// If the game's program is broken, the result waits: it may need a rating.
	info, err := l.findGame(ctx, result.Game)
	if err != nil && !errors.Is(err, supervisor.ErrNoGame) {
		return false, err
	}
	stored := store.Result{
		MatchID: result.MatchID, RoomID: result.RoomID, Game: result.Game, Options: result.Options,
		Steps: result.Steps, Duration: result.Duration, Ended: result.Ended,
	}
	for _, seat := range result.Seats {
		stored.Seats = append(stored.Seats, store.SeatResult{
			Seat: seat.Seat, PlayerID: seat.ID, Name: seat.Name, Outcome: seat.Outcome.String(), Score: seat.Score,
		})
	}
	if err := l.store.AddResult(ctx, stored, boardOf(result.Game, info, result.Options)); errors.Is(err, store.ErrExists) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	l.announceResult(result)
	return true, nil
}

func (s *session) history(ctx context.Context, me presence, request proto.History) (any, error) {
	l := s.lobby
	query := store.Query{Game: request.Game, Before: request.Before, Limit: cmp.Or(request.Limit, usualPage)}
	if request.Player != "" {
		player, err := l.identify(ctx, request.Player)
		if err != nil {
			return nil, err
		}
		query.PlayerID = player.ID
	}
	results, err := l.store.Results(ctx, query)
	if err != nil {
		return nil, err
	}
	matchIDs, replays := []string{}, map[string]supervisor.Replay{}
	for _, result := range results {
		matchIDs = append(matchIDs, result.MatchID)
	}
	for _, replay := range l.rooms.Replays(ctx, supervisor.ReplayQuery{MatchIDs: matchIDs}) {
		replays[replay.MatchID] = replay
	}
	var reply proto.Matches
	for _, result := range results {
		match := describeMatch(result)
		if replay := replays[result.MatchID]; mayDownload(me, replay, result) {
			match.ReplayBytes = replay.Size
		}
		reply.Matches = append(reply.Matches, match)
	}
	return reply, nil
}

func describeMatch(result store.Result) proto.Match {
	match := proto.Match{
		ID: result.MatchID, Game: result.Game, Options: result.Options, Ended: result.Ended.UnixMilli(), DurationMS: result.Duration.Milliseconds(),
	}
	for _, seat := range result.Seats {
		match.Seats = append(match.Seats, proto.Score{
			Name: seat.Name, Outcome: seat.Outcome, Score: seat.Score, Bot: seat.PlayerID == "", Rating: seat.Rating, Change: seat.Change,
		})
	}
	return match
}

// mayDownload keeps the replay of a private or locked room to its players, its
// creator and the administrators.
func mayDownload(me presence, replay supervisor.Replay, result store.Result) bool {
	return replay.Metadata[codeKey]+replay.Metadata[passwordKey] == "" || me.isAdmin() || replay.Metadata[creatorKey] == me.id ||
		slices.ContainsFunc(result.Seats, func(seat store.SeatResult) bool { return seat.PlayerID == me.id })
}

// resultOf describes a replay's match. One that was cut short has no stored
// result, and so neither outcomes nor players' ids.
func (l *Lobby) resultOf(ctx context.Context, replay supervisor.Replay) (store.Result, error) {
	results, err := l.store.Results(ctx, store.Query{MatchID: replay.MatchID, Limit: 1})
	if len(results) > 0 {
		return results[0], nil
	}
	result := store.Result{MatchID: replay.MatchID, Game: replay.Game, Options: replay.Options, Duration: replay.Duration, Ended: replay.Ended}
	for _, name := range replay.Players {
		seat := store.SeatResult{Name: name, Outcome: "none"}
		if !slices.Contains(replay.Bots, name) {
			seat.PlayerID = "unknown"
		}
		result.Seats = append(result.Seats, seat)
	}
	return result, err
}

// keptReplays yields a game's replays, or with "" all, from the one before a match's on.
func (l *Lobby) keptReplays(ctx context.Context, gameName, before string) iter.Seq[supervisor.Replay] {
	return func(yield func(supervisor.Replay) bool) {
		query := supervisor.ReplayQuery{Game: gameName, Limit: proto.MaxPage}
		if before != "" {
			found := l.rooms.Replays(ctx, supervisor.ReplayQuery{MatchIDs: []string{before}})
			if len(found) == 0 { // It has made way, and so have all that are older.
				return
			}
			query.Before = &found[0]
		}
		for more := true; more; {
			page := l.rooms.Replays(ctx, query)
			for _, replay := range page {
				if query.Before = &replay; !yield(replay) {
					return
				}
			}
			more = len(page) == query.Limit
		}
	}
}

func (s *session) replays(ctx context.Context, me presence, request proto.History) (any, error) {
	var reply proto.Matches
	wanted := proto.FoldName(request.Player)
	for replay := range s.lobby.keptReplays(ctx, request.Game, request.Before) {
		if wanted != "" && !slices.ContainsFunc(replay.Players, func(name string) bool { return proto.FoldName(name) == wanted }) {
			continue
		}
		result, err := s.lobby.resultOf(ctx, replay)
		if err != nil {
			return nil, err
		}
		if !mayDownload(me, replay, result) {
			continue
		}
		match := describeMatch(result)
		match.ReplayBytes = replay.Size
		if reply.Matches = append(reply.Matches, match); len(reply.Matches) == cmp.Or(request.Limit, usualPage) {
			break
		}
	}
	return reply, nil
}

func (s *session) OpenReplay(ctx context.Context, matchID string) (io.ReadCloser, int64, *proto.Error) {
	me := s.me()
	if err := s.allow(me, loggedIn, downloadPoints); err != nil {
		return nil, 0, s.refusal(ctx, proto.IDReplay, err)
	}
	file, replay, err := s.lobby.rooms.OpenReplay(ctx, matchID)
	if err != nil {
		return nil, 0, s.refusal(ctx, proto.IDReplay, err)
	}
	result, err := s.lobby.resultOf(ctx, replay)
	if err == nil && !mayDownload(me, replay, result) {
		err = supervisor.ErrNoReplay
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, s.refusal(ctx, proto.IDReplay, err)
	}
	return file, replay.Size, nil
}
