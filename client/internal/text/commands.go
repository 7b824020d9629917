package text

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// need is what a command cannot do without.
type need uint8

const (
	needsNothing need = iota
	needsLogin
	needsRoom
	needsAdmin
)

// request is a command's arguments.
type request struct {
	// text is all of them. words is set unless the command takes free text.
	text  string
	words []word
}

// arg returns the i-th word, or "".
func (r request) arg(i int) string {
	if i >= len(r.words) {
		return ""
	}
	return r.words[i].text
}

// A handler returns what follows OK.
type handler func(c *client, ctx context.Context, r request) (string, error)

type command struct {
	// usage is the command's word and its arguments, and is also their grammar:
	// those in [] may be left out, one with ... may repeat, and with "text" or
	// "reason" the rest of the line is not split.
	usage, help string
	needs       need
	run         handler
}

func (cmd command) word() string {
	first, _ := cutWord(cmd.usage)
	return first
}

func commands() []command {
	return []command{
		{"GUEST name", "play without an account", needsNothing, (*client).logInAsGuest},
		{"LOGIN name password", "log in to an account", needsNothing, (*client).logIn},
		{"SIGNUP name password", "make an account, and log in", needsNothing, (*client).signUp},
		{"PASSWORD current new", "change your password", needsLogin, (*client).changePassword},
		{"LOGOUT", "leave any room, and log out", needsLogin, (*client).logOut},

		{"GAMES [game]", "list the hub's games, or one game's options", needsLogin, (*client).listGames},
		{"LIST [game] [name]", "list the rooms, or those of a game or with a name", needsLogin, (*client).listRooms},
		{"CREATE game name [KEY=VALUE]...", "open a room; password= and private=yes are keys too", needsLogin, (*client).create},
		{"JOIN N|CODE [password]", "take a seat", needsLogin, (*client).join},
		{"WATCH N|CODE [password]", "watch a room", needsLogin, (*client).watch},
		{"QUICK game", "join the best open room, or open one", needsLogin, (*client).quickPlay},

		{"SEATS", "list who is in your room", needsRoom, (*client).listSeats},
		{"READY", "say that you are ready", needsRoom, console("ready")},
		{"UNREADY", "take that back", needsRoom, console("unready")},
		{"BOT", "seat a bot (owner)", needsRoom, console("bot")},
		{"START [N]", "start the match (owner), or room N's (administrator)", needsNothing, (*client).start},
		{"STOP [N]", "end the match with no result (likewise)", needsNothing, console("stop")},
		{"KICK name [reason]", "put a player out (owner), or off the hub (administrator)", needsNothing, console("kick")},
		{"UNKICK name", "let them join again (owner)", needsRoom, (*client).unkick},
		{"LEAVE", "leave the room", needsRoom, console("leave")},

		{"BOARD", "show the match", needsRoom, (*client).board},
		{"MOVES", "list your legal moves", needsRoom, (*client).listMoves},
		{"DO text", "send the game any command", needsRoom, (*client).play},
		{"WAIT [what] [seconds]", "wait for FULL, READY, START, TURN or RESULT, or just wait", needsNothing, (*client).wait},

		{"SAY text", "speak to your room, or else to the lobby", needsNothing, (*client).chat},
		{"ALL text", "speak to the lobby, even from a room", needsLogin, console("all")},
		{"WHISPER name text", "speak to one player", needsLogin, console("whisper")},
		{"REPLY text", "answer the last whisper", needsLogin, console("reply")},
		{"MUTE [name]", "hide a player's chat, or list those hidden", needsLogin, (*client).mute},
		{"UNMUTE name", "show their chat again", needsLogin, (*client).unmute},
		{"WHO [name]", "list the players on the hub", needsLogin, (*client).listPlayers},

		{"TOP game [count] [KEY=VALUE]...", "show a leaderboard, or that of some options", needsLogin, (*client).leaderboard},
		{"HISTORY [KEY=VALUE]...", "list finished matches, by player=, game=, before= and limit=", needsLogin, listMatches((*player.Hub).History)},
		{"REPLAYS [KEY=VALUE]...", "list those that have a replay", needsLogin, listMatches((*player.Hub).Replays)},
		{"DOWNLOAD match file", "save a match's replay as a new file", needsLogin, (*client).download},

		{"ANNOUNCE text", "speak to everybody", needsAdmin, console("announce")},
		{"BAN name [30m|7d|forever] [reason]", "ban a player or an address", needsAdmin, console("ban")},
		{"BANIP name [30m|7d|forever] [reason]", "ban the address that a player is at", needsAdmin, console("banip")},
		{"UNBAN name|address", "lift a ban", needsAdmin, (*client).unban},
		{"BANS", "list the bans", needsAdmin, (*client).listBans},

		{"HELP [command]", "list the commands", needsNothing, (*client).help},
		{"QUIT", "leave any room, and exit", needsNothing, console("quit")},
	}
}

// parse checks a command's arguments against its usage.
func (cmd command) parse(text string) (r request, err error) {
	params := strings.Fields(cmd.usage)[1:]
	required := slices.IndexFunc(append(params, "["), func(p string) bool { return p[0] == '[' })
	r.text = text
	if strings.HasSuffix(cmd.usage, " text") || strings.HasSuffix(cmd.usage, " [reason]") {
		if len(strings.Fields(text)) < required {
			return r, errUsage
		}
		return r, nil
	}
	if r.words, err = split(text); err != nil {
		return r, err
	}
	if len(r.words) < required || len(r.words) > len(params) && !strings.HasSuffix(cmd.usage, "...") {
		return r, errUsage
	}
	return r, nil
}

// perform carries out a line, and returns what follows OK.
func (c *client) perform(ctx context.Context, line string) (string, error) {
	first, rest := cutWord(line)
	first = strings.ToUpper(first)
	if first != "WAIT" && first != "DOWNLOAD" { // which may rightly take longer
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	if strings.HasPrefix(first, "/") {
		return c.console(ctx, line)
	}
	at := slices.IndexFunc(commands(), func(cmd command) bool { return cmd.word() == first })
	if at < 0 {
		return c.gameCommand(ctx, first, line)
	}
	cmd, result := commands()[at], ""
	r, err := cmd.parse(rest)
	if err == nil {
		err = c.lacks(cmd.needs)
	}
	if err == nil {
		result, err = cmd.run(c, ctx, r)
	}
	if errors.Is(err, errUsage) {
		hint := flag(strings.Contains(cmd.usage, "name"), `(a name with spaces goes in "quotes")`)
		return "", lobby.Errorf(codeUsage, "write %s%s", cmd.usage, hint)
	}
	return result, err
}

func (c *client) lacks(n need) error {
	switch {
	case n == needsNothing, n == needsRoom && c.seat != nil: // a room needs no hub
		return nil
	case c.hub == nil:
		return errNoLogin
	case n == needsRoom:
		return errNoRoom
	case n == needsAdmin && !c.hub.State().Admin:
		return lobby.Errorf(lobby.CodeForbidden, "only an administrator can do that")
	}
	return nil
}

// console returns a handler that is the chat box's command of that name.
func console(name string) handler {
	return func(c *client, ctx context.Context, r request) (string, error) {
		return c.console(ctx, "/"+name+" "+r.text)
	}
}

func (c *client) console(ctx context.Context, line string) (string, error) {
	box := player.Console{Hub: c.hub}
	if c.seat != nil {
		box.Room = c.seat.room
	}
	answer, err := box.Do(ctx, line)
	for _, line := range answer.Lines {
		c.say("INFO", "%s", line)
	}
	if answer.Left {
		c.seat = nil
	}
	c.quitting = answer.Quit
	return "", err
}

// words lists the first words of all commands, those of games included.
func (c *client) words() (words []string) {
	for _, cmd := range commands() {
		words = append(words, cmd.word())
	}
	for name := range c.narrators {
		for _, cmd := range c.gameCommands(name) {
			words = append(words, cmd.word())
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// gameCommands lists the commands of a game, if the client can narrate it.
func (c *client) gameCommands(name string) (list []command) {
	if narrator := c.narrators[name]; narrator != nil {
		for _, cmd := range narrator.Commands() {
			list = append(list, command{usage: cmd.Usage, help: name + ": " + cmd.Help})
		}
	}
	return list
}

func (c *client) help(_ context.Context, r request) (string, error) {
	list := commands()
	for _, name := range slices.Sorted(maps.Keys(c.narrators)) {
		if c.seat == nil || c.seat.state.Game == name {
			list = append(list, c.gameCommands(name)...)
		}
	}
	asked, shown := r.arg(0), 0
	for _, cmd := range list {
		if strings.EqualFold(asked, cmd.word()) || asked == "" && (cmd.needs != needsAdmin || c.lacks(needsAdmin) == nil) {
			c.say("HELP", "%-31s %s", cmd.usage, cmd.help)
			shown++
		}
	}
	if shown == 0 {
		return "", errUnknown(asked)
	}
	return "", nil
}

func errUnknown(word string) error {
	return lobby.Errorf(codeUnknownCommand, "there is no command %.30q: try HELP", word)
}
