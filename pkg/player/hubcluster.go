package player

import (
	"context"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// locateAfter is the silence after which a client asks where its room is. It is
	// longer than a room's own hub takes to restore one that has hung.
	locateAfter = 3 * time.Second
	// locatePause is the time between two such questions.
	locatePause = 500 * time.Millisecond
	// hubAnswerTimeout is how long a hub has to answer a ping, once the room is
	// silent too, or to accept a connection when there are others to try.
	hubAnswerTimeout = 2 * time.Second
	// maxFormerHubs is small, since each may cost that long in every round.
	maxFormerHubs = 3
)

// hubAddress is where to dial, and the fingerprint that the key there must have.
// With none, the pins decide.
type hubAddress struct{ addr, trust string }

// hubRota is the order in which to dial a cluster's hubs.
type hubRota struct {
	// clustered is set once a hub has named the others, even if there are none.
	clustered bool
	others    []hubAddress
	// former has the latest that are no longer named. A hub that is cut off from the
	// rest names none, and one that was away may be back.
	former []hubAddress
	// due has those still to be tried in this round.
	due []hubAddress
}

func (r *hubRota) learn(hubs lobby.Hubs) {
	before := r.others
	r.clustered, r.others = true, nil
	for _, hub := range hubs.Hubs {
		r.others = append(r.others, hubAddress{net.JoinHostPort(hub.Host, strconv.Itoa(hub.Port)), hub.Fingerprint})
	}
	r.remember(before...)
}

func (r *hubRota) remember(hubs ...hubAddress) {
	former := appendNew(slices.Clone(r.others), slices.Concat(hubs, r.former)...)[len(r.others):]
	r.former = former[:min(len(former), maxFormerHubs)]
}

// appendNew appends the hubs at whose addresses the list has none.
func appendNew(list []hubAddress, hubs ...hubAddress) []hubAddress {
	for _, hub := range hubs {
		if !slices.ContainsFunc(list, func(other hubAddress) bool { return other.addr == hub.addr }) {
			list = append(list, hub)
		}
	}
	return list
}

// next tries the others in random order, then the hub that was lost, the address
// that the player gave, and the former hubs.
func (r *hubRota) next(lost, given hubAddress) hubAddress {
	if len(r.due) == 0 {
		r.due = slices.Clone(r.others)
		rand.Shuffle(len(r.due), func(i, j int) { r.due[i], r.due[j] = r.due[j], r.due[i] }) // It only spreads a crowd.
		r.due = appendNew(appendNew(r.due, lost, given), r.former...)
		if lost != given {
			r.remember(lost)
		}
	}
	next := r.due[0]
	r.due = r.due[1:]
	return next
}

// seekRoom asks where the player's room is whenever it is silent, until ctx ends.
// In a cluster it may have moved, or have lost its hub's whole machine.
func (h *Hub) seekRoom(ctx context.Context) {
	for pause := locatePause; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		h.mu.Lock()
		room, id, link := h.currentRoom(), h.state.Room.ID, h.link
		h.mu.Unlock()
		if pause = locateAfter; room == nil {
			continue
		}
		silence := room.silence()
		if pause = max(locateAfter-silence, locatePause); silence >= locateAfter && link != nil {
			h.locate(ctx, link, room, id)
		}
	}
}

func (h *Hub) locate(ctx context.Context, link *hubLink, room *Room, id string) {
	// The hub may have gone with the room, and TCP would take long to say so.
	deaf := time.AfterFunc(hubAnswerTimeout, func() { _ = link.session.Close() })
	_, err := link.session.Ping()
	if deaf.Stop(); err != nil {
		return
	}
	var at lobby.Location
	if link.call(ctx, lobby.IDLocate, lobby.Locate{RoomID: id}, &at) != nil {
		return
	}
	switch silent := room.silence() >= locateAfter; {
	case at.Epoch > room.epoch():
		_ = room.relocate(ctx, link.roomAddress(at.Host, at.Port), at.Epoch) // If that fails, the silence goes on.
	case silent && at.Ended != "":
		room.Abort(&ClosedError{Reason: endReason(at.Ended)})
	case silent && at.Stranger && at.Epoch == room.epoch():
		room.Abort(&ClosedError{Reason: play.ReasonExpired})
	}
	h.signal()
}
