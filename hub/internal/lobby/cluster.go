package lobby

import (
	"context"
	"net/netip"

	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// Cluster is the other hubs, whose lobbies make one with this. They answer through
// the lobby's methods that start with Hear.
type Cluster interface {
	// Share never blocks. A login that has stopped has only its ID, and Gone.
	Share(login Login)
	// Post never blocks, and passes on a message for everybody.
	Post(message proto.Message)
	Whisper(ctx context.Context, hubID, playerID string, message proto.Message) error
	// Order returns once every hub has carried it out.
	Order(ctx context.Context, order Order) error
	// Locate returns a room that runs, after restoring it if its hub is gone, or
	// else why it has ended.
	Locate(ctx context.Context, roomID, playerID string) (supervisor.Room, play.Reason, error)
}

// Login is what other hubs know of one.
type Login struct {
	ID, Name             string
	Guest, Admin, Online bool
	Client               string
	Address              netip.AddrPort
	// Since decides between two logins of one player: the higher stands.
	Since int64
	Gone  bool
}

// Order is what every hub must do after a change in the store.
type Order struct {
	PlayerIDs []string
	// Expel puts those players out, and any at Addresses but administrators.
	Expel     *proto.Error
	Addresses netip.Prefix
	// Admin, without Expel, is those players' new standing.
	Admin bool
}

// alone is the Cluster of a hub that is in none.
type alone struct{ lobby *Lobby }

func (alone) Share(Login)                        {}
func (alone) Post(proto.Message)                 {}
func (alone) Order(context.Context, Order) error { return nil }

func (alone) Whisper(context.Context, string, string, proto.Message) error { return errNobody }

func (a alone) Locate(ctx context.Context, roomID, _ string) (supervisor.Room, play.Reason, error) {
	if room, open := a.lobby.findRoom(func(room supervisor.Room) bool { return room.ID == roomID }); open {
		return room, 0, nil
	}
	return supervisor.Room{}, a.lobby.rooms.WhyEnded(ctx, roomID), nil
}

// Join makes the lobby part of a cluster. It must come before [Lobby.Attach].
func (l *Lobby) Join(cluster Cluster) { l.cluster = cluster }

// HearHubs takes the list of hubs at which players can go on.
func (l *Lobby) HearHubs(hubs []proto.Hub) {
	event := encodeEvent(proto.IDHubs, proto.Hubs{Hubs: hubs})
	if before := l.hubs.Load(); before == nil || string(*before) != string(event) {
		l.hubs.Store(&event)
		l.spread()
	}
}

// HearLogins takes changes to another hub's logins, or with all set every one.
func (l *Lobby) HearLogins(hubID string, logins []Login, all bool) { l.logins.hear(hubID, logins, all) }

// HearMessage takes a message for everybody.
func (l *Lobby) HearMessage(message proto.Message) {
	if message.Validate() == nil {
		l.postHere(message)
	}
}

// HearWhisper takes a message for one of this hub's players.
func (l *Lobby) HearWhisper(playerID string, message proto.Message) error {
	to := l.logins.withID(playerID)
	if to.state == stopped || message.Validate() != nil {
		return errNobody
	}
	l.chat.post(message, to.inbox)
	to = l.logins.withID(playerID) // it may have a newer connection
	to.wake()
	return nil
}

// HearOrder carries out another hub's.
func (l *Lobby) HearOrder(ctx context.Context, order Order) error {
	l.gate.Lock()
	affected := l.obey(order)
	l.gate.Unlock()
	return l.unseatAll(ctx, affected)
}

// obey changes the logins as an order says, and returns those that it ended. The
// caller holds the gate.
func (l *Lobby) obey(order Order) (ended []string) {
	ids := order.PlayerIDs
	if order.Addresses.IsValid() {
		for _, p := range l.logins.find(func(p *presence) bool { return covers(order.Addresses, p) && !p.admin }) {
			ids = append(ids, p.id)
		}
	}
	for _, id := range ids {
		if order.Expel == nil {
			l.logins.setAdmin(id, order.Admin)
		} else if l.logins.remove(id, order.Expel) {
			ended = append(ended, id)
		}
	}
	return ended
}

func (s *session) locate(ctx context.Context, me presence, request proto.Locate) (any, error) {
	room, why, err := s.lobby.cluster.Locate(ctx, request.RoomID, me.id)
	if err != nil {
		return nil, err
	}
	if why != 0 {
		return proto.Location{Ended: EndReason(why)}, nil
	}
	if room.Phase == "" { // It has yet to tell a new hub who sits in it.
		return nil, supervisor.ErrNotRunning
	}
	host, port := s.lobby.settings.Load().address(room)
	return proto.Location{Host: host, Port: port, Epoch: room.Epoch, Stranger: !holds(room, me.id)}, nil
}
