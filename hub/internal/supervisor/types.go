package supervisor

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// Errors that callers tell apart with [errors.Is].
var (
	ErrNoRoom     = errors.New("there is no such room")
	ErrNoGame     = errors.New("there is no such game")
	ErrBadOption  = errors.New("the game refused an option")
	ErrRoomLimit  = errors.New("the hub has as many rooms as it allows")
	ErrNoPort     = errors.New("every free room's UDP port is taken by another program")
	ErrDraining   = errors.New("the hub is draining, and opens no new room")
	ErrFull       = errors.New("the room is full")
	ErrPlaying    = errors.New("the room's match has started, and takes no new player")
	ErrKicked     = errors.New("the room's owner has kicked you, and can let you back with /unkick")
	ErrClosed     = errors.New("the hub is shutting down")
	ErrNoReplay   = errors.New("there is no such replay")
	ErrNotRunning = errors.New("the room is being restored, and did not answer in time")
	ErrMoved      = errors.New("the room has moved to another hub")
)

// Config is what a [Supervisor] keeps for its whole life.
type Config struct {
	// Dir is the hub's data directory. The supervisor owns rooms, builds,
	// spare, results, replays and reports inside it.
	Dir string
	// FilesDir holds the folders whose files options may name. Empty means Dir.
	FilesDir string
	// Settings are the first settings.
	Settings Settings
	// Spare keeps a process started for the next new room.
	Spare bool
	// Log receives what happens to rooms. Nil discards it.
	Log *slog.Logger
	// StoreResult stores a result durably. It may get one match several times,
	// and must keep one. After an error it is called again later.
	StoreResult func(context.Context, Result) error
	// Ended reports a room that has ended for good, and not moved, with the players it had.
	// They may not have heard it from the room. It may be nil, must not block,
	// and can be called before [Open] returns.
	Ended func(Room, play.Reason)
}

// Settings can change while the supervisor runs.
type Settings struct {
	// Programs are the paths of the room programs. A game belongs to the first
	// that has it.
	Programs []string
	// MaxRooms is the highest room number, and room N listens on PortBase+N.
	// Rooms that exist keep their numbers and ports.
	MaxRooms, PortBase int
	// Bind is the address on which a room's next process listens. The zero
	// value means every address, in IPv4 and IPv6.
	Bind netip.Addr
	// MemoryLimit is each room's limit in resident bytes. Zero means 256 MiB.
	MemoryLimit int64
	// Grace is how long a new room holds a vanished player's seat. Zero means
	// the engine's default.
	Grace time.Duration
	// ReplayBudget is the bytes that replays may take, those being recorded
	// included. The oldest make way. Zero records none, and keeps none.
	ReplayBudget int64
}

// Spec describes a room to create.
type Spec struct {
	Game    string
	Options game.Options
	// Permanent keeps the room when it is empty.
	Permanent bool
	// Countdown, if not 0, starts each match by itself, that long after enough
	// players are seated.
	Countdown time.Duration
	// Metadata is kept with the room for the caller: its name, for example.
	Metadata map[string]string
}

// Room is the supervisor's picture of one room. Its maps and slices are shared,
// and must not be changed.
type Room struct {
	// ID is permanent and random. Number and Port come round again.
	ID           string
	Number, Port int
	// Epoch rises each time that the room passes to another hub of a cluster.
	Epoch   uint64
	Transit Transit
	// Site is zero for this hub's own rooms.
	Site Site
	// Spec has the options with their defaults filled in.
	Spec
	Created time.Time

	// PID is 0 while the room has no running process. The fields below then
	// hold what it last reported, or nothing if it never reported to this hub.
	PID int
	// Version is the room program's.
	Version  string
	Restarts int
	// LastExit says why the previous process ended: "signal: killed".
	LastExit string
	// Problem is a sentence for the operator, or empty.
	Problem string

	Phase    play.Phase
	Paused   bool
	Step     uint32
	MaxSeats int
	// Seats lists the seats that are taken, by people or by bots.
	Seats      []Seat
	Spectators []Player

	// The figures from here on, and those of each seat's link, are at most a second
	// old in a real-time match, and otherwise ten.
	//
	// TickMean and TickMax are the time spent in a tick, over the last second.
	TickMean, TickMax time.Duration
	// Drops counts refused datagrams by reason. Like the traffic counters, it
	// starts from zero with each process.
	Drops                                    map[string]uint64
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64

	// CPU is the time that the process has used, and PSS its proportional share
	// of memory in bytes. Only [Supervisor.Measure] fills them.
	CPU time.Duration
	PSS int64
}

// Transit is where a copy of a room stands in a move between hubs.
type Transit string

// The stages of a move. A room that takes part in none has "".
const (
	// Held is a room that stands still until its hub knows who has the match.
	Held Transit = "held"
	// Arriving is a held room that has yet to run on this hub.
	Arriving Transit = "arriving"
	// Departed is a room that only sends its players on.
	Departed Transit = "departed"
)

// Site is the hub of a cluster that runs a room.
type Site struct {
	HubID, Hub string
	// Host and Port are where players reach the room.
	Host string
	Port int
	// Lost says that the hub is gone, and the room waits in the database for its players.
	Lost bool
}

// Identity is what a cluster gives a new room.
type Identity struct {
	ID     string
	Number int
	Epoch  uint64
}

// Player is somebody whom the hub has identified.
type Player struct {
	ID, Name string
}

// Seat is a taken seat.
type Seat struct {
	Seat int
	Player
	Presence     game.Presence
	Ready, Owner bool
	// Bot marks a seat that the room itself plays. Its Player has no ID.
	Bot  bool
	RTT  time.Duration
	Loss float64
}

// Admission is what a player needs to connect to a room.
type Admission struct {
	// Seat is [game.Spectator] for one who watches.
	Seat, Link int
	Key        [32]byte
	// Room is the room with the player in it.
	Room Room
}

// Result is how a match ended.
type Result struct {
	MatchID, RoomID, Game string
	Options               game.Options
	Steps                 uint32
	Duration              time.Duration
	Ended                 time.Time
	Seats                 []SeatResult
	// Epoch is that of the copy in which the match ended.
	Epoch uint64
}

// SeatResult is one player's part of a [Result].
type SeatResult struct {
	Seat int
	Player
	// Bot marks a seat that the room itself played. Its Player has no ID.
	Bot     bool
	Outcome game.Outcome
	Score   int64
}

// Replay describes a kept replay. It is also the content of its index file. Its
// maps and slices are shared, and must not be changed.
type Replay struct {
	MatchID string       `json:"match_id"`
	RoomID  string       `json:"room_id"`
	Game    string       `json:"game"`
	Options game.Options `json:"options"`
	// Metadata is the room's.
	Metadata map[string]string `json:"metadata"`
	// Players are the names of those who began or ended the match, and Bots
	// those among them who are the room's own.
	Players []string `json:"players"`
	Bots    []string `json:"bots,omitempty"`
	// Finished says that the replay runs to the match's result.
	Finished bool          `json:"finished"`
	Duration time.Duration `json:"duration_ns"`
	Ended    time.Time     `json:"ended"`
	// Size is in bytes.
	Size int64 `json:"size"`
}
