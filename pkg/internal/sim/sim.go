// Package sim is the simulator: a real room engine and real client sessions,
// joined by imitated lines, on virtual time. Every key, delay and loss follows
// from one seed, so a failure replays exactly.
package sim

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/room"
)

// World is one room, its disk and its players.
type World struct {
	Now time.Duration
	// Room is nil between a crash and a restore.
	Room    *room.Room
	Players []*Player
	Disk    Disk
	// Results holds what the room has reported, repeats included.
	Results []room.Result
	// OnJournal, if set, runs before each record is written.
	OnJournal func()
	// OnSend, if set, sees each datagram that the room sends.
	OnSend func(to netcode.Path, datagram []byte)

	// onTick, if set, sees the datagrams that each tick reads.
	onTick func([]arrival)

	game game.Game
	// The room has chance of its own, so that it can be run again with no players.
	random, roomRandom *rand.ChaCha8
	// socket holds the datagrams that the room has yet to read.
	socket []arrival
}

// Disk is what outlives the room's process.
type Disk struct {
	Checkpoint []byte
	Journal    [][]byte
	WrittenAt  time.Duration
	// Replays is by match id.
	Replays map[string][]byte
}

type arrival struct {
	at       time.Duration
	from     netcode.Path
	datagram []byte
}

// New returns a world with an empty room, whose clock starts at now.
func New(seed uint64, now time.Duration, g game.Game, options game.Options) (*World, error) {
	return NewWith(seed, now, room.Config{Game: g, Options: options})
}

// NewWith is New for any kind of room.
func NewWith(seed uint64, now time.Duration, cfg room.Config) (*World, error) {
	var key [32]byte
	binary.BigEndian.PutUint64(key[:], seed)
	w := &World{Now: now, game: cfg.Game, random: rand.NewChaCha8(key)}
	key[len(key)-1] = 1
	w.roomRandom = rand.NewChaCha8(key)
	cfg.ID, cfg.Rand, w.Disk.Replays = "simulated", w.roomRandom, make(map[string][]byte)
	var err error
	if w.Room, err = room.New(cfg, (*host)(w), now); err != nil {
		return nil, err
	}
	w.Checkpoint()
	return w, nil
}

// Checkpoint saves the room and drops its journal.
func (w *World) Checkpoint() {
	w.Disk.Checkpoint, w.Disk.Journal = w.Room.Checkpoint(), [][]byte{nil}
}

// Crash ends the room's process with no warning.
func (w *World) Crash() { w.Room, w.socket = nil, nil }

// Restore starts a new process from the disk.
func (w *World) Restore(mode room.Mode, lossy bool) (err error) {
	recovery := room.Recovery{
		Games: []game.Game{w.game}, Rand: w.roomRandom, Checkpoint: w.Disk.Checkpoint, Journal: w.Disk.Journal,
		Mode: mode, Lossy: lossy, Outage: w.Now - w.Disk.WrittenAt,
	}
	w.Disk.Journal = append(w.Disk.Journal, nil)
	w.Room, err = room.Restore(recovery, (*host)(w), w.Now)
	return err
}

// Inject puts a datagram in the room's socket.
func (w *World) Inject(from netcode.Path, datagram []byte) {
	if w.Room != nil {
		w.socket = append(w.socket, arrival{w.Now, from, bytes.Clone(datagram)})
	}
}

// Run lets time pass.
func (w *World) Run(d time.Duration) { w.RunUntil(d, func() bool { return false }) }

// RunUntil lets time pass until done reports true, or at most limit. It reports
// whether done did.
func (w *World) RunUntil(limit time.Duration, done func() bool) bool {
	end := w.Now + limit
	for {
		w.serve()
		if done() {
			return true
		}
		if w.Now == end {
			return false
		}
		w.Now = min(end, max(w.next(), w.Now+time.Microsecond))
	}
}

// serve does all that is due now. Like a real host, it leaves datagrams in the
// socket until the next tick unless the room asks to listen.
func (w *World) serve() {
	for _, p := range w.Players {
		p.serve()
	}
	if w.Room == nil {
		return
	}
	if at, listen := w.Room.Next(); w.Now >= at || listen && len(w.socket) > 0 {
		for _, a := range w.socket {
			w.Room.Receive(a.at, a.from, a.datagram)
		}
		if w.onTick != nil {
			w.onTick(w.socket)
		}
		w.socket = w.socket[:0]
		w.Room.Tick(w.Now)
	}
}

func (w *World) next() time.Duration {
	next := netcode.Never
	if w.Room != nil {
		next, _ = w.Room.Next()
	}
	for _, p := range w.Players {
		next = min(next, p.next())
	}
	return next
}

// host is the world as the room sees it.
type host World

func (h *host) Journal(record []byte) {
	if h.OnJournal != nil {
		h.OnJournal()
	}
	last := len(h.Disk.Journal) - 1
	h.Disk.Journal[last], h.Disk.WrittenAt = append(h.Disk.Journal[last], record...), h.Now
}

func (h *host) Send(to netcode.Path, datagram []byte) {
	if h.OnSend != nil {
		h.OnSend(to, datagram)
	}
	for _, p := range h.Players {
		if p.Path == to {
			p.BytesDown += len(datagram) + headerSize
			p.Down.Send(h.Now, datagram)
		}
	}
}

func (h *host) Finished(result room.Result) { h.Results = append(h.Results, result) }

func (h *host) Record(matchID string, data []byte, _ bool) {
	h.Disk.Replays[matchID] = append(h.Disk.Replays[matchID], data...)
}
