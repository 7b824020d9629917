package supervisor

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/sortie/sortie/protocol/control"
)

const (
	idBytes = 12
	// syncDelay keeps a new room's syncs from holding up the writes that admit its
	// first players. Its first synced checkpoint comes no sooner.
	syncDelay = 200 * time.Millisecond
)

// Create opens a room, and returns once it listens. An ordinary room reclaims
// itself when it is empty, or if nobody is admitted within ten seconds.
func (s *Supervisor) Create(ctx context.Context, spec Spec) (Room, error) {
	info, err := s.programs.find(ctx, s.currentSettings().Programs, spec.Game)
	if err != nil {
		return Room{}, err
	}
	var files map[string][]byte
	if spec.Options, files, err = s.files.resolve(info, spec.Options); err != nil {
		return Room{}, fmt.Errorf("%w: %w", ErrBadOption, err)
	}
	spec.Metadata = maps.Clone(spec.Metadata)

	created := make(chan error, 1)
	o, err := s.reserve(spec, files, created)
	if err != nil {
		return Room{}, err
	}
	select {
	case err := <-created:
		if err != nil {
			return Room{}, err
		}
		return o.snapshot(), nil
	case <-ctx.Done():
		// Nobody would hear of the room, and a permanent one would stay.
		o.condemn()
		return Room{}, ctx.Err()
	}
}

// reserve gives a new room its number, and starts its owner.
func (s *Supervisor) reserve(spec Spec, files map[string][]byte, created chan<- error) (*owner, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return nil, ErrClosed
	case s.draining:
		return nil, ErrDraining
	case len(s.owners) >= s.settings.MaxRooms:
		return nil, fmt.Errorf("%w (%d)", ErrRoomLimit, s.settings.MaxRooms)
	}
	var id [idBytes]byte
	_, _ = rand.Read(id[:]) // It never fails.
	o := s.newOwner(hex.EncodeToString(id[:]))
	o.room.Spec, o.room.Created, o.files, o.created = spec, time.Now(), files, created
	if err := s.allocate(o, nil); err != nil {
		delete(s.owners, o.id)
		return nil, err
	}
	s.workers.Go(func() { o.run(creating) })
	return o, nil
}

// allocate gives o the next number in rotation that no room has, and whose port
// is not among busy. Nothing else derives a port from a number. The caller
// holds mu.
func (s *Supervisor) allocate(o *owner, busy map[int]bool) error {
	numbers, ports := map[int]bool{}, map[int]bool{}
	for _, other := range s.owners {
		numbers[other.room.Number], ports[other.room.Port] = true, true
	}
	limit, base := s.settings.MaxRooms, s.settings.PortBase
	for i := range limit {
		number := (s.lastNumber+i)%limit + 1
		if port := base + number; !numbers[number] && !ports[port] && !busy[port] {
			s.lastNumber, o.room.Number, o.room.Port = number, number, port
			return nil
		}
	}
	return fmt.Errorf("%w (%d to %d)", ErrNoPort, base+1, base+limit)
}

// create is the state in which a new room gets its directory and process.
func (o *owner) create() state {
	if err := o.openNew(); err != nil {
		o.createErr = err
		return discarding
	}
	o.change(func() { o.listed = true })
	o.log().Info("room created", "game", o.snapshot().Game, "pid", o.process.pid)
	o.created <- nil
	o.created, o.files = nil, nil
	o.s.workers.Go(o.syncRecordSoon)
	return running
}

func (o *owner) syncRecordSoon() {
	select {
	case <-time.After(syncDelay):
	case <-o.s.leaving:
	}
	o.dir.syncRecord()
}

// startNew gives a new room a directory, and a process in it.
func (o *owner) startNew() error {
	defer o.s.spares.want(o.snapshot().Game)
	if o.takeSpare() {
		return nil
	}
	if err := o.dir.make(); err != nil {
		return err
	}
	err := o.s.programs.link(context.Background(), o.s.currentSettings().Programs, o.snapshot().Game, o.dir.file(programFile))
	if err != nil {
		return err
	}
	if err := o.fork(); err != nil {
		return fmt.Errorf("the room program %w", err)
	}
	return nil
}

func (o *owner) openNew() error {
	if err := o.startNew(); err != nil {
		return err
	}
	busy := map[int]bool{}
	for {
		err := o.open(control.Start_START_NEW)
		switch {
		case err == nil:
			// The record comes last: a directory without one is no room.
			return o.dir.writeRecord(o.snapshot(), false)
		case status.Code(err) == codes.InvalidArgument:
			return fmt.Errorf("%w: %s", ErrBadOption, status.Convert(err).Message())
		case errors.Is(err, errDied):
			return fmt.Errorf("the room's process ended as it started: %s", o.examine().text)
		case status.Code(err) != codes.AlreadyExists:
			return fmt.Errorf("the room did not open: %s", status.Convert(err).Message())
		}
		o.log().Warn("skipping a room port that another program has")
		o.s.mu.Lock()
		busy[o.room.Port] = true
		err = o.s.allocate(o, busy)
		o.s.mu.Unlock()
		if err != nil {
			return err
		}
	}
}
