package host

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// redirectFor is how long a room that has moved says so. A player who misses
	// all of it asks a hub.
	redirectFor = 1500 * time.Millisecond
	// frozenPatience is how long a frozen room waits for a hub.
	frozenPatience = 10 * time.Minute
)

var errHeld = status.Error(codes.Aborted, "the room is moving to another hub")

// transit is a room's part in a move between hubs.
type transit struct {
	// roomEpoch numbers this copy of the room.
	roomEpoch uint64
	// While frozen is set, nothing calls the engine that could change it.
	frozen bool
	// leaveAt is set once the room has moved, and is when the process ends.
	leaveAt time.Duration
}

func (t *transit) inTransit() bool { return t.frozen || t.leaveAt != 0 }

// standStill is the tick of a frozen room. Datagrams wait in the socket.
func (r *runner) standStill() (at time.Duration, listen bool) {
	if r.frozen = r.dir.Held(); !r.frozen {
		r.log.Info("the room goes on here", "epoch", r.roomEpoch)
		return r.tick()
	}
	now := r.now()
	r.timeTick(0)
	r.reportIfDue(now)
	r.saveIfDue(now)
	if now >= r.watchedAt+frozenPatience {
		r.stop("it is frozen and has no hub")
	}
	return r.beatAt, false
}

// endIfMoved ends a room that has redirected its players for long enough.
func (r *runner) endIfMoved(now time.Duration) {
	if r.leaveAt == 0 || now < r.leaveAt {
		return
	}
	if err := r.dir.SaveLast(); err != nil {
		r.log.Error("cannot write a match's result", "why", err)
	}
	r.end(control.ExitMoved)
}

// change is [ask] for work that a room in transit must refuse.
func change[T any](ctx context.Context, s *service, work func(*runner) (*T, error)) (*T, error) {
	return ask(ctx, s.calls, func(r *runner) (*T, error) {
		if r.inTransit() {
			return nil, errHeld
		}
		return work(r)
	})
}

func (s *service) Freeze(ctx context.Context, _ *control.Empty) (*control.Frozen, error) {
	return ask(ctx, s.calls, func(r *runner) (*control.Frozen, error) {
		if r.leaveAt != 0 || !r.dir.Held() {
			return nil, status.Error(codes.InvalidArgument, "the move is over")
		}
		r.frozen = true
		r.log.Info("the room is frozen for a move")
		return r.dir.Pack(r.engine.Checkpoint()), nil
	})
}

func (s *service) Redirect(ctx context.Context, to *control.Destination) (*control.Empty, error) {
	moved := play.Moved{Host: to.GetHost(), Port: to.GetPort(), Epoch: to.GetEpoch()}
	if err := moved.Validate(); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return ask(ctx, s.calls, func(r *runner) (*control.Empty, error) {
		r.frozen, r.leaveAt = false, r.now()+redirectFor
		r.engine.Move(r.now(), moved)
		r.socket.Flush()
		r.dir.DropRecording()
		r.log.Info("the room has moved", "host", moved.Host, "port", moved.Port, "epoch", moved.Epoch)
		return &control.Empty{}, nil
	})
}
