package cluster

import (
	"crypto/rand"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// maxBacklog is how many updates a hub may be behind, before it must start again.
	maxBacklog = 1 << 15
	// keptMessages are there for a hub whose link broke for a moment.
	keptMessages = 1024
)

// update is one change in a feed, or with Run set its whole state.
type update struct {
	// Run is random, and lasts as long as the hub's process.
	Run      string `json:",omitempty"`
	Revision uint64
	Draining bool              `json:",omitempty"`
	Rooms    []supervisor.Room `json:",omitempty"`
	// Gone has the ids of rooms that are no longer there, ended or moved.
	Gone     []string      `json:",omitempty"`
	Ended    []ending      `json:",omitempty"`
	Logins   []lobby.Login `json:",omitempty"`
	Messages []posted      `json:",omitempty"`
}

type ending struct {
	Room supervisor.Room
	Why  play.Reason
}

type posted struct {
	Revision uint64
	Message  proto.Message
}

// subscription asks for the feed of the hub HubID. Run and Revision say how far the
// asker had read, so that it gets the messages that it missed.
type subscription struct {
	HubID, Run string
	Revision   uint64
}

// feed is what a hub tells the others of itself. Nothing that writes to it waits
// for them.
type feed struct {
	run string
	// reading keeps an older reading of the rooms from following a newer.
	reading sync.Mutex

	mu       sync.Mutex
	revision uint64
	draining bool
	rooms    map[string]supervisor.Room
	logins   map[string]lobby.Login
	messages []posted
	readers  map[*reader]struct{}
}

type reader struct {
	wake chan struct{}
	// The feed's mu guards these.
	backlog []update
	behind  bool
}

func newFeed() *feed {
	return &feed{run: rand.Text(), logins: map[string]lobby.Login{}, readers: map[*reader]struct{}{}}
}

// publish is called with mu held.
func (f *feed) publish(u update) {
	f.revision++
	u.Revision, u.Draining = f.revision, f.draining
	for r := range f.readers {
		if r.behind = r.behind || len(r.backlog) == maxBacklog; !r.behind {
			r.backlog = append(r.backlog, u)
		}
		wait.Nudge(r.wake)
	}
}

// setRooms returns the revision from which the feed has them.
func (f *feed) setRooms(read func() []supervisor.Room) uint64 {
	f.reading.Lock()
	defer f.reading.Unlock()
	var u update
	rooms := map[string]supervisor.Room{}
	for _, room := range read() {
		if rooms[room.ID] = room; !reflect.DeepEqual(room, f.rooms[room.ID]) {
			u.Rooms = append(u.Rooms, room)
		}
	}
	for id := range f.rooms {
		if _, stays := rooms[id]; !stays {
			u.Gone = append(u.Gone, id)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.rooms = rooms; len(u.Rooms)+len(u.Gone) > 0 {
		f.publish(u)
	}
	return f.revision
}

func (f *feed) setDraining(draining bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.draining = draining
	f.publish(update{})
}

func (f *feed) isDraining() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.draining
}

func (f *feed) end(room supervisor.Room, why play.Reason) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.publish(update{Ended: []ending{{room, why}}})
}

func (f *feed) share(login lobby.Login) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.logins[login.ID] = login; login.Gone {
		delete(f.logins, login.ID)
	}
	f.publish(update{Logins: []lobby.Login{login}})
}

func (f *feed) post(message proto.Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	p := posted{Revision: f.revision + 1, Message: message}
	f.messages = append(f.messages[max(0, len(f.messages)+1-keptMessages):], p)
	f.publish(update{Messages: []posted{p}})
}

// subscribe returns a reader whose first update is the whole state. It has no
// messages for a hub that has never read this feed, nor any before it.
func (f *feed) subscribe(from subscription) *reader {
	f.mu.Lock()
	defer f.mu.Unlock()
	whole := update{
		Run: f.run, Revision: f.revision, Draining: f.draining,
		Rooms: slices.Collect(maps.Values(f.rooms)), Logins: slices.Collect(maps.Values(f.logins)),
	}
	for _, p := range f.messages {
		if from.Run != "" && (from.Run != f.run || p.Revision > from.Revision) {
			whole.Messages = append(whole.Messages, p)
		}
	}
	r := &reader{wake: make(chan struct{}, 1), backlog: []update{whole}}
	f.readers[r] = struct{}{}
	return r
}

func (f *feed) unsubscribe(r *reader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.readers, r)
}

// take returns what a reader has yet to be sent, unless it fell too far behind.
func (f *feed) take(r *reader) (backlog []update, whole bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	backlog, r.backlog = r.backlog, nil
	return backlog, !r.behind
}

// serveFeed sends batches of updates, and at each quiet beat an empty one.
func (c *Cluster) serveFeed(call stream) error {
	var from subscription
	if err := call.RecvMsg(&from); err != nil {
		return err
	}
	if from.HubID != c.id {
		return errors.New("another hub has that address now")
	}
	r := c.feed.subscribe(from)
	defer c.feed.unsubscribe(r)
	for {
		backlog, whole := c.feed.take(r)
		if !whole {
			return errors.New("the feed was not read for too long")
		}
		if err := call.SendMsg(backlog); err != nil {
			return err
		}
		select {
		case <-call.Context().Done():
			return nil
		case <-r.wake:
		case <-time.After(beat):
		}
	}
}

// publishRooms brings the feed up to date, and returns its revision. Figures that
// change all the time stay out of it.
func (c *Cluster) publishRooms() uint64 {
	return c.feed.setRooms(func() []supervisor.Room {
		rooms := c.ownRooms()
		for i, room := range rooms {
			rooms[i] = c.outgoing(withoutFigures(room))
		}
		return rooms
	})
}

func withoutFigures(room supervisor.Room) supervisor.Room {
	room.Step, room.TickMean, room.TickMax, room.Drops = 0, 0, 0, nil
	room.PacketsIn, room.PacketsOut, room.BytesIn, room.BytesOut = 0, 0, 0, 0
	room.Seats = slices.Clone(room.Seats)
	for i := range room.Seats {
		room.Seats[i].RTT, room.Seats[i].Loss = 0, 0
	}
	return room
}
