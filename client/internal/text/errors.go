package text

import (
	"context"
	"errors"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// The codes of ERR lines, besides those of hubs and rooms.
const (
	codeUnknownCommand lobby.Code = "unknown_command"
	codeUsage          lobby.Code = "usage"
	codeUnreachable    lobby.Code = "unreachable"
	codeKeyChanged     lobby.Code = "key_changed"
	codeSeatEnded      lobby.Code = "seat_ended"
	codeFile           lobby.Code = "file"
	codeInterrupted    lobby.Code = "interrupted"
	codeTimeout                   = lobby.CodeTimeout
)

var (
	// errUsage is replaced by how the command is written.
	errUsage      = errors.New("wrong usage")
	errNoLogin    = lobby.Errorf(lobby.CodeWrongState, "log in first, with GUEST, LOGIN or SIGNUP")
	errNoRoom     = lobby.Errorf(lobby.CodeWrongState, "you are not in a room: try LIST, JOIN, CREATE or QUICK")
	errNotPlaying = lobby.Errorf(play.CodeNotPlaying, "no match is under way")
)

// codeOf returns the code for any error. One that has none is the network's.
func codeOf(err error) lobby.Code {
	if refusal, found := errors.AsType[*play.Error](err); found {
		return lobby.Code(refusal.Code)
	}
	switch {
	case lobby.CodeOf(err) != "":
		return lobby.CodeOf(err)
	case errors.As(err, new(*player.PinError)):
		return codeKeyChanged
	case errors.As(err, new(*player.ClosedError)):
		return codeSeatEnded
	case errors.Is(err, context.DeadlineExceeded):
		return codeTimeout
	case errors.Is(err, context.Canceled):
		return codeInterrupted
	}
	return codeUnreachable
}
