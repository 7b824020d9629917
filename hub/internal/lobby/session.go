package lobby

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/sortie/sortie/hub/internal/account"
	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/throttle"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// Each request costs points, which a connection earns at a steady rate.
	pointsPerSecond = 100
	pointBurst      = 400
	downloadPoints  = 50
	// requestTimeout is under the time for which a client waits.
	requestTimeout = 15 * time.Second
)

// need is the state that a connection must be in for a request.
type need uint8

const (
	anyState need = iota
	anonymous
	loggedIn
	hasAccount
	isAdmin
)

// handler answers one kind of request.
type handler struct {
	needs  need
	points int
	run    func(context.Context, *session, presence, proto.Envelope) (any, error)
}

// none is the body of a request that has no fields.
type none struct{}

// handlers maps each message id to the state it needs, its cost, and its
// handler, whose last parameter is its payload type.
var handlers = map[proto.ID]handler{
	proto.IDProbe:    {anyState, 10, with((*session).probe)},
	proto.IDGuest:    {anonymous, 10, with((*session).guest)},
	proto.IDSignUp:   {anonymous, 20, with((*session).signUp)},
	proto.IDLogIn:    {anonymous, 20, with((*session).logIn)},
	proto.IDResume:   {anonymous, 10, with((*session).resume)},
	proto.IDQuit:     {loggedIn, 0, with((*session).quit)},
	proto.IDLogOut:   {loggedIn, 0, with((*session).logOut)},
	proto.IDPassword: {hasAccount, 100, with((*session).changePassword)},
	proto.IDClaim:    {loggedIn, 20, with((*session).claim)},

	proto.IDGames:  {loggedIn, 1, with((*session).games)},
	proto.IDList:   {loggedIn, 1, with((*session).listRooms)},
	proto.IDCreate: {loggedIn, 10, with((*session).create)},
	proto.IDJoin:   {loggedIn, 2, with((*session).join)},
	proto.IDQuick:  {loggedIn, 10, with((*session).quick)},
	proto.IDLeave:  {loggedIn, 1, with((*session).leave)},
	proto.IDLocate: {loggedIn, 10, with((*session).locate)},

	proto.IDSay:  {loggedIn, 1, with((*session).say)},
	proto.IDMute: {loggedIn, 10, with((*session).mute)},
	proto.IDWho:  {loggedIn, 20, with((*session).who)},

	proto.IDHistory:     {loggedIn, 20, with((*session).history)},
	proto.IDLeaderboard: {loggedIn, 20, with((*session).leaderboard)},
	proto.IDReplays:     {loggedIn, 20, with((*session).replays)},

	proto.IDAnnounce: {isAdmin, 10, with((*session).announce)},
	proto.IDStart:    {isAdmin, 2, with(control(Rooms.Start))},
	proto.IDStop:     {isAdmin, 2, with(control(Rooms.Stop))},
	proto.IDKick:     {isAdmin, 10, with((*session).kick)},
	proto.IDBan:      {isAdmin, 10, with((*session).ban)},
	proto.IDUnban:    {isAdmin, 10, with((*session).unban)},
	proto.IDBans:     {isAdmin, 10, with((*session).bans)},
}

// with decodes and validates the body before it calls a handler.
func with[Body any](
	handle func(*session, context.Context, presence, Body) (any, error),
) func(context.Context, *session, presence, proto.Envelope) (any, error) {
	return func(ctx context.Context, s *session, me presence, request proto.Envelope) (any, error) {
		var body Body
		if err := request.Decode(&body); err != nil {
			return nil, invalid(err)
		}
		return handle(s, ctx, me, body)
	}
}

func invalid(err error) error { return proto.Errorf(proto.CodeInvalid, "%v", err) }

// session is one connection's part in the lobby.
type session struct {
	lobby  *Lobby
	conn   *link.Conn
	points *rate.Limiter

	mu sync.Mutex
	// playerID is whose login the session took last. It may have lost that since.
	playerID string
	told     told
}

// Open starts a connection's session.
func (l *Lobby) Open(conn *link.Conn) link.Session {
	return &session{lobby: l, conn: conn, points: rate.NewLimiter(pointsPerSecond, pointBurst)}
}

// me returns the session's login, which is stopped if it has none.
func (s *session) me() presence {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.own()
}

// own is me for a caller that holds mu.
func (s *session) own() presence {
	if me := s.lobby.logins.withID(s.playerID); me.session == s {
		return me
	}
	return presence{}
}

func (s *session) Handle(ctx context.Context, request proto.Envelope) any {
	kind := RequestKind{ID: request.ID}
	reply, err := s.dispatch(ctx, request)
	if err != nil {
		refusal := s.refusal(ctx, request.ID, err)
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

func (s *session) dispatch(ctx context.Context, request proto.Envelope) (any, error) {
	h, known := handlers[request.ID]
	if !known {
		return nil, proto.Errorf(proto.CodeUnknownRequest, "this hub has no request %q", request.ID)
	}
	me := s.me()
	if err := s.allow(me, h.needs, h.points); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return h.run(ctx, s, me, request)
}

var errAnonymous = proto.Errorf(proto.CodeWrongState, "log in first")

func (s *session) allow(me presence, needs need, points int) error {
	switch {
	case needs == anonymous && me.state == online:
		return proto.Errorf(proto.CodeWrongState, "already logged in as %s", me.name)
	case needs >= loggedIn && me.state != online:
		return errAnonymous
	case needs == hasAccount && me.guest:
		return proto.Errorf(proto.CodeForbidden, "a guest has no account: sign up first")
	case needs == isAdmin && !me.isAdmin():
		return proto.Errorf(proto.CodeForbidden, "only an administrator can do that")
	case !s.points.AllowN(time.Now(), points):
		return proto.Errorf(proto.CodeRateLimited, "too many requests: wait a moment")
	}
	return nil
}

// takeTurn waits for the player's other changes of login or seat, and then makes
// sure that the session still has their login.
func (s *session) takeTurn(ctx context.Context, me presence) (release func(), err error) {
	if release, err = s.lobby.takeTurn(ctx, me.id); err == nil && s.me().state != online {
		release()
		return nil, errAnonymous
	}
	return release, err
}

// refusalCodes lists other packages' errors whose text is fit for players.
var refusalCodes = map[error]proto.Code{
	supervisor.ErrNoRoom:     proto.CodeNoSuchRoom,
	supervisor.ErrNoGame:     proto.CodeNoSuchGame,
	supervisor.ErrBadOption:  proto.CodeBadOption,
	supervisor.ErrRoomLimit:  proto.CodeNoCapacity,
	supervisor.ErrNoPort:     proto.CodeNoCapacity,
	supervisor.ErrDraining:   proto.CodeDraining,
	supervisor.ErrFull:       proto.CodeRoomFull,
	supervisor.ErrPlaying:    proto.CodeRoomPlaying,
	supervisor.ErrKicked:     proto.CodeForbidden,
	supervisor.ErrNoReplay:   proto.CodeNoSuchReplay,
	supervisor.ErrClosed:     proto.CodeUnavailable,
	supervisor.ErrNotRunning: proto.CodeUnavailable,
	supervisor.ErrMoved:      proto.CodeUnavailable,
	account.ErrBusy:          proto.CodeUnavailable,
}

// refusal puts an error to a player. One that is the hub's own fault may name
// its files, so only the log gets it.
func (s *session) refusal(ctx context.Context, id proto.ID, err error) *proto.Error {
	if refusal, ok := errors.AsType[*proto.Error](err); ok {
		return refusal
	}
	if errors.As(err, new(*play.Error)) {
		return proto.Errorf(proto.CodeRefused, "%v", err)
	}
	if errors.Is(err, store.ErrUnavailable) { // The rest of it names the server.
		s.log().Debug("a player's request needs the database", "request", id, "error", err)
		return proto.Errorf(proto.CodeUnavailable, "the hub cannot reach its database; matches go on, so try again in a moment")
	}
	for cause, code := range refusalCodes {
		if errors.Is(err, cause) {
			return proto.Errorf(code, "%v", err)
		}
	}
	if ctx.Err() == nil { // otherwise the client has merely gone
		s.log().Error("a player's request failed", "request", id, "error", err)
	}
	return proto.Errorf(proto.CodeUnavailable, "the hub could not do that (%s); its disk may be full, and its log says why", id)
}

// Closed leaves the player's seat alone: a match never needs the hub.
func (s *session) Closed() {
	if me := s.me(); me.state == online {
		s.log().Debug("a player disconnected")
		s.lobby.logins.disconnect(s, me.id, drop)
	}
}

func (s *session) log() *slog.Logger {
	if me := s.me(); me.state == online {
		return s.lobby.log.With("player", me.name, "player_id", me.id)
	}
	return s.lobby.log.With("address", s.conn.Remote())
}

// subscriber names the client's address for limits. It is "" for loopback, which
// has none.
func (s *session) subscriber() string {
	if address := s.conn.Remote().Addr(); !address.IsLoopback() {
		return link.AddressGroup(address).String()
	}
	return ""
}

// andAddress adds a limit on the client's address to some others.
func (s *session) andAddress(what string, perMinute, burst int, others ...throttle.Limit) []throttle.Limit {
	if address := s.subscriber(); address != "" {
		return append(others, throttle.Limit{Key: what + " from " + address, PerMinute: perMinute, Burst: burst})
	}
	return others
}
