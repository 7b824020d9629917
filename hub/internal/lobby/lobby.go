// Package lobby answers players' requests: it logs them in, carries their chat,
// shows them the rooms and the results, and gets them seats. Who sits where is
// never recorded here: it is read from the rooms, so it is right after any restart.
//
// What outlasts a hub is in the store. In a cluster, [Rooms] has the rooms of all
// the hubs, and [Cluster] carries logins and chat between them.
package lobby

import (
	"context"
	"io"
	"log/slog"
	"maps"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sortie/sortie/hub/internal/account"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/throttle"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/pkg/game"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// News goes round the players a batch at a time, so that a crowd of them never
// delays a request. What comes meanwhile is merged.
const (
	pushBatch  = 25
	batchPause = 5 * time.Millisecond
	roundPause = 50 * time.Millisecond
)

// maxHashes is the most passwords hashed at once, on however large a machine.
const maxHashes = 4

// Settings can change while the lobby runs.
type Settings struct {
	Name string
	// Bind is the address that rooms listen on, or zero for all.
	Bind netip.Addr
	// Room N listens on PortBase+N, which players reach as PublicPortBase+N.
	MaxRooms, PortBase, PublicPortBase int
	// Advertise is the host that players are sent to, or "" for the one they dialled.
	Advertise string

	Guests, SignUps bool
	// Secret, if set, makes whoever claims it an administrator.
	Secret string
	// Grace is how long a login waits for its player to return, and Countdown how
	// long a room that starts by itself waits for more players.
	Grace, Countdown time.Duration

	RoomsPerPlayer, RoomsPerAddress int
	// These are for each minute.
	ChatLines, LoginFailures, NewPlayersPerAddress int
}

// Rooms is all that the lobby knows of rooms. A [supervisor.Supervisor] is one.
type Rooms interface {
	Games(ctx context.Context) ([]game.Info, error)
	Rooms() []supervisor.Room
	// WhyEnded is asked of a room that is not listed. It returns 0 if that may still exist.
	WhyEnded(ctx context.Context, id string) play.Reason
	Changed() <-chan struct{}

	Create(ctx context.Context, spec supervisor.Spec) (supervisor.Room, error)
	Admit(ctx context.Context, id string, player supervisor.Player) (supervisor.Admission, error)
	Watch(ctx context.Context, id string, player supervisor.Player) (supervisor.Admission, error)
	Remove(ctx context.Context, id, playerID string, why play.Reason) (bool, error)
	Start(ctx context.Context, id string) error
	Stop(ctx context.Context, id string) error

	Replays(ctx context.Context, query supervisor.ReplayQuery) []supervisor.Replay
	OpenReplay(ctx context.Context, matchID string) (io.ReadCloser, supervisor.Replay, error)
}

// Lobby is one hub's players and room list.
type Lobby struct {
	store    store.Store
	log      *slog.Logger
	settings atomic.Pointer[Settings]
	// rooms is set before attached is closed.
	rooms    Rooms
	attached chan struct{}
	cluster  Cluster
	// hubs is the event that names the other hubs, or nil outside a cluster.
	hubs atomic.Pointer[[]byte]

	list   roomList
	places atomic.Pointer[places]
	logins *logins
	chat   *chat
	echo   echo
	news   chan struct{} // says that everybody may have events

	hasher   *account.Hasher
	throttle throttle.Table
	// turns has one player's changes of login and of seat happen one at a time.
	turns wait.Locks
	// gate is read-locked from checking a player in the store until they are logged
	// in, and locked from changing the store until those affected are put out. So
	// no login slips between the two. It is taken after any turn.
	gate sync.RWMutex

	mu       sync.Mutex
	requests map[RequestKind]uint64
}

// RequestKind classifies requests for counting. Code is "" for success.
type RequestKind struct {
	ID   proto.ID
	Code proto.Code
}

// New makes a lobby. Only [Lobby.RoomEnded] and [Lobby.StoreResult] may be called
// before [Lobby.Attach].
func New(db store.Store, log *slog.Logger, settings Settings) *Lobby {
	l := &Lobby{
		store: db, log: log, attached: make(chan struct{}), news: make(chan struct{}, 1), requests: map[RequestKind]uint64{},
		hasher: account.NewHasher(min(max(runtime.GOMAXPROCS(0)/2, 1), maxHashes)), // half the cores stay with the matches
	}
	l.Configure(settings)
	l.places.Store(new(places))
	l.chat = newChat()
	l.logins = newLogins(func() time.Duration { return l.settings.Load().Grace }, l.announceLeft, func(login Login) { l.cluster.Share(login) })
	l.cluster = alone{l}
	return l
}

// Attach gives the lobby its rooms.
func (l *Lobby) Attach(rooms Rooms) {
	l.rooms = rooms
	l.refresh()
	close(l.attached)
}

// Configure changes the settings.
func (l *Lobby) Configure(settings Settings) { l.settings.Store(&settings) }

// Requests counts the requests answered so far.
func (l *Lobby) Requests() map[RequestKind]uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.requests)
}

// Census counts the players who are logged in, and the rooms in the list.
func (l *Lobby) Census() (players, rooms int) { return l.logins.count(), l.list.count() }

// Run keeps the room list current and pushes the news, until ctx ends.
func (l *Lobby) Run(ctx context.Context) {
	defer l.echo.close()
	var (
		due   bool             // there is news since the last round began
		round []*session       // those still to be told
		pause <-chan time.Time // nil when a batch may go at once
	)
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.rooms.Changed():
			l.refresh()
		case <-l.news:
			due = true
		case <-pause:
			pause = nil
		}
		if pause != nil || len(round) == 0 && !due {
			continue
		}
		if len(round) == 0 {
			round, due = l.logins.sessions(), false
		}
		batch := min(pushBatch, len(round))
		for _, s := range round[:batch] {
			s.conn.Wake()
		}
		if round = round[batch:]; len(round) > 0 {
			pause = time.After(batchPause)
		} else {
			round, pause = nil, time.After(roundPause)
		}
	}
}

// takeTurn waits for a key of turns.
func (l *Lobby) takeTurn(ctx context.Context, key string) (release func(), err error) {
	if release, err = l.turns.Take(ctx, key); err != nil {
		return nil, proto.Errorf(proto.CodeUnavailable, "the hub is still busy with an earlier request: try again")
	}
	return release, nil
}

// spread starts a round of events.
func (l *Lobby) spread() { wait.Nudge(l.news) }

// refresh reads the rooms into the list and the players' places.
func (l *Lobby) refresh() {
	changed := l.list.update(func() []proto.Room {
		rooms := l.rooms.Rooms()
		before := l.places.Load()
		l.places.Store(before.next(rooms))
		listed := make([]proto.Room, 0, len(rooms))
		for _, room := range rooms {
			line := listing(room)
			if err := line.Validate(); err != nil { // every client would refuse the whole list
				l.log.Error("a room cannot be listed", "room", room.Number, "error", err)
			} else if line.Code == "" {
				listed = append(listed, line)
				l.announceStart(before.phases[room.ID], room)
			}
		}
		return listed
	})
	if changed {
		l.spread()
	}
}

// RoomEnded tells a room's players that it is gone for good.
func (l *Lobby) RoomEnded(room supervisor.Room, why play.Reason) {
	ended := roomEnded(room.ID, why)
	// A login's own memory covers a room that never reported its seats.
	for _, p := range l.logins.find(func(p *presence) bool { return p.roomID == room.ID || holds(room, p.id) }) {
		l.logins.change(p.id, func(p *presence) { p.roomID, p.ended = "", ended })
	}
}

// EndReason returns the word by which players are told why a room ended.
func EndReason(why play.Reason) string { return roomEnded("", why).Reason }

func roomEnded(roomID string, why play.Reason) proto.RoomEnded {
	switch why {
	case play.ReasonKilled:
		return proto.RoomEnded{RoomID: roomID, Reason: proto.EndedKilled}
	case play.ReasonCrashed:
		return proto.RoomEnded{RoomID: roomID, Reason: proto.EndedCrashed}
	default:
		return proto.RoomEnded{RoomID: roomID, Reason: proto.EndedClosed}
	}
}

// publicPort returns the port at which players reach one of the hub's own.
func (s Settings) publicPort(port int) int { return port - s.PortBase + s.PublicPortBase }

// address returns where players reach a room. No host means the one that they dialled.
func (s Settings) address(room supervisor.Room) (host string, port int) {
	if room.Site.HubID != "" {
		return room.Site.Host, room.Site.Port
	}
	return s.Advertise, s.publicPort(room.Port)
}
