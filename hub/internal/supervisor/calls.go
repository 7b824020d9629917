package supervisor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// callTimeout is long enough for a hung room to be noticed and restored.
const callTimeout = 5 * time.Second

// Admit seats a player, or gives one who has a seat a fresh key for it.
func (s *Supervisor) Admit(ctx context.Context, id string, player Player) (Admission, error) {
	return s.admit(ctx, id, player, false)
}

// Watch admits a spectator, who gives up any seat that they had in the room.
func (s *Supervisor) Watch(ctx context.Context, id string, player Player) (Admission, error) {
	admission, err := s.admit(ctx, id, player, true)
	if errors.Is(err, ErrFull) {
		err = fmt.Errorf("%w, and takes no more spectators", err)
	}
	return admission, err
}

func (s *Supervisor) admit(ctx context.Context, id string, player Player, spectator bool) (Admission, error) {
	request := &control.AdmitRequest{Player: &control.Player{Id: player.ID, Name: player.Name}, Spectator: spectator}
	var admission Admission
	err := s.call(ctx, id, func(ctx context.Context, o *owner, l *link) error {
		reply, err := l.Admit(ctx, request)
		if err != nil {
			return err
		}
		o.mirror(l, reply.GetStatus())
		admission = Admission{Seat: int(reply.GetSeat()), Link: int(reply.GetLink()), Room: o.snapshot()}
		copy(admission.Key[:], reply.GetKey())
		return nil
	})
	return admission, err
}

// Remove puts a player or spectator out, and reports whether they were there.
func (s *Supervisor) Remove(ctx context.Context, id, playerID string, why play.Reason) (bool, error) {
	var removed bool
	err := s.call(ctx, id, func(ctx context.Context, o *owner, l *link) error {
		reply, err := l.Remove(ctx, &control.RemoveRequest{PlayerId: playerID, Reason: uint32(why)})
		if err != nil {
			return err
		}
		o.mirror(l, reply.GetStatus())
		removed = reply.GetRemoved()
		return nil
	})
	return removed, err
}

// Start begins a match, whether or not the players are ready. The room's refusal
// is a [*play.Error].
func (s *Supervisor) Start(ctx context.Context, id string) error {
	return s.order(ctx, id, control.RoomClient.StartMatch)
}

// Stop ends a match with no result. The room's refusal is a [*play.Error].
func (s *Supervisor) Stop(ctx context.Context, id string) error {
	return s.order(ctx, id, control.RoomClient.StopMatch)
}

type orderCall func(control.RoomClient, context.Context, *control.Empty, ...grpc.CallOption) (*control.Answer, error)

func (s *Supervisor) order(ctx context.Context, id string, give orderCall) error {
	var answer *control.Answer
	err := s.call(ctx, id, func(ctx context.Context, o *owner, l *link) (err error) {
		if answer, err = give(l, ctx, &control.Empty{}); err == nil {
			o.mirror(l, answer.GetStatus())
		}
		return err
	})
	if err == nil && answer.GetRefusalCode() != "" {
		return &play.Error{Code: answer.GetRefusalCode(), Message: answer.GetRefusalMessage()}
	}
	return err
}

// call runs rpc on the room's process, and again on its successor if that one
// dies first. So rpc must be safe to repeat.
func (s *Supervisor) call(ctx context.Context, id string, rpc func(context.Context, *owner, *link) error) error {
	return s.callIn(ctx, id, "", rpc)
}

// callIn is call, once the room is at the given stage of a move.
func (s *Supervisor) callIn(ctx context.Context, id string, stage Transit, rpc func(context.Context, *owner, *link) error) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, ErrNotRunning)
	defer cancel()
	var failed *link
	for {
		var l *link
		var listed, departed bool
		err := s.await(ctx, func() bool {
			l, listed, departed = o.link, o.listed, o.room.Transit == Departed
			return !listed || departed || l != nil && l != failed && o.room.Transit == stage
		})
		switch {
		case errors.Is(err, ErrClosed):
			return err
		case err != nil:
			return context.Cause(ctx)
		case departed:
			return ErrMoved
		case !listed:
			return ErrNoRoom
		}
		err = rpc(ctx, o, l)
		switch status.Code(err) {
		case codes.OK:
			return nil
		case codes.ResourceExhausted:
			return ErrFull
		case codes.PermissionDenied:
			return ErrKicked
		case codes.FailedPrecondition:
			return ErrPlaying
		case codes.Unavailable, codes.Canceled, codes.DeadlineExceeded:
			failed = l
		case codes.Aborted: // The room was frozen meanwhile, or has yet to notice its thaw.
			time.Sleep(redialPause)
		default:
			return errors.New(status.Convert(err).Message())
		}
	}
}

func (s *Supervisor) owner(id string) (*owner, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, ErrClosed
	}
	if o := s.owners[id]; o != nil && o.listed {
		return o, nil
	}
	return nil, ErrNoRoom
}

// Kill ends a room for good, and returns when its process and files are gone.
func (s *Supervisor) Kill(ctx context.Context, id string) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	// The mark comes first, so that the room stays down if the hub dies now.
	if err := o.dir.markEnded(); err != nil {
		return err
	}
	_ = datadir.Sync(o.dir.path) // Or if the power fails. A failing disk must not save the room.
	o.condemn()
	select {
	case <-o.done:
		if o.state != gone {
			return fmt.Errorf("%w; the next hub will end the room", ErrClosed)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Restart moves a room to a new process of the program that is now on disk. If
// that cannot take over, the old build plays on and the error says why.
func (s *Supervisor) Restart(ctx context.Context, id string) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	// Copying and checking a new build takes a while, so the room plays meanwhile.
	if _, err := s.programs.find(ctx, s.currentSettings().Programs, o.snapshot().Game); err != nil {
		return fmt.Errorf("the old build plays on: %w", err)
	}
	reply := make(chan error, 1)
	select {
	case o.restarts <- reply:
	case <-o.done:
		return o.goneError()
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-reply:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release makes a permanent room ordinary, so that it goes when it is empty.
func (s *Supervisor) Release(ctx context.Context, id string) error {
	return s.amend(ctx, id, func(room *Room) { room.Permanent = false })
}

// Renumber gives a room another number, and leaves it its port.
func (s *Supervisor) Renumber(ctx context.Context, id string, number int) error {
	return s.amend(ctx, id, func(room *Room) { room.Number = number })
}

func (s *Supervisor) amend(ctx context.Context, id string, edit func(*Room)) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	room := o.snapshot()
	edit(&room)
	if err := o.dir.writeRecord(room, true); err != nil {
		return err
	}
	o.change(func() { edit(&o.room) })
	o.configure(ctx)
	return nil
}
