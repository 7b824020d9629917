package lobby

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sortie/sortie/protocol/wire"
)

// Code says why something failed. A code never changes its meaning, and a later
// hub may send new ones.
type Code string

// Codes that end a connection.
const (
	CodeVersion        Code = "version"          // no protocol version in common
	CodeMalformed      Code = "malformed"        // a frame is not what the protocol says
	CodeTooLarge       Code = "too_large"        // a frame passes its limit
	CodeTooManyStreams Code = "too_many_streams" // a second stream for requests or events, or too many downloads
	CodeTooFast        Code = "too_fast"         // more bytes than any client needs
	CodeTooSlow        Code = "too_slow"         // the client does not read what it is sent
	CodeTimeout        Code = "timeout"          // no login in time
	CodeBusy           Code = "busy"             // the hub has all the connections it allows
	CodeReplaced       Code = "replaced"         // the player logged in on another connection
	CodeKicked         Code = "kicked"           // an administrator ended the login
	CodeBanned         Code = "banned"           // the player or their address is banned
	CodeRevoked        Code = "revoked"          // the account was deleted, or its password reset
	CodeRestarting     Code = "restarting"       // the hub is leaving, and its rooms play on
	CodeClosed         Code = "closed"           // the player who hosted the hub has ended it for good
	CodeShutdown       Code = "shutdown"         // the hub and its rooms are stopping
)

// Codes that refuse one request, which then changed nothing.
const (
	CodeUnknownRequest Code = "unknown_request" // the hub has no such message id
	CodeInvalid        Code = "invalid"         // a field has the wrong type or an illegal value
	CodeWrongState     Code = "wrong_state"     // logged in when it must not be, or the reverse
	CodeRateLimited    Code = "rate_limited"    // too many requests: wait and try again
	CodeBadToken       Code = "bad_token"       // the token is unknown or has expired
	CodeBadLogin       Code = "bad_login"       // the name or the password is wrong
	CodeNameTaken      Code = "name_taken"      // an account has that name
	CodeNoGuests       Code = "no_guests"       // the hub admits only accounts
	CodeNoSignUps      Code = "no_signups"      // the hub makes no new accounts
	CodeForbidden      Code = "forbidden"       // the request needs an administrator or an account, or the room's owner objects
	CodeLimit          Code = "limit"           // the player has as many rooms or mutes as are allowed
	CodeBadPassword    Code = "bad_password"    // the room's password is missing or wrong
	CodeRefused        Code = "refused"         // the room cannot start or stop a match now
	CodeNoSuchPlayer   Code = "no_such_player"
	CodeNoSuchBan      Code = "no_such_ban"
	CodeNoSuchReplay   Code = "no_such_replay"
	CodeNoSuchGame     Code = "no_such_game"
	CodeBadOption      Code = "bad_option" // the game does not take that option or value
	CodeNoSuchRoom     Code = "no_such_room"
	CodeRoomFull       Code = "room_full"
	CodeRoomPlaying    Code = "room_playing" // the game admits nobody during a match
	CodeNoCapacity     Code = "no_capacity"  // no room number or port is free
	CodeDraining       Code = "draining"     // the hub is about to stop
	CodeUnavailable    Code = "unavailable"  // the store or a room process failed
)

// maxMessage is the longest sentence in an [Error], in characters.
const maxMessage = 512

// Error is a failure that the hub reports: a code for programs and a sentence
// for people.
type Error struct {
	Code    Code   `msgpack:"code"`
	Message string `msgpack:"message"`
}

// Errorf makes an Error whose sentence is valid whatever the arguments hold.
func Errorf(code Code, format string, args ...any) *Error {
	message := []rune(wire.Printable(fmt.Sprintf(format, args...)))
	if len(message) > maxMessage {
		message = append(message[:maxMessage-1], '…')
	}
	return &Error{Code: code, Message: string(message)}
}

func (e *Error) Error() string { return e.Message }

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

func (e *Error) check() error {
	if e == nil {
		return nil
	}
	return cmp.Or(checkName("code", string(e.Code), maxKey), wire.CheckText("message", e.Message, maxMessage))
}
