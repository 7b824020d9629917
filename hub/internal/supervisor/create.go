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

// NewID returns an id for a room.
func NewID() string {
	var id [idBytes]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// Create opens a room, and returns once it listens. An ordinary room reclaims
// itself when it is empty, or if nobody is admitted within ten seconds.
func (s *Supervisor) Create(ctx context.Context, spec Spec) (Room, error) {
	return s.CreateAs(ctx, Identity{ID: NewID()}, spec)
}

// CreateAs is [Supervisor.Create] for a room that has its id. If it has its number
// too, it takes any free port.
func (s *Supervisor) CreateAs(ctx context.Context, identity Identity, spec Spec) (Room, error) {
	spec, files, err := s.resolve(ctx, spec)
	if err != nil {
		return Room{}, err
	}
	return s.launch(ctx, Room{ID: identity.ID, Number: identity.Number, Epoch: identity.Epoch, Spec: spec, Created: time.Now()}, files, nil)
}

// Check returns why the hub has no such game or options, or nil.
func (s *Supervisor) Check(ctx context.Context, spec Spec) error {
	_, _, err := s.resolve(ctx, spec)
	return err
}

// resolve fills in the options' defaults, and reads the files that they name.
func (s *Supervisor) resolve(ctx context.Context, spec Spec) (_ Spec, files map[string][]byte, _ error) {
	info, err := s.programs.find(ctx, s.currentSettings().Programs, spec.Game)
	if err != nil {
		return spec, nil, err
	}
	if spec.Options, files, err = s.files.resolve(info, spec.Options); err != nil {
		return spec, nil, fmt.Errorf("%w: %w", ErrBadOption, err)
	}
	spec.Metadata = maps.Clone(spec.Metadata)
	return spec, files, nil
}

func (s *Supervisor) launch(ctx context.Context, room Room, files map[string][]byte, parcel *Parcel) (Room, error) {
	created := make(chan error, 1)
	o, err := s.reserve(room, files, parcel, created)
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

// HasSpace returns why the hub would refuse one more room, or nil.
func (s *Supervisor) HasSpace() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusal()
}

// refusal is HasSpace for a caller that holds mu.
func (s *Supervisor) refusal() error {
	switch {
	case s.closed:
		return ErrClosed
	case s.draining:
		return ErrDraining
	case len(s.owners) >= s.settings.MaxRooms:
		return fmt.Errorf("%w (%d)", ErrRoomLimit, s.settings.MaxRooms)
	default:
		return nil
	}
}

// reserve gives a new room its port, and starts its owner.
func (s *Supervisor) reserve(room Room, files map[string][]byte, parcel *Parcel, created chan<- error) (*owner, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusal(); err != nil {
		return nil, err
	}
	if !isPlainName(room.ID) || s.owners[room.ID] != nil {
		return nil, fmt.Errorf("the hub cannot open a room with the id %q", room.ID)
	}
	o := s.newOwner(room.ID)
	o.room, o.numbered, o.files, o.parcel, o.created = room, room.Number != 0, files, parcel, created
	if err := s.allocate(o, nil); err != nil {
		delete(s.owners, o.id)
		return nil, err
	}
	s.workers.Go(func() { o.run(creating) })
	return o, nil
}

// allocate gives o the next port in rotation that no room has and that is not
// among busy, and unless it is numbered the number that goes with it. Nothing else
// derives one from the other. The caller holds mu.
func (s *Supervisor) allocate(o *owner, busy map[int]bool) error {
	numbers, ports := map[int]bool{}, map[int]bool{}
	for _, other := range s.owners {
		numbers[other.room.Number], ports[other.room.Port] = true, true
	}
	limit, base := s.settings.MaxRooms, s.settings.PortBase
	for i := range limit {
		slot := (s.lastSlot+i)%limit + 1
		if port := base + slot; (o.numbered || !numbers[slot]) && !ports[port] && !busy[port] {
			if s.lastSlot, o.room.Port = slot, port; !o.numbered {
				o.room.Number = slot
			}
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
	what := "room created"
	if o.parcel != nil {
		what = "room received from another hub"
	}
	o.log().Info(what, "game", o.snapshot().Game, "pid", o.process.pid)
	o.created <- nil
	o.created, o.files, o.parcel = nil, nil, nil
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
	start := control.Start_START_NEW
	if o.parcel != nil {
		start = control.Start_START_REPLAY_ALL
		if err := o.dir.unpack(o.parcel); err != nil {
			return err
		}
	}
	busy := map[int]bool{}
	for {
		err := o.open(start)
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
