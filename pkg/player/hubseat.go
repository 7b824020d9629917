package player

import (
	"context"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// hubLeaveTimeout bounds handing back a seat or a login, which would be freed
// anyway, a little later.
const hubLeaveTimeout = 500 * time.Millisecond

// Create opens a room and joins it, as its owner.
func (h *Hub) Create(ctx context.Context, name, gameName string, settings game.Options, options RoomOptions) (*Room, error) {
	return h.CreateWith(ctx, lobby.Create{Name: name, Game: gameName, Options: settings}, options)
}

// CreateWith is [Hub.Create] for a room that may be private or have a password.
// A private room's join code is then in [HubState].
func (h *Hub) CreateWith(ctx context.Context, request lobby.Create, options RoomOptions) (*Room, error) {
	request.Name = strings.TrimSpace(request.Name)
	return h.takeSeat(ctx, lobby.IDCreate, request, options)
}

// Join takes a seat in a room, and returns once the room itself has answered.
// The player leaves the room that they were in, unless the hub refuses.
func (h *Hub) Join(ctx context.Context, number int, options RoomOptions) (*Room, error) {
	return h.JoinWith(ctx, lobby.Join{Room: number}, options)
}

// JoinWith is [Hub.Join] by code, with a password, or to watch. A room that
// wants a password is refused with [lobby.CodeBadPassword].
func (h *Hub) JoinWith(ctx context.Context, request lobby.Join, options RoomOptions) (*Room, error) {
	return h.takeSeat(ctx, lobby.IDJoin, request, options)
}

// QuickPlay joins the best open room of a game, or makes one whose matches
// start after a countdown.
func (h *Hub) QuickPlay(ctx context.Context, gameName string, options RoomOptions) (*Room, error) {
	return h.takeSeat(ctx, lobby.IDQuick, lobby.Quick{Game: gameName}, options)
}

// Leave leaves the player's room, if any. Unlike [Room.Leave] alone, it frees
// the seat at once even if the room's goodbye is lost. It does not wait for a
// hub that is offline.
func (h *Hub) Leave(ctx context.Context) error {
	h.seating.Lock()
	defer h.seating.Unlock()
	room, listed := h.swapRoom(nil, lobby.Room{})
	if room == nil {
		return nil
	}
	room.Leave()
	h.mu.Lock()
	link := h.link
	h.mu.Unlock()
	if link == nil {
		return nil
	}
	return link.call(ctx, lobby.IDLeave, lobby.Leave{RoomID: listed.ID}, nil)
}

func (h *Hub) takeSeat(ctx context.Context, id lobby.ID, request interface{ Validate() error }, options RoomOptions) (*Room, error) {
	if err := request.Validate(); err != nil {
		return nil, lobby.Errorf(lobby.CodeInvalid, "%v", err)
	}
	h.seating.Lock()
	defer h.seating.Unlock()
	link, err := h.awaitLink(ctx)
	if err != nil {
		return nil, err
	}
	var seat lobby.Seat
	if err := link.call(ctx, id, request, &seat); err != nil {
		return nil, err
	}
	if old, listed := h.swapRoom(nil, lobby.Room{}); old != nil && listed.ID == seat.Room.ID {
		old.Abort(&ClosedError{Reason: play.ReasonReplaced}) // a goodbye would give up the seat just granted
	} else if old != nil {
		old.Leave()
	}
	ticket := Ticket{Addr: link.roomAddress(seat.Host, seat.Port), Link: seat.Link, Key: netcode.Key(seat.Key)}
	room, err := Connect(ctx, ticket, options)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hubLeaveTimeout)
		defer cancel()
		_ = link.call(ctx, lobby.IDLeave, lobby.Leave{RoomID: seat.Room.ID}, nil)
		return nil, err
	}
	h.swapRoom(room, seat.Room)
	h.abortIfEnded()
	return room, nil
}

// swapRoom sets the player's room, and returns the one before.
func (h *Hub) swapRoom(room *Room, listed lobby.Room) (*Room, lobby.Room) {
	h.mu.Lock()
	defer h.mu.Unlock()
	room, h.room = h.room, room
	listed, h.state.Room = h.state.Room, listed
	h.state.HeldRoom = 0
	h.signal()
	return room, listed
}

// currentRoom returns the player's room unless it has ended. The caller holds mu.
func (h *Hub) currentRoom() *Room {
	if h.room == nil {
		return nil
	}
	select {
	case <-h.room.Done():
		return nil
	default:
		return h.room
	}
}

// abortIfEnded ends the player's room if the hub has said that it is gone. A
// room that crashed cannot say so itself.
func (h *Hub) abortIfEnded() {
	h.mu.Lock()
	room, ended := h.currentRoom(), h.ended
	gone := room != nil && ended.RoomID == h.state.Room.ID
	h.mu.Unlock()
	if !gone {
		return
	}
	room.Abort(&ClosedError{Reason: endReason(ended.Reason)})
	h.signal()
}

func endReason(word string) play.Reason {
	switch word {
	case lobby.EndedKilled:
		return play.ReasonKilled
	case lobby.EndedCrashed:
		return play.ReasonCrashed
	default:
		return play.ReasonClosed
	}
}
