package player

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// consoleLines is the most lines in a list that a command prints.
const consoleLines = 20

type command struct {
	names      []string // the first is the one in the help
	args, help string
	needs      need
	run        func(c Console, ctx context.Context, args string) (Answer, error)
}

func (cmd command) usage() string { return strings.TrimSpace("/" + cmd.names[0] + " " + cmd.args) }

func commands() []command {
	names := strings.Fields
	return []command{
		{names("help ?"), "", "list these commands", needsNothing, Console.help},
		{names("who"), "[NAME|*]", "list the players here, or with a name or * those on the hub", needsNothing, Console.who},
		{names("w whisper msg tell"), "NAME TEXT", "whisper; put a name with spaces in quotes", needsHub, Console.whisper},
		{names("r reply"), "TEXT", "answer the last whisper", needsHub, Console.reply},
		{names("all lobby"), "TEXT", "speak to the lobby, even from a room", needsHub, Console.sayToAll},
		{names("mute ignore"), "[NAME]", "hide a player's chat, or list those hidden", needsHub, Console.mute},
		{names("unmute"), "NAME", "show their chat again", needsHub, Console.unmute},
		{names("top"), "[GAME] [KEY=VALUE]...", "show a leaderboard", needsHub, Console.top},
		{names("history"), "[NAME]", "list your latest matches, or another player's", needsHub, Console.history},
		{names("ready"), "", "say that you are ready", needsRoom, roomCommand(func(r *Room, ctx context.Context) error { return r.SetReady(ctx, true) })},
		{names("unready"), "", "take that back", needsRoom, roomCommand(func(r *Room, ctx context.Context) error { return r.SetReady(ctx, false) })},
		{names("start"), "[ROOM]", "start the match (owner or administrator)", needsRoomOrAdmin, matchCommand((*Room).Start, (*Hub).StartMatch, "Started")},
		{names("stop"), "[ROOM]", "stop the match (owner or administrator)", needsRoomOrAdmin, matchCommand((*Room).Stop, (*Hub).StopMatch, "Stopped")},
		{names("bot"), "", "seat a bot (owner)", needsRoom, roomCommand((*Room).AddBot)},
		{names("kick"), "NAME [REASON]", "put a player out of your room, or as administrator off the hub", needsRoomOrAdmin, Console.kick},
		{names("unkick"), "NAME", "let them join your room again (owner)", needsRoom, Console.unkick},
		{names("leave"), "", "leave the room", needsRoom, Console.leave},
		{names("quit exit"), "", "leave the room and disconnect", needsNothing, Console.quit},
		{names("announce"), "TEXT", "speak to everybody, past any mute", needsAdmin, Console.announce},
		{names("ban"), "NAME [30m|7d|forever] [REASON]", "ban a player, or an address", needsAdmin, banCommand(false)},
		{names("banip"), "NAME [30m|7d|forever] [REASON]", "ban the address that a player is at", needsAdmin, banCommand(true)},
		{names("unban"), "NAME|ADDRESS", "lift a ban", needsAdmin, Console.unban},
		{names("bans"), "", "list the bans", needsAdmin, Console.bans},
	}
}

func findCommand(word string) (command, bool) {
	for _, cmd := range commands() {
		if slices.Contains(cmd.names, strings.ToLower(word)) {
			return cmd, true
		}
	}
	return command{}, false
}

func (c Console) help(context.Context, string) (a Answer, _ error) {
	for _, cmd := range commands() {
		if c.lacks(cmd.needs) == nil {
			a.Lines = append(a.Lines, cmd.usage()+" - "+cmd.help)
		}
	}
	return a, nil
}

func (c Console) who(ctx context.Context, name string) (a Answer, err error) {
	if c.Room != nil && (name == "" || c.Hub == nil) {
		return Answer{Lines: describeSeats(c.Room.State())}, nil
	}
	if err := c.lacks(needsHub); err != nil {
		return a, err
	}
	list, err := c.Hub.Who(ctx, strings.TrimPrefix(unquote(name), "*"))
	if err != nil {
		return a, err
	}
	for _, p := range list.Players[:min(len(list.Players), consoleLines)] {
		line := p.Name + when(p.Admin, " (administrator)") + when(p.Guest && !p.Admin, " (guest)") + ": " + p.State
		a.Lines = append(a.Lines, line+when(p.Room != 0, fmt.Sprint(" in room ", p.Room)))
	}
	if more := list.Total - len(a.Lines); more > 0 {
		a.Lines = append(a.Lines, fmt.Sprintf("and %d more: narrow them with /who NAME", more))
	}
	return orElse(a, "Nobody here has such a name."), nil
}

func describeSeats(state RoomState) (lines []string) {
	for _, seat := range state.Seats {
		doing := "not ready"
		switch {
		case seat.Presence != game.Present:
			doing = "reconnecting"
		case state.Phase == play.Playing:
			doing = "playing"
		case seat.Ready:
			doing = "ready"
		}
		lines = append(lines, seat.Name+when(seat.Owner, " (owner)")+when(seat.Bot, " (bot)")+": "+doing)
	}
	if state.Spectators > 0 {
		lines = append(lines, fmt.Sprintf("and %d watching", state.Spectators))
	}
	return lines
}

func (c Console) whisper(ctx context.Context, args string) (Answer, error) {
	name, text := cutWord(args)
	return Answer{}, c.Hub.Whisper(ctx, name, text)
}

func (c Console) reply(ctx context.Context, text string) (Answer, error) {
	c.Hub.mu.Lock()
	name := c.Hub.whisperer
	c.Hub.mu.Unlock()
	if name == "" {
		return Answer{}, lobby.Errorf(lobby.CodeNoSuchPlayer, "nobody has whispered to you")
	}
	return Answer{}, c.Hub.Whisper(ctx, name, text)
}

func (c Console) sayToAll(ctx context.Context, text string) (Answer, error) {
	return Answer{}, c.Hub.Say(ctx, text)
}

func (c Console) mute(ctx context.Context, name string) (Answer, error) {
	if name == "" {
		return answer(nil, "Muted: %s.", cmp.Or(strings.Join(c.Hub.Muted(), ", "), "nobody"))
	}
	return answer(c.Hub.Mute(ctx, unquote(name), true), "%s is muted.", unquote(name))
}

func (c Console) unmute(ctx context.Context, name string) (Answer, error) {
	return answer(c.Hub.Mute(ctx, unquote(name), false), "%s is no longer muted.", unquote(name))
}

// top shows, unless it is told otherwise, the board on which the player's room counts.
func (c Console) top(ctx context.Context, args string) (a Answer, err error) {
	room := c.Hub.State().Room
	request := lobby.Ranking{Limit: consoleLines / 2}
	request.Game, request.Options = gameAndOptions(args)
	if request.Game = cmp.Or(request.Game, room.Game); args == "" {
		request.Options = room.Options
	}
	if games := c.Hub.Games(); request.Game == "" && len(games) > 0 {
		request.Game = games[0].Name
	}
	board, err := c.Hub.Leaderboard(ctx, request)
	if err != nil {
		return a, err
	}
	title := request.Game + when(len(board.Options) > 0, " with "+lobby.Board{Options: board.Options}.String())
	a.Lines = []string{title + when(board.Rated, ", by rating:") + when(!board.Rated, ", by best score:")}
	if len(board.Standings) == 0 {
		a.Lines[0] = "Nobody is ranked in " + title + " yet."
	}
	if board.Own != nil && !slices.Contains(board.Standings, *board.Own) {
		board.Standings = append(board.Standings, *board.Own)
	}
	for _, s := range board.Standings {
		a.Lines = append(a.Lines, fmt.Sprintf("%d. %s%s: %d (won %d of %d)", s.Rank, s.Name, when(s.Guest, " (guest)"), s.Points, s.Won, s.Played))
	}
	for _, other := range board.Boards[:min(len(board.Boards), consoleLines/4)] {
		if !maps.Equal(other.Options, board.Options) {
			a.Lines = append(a.Lines, "See also /top "+request.Game+when(len(other.Options) > 0, " "+other.String()))
		}
	}
	return a, nil
}

func (c Console) history(ctx context.Context, name string) (a Answer, err error) {
	matches, err := c.Hub.History(ctx, lobby.History{Player: cmp.Or(unquote(name), c.Hub.State().Name), Limit: consoleLines / 2})
	if err != nil {
		return a, err
	}
	for _, match := range matches {
		var seats []string
		for _, seat := range match.Seats {
			seats = append(seats, fmt.Sprintf("%s (%s, %d)", seat.Name, seat.Outcome, seat.Score))
		}
		a.Lines = append(a.Lines, fmt.Sprintf("%s %s: %s", time.UnixMilli(match.Ended).Format("2006-01-02 15:04"), match.Game, strings.Join(seats, ", ")))
	}
	return orElse(a, "No finished match yet."), nil
}

func roomCommand(ask func(*Room, context.Context) error) func(Console, context.Context, string) (Answer, error) {
	return func(c Console, ctx context.Context, _ string) (Answer, error) { return Answer{}, ask(c.Room, ctx) }
}

// matchCommand asks the player's room, which needs no hub. An administrator goes
// through the hub for any room that they do not own.
func matchCommand(
	asOwner func(*Room, context.Context) error, asAdmin func(*Hub, context.Context, int) error, done string,
) func(Console, context.Context, string) (Answer, error) {
	return func(c Console, ctx context.Context, room string) (Answer, error) {
		if room == "" && c.Room != nil && (c.ownsRoom() || !c.isAdmin()) {
			return Answer{}, asOwner(c.Room, ctx)
		}
		if err := c.lacks(needsAdmin); err != nil {
			return Answer{}, err
		}
		number, err := strconv.Atoi(room)
		if room == "" && c.Room != nil {
			number = c.Hub.State().Room.Number
		} else if err != nil {
			return Answer{}, lobby.Errorf(lobby.CodeInvalid, "give the room's number")
		}
		return answer(asAdmin(c.Hub, ctx, number), "%s the match in room %d.", done, number)
	}
}

func (c Console) ownsRoom() bool {
	state := c.Room.State()
	return slices.ContainsFunc(state.Seats, func(seat SeatState) bool { return seat.Owner && seat.Seat == state.Seat })
}

// kick takes the whole line as a name if somebody in the room has that one.
func (c Console) kick(ctx context.Context, args string) (Answer, error) {
	name, reason := cutWord(args)
	var target *SeatState
	if c.Room != nil {
		for _, seat := range c.Room.State().Seats {
			if key := lobby.FoldName(seat.Name); key == lobby.FoldName(args) {
				target, name, reason = &seat, args, ""
			} else if key == lobby.FoldName(name) {
				target = &seat
			}
		}
	}
	switch {
	case c.isAdmin() && (target == nil || !target.Bot):
		return answer(c.Hub.Kick(ctx, name, reason), "Kicked %s off the hub.", name)
	case target == nil && c.Room.State().Spectators > 0: // whose names only the room knows
		return answer(c.Room.KickByName(ctx, name), "Kicked %s out of the room.", name)
	case target == nil:
		return Answer{}, lobby.Errorf(lobby.CodeNoSuchPlayer, "nobody in this room is called %s", name)
	default:
		return Answer{}, c.Room.Kick(ctx, target.Seat)
	}
}

func (c Console) unkick(ctx context.Context, name string) (Answer, error) {
	return answer(c.Room.Unkick(ctx, unquote(name)), "%s may join again.", unquote(name))
}

func (c Console) leave(ctx context.Context, _ string) (Answer, error) {
	if c.Hub != nil {
		_ = c.Hub.Leave(ctx) // If neither the hub nor the room hears, the seat expires.
	}
	if c.Room != nil {
		c.Room.Leave()
	}
	return Answer{Left: c.Room != nil}, nil
}

func (c Console) quit(ctx context.Context, _ string) (Answer, error) {
	a, err := c.leave(ctx, "")
	a.Quit = true
	return a, err
}

func (c Console) announce(ctx context.Context, text string) (Answer, error) {
	return Answer{}, c.Hub.Announce(ctx, text)
}

func banCommand(address bool) func(Console, context.Context, string) (Answer, error) {
	return func(c Console, ctx context.Context, args string) (Answer, error) {
		ban := lobby.Ban{Address: address}
		ban.Target, ban.Reason = cutWord(args)
		term, rest := cutWord(ban.Reason)
		if seconds, err := lobby.ParseTerm(strings.ToLower(term)); err == nil {
			ban.Seconds, ban.Reason = seconds, rest
		} else if term != "" && term[0] >= '0' && term[0] <= '9' { // a slip must not ban for ever
			return Answer{}, lobby.Errorf(lobby.CodeInvalid, "%v", err)
		}
		banned, err := c.Hub.Ban(ctx, ban)
		return answer(err, "Banned %s %s", banned.Target, banned.Terms())
	}
}

func (c Console) unban(ctx context.Context, target string) (Answer, error) {
	return answer(c.Hub.Unban(ctx, unquote(target)), "%s is no longer banned.", unquote(target))
}

func (c Console) bans(ctx context.Context, _ string) (a Answer, err error) {
	bans, err := c.Hub.Bans(ctx)
	if err != nil {
		return a, err
	}
	for _, ban := range bans {
		a.Lines = append(a.Lines, ban.Target+" "+ban.Terms())
	}
	return orElse(a, "Nobody is banned."), nil
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func orElse(a Answer, line string) Answer {
	if len(a.Lines) == 0 {
		a.Lines = []string{line}
	}
	return a
}
