package lobby

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
)

const (
	// Each request costs points, which a connection earns at a steady rate.
	pointsPerSecond = 100
	pointBurst      = 400
	// requestTimeout is under the time for which a client waits.
	requestTimeout = 15 * time.Second
)

// state is a set of the states that a session can be in. It starts anonymous,
// and a login is its only transition.
type state uint8

const (
	anonymous state = 1 << iota
	loggedIn
)

// handler answers one kind of request.
type handler struct {
	needs  state
	points int
	run    func(context.Context, *session, proto.Envelope) (any, *proto.Error)
}

// none is the body of a request that has no fields.
type none struct{}

// handlers maps each message id to the state it needs, its cost, and its
// handler, whose parameter is its payload type.
var handlers = map[proto.ID]handler{
	proto.IDGuest:  {anonymous, 10, with((*session).guest)},
	proto.IDResume: {anonymous, 10, with((*session).resume)},
	proto.IDProbe:  {anonymous | loggedIn, 10, with((*session).probe)},
	proto.IDGames:  {loggedIn, 1, with((*session).games)},
	proto.IDList:   {loggedIn, 1, with((*session).listRooms)},
	proto.IDCreate: {loggedIn, 10, with((*session).create)},
	proto.IDJoin:   {loggedIn, 2, with((*session).join)},
	proto.IDLeave:  {loggedIn, 1, with((*session).leave)},
}

// with decodes and validates the body before it calls a handler.
func with[Body any](handle func(*session, context.Context, Body) (any, *proto.Error)) func(context.Context, *session, proto.Envelope) (any, *proto.Error) {
	return func(ctx context.Context, s *session, request proto.Envelope) (any, *proto.Error) {
		var body Body
		if err := request.Decode(&body); err != nil {
			return nil, proto.Errorf(proto.CodeInvalid, "%v", err)
		}
		return handle(s, ctx, body)
	}
}

// session is one connection's part in the lobby.
type session struct {
	lobby  *Lobby
	conn   *link.Conn
	points *rate.Limiter
	state  state
	// player is set once, before the session is in lobby.players.
	player supervisor.Player
	// roomID, guarded by lobby.mu, is where the player was last known to play.
	roomID string
	// pushed is the revision of the last list event. Only pushRooms uses it.
	pushed int64
}

func newSession(l *Lobby, conn *link.Conn) *session {
	return &session{lobby: l, conn: conn, state: anonymous, points: rate.NewLimiter(pointsPerSecond, pointBurst)}
}

func (s *session) Handle(ctx context.Context, request proto.Envelope) any {
	reply, refusal := s.dispatch(ctx, request)
	kind := RequestKind{ID: request.ID}
	if refusal != nil {
		reply, kind.Code = refusal, refusal.Code
	}
	if kind.Code == proto.CodeUnknownRequest {
		kind.ID = "unknown" // clients must not choose the keys of a map
	}
	s.lobby.mu.Lock()
	defer s.lobby.mu.Unlock()
	s.lobby.requests[kind]++
	return reply
}

func (s *session) dispatch(ctx context.Context, request proto.Envelope) (any, *proto.Error) {
	h, known := handlers[request.ID]
	switch {
	case !known:
		return nil, proto.Errorf(proto.CodeUnknownRequest, "this hub has no request %q", request.ID)
	case h.needs&s.state == 0 && s.state == anonymous:
		return nil, proto.Errorf(proto.CodeWrongState, "log in first")
	case h.needs&s.state == 0:
		return nil, proto.Errorf(proto.CodeWrongState, "already logged in as %s", s.player.Name)
	case !s.points.AllowN(time.Now(), h.points):
		return nil, proto.Errorf(proto.CodeRateLimited, "too many requests: wait a moment")
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return h.run(ctx, s, request)
}

// Closed leaves the player's seat alone: a match never needs the hub.
func (s *session) Closed() {
	if s.state != loggedIn {
		return
	}
	s.log().Debug("a player disconnected")
	s.lobby.mu.Lock()
	defer s.lobby.mu.Unlock()
	if s.lobby.players[s.player.ID] == s {
		delete(s.lobby.players, s.player.ID)
	}
}

func (s *session) log() *slog.Logger {
	if s.state == anonymous {
		return s.lobby.log.With("address", s.conn.Remote())
	}
	return s.lobby.log.With("player", s.player.Name, "player_id", s.player.ID)
}

// pushRooms sends what has changed in the list since this client last heard.
func (s *session) pushRooms() {
	s.conn.PushLatest(func() (event []byte) {
		event, s.pushed = s.lobby.list.eventSince(s.pushed)
		return event
	})
}

func (s *session) listRooms(context.Context, none) (any, *proto.Error) {
	return s.lobby.list.whole(), nil
}

func (s *session) games(ctx context.Context, _ none) (any, *proto.Error) {
	infos, err := s.lobby.rooms.Games(ctx)
	if err != nil { // the rooms that are open can still be joined
		s.log().Error("cannot list the games", "error", err)
	}
	list := proto.Games{Games: []proto.Game{}}
	for _, info := range infos {
		described := proto.Game{
			Name: info.Name, Title: info.Title, Summary: info.Summary,
			MinSeats: info.MinSeats, MaxSeats: info.MaxSeats, JoinMidMatch: info.JoinMidMatch,
		}
		for _, option := range info.Options {
			described.Options = append(described.Options, proto.Option{
				Key: option.Key, Label: option.Label, Help: option.Help, Default: option.Default,
				Choices: option.Choices, Min: option.Min, Max: option.Max,
			})
		}
		if err := described.Validate(); err != nil {
			s.log().Error("a game cannot be listed", "game", info.Name, "error", err)
			continue
		}
		list.Games = append(list.Games, described)
	}
	return list, nil
}
