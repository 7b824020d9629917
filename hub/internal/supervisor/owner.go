package supervisor

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// state is where a room is in its life.
type state string

const (
	creating   state = "creating"   // getting its directory, port and first process
	adopting   state = "adopting"   // found on disk, with or without a process
	running    state = "running"    // watched for heartbeats, exit and requests
	foreign    state = "foreign"    // adopted, but of another control version
	exited     state = "exited"     // its process has gone: deciding what follows
	restoring  state = "restoring"  // a new process loads the checkpoint and journal
	waiting    state = "waiting"    // between attempts that failed through no fault of its own
	killing    state = "killing"    // saying goodbye on the operator's order, or sending its players on
	abandoning state = "abandoning" // beyond recovery: its files become a bug report
	discarding state = "discarding" // losing its process and files
	leaving    state = "leaving"    // the hub is going: stop the room, or let it play
	gone       state = "gone"       // ended for good
	left       state = "left"       // on disk for the next hub
)

// transitions holds each state's work, and the states that may follow it. A
// state with no entry is final.
var transitions = map[state]struct {
	work func(*owner) state
	next []state
}{
	creating:   {(*owner).create, []state{running, discarding}},
	adopting:   {(*owner).adopt, []state{running, foreign, exited, waiting}},
	foreign:    {(*owner).watchForeign, []state{exited, killing, leaving}},
	running:    {(*owner).watch, []state{exited, killing, leaving}},
	exited:     {(*owner).decide, []state{restoring, waiting, killing, abandoning, discarding}},
	restoring:  {(*owner).restore, []state{running, exited, waiting, adopting, killing, abandoning}},
	waiting:    {(*owner).wait, []state{restoring, killing, abandoning, leaving}},
	killing:    {(*owner).kill, []state{discarding}},
	abandoning: {(*owner).abandon, []state{gone}},
	discarding: {(*owner).discard, []state{gone}},
	leaving:    {(*owner).leave, []state{left}},
}

// owner is the one goroutine that starts, signals and ends a room's processes.
// Others ask it through its channels, or call the process through its link.
type owner struct {
	s   *Supervisor
	id  string
	dir *directory

	restarts chan chan<- error
	// condemned is closed, by condemn, when the room must end.
	condemned chan struct{}
	condemn   func()
	// evicted is closed, by evict, when a departed room must make way at once.
	evicted chan struct{}
	evict   func()
	// done is closed when the goroutine has ended.
	done chan struct{}
	// configuring keeps settings from overtaking each other.
	configuring sync.Mutex

	// Guarded by s.mu.
	room   Room
	listed bool
	link   *link // nil unless a process has the room open
	// destination is where a departed room sends its players, if that is known.
	destination *control.Destination
	// numbered says that a cluster chose the room's number, which so implies no port.
	numbered bool

	// The rest belongs to the goroutine.
	state     state
	process   *process
	conn      *link // to process, whether or not it has the room open
	created   chan<- error
	createErr error
	// files are those that a new room's options name. Its checkpoints keep them.
	files map[string][]byte
	// parcel is what a room that comes from another hub starts with.
	parcel  *Parcel
	reason  play.Reason
	history history
	// start is how the next process loads the room.
	start control.Start
	// verdict is set when the hub itself ends a process, and says why.
	verdict *cause
	// unproven lasts from a restore until the new process has run a new step.
	// A fault in that time is blamed on what it loaded, or on a new build.
	unproven bool
	upgrade  upgrade
	// setbacks counts the attempts since downSince that came to nothing.
	setbacks  int
	downSince time.Time
}

// newOwner registers an owner for the room. The caller holds mu.
func (s *Supervisor) newOwner(id string) *owner {
	o := &owner{
		s: s, id: id, room: Room{ID: id}, reason: play.ReasonClosed,
		dir:       &directory{path: filepath.Join(s.dir, roomsFolder, id)},
		restarts:  make(chan chan<- error),
		condemned: make(chan struct{}),
		evicted:   make(chan struct{}),
		done:      make(chan struct{}),
		start:     control.Start_START_REPLAY_ALL,
	}
	o.condemn = sync.OnceFunc(func() { close(o.condemned) })
	o.evict = sync.OnceFunc(func() { close(o.evicted) })
	s.owners[id] = o
	return o
}

// load reads what an earlier hub recorded, and returns the owner's first state.
// The caller holds mu.
func (o *owner) load() state {
	err := o.dir.readRecord(&o.room)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		o.room.Transit = o.dir.transit()
		return killing // The last hub died while it created or ended the room.
	case err != nil:
		o.history.LastExit = err.Error()
		return abandoning
	}
	o.history = o.dir.readHistory()
	o.room.Restarts, o.room.LastExit, o.listed = o.history.Restarts, o.history.LastExit, true
	o.room.Transit = o.dir.transit()
	return adopting
}

func (o *owner) run(first state) {
	defer close(o.done)
	o.state = first
	for {
		row, ok := transitions[o.state]
		if !ok {
			break
		}
		next := row.work(o)
		if !slices.Contains(row.next, next) {
			panic(fmt.Sprintf("supervisor: a room went from %s to %s", o.state, next))
		}
		o.state = next
	}
	if o.state == gone {
		o.forget()
	}
	o.upgrade.answer(o.goneError())
	if o.created != nil {
		o.created <- o.createErr
	}
}

// goneError is the answer to a request that the owner did not live to serve.
func (o *owner) goneError() error {
	if o.state == gone {
		return ErrNoRoom
	}
	return ErrClosed
}

// forget takes an ended room off the list, which frees its number.
func (o *owner) forget() {
	var ended bool
	o.change(func() {
		ended, o.listed = o.listed && o.room.Transit != Departed && o.room.Transit != Arriving, false
		delete(o.s.owners, o.id)
		if ended {
			o.s.noteEnding(o.id, o.reason)
		}
	})
	if ended && o.s.ended != nil {
		o.s.ended(o.snapshot(), o.reason)
	}
}

// change edits the fields that s.mu guards, and announces it.
func (o *owner) change(edit func()) {
	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	edit()
	o.s.announce()
}

func (o *owner) snapshot() Room {
	o.s.mu.Lock()
	defer o.s.mu.Unlock()
	return o.room
}

func (o *owner) log() *slog.Logger {
	room := o.snapshot()
	return o.s.log.With("room", room.Number, "room_id", o.id, "port", room.Port)
}

func (o *owner) isCondemned() bool {
	select {
	case <-o.condemned:
		return true
	default:
		return false
	}
}
