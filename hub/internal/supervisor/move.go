package supervisor

import (
	"context"
	"fmt"
	"time"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// redirectTimeout outlasts the time for which a room sends its players on.
const redirectTimeout = 5 * time.Second

// Freeze holds a room, and returns what another hub needs to go on. sent is what
// [Supervisor.Recording] gave, which is left out if it still holds. Even after an
// error, only [Supervisor.Thaw] or [Supervisor.Surrender] ends the hold: it outlasts
// the room's process and the hub.
func (s *Supervisor) Freeze(ctx context.Context, id string, sent Recording) (Parcel, error) {
	o, err := s.owner(id)
	if err != nil {
		return Parcel{}, err
	}
	// A room that is being restored had better finish that first.
	if err := s.call(ctx, id, func(context.Context, *owner, *link) error { return nil }); err != nil {
		return Parcel{}, err
	}
	if err := o.dir.hold(); err != nil {
		return Parcel{}, err
	}
	o.change(func() { o.room.Transit = Held })
	var frozen *control.Frozen
	err = s.callIn(ctx, id, Held, func(ctx context.Context, _ *owner, l *link) (err error) {
		frozen, err = l.Freeze(ctx, &control.Empty{})
		return err
	})
	if err != nil {
		return Parcel{}, err
	}
	var offset int64
	if frozen.GetRecording() == sent.MatchID {
		offset = int64(len(sent.Data))
	}
	return Parcel{Room: o.snapshot(), Checkpoint: frozen.GetCheckpoint(), Whole: true, Recording: o.dir.readRecording(frozen.GetRecording(), offset)}, nil
}

// MakeWay readies the hub for a room from another: it checks the game, and ends any
// older copy.
func (s *Supervisor) MakeWay(ctx context.Context, room Room) error {
	if _, err := s.programs.find(ctx, s.currentSettings().Programs, room.Game); err != nil {
		return err
	}
	old, err := s.owner(room.ID)
	if err != nil {
		return nil
	}
	if own := old.snapshot(); own.Transit != Arriving && own.Epoch >= room.Epoch {
		return fmt.Errorf("the hub has room %d already", room.Number)
	}
	old.evict()
	old.surrender(nil)
	select {
	case <-old.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Receive opens a room from another hub's parcel, as [Arriving]. Its number stays,
// and it takes any free port.
func (s *Supervisor) Receive(ctx context.Context, parcel Parcel) (Room, error) {
	from := parcel.Room
	room := Room{ID: from.ID, Number: from.Number, Epoch: from.Epoch, Transit: Arriving, Spec: from.Spec, Created: from.Created}
	return s.launch(ctx, room, nil, &parcel)
}

// Thaw lets a held room run on this hub.
func (s *Supervisor) Thaw(ctx context.Context, id string) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	if o.snapshot().Transit == Departed {
		return ErrMoved
	}
	if err := o.dir.thaw(); err != nil {
		return err
	}
	o.change(func() { o.room.Transit = "" })
	o.configure(ctx)
	return nil
}

// Surrender ends a copy of a room that another hub has, and tells its players no
// goodbye. With a destination it sends them there first. It does not wait.
func (s *Supervisor) Surrender(id string, to *play.Moved) error {
	o, err := s.owner(id)
	if err == nil {
		o.surrender(to)
	}
	return err
}

func (o *owner) surrender(to *play.Moved) {
	o.change(func() {
		if o.room.Transit != Arriving {
			o.room.Transit = Departed
		}
		if to != nil {
			o.destination = &control.Destination{Host: to.Host, Port: to.Port, Epoch: to.Epoch}
		}
	})
	o.condemn()
}

// redirect has a departed room send its players on, and waits for its exit.
func (o *owner) redirect() {
	o.s.mu.Lock()
	to := o.destination
	o.s.mu.Unlock()
	if to == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), redirectTimeout)
	defer cancel()
	if _, err := o.conn.Redirect(ctx, to); err != nil {
		o.log().Warn("cannot send the room's players on, so they will ask a hub", "why", err)
		return
	}
	select {
	case <-o.process.exited:
	case <-o.evicted:
	case <-ctx.Done():
	}
}
