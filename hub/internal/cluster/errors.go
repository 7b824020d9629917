package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// These are fit for players.
var (
	errAway = proto.Errorf(proto.CodeUnavailable, "another hub of the cluster does not answer: try again in a moment")
	errLost = proto.Errorf(proto.CodeUnavailable, "the room's hub is gone, and the room waits for one of its players")
	errTwin = proto.Errorf(proto.CodeUnavailable, "the hub opens no room, as %v", store.ErrTwin)
)

// ErrOpenElsewhere is the error for a permanent room whose name one already has.
var ErrOpenElsewhere = errors.New("a hub has that permanent room already")

// causes names the errors that keep their identity from one hub to another.
var causes = map[string]error{
	"no_room": supervisor.ErrNoRoom, "no_game": supervisor.ErrNoGame, "bad_option": supervisor.ErrBadOption,
	"room_limit": supervisor.ErrRoomLimit, "no_port": supervisor.ErrNoPort, "draining": supervisor.ErrDraining,
	"full": supervisor.ErrFull, "playing": supervisor.ErrPlaying, "kicked": supervisor.ErrKicked,
	"closed": supervisor.ErrClosed, "no_replay": supervisor.ErrNoReplay, "not_running": supervisor.ErrNotRunning,
	"moved": supervisor.ErrMoved, "no_database": store.ErrUnavailable, "open_elsewhere": ErrOpenElsewhere,
}

// remoteError is an error that another hub's code returned.
type remoteError struct {
	Text, Cause string
	Lobby       *proto.Error
	Room        *play.Error
}

func (e *remoteError) Error() string { return e.Text }

// Is knows a refusal that has crossed from another hub by its code and sentence.
func (e *remoteError) Is(target error) bool {
	refusal, ok := target.(*proto.Error)
	return ok && e.Lobby != nil && *e.Lobby == *refusal
}

func (e *remoteError) Unwrap() error {
	switch {
	case e.Lobby != nil:
		return e.Lobby
	case e.Room != nil:
		return e.Room
	default:
		return causes[e.Cause]
	}
}

func encodeError(err error) error {
	if err == nil {
		return nil
	}
	encoded := remoteError{Text: err.Error()}
	encoded.Lobby, _ = errors.AsType[*proto.Error](err)
	encoded.Room, _ = errors.AsType[*play.Error](err)
	for name, cause := range causes {
		if errors.Is(err, cause) {
			encoded.Cause = name
		}
	}
	text, _ := json.Marshal(encoded) // It holds only strings.
	return status.Error(codes.Unknown, string(text))
}

// decodeError gives [errAway] for a failure of the link itself.
func decodeError(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	failure, decoded := status.Convert(err), new(remoteError)
	switch {
	case failure.Code() == codes.Unknown && json.Unmarshal([]byte(failure.Message()), decoded) == nil:
		return decoded
	case failure.Code() == codes.Unimplemented:
		return errors.New("another hub of the cluster is too old for that")
	default:
		return fmt.Errorf("%w (%s)", errAway, failure.Message())
	}
}
