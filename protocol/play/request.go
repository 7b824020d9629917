package play

import (
	"cmp"

	"github.com/sortie/sortie/protocol/wire"
)

// Action is what a [Request] asks for.
type Action string

// The actions.
const (
	ActionReady   Action = "ready"
	ActionUnready Action = "unready"
	ActionStart   Action = "start"
	ActionStop    Action = "stop"
	ActionKick    Action = "kick"   // Seat, or a name in Text
	ActionUnkick  Action = "unkick" // a name in Text
	ActionAddBot  Action = "add_bot"
	ActionSay     Action = "say"     // Text
	ActionCommand Action = "command" // Text, for the game
)

// Request is the one reliable message that a client sends. Each gets one
// [Reply], in order.
type Request struct {
	// ID comes back in the reply.
	ID     uint64 `msgpack:"id"`
	Action Action `msgpack:"action"`
	Seat   int64  `msgpack:"seat,omitempty"`
	Text   string `msgpack:"text,omitempty"`
}

// Kind returns KindRequest.
func (Request) Kind() Kind { return KindRequest }

// Validate checks the seat and the text.
func (r Request) Validate() error {
	what, limit := "the command", MaxText
	if r.Action == ActionSay {
		what, limit = "the message", MaxChat
	}
	return cmp.Or(
		wire.CheckText("the action", string(r.Action), MaxName),
		checkRange("the seat", r.Seat, 0, MaxSeats-1),
		wire.CheckText(what, r.Text, limit),
		checkRange("the size of "+what, int64(len(r.Text)), 0, MaxText),
	)
}

// Reply answers a [Request], after the messages that tell of its effects.
type Reply struct {
	ID uint64 `msgpack:"id"`
	// Error is nil if the request was carried out.
	Error *Error `msgpack:"error,omitempty"`
}

// Kind returns KindReply.
func (Reply) Kind() Kind { return KindReply }

// Validate checks the error's text.
func (r Reply) Validate() error {
	if r.Error == nil {
		return nil
	}
	return cmp.Or(wire.CheckText("the code", r.Error.Code, MaxName), wire.CheckText("the message", r.Error.Message, MaxText))
}

// The codes of an [Error].
const (
	CodeBadRequest    = "bad_request"
	CodeUnknownAction = "unknown_action"
	CodeNotOwner      = "not_owner"
	CodeNotReady      = "not_ready"
	CodeTooFewPlayers = "too_few_players"
	CodePlaying       = "playing"
	CodeNotPlaying    = "not_playing"
	CodeNoSuchSeat    = "no_such_seat"
	CodeNotSeated     = "not_seated"
	CodeFull          = "full"
	CodeDraining      = "draining"
	CodeGameRefused   = "game_refused"
	// CodeRewound is made by the client, for a request that a new timeline left
	// without an answer.
	CodeRewound = "rewound"
)

// Error is a room's refusal of a request, which changed nothing.
type Error struct {
	// Code is stable, for programs.
	Code string `msgpack:"code"`
	// Message is a sentence, for people.
	Message string `msgpack:"message"`
}

func (e *Error) Error() string { return e.Message }
