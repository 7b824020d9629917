package lobby

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/pkg/game"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// boardOf returns the leaderboard on which matches with some options count. A
// rating spans all options, but scores compare only under the same ones. Defaults
// are left out, so a board outlasts a release that adds an option.
func boardOf(gameName string, info game.Info, options game.Options) store.Board {
	board := store.Board{Game: gameName, Ranking: store.Ranking(info.Competitive)}
	if info.Competitive {
		return board
	}
	board.Options = maps.Clone(options)
	for _, option := range info.Options {
		value, set := board.Options[option.Key]
		if n, err := strconv.Atoi(value); err == nil && len(option.Choices) == 0 { // 07 is 7
			value = strconv.Itoa(n)
			board.Options[option.Key] = value
		}
		if set && value == option.Default {
			delete(board.Options, option.Key)
		}
	}
	return board
}

func (s *session) leaderboard(ctx context.Context, me presence, request proto.Ranking) (any, error) {
	l := s.lobby
	info, err := l.findGame(ctx, request.Game)
	if err != nil {
		return nil, err
	}
	board := boardOf(request.Game, info, request.Options)
	standings, err := l.store.Standings(ctx, board, cmp.Or(request.Limit, usualPage))
	if err != nil {
		return nil, err
	}
	// Scores outlast a stage file that the operator has taken away.
	if _, err := info.Resolve(request.Options); err != nil && (len(standings) == 0 || info.Competitive) {
		return nil, proto.Errorf(proto.CodeBadOption, "%v", err)
	}
	reply := proto.Leaderboard{Rated: info.Competitive, Options: board.Options}
	for _, standing := range standings {
		reply.Standings = append(reply.Standings, proto.Standing(standing))
	}
	if own, err := l.store.Standing(ctx, board, me.id); err == nil {
		reply.Own = new(proto.Standing(own))
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if info.Competitive {
		return reply, nil
	}
	others, err := l.store.Variants(ctx, request.Game, proto.MaxPage-1)
	for _, options := range slices.Insert(others, 0, nil) {
		reply.Boards = append(reply.Boards, proto.Board{Options: options})
	}
	return reply, err
}
