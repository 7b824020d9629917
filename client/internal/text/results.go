package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// count reads the length of a list. None is 0, which leaves it to the hub.
func count(text string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil || n < 0 || n > lobby.MaxPage {
		return 0, lobby.Errorf(lobby.CodeInvalid, "%.30q is not a count from 1 to %d", text, lobby.MaxPage)
	}
	return n, nil
}

func (c *client) leaderboard(ctx context.Context, r request) (_ string, err error) {
	info, _ := c.hosted(r.arg(0)) // the hub refuses a game that it lacks
	query := lobby.Ranking{Game: strings.ToLower(r.arg(0)), Options: map[string]string{}}
	for i, w := range r.words[1:] {
		if key := strings.ToLower(w.key); key != "" {
			query.Options[key] = spelling(info, key, strings.TrimPrefix(w.text, w.key+"="))
		} else if i > 0 {
			return "", errUsage
		} else if query.Limit, err = count(w.text); err != nil {
			return "", err
		}
	}
	board, err := c.hub.Leaderboard(ctx, query)
	for _, other := range board.Boards {
		if !maps.Equal(other.Options, board.Options) {
			line := quote(query.Game)
			for _, key := range slices.Sorted(maps.Keys(other.Options)) {
				line += " " + key + "=" + quote(other.Options[key])
			}
			c.say("TOP", "%s", line)
		}
	}
	if board.Own != nil && !slices.Contains(board.Standings, *board.Own) {
		board.Standings = append(board.Standings, *board.Own)
	}
	for _, s := range board.Standings {
		c.say("RANK", "%d %s %d played=%d won=%d drawn=%d%s%s", s.Rank, quote(s.Name), s.Points, s.Played, s.Won, s.Drawn,
			flag(s.Guest, "guest"), flag(board.Own != nil && s == *board.Own, "you"))
	}
	return strconv.Itoa(len(board.Standings)) + flag(board.Rated, "by rating") + flag(!board.Rated, "by score"), err
}

func listMatches(ask func(*player.Hub, context.Context, lobby.History) ([]lobby.Match, error)) handler {
	return func(c *client, ctx context.Context, r request) (_ string, err error) {
		var query lobby.History
		for _, w := range r.words {
			switch value := strings.TrimPrefix(w.text, w.key+"="); strings.ToLower(w.key) {
			case "player", "":
				query.Player = value
			case "game":
				query.Game = strings.ToLower(value)
			case "before":
				query.Before = value
			case "limit":
				if query.Limit, err = count(value); err != nil {
					return "", err
				}
			default:
				return "", lobby.Errorf(codeUsage, "there is no key %.30q; there are player, game, before and limit", w.key)
			}
		}
		matches, err := ask(c.hub, ctx, query)
		for _, match := range matches {
			c.say("MATCH", "%s %s %s %ds%s", quote(match.ID), quote(match.Game), moment(match.Ended), match.DurationMS/1000, flag(match.ReplayBytes > 0, "replay"))
			for _, seat := range match.Seats {
				c.say("SCORE", "%s %s %d%s%s", quote(seat.Name), seat.Outcome, seat.Score, flag(seat.Bot, "bot"),
					flag(seat.Rating != 0, fmt.Sprintf("rating=%d change=%+d", seat.Rating, seat.Change)))
			}
		}
		return strconv.Itoa(len(matches)), err
	}
}

// download never replaces a file, and leaves none behind if it fails.
func (c *client) download(ctx context.Context, r request) (string, error) {
	file, err := os.OpenFile(r.arg(1), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = c.hub.DownloadReplay(ctx, r.arg(0), file)
		if err = cmp.Or(err, file.Close()); err != nil {
			os.Remove(file.Name())
		}
	}
	if errors.As(err, new(*fs.PathError)) {
		err = lobby.Errorf(codeFile, "%v", err)
	}
	return quote(r.arg(1)), err
}
