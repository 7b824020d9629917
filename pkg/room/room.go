// Package room is the engine of one room: seats, phases, steps, snapshots and
// the journal, for any game. It does no I/O and reads no clock. Its caller, one
// goroutine, feeds it datagrams and the time on any monotonic clock, and it
// acts on the world through a [Host].
//
// A room has two halves. Its state is all that must survive a crash, and changes
// only by applying journal records, so a checkpoint and the records after it
// rebuild it exactly. Its links are connections, input buffers and snapshot
// histories: they decide what to journal, and are simply lost in a crash.
package room

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

// defaultGrace is how long a seat is held for a player who has vanished.
const defaultGrace = 60 * time.Second

// Host is how a room acts on the world. No method may call back into the room,
// or keep the memory of a slice.
type Host interface {
	// Journal appends a record, before the record takes effect. When it returns,
	// the record must outlive the process, or the host must know that it may not.
	Journal(record []byte)
	// Send sends a datagram.
	Send(to netcode.Path, datagram []byte)
	// Finished takes a match's result. A replay that passes the end of a match
	// reports it again, under the same MatchID.
	Finished(result Result)
}

// Config is all that a new room depends on.
type Config struct {
	// ID is the room's permanent id.
	ID      string
	Game    game.Game
	Options game.Options
	// Files holds the contents of each file that an option names, by its key.
	Files map[string][]byte
	// Countdown, if not 0, starts each match by itself, that long after enough
	// players are seated.
	Countdown time.Duration
	// Grace is how long a seat is held for a player who has vanished, counting
	// only time in which the room ran. Zero means defaultGrace.
	Grace time.Duration
	// Rand is the source of keys and seeds: crypto/rand, outside simulations.
	Rand io.Reader
}

// Room is one room.
type Room struct {
	host   Host
	random io.Reader
	state  *state
	batch  batch

	// links and pilots are by place, and nil where it holds no person or no bot.
	links     []*link
	pilots    []*pilot
	views     views
	recording recording
	// spentUntil is the allowance for requests. It goes by place, and not by link,
	// so that joining again does not refill it.
	spentUntil      [game.MaxSeats + MaxSpectators]time.Duration
	crowdSpentUntil time.Duration
	// startAt is the end of the countdown, or 0 with none.
	startAt time.Duration
	clock   clock
	pause   *pause
	closed  play.Reason
	epoch   uint64
	// redirect is set once the room has moved.
	redirect *redirect
	// draining refuses new matches. It is not saved: a hub says it again.
	draining bool

	// tickedAt is the time of the last tick, and awakeSince that of the first
	// after the room last stood still. Nobody is blamed for silence before it.
	tickedAt, awakeSince time.Duration
	traffic              traffic
}

// New returns an empty room.
func New(cfg Config, host Host, now time.Duration) (*Room, error) {
	info := cfg.Game.Info()
	if err := game.Check(cfg.Game); err != nil {
		return nil, fmt.Errorf("game %s: %w", info.Name, err)
	}
	options, err := resolveOptions(cfg)
	if err != nil {
		return nil, err
	}
	s := &state{
		ID: cfg.ID, Game: info.Name, Options: options, Files: cfg.Files, Grace: cmp.Or(cfg.Grace, defaultGrace), Countdown: cfg.Countdown,
		Members: make([]*member, info.MaxSeats), Entrants: make([]Player, info.MaxSeats),
	}
	s.attach(cfg.Game, host.Finished)
	return newRoom(s, host, cfg.Rand, now), nil
}

func newRoom(s *state, host Host, random io.Reader, now time.Duration) *Room {
	r := &Room{host: host, random: random, state: s, pilots: make([]*pilot, s.info.MaxSeats), tickedAt: now, awakeSince: now}
	r.views, r.batch.record = newViews(s.info.MaxSeats), make([]byte, 0, usualRecordBytes)
	if recorder, records := host.(Recorder); records {
		r.recording, s.published = newRecording(recorder), r.recording.addEvent
	}
	r.clock = newClock(s.info)
	r.syncLinks(now)
	r.record()
	return r
}

// Receive takes a datagram, with the time at which it reached the machine. One
// that is not a seated player's is dropped and counted.
func (r *Room) Receive(arrived time.Duration, from netcode.Path, datagram []byte) {
	r.traffic.packetsIn++
	r.traffic.bytesIn += uint64(len(datagram))
	r.traffic.drops[r.route(arrived, from, datagram)]++
}

func (r *Room) route(arrived time.Duration, from netcode.Path, datagram []byte) netcode.Drop {
	if reply, isProbe := netcode.AnswerProbe(datagram); isProbe {
		r.send(from, reply)
		return netcode.Accepted
	}
	number, drop := netcode.Route(datagram)
	if drop != netcode.Accepted {
		return drop
	}
	if l := r.linkNumbered(number); l != nil {
		if r.closed == 0 {
			return l.peer.Receive(arrived, from, datagram)
		}
		r.send(from, netcode.Refuse(l.member.Key, datagram, uint8(r.closed)))
	} else if gone, found := r.state.departure(number); found {
		r.send(from, netcode.Refuse(gone.Key, datagram, uint8(gone.Reason)))
	}
	return netcode.DropUnknownLink
}

func (r *Room) linkNumbered(number uint8) *link {
	for _, l := range r.links {
		if l != nil && l.member.Link == number {
			return l
		}
	}
	return nil
}

func (r *Room) send(to netcode.Path, datagram []byte) {
	r.traffic.packetsOut++
	r.traffic.bytesOut += uint64(len(datagram))
	r.host.Send(to, datagram)
}

// SetDraining says whether to refuse to start another match.
func (r *Room) SetDraining(draining bool) { r.draining = draining }

// Close ends the room for good, and tells every player why. To stop a room that
// will be restored, take a checkpoint and simply stop calling it.
func (r *Room) Close(now time.Duration, why play.Reason) {
	if r.redirect != nil { // the seats live on elsewhere
		return
	}
	r.closed = why
	for _, l := range r.links {
		if l != nil {
			l.peer.Close(now, uint8(why))
		}
	}
}

// randomBytes fills p. A broken source of keys is not something to play through.
func (r *Room) randomBytes(p []byte) {
	if _, err := io.ReadFull(r.random, p); err != nil {
		panic(errors.Join(errors.New("room: no randomness"), err))
	}
}
