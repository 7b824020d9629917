package lobby

import (
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// roomList is the room list with the revision at which each line last changed.
// From that it can bring any client up to date in one event, however many
// changes the client has missed. The zero value is ready for use.
type roomList struct {
	// updating puts updates in order. Readers do not wait for it.
	updating sync.Mutex
	begun    atomic.Uint64 // counts readings of the rooms

	mu       sync.Mutex
	revision int64
	lines    map[int]listLine // by room number, so removed rooms cannot pile up
	// Encodings of this revision, which most clients share.
	reply  msgpack.RawMessage
	events map[int64][]byte // by the revision that they start from
}

type listLine struct {
	room    proto.Room
	removed bool
	changed int64
}

// update replaces the rooms with those that read returns, and reports whether
// they differ. No two calls of read overlap, so an older list never wins.
// Calls that wait together share one reading, so a crowd of them builds no queue.
func (l *roomList) update(read func() []proto.Room) bool {
	return l.updateAfter(l.begun.Load(), read)
}

func (l *roomList) updateAfter(begun uint64, read func() []proto.Room) bool {
	l.updating.Lock()
	defer l.updating.Unlock()
	if !l.begun.CompareAndSwap(begun, begun+1) {
		return false
	}
	rooms := read()
	l.mu.Lock()
	defer l.mu.Unlock()
	next, changed := l.revision+1, l.lines == nil
	if l.lines == nil {
		l.lines = map[int]listLine{}
	}
	present := make(map[int]bool, len(rooms))
	for _, room := range rooms {
		present[room.Number] = true
		if !reflect.DeepEqual(l.lines[room.Number].room, room) {
			l.lines[room.Number], changed = listLine{room: room, changed: next}, true
		}
	}
	for number, line := range l.lines {
		if !present[number] && !line.removed {
			l.lines[number], changed = listLine{removed: true, changed: next}, true
		}
	}
	if changed {
		l.revision, l.reply, l.events = next, nil, map[int64][]byte{}
	}
	return changed
}

func (l *roomList) count() (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, line := range l.lines {
		if !line.removed {
			n++
		}
	}
	return n
}

// whole returns the whole list, encoded.
func (l *roomList) whole() msgpack.RawMessage {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reply == nil {
		var err error
		if l.reply, err = wire.Marshal(l.since(0)); err != nil {
			panic(err) // every message type can be encoded
		}
	}
	return l.reply
}

// eventSince returns the event that leads from a revision to the current one,
// or nil if that is the same. From revision 0 it is the whole list.
func (l *roomList) eventSince(revision int64) (event []byte, current int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if revision != l.revision && l.events[revision] == nil {
		l.events[revision] = encodeEvent(proto.IDRooms, l.since(revision))
	}
	return l.events[revision], l.revision
}

func (l *roomList) since(revision int64) proto.Rooms {
	changes := proto.Rooms{Revision: l.revision, Full: revision == 0}
	for _, number := range slices.Sorted(maps.Keys(l.lines)) {
		switch line := l.lines[number]; {
		case line.changed <= revision:
		case !line.removed:
			changes.Rooms = append(changes.Rooms, line.room)
		case !changes.Full:
			changes.Removed = append(changes.Removed, number)
		}
	}
	return changes
}
