// Package lobby answers players' requests: it logs them in, shows them the
// games and the rooms, and gets them seats. Who sits where is never recorded
// here: it is read from the rooms, so it is right after any restart.
package lobby

import (
	"context"
	"log/slog"
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// A change to the list goes round the players a batch at a time, so that a
// crowd of them never delays a request. Changes that come meanwhile are merged.
const (
	pushBatch  = 25
	batchPause = 5 * time.Millisecond
	roundPause = 50 * time.Millisecond
)

// Settings can change while the lobby runs.
type Settings struct {
	// Bind is the address that rooms listen on, or zero for all.
	Bind netip.Addr
	// Room N listens on PortBase+N, which players reach as PublicPortBase+N.
	MaxRooms, PortBase, PublicPortBase int
	// Advertise is the host that players are sent to, or "" for the one they dialled.
	Advertise string
}

// Lobby is one hub's players and room list.
type Lobby struct {
	store store.Store
	log   *slog.Logger
	rooms *supervisor.Supervisor
	list  roomList
	echo  echo

	mu       sync.Mutex
	settings Settings
	players  map[string]*session // by player id
	requests map[RequestKind]uint64
}

// RequestKind classifies requests for counting. Code is "" for success.
type RequestKind struct {
	ID   proto.ID
	Code proto.Code
}

// New makes a lobby. Only [Lobby.RoomEnded] may be called before [Lobby.Attach].
func New(db store.Store, log *slog.Logger, settings Settings) *Lobby {
	return &Lobby{
		store: db, log: log, settings: settings,
		players: map[string]*session{}, requests: map[RequestKind]uint64{},
	}
}

// Attach gives the lobby its rooms.
func (l *Lobby) Attach(rooms *supervisor.Supervisor) {
	l.rooms = rooms
	l.refresh()
}

// Configure changes the settings.
func (l *Lobby) Configure(settings Settings) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.settings = settings
}

// Requests counts the requests answered so far.
func (l *Lobby) Requests() map[RequestKind]uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.requests)
}

// Run keeps the room list current and pushes its changes, until ctx ends.
func (l *Lobby) Run(ctx context.Context) {
	defer l.echo.close()
	var (
		latest, pushed int64            // revisions
		round          []*session       // those still to be told
		pause          <-chan time.Time // nil when a batch may go at once
	)
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.rooms.Changed():
			latest = l.refresh()
		case <-pause:
			pause = nil
		}
		if pause != nil || len(round) == 0 && latest == pushed {
			continue
		}
		if len(round) == 0 {
			round, pushed = l.sessions(), latest
		}
		batch := min(pushBatch, len(round))
		for _, s := range round[:batch] {
			s.pushRooms()
		}
		if round = round[batch:]; len(round) > 0 {
			pause = time.After(batchPause)
		} else {
			round, pause = nil, time.After(roundPause)
		}
	}
}

// RoomEnded tells a room's players that it is gone for good, and returns the
// reason that it gave them.
func (l *Lobby) RoomEnded(room supervisor.Room, why play.Reason) string {
	ended := proto.RoomEnded{RoomID: room.ID, Reason: proto.EndedClosed}
	switch why {
	case play.ReasonKilled:
		ended.Reason = proto.EndedKilled
	case play.ReasonCrashed:
		ended.Reason = proto.EndedCrashed
	default:
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, s := range l.players {
		// The session's own memory covers a room that never reported its seats.
		if s.roomID == room.ID || seatOf(room, s.player.ID) != nil {
			s.conn.Push(encodeEvent(proto.IDRoomEnded, ended))
			s.roomID = ""
		}
	}
	return ended.Reason
}

// Open starts a connection's session.
func (l *Lobby) Open(conn *link.Conn) link.Session { return newSession(l, conn) }

func (l *Lobby) refresh() (revision int64) {
	return l.list.update(func() []proto.Room {
		var listed []proto.Room
		for _, room := range l.rooms.Rooms() {
			line := listing(room)
			if err := line.Validate(); err != nil { // every client would refuse the whole list
				l.log.Error("a room cannot be listed", "room", room.Number, "error", err)
				continue
			}
			listed = append(listed, line)
		}
		return listed
	})
}

func (l *Lobby) sessions() []*session {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := make([]*session, 0, len(l.players))
	for _, s := range l.players {
		all = append(all, s)
	}
	return all
}

func (l *Lobby) currentSettings() Settings {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.settings
}

// publicPort returns the port at which players reach one of the hub's own.
func (s Settings) publicPort(port int) int { return port - s.PortBase + s.PublicPortBase }

func encodeEvent(id proto.ID, body any) []byte {
	event, err := proto.Encode(id, 0, body)
	if err != nil {
		panic(err) // every message type can be encoded
	}
	return event
}
