package lobby

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// listener follows the list as the protocol tells a client to.
type listener struct {
	rooms            map[int]proto.Room
	revision, pushed int64
}

func (c *listener) apply(list proto.Rooms) {
	if list.Revision <= c.revision {
		return
	}
	if c.revision = list.Revision; list.Full {
		c.rooms = map[int]proto.Room{}
	}
	for _, number := range list.Removed {
		delete(c.rooms, number)
	}
	for _, room := range list.Rooms {
		c.rooms[room.Number] = room
	}
}

func TestOneEventCatchesUpAnyClient(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list roomList
	truth := map[int]proto.Room{}
	clients := make([]listener, 8)
	for round := range 5000 {
		if number := 1 + random.IntN(6); random.IntN(3) == 0 {
			delete(truth, number)
		} else {
			truth[number] = proto.Room{Number: number, ID: "i", Name: "n", Game: "g", Phase: "waiting", Players: random.IntN(3), Seats: 4}
		}
		list.update(func() []proto.Room { return slices.Collect(maps.Values(truth)) })

		client := &clients[random.IntN(len(clients))]
		var got proto.Rooms
		var err error
		if random.IntN(4) == 0 {
			err = wire.Unmarshal(list.whole(), &got)
		} else if event, revision := list.eventSince(client.pushed); event != nil {
			client.pushed = revision
			var envelope proto.Envelope
			if err = wire.Unmarshal(event, &envelope); err == nil {
				err = envelope.Decode(&got)
			}
		}
		if client.apply(got); err != nil || !reflect.DeepEqual(client.rooms, truth) {
			t.Fatalf("round %d: %v: the client has %v, want %v", round, err, client.rooms, truth)
		}
	}
}

func TestOnlyChangesAreSent(t *testing.T) {
	var list roomList
	rooms := []proto.Room{{Number: 1}, {Number: 2}, {Number: 3}}
	read := func() []proto.Room { return rooms }
	list.update(read)
	first, changed := list.revision, list.update(read)
	if event, _ := list.eventSince(first); event != nil || changed {
		t.Error("an unchanged list made an event")
	}
	rooms = []proto.Room{{Number: 1}, {Number: 2, Players: 1}}
	list.update(read)
	want := proto.Rooms{Revision: first + 1, Rooms: rooms[1:], Removed: []int{3}}
	if got := list.since(first); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTheListAnswersWhileTheRoomsAreRead(t *testing.T) {
	var list roomList
	list.update(func() []proto.Room {
		if !list.mu.TryLock() {
			t.Fatal("requests for the list wait")
		}
		list.mu.Unlock()
		return nil
	})
}

func TestUpdatesThatWaitTogetherShareAReading(t *testing.T) {
	var (
		list     roomList
		waiting  uint64
		readings int
	)
	read := func() []proto.Room {
		readings++
		return []proto.Room{{Number: readings}}
	}
	// Three more are asked for while the first reads, too late for it to see their news.
	list.update(func() []proto.Room {
		waiting = list.begun.Load()
		return read()
	})
	for range 3 {
		list.updateAfter(waiting, read)
	}
	if got := list.since(0).Rooms; readings != 2 || len(got) != 1 || got[0].Number != 2 {
		t.Errorf("%d readings gave %+v", readings, got)
	}
}
