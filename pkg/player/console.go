package player

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/sortie/sortie/protocol/lobby"
)

// Console carries out what a player types in a chat box: chat, or a command such
// as /who. Hub is nil in single-player, and Room is nil in the lobby.
type Console struct {
	Hub  *Hub
	Room *Room
}

// Answer is what a line typed at a [Console] came to. Chat has no Lines, since it
// comes back as a message or a notice.
type Answer struct {
	// Lines are for this player only.
	Lines []string
	// Left says that the player has left their room.
	Left bool
	// Quit says that the player wants to disconnect, which is for the caller to do.
	Quit bool
}

// Do carries out one line. One that starts with a single / is a command, in any
// letter case. Any other is said in the room, or else in the lobby. A name with
// spaces goes in double quotes. An error is a *[lobby.Error] or a room's refusal.
func (c Console) Do(ctx context.Context, line string) (Answer, error) {
	if c.Room != nil {
		select {
		case <-c.Room.Done():
			c.Room = nil
		default:
		}
	}
	line = strings.TrimSpace(line)
	if line == "" {
		return Answer{}, nil
	}
	rest, isCommand := strings.CutPrefix(line, "/")
	if !isCommand || strings.HasPrefix(rest, "/") {
		return Answer{}, c.say(ctx, rest)
	}
	word, rest := cutWord(rest)
	cmd, known := findCommand(word)
	if !known {
		return Answer{}, lobby.Errorf(lobby.CodeUnknownRequest, "there is no command /%s: try /help", word)
	}
	if err := c.lacks(cmd.needs); err != nil {
		return Answer{}, err
	}
	if rest == "" && cmd.args != "" && cmd.args[0] != '[' {
		return Answer{}, lobby.Errorf(lobby.CodeInvalid, "write %s", cmd.usage())
	}
	return cmd.run(c, ctx, rest)
}

func (c Console) say(ctx context.Context, text string) error {
	if c.Room != nil {
		return c.Room.Say(ctx, text)
	}
	if err := c.lacks(needsHub); err != nil {
		return err
	}
	return c.Hub.Say(ctx, text)
}

// need is what a command cannot do without.
type need uint8

const (
	needsNothing need = iota
	needsHub
	needsRoom
	needsAdmin
	needsRoomOrAdmin
)

func (c Console) lacks(n need) error {
	switch {
	case (n == needsHub || n == needsAdmin) && c.Hub == nil:
		return lobby.Errorf(lobby.CodeWrongState, "you are not logged in to a hub")
	case n == needsAdmin && !c.isAdmin():
		return lobby.Errorf(lobby.CodeForbidden, "only an administrator can do that")
	case c.Room == nil && (n == needsRoom || n == needsRoomOrAdmin && !c.isAdmin()):
		return lobby.Errorf(lobby.CodeWrongState, "you are not in a room")
	}
	return nil
}

func (c Console) isAdmin() bool { return c.Hub != nil && c.Hub.State().Admin }

// cutWord splits off the first word, or the text in double quotes.
func cutWord(line string) (word, rest string) {
	if quoted, found := strings.CutPrefix(line, `"`); found {
		word, rest, _ = strings.Cut(quoted, `"`)
	} else if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
		word, rest = line[:i], line[i:]
	} else {
		word = line
	}
	return word, strings.TrimSpace(rest)
}

// gameAndOptions reads a game's name and KEY=VALUE pairs, whose values may be in quotes.
func gameAndOptions(line string) (gameName string, options map[string]string) {
	options = map[string]string{}
	for line != "" {
		word, rest := cutWord(line)
		if key, value, isPair := strings.Cut(word, "="); isPair {
			if strings.HasPrefix(value, `"`) {
				value, rest = cutWord(line[len(key)+1:])
			}
			options[strings.ToLower(key)] = value
		} else {
			gameName = strings.ToLower(word)
		}
		line = rest
	}
	return gameName, options
}

// unquote reads a name that ends the line, where quotes are not needed.
func unquote(name string) string { return strings.Trim(name, `"`) }

// answer has one line, unless there was an error.
func answer(err error, format string, args ...any) (Answer, error) {
	if err != nil {
		return Answer{}, err
	}
	return Answer{Lines: []string{fmt.Sprintf(format, args...)}}, nil
}
