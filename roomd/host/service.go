package host

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// service answers the hub. It touches the room only by handing functions to the
// room's goroutine.
type service struct {
	control.UnimplementedRoomServer
	games []game.Game
	// opens is read until opened is closed, and calls from then on.
	opens, calls chan func(*runner)
	opened       chan struct{}
}

func newService(games []game.Game) *service {
	return &service{games: games, opens: make(chan func(*runner)), calls: make(chan func(*runner)), opened: make(chan struct{})}
}

// ask runs work on the room's goroutine.
func ask[T any](ctx context.Context, calls chan<- func(*runner), work func(*runner) (*T, error)) (reply *T, err error) {
	done := make(chan struct{})
	select {
	case calls <- func(r *runner) {
		reply, err = work(r)
		close(done)
	}:
		<-done
		return reply, err
	case <-ctx.Done():
		return nil, status.FromContextError(ctx.Err()).Err()
	}
}

func (s *service) Describe(context.Context, *control.Empty) (*control.Description, error) {
	description := &control.Description{}
	for _, g := range s.games {
		description.Games = append(description.Games, gameMessage(g.Info()))
	}
	return description, nil
}

func (s *service) Open(ctx context.Context, request *control.OpenRequest) (*control.Status, error) {
	select {
	case <-s.opened:
		return nil, status.Error(codes.FailedPrecondition, "the process has a room already")
	default:
	}
	return ask(ctx, s.opens, func(r *runner) (*control.Status, error) {
		if err := r.open(request); err != nil {
			return nil, err
		}
		return r.report(), nil
	})
}

func (s *service) Watch(_ *control.Empty, stream grpc.ServerStreamingServer[control.Status]) error {
	ctx := stream.Context()
	w := &watcher{ctx: ctx, latest: make(chan *control.Status, 1)}
	report, err := ask(ctx, s.calls, func(r *runner) (*control.Status, error) {
		r.watchers = append(r.watchers, w)
		return r.report(), nil
	})
	for err == nil {
		if err = stream.Send(report); err == nil {
			select {
			case report = <-w.latest:
			case <-ctx.Done():
				return nil
			}
		}
	}
	return err
}

func (s *service) Configure(ctx context.Context, settings *control.Settings) (*control.Status, error) {
	return ask(ctx, s.calls, func(r *runner) (*control.Status, error) {
		r.permanent = settings.GetPermanent()
		r.memory.setLimit(settings.GetMemoryLimitBytes())
		r.dir.SetRecording(settings.GetRecordReplays())
		r.engine.SetDraining(settings.GetDraining())
		return r.report(), nil
	})
}

func (s *service) Admit(ctx context.Context, request *control.AdmitRequest) (*control.Admission, error) {
	return change(ctx, s, func(r *runner) (*control.Admission, error) {
		admit, player := r.engine.Admit, request.GetPlayer()
		if request.GetSpectator() {
			admit = r.engine.Watch
		}
		admission, err := admit(r.now(), room.Player{ID: player.GetId(), Name: player.GetName()})
		switch {
		case errors.Is(err, room.ErrFull):
			return nil, status.Error(codes.ResourceExhausted, err.Error())
		case errors.Is(err, room.ErrKicked):
			return nil, status.Error(codes.PermissionDenied, err.Error())
		case errors.Is(err, room.ErrPlaying):
			return nil, status.Error(codes.FailedPrecondition, err.Error())
		case err != nil:
			return nil, status.Error(codes.InvalidArgument, err.Error())
		}
		r.saveSoon(r.now()) // The key is new, even if the seat is not.
		return &control.Admission{Seat: int64(admission.Seat), Link: int64(admission.Link), Key: admission.Key[:], Status: r.report()}, nil
	})
}

func (s *service) Remove(ctx context.Context, request *control.RemoveRequest) (*control.Removal, error) {
	return change(ctx, s, func(r *runner) (*control.Removal, error) {
		removed := r.engine.Remove(r.now(), request.GetPlayerId(), play.Reason(request.GetReason()))
		return &control.Removal{Removed: removed, Status: r.report()}, nil
	})
}

func (s *service) StartMatch(ctx context.Context, _ *control.Empty) (*control.Answer, error) {
	return s.order(ctx, (*room.Room).Start)
}

func (s *service) StopMatch(ctx context.Context, _ *control.Empty) (*control.Answer, error) {
	return s.order(ctx, (*room.Room).Stop)
}

func (s *service) order(ctx context.Context, carryOut func(*room.Room, time.Duration) error) (*control.Answer, error) {
	return change(ctx, s, func(r *runner) (*control.Answer, error) {
		var refusal *play.Error
		if err := carryOut(r.engine, r.now()); errors.As(err, &refusal) {
			return &control.Answer{RefusalCode: refusal.Code, RefusalMessage: refusal.Message, Status: r.report()}, nil
		} else if err != nil {
			return nil, err
		}
		return &control.Answer{Status: r.report()}, nil
	})
}

func (s *service) Suspend(ctx context.Context, _ *control.Empty) (*control.Empty, error) {
	return ask(ctx, s.calls, func(r *runner) (*control.Empty, error) {
		if err := r.suspend("the hub asked", false); err != nil {
			return nil, status.Error(codes.DataLoss, err.Error())
		}
		return &control.Empty{}, nil
	})
}

func (s *service) Close(ctx context.Context, request *control.CloseRequest) (*control.Empty, error) {
	return ask(ctx, s.calls, func(r *runner) (*control.Empty, error) {
		r.close(play.Reason(request.GetReason()))
		return &control.Empty{}, nil
	})
}
