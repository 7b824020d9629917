package text

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// How long WAIT waits for something unless it is told, and the most that it can be told.
const defaultWait, maxWait = time.Minute, 24 * time.Hour

// conditions are what WAIT can wait for. Each is a state, not an event, so a script
// cannot miss one. An error says that it will not come.
var conditions = map[string]func(s *seat) (bool, error){
	"FULL": func(s *seat) (bool, error) {
		return len(s.state.Seats) == s.state.MaxSeats &&
			!slices.ContainsFunc(s.state.Seats, func(taken player.SeatState) bool { return taken.Presence != game.Present }), nil
	},
	"READY": func(s *seat) (bool, error) {
		return len(s.state.Seats) >= s.state.MinSeats &&
			!slices.ContainsFunc(s.state.Seats, func(taken player.SeatState) bool { return !taken.Ready && taken.Seat != s.state.Seat }), nil
	},
	"START": func(s *seat) (bool, error) { return s.playing() && (s.hasView() || !s.turnBased), nil },
	"TURN": func(s *seat) (bool, error) {
		switch {
		case s.narrator == nil || !s.turnBased:
			return false, lobby.Errorf(lobby.CodeWrongState, "this client cannot tell whose turn it is in %s", s.state.Game)
		case s.state.Seat == game.Spectator:
			return false, lobby.Errorf(play.CodeNotSeated, "you are watching, and have no turn")
		case !s.playing():
			return false, errNotPlaying
		}
		return len(s.moves()) > 0, nil
	},
	"RESULT": func(s *seat) (bool, error) { return !s.playing() && s.state.Result != nil, nil },
}

func (c *client) wait(ctx context.Context, r request) (string, error) {
	what, limit, seconds := strings.ToUpper(r.arg(0)), defaultWait, r.arg(1)
	condition, named := conditions[what]
	if !named {
		seconds = r.arg(0)
	}
	if !named || seconds != "" {
		n, err := strconv.ParseFloat(seconds, 64)
		if valid := err == nil && n >= 0 && n <= maxWait.Seconds() && (named || len(r.words) == 1); !valid {
			return "", lobby.Errorf(codeUsage, "write WAIT and FULL, READY, START, TURN or RESULT, or up to %.0f seconds, or both", maxWait.Seconds())
		}
		limit = time.Duration(n * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var never error
	err := c.await(ctx, func() (met bool) {
		if !named {
			return false
		}
		if never = c.lacks(needsRoom); never == nil {
			met, never = condition(c.seat)
		}
		return met || never != nil
	})
	switch {
	case !errors.Is(err, context.DeadlineExceeded):
		return "", errors.Join(err, never)
	case named:
		return "", lobby.Errorf(codeTimeout, "%s did not come in %v", what, limit)
	}
	return "", nil
}
