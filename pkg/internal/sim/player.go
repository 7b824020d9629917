package sim

import (
	"net/netip"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/session"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

// headerSize is that of IPv4 and UDP.
const headerSize = 28

// Player is a client, its line, and a record of all that it has been told.
type Player struct {
	*session.Session
	room.Admission
	// Path is the player's address. Changing it loses what is sent to the old one.
	Path     netcode.Path
	Up, Down *netsim.Pipe
	// Asleep stops the client's process. What arrives meanwhile is lost.
	Asleep bool

	// BytesUp and BytesDown include headers, and what the line then lost.
	BytesUp, BytesDown int
	Events             []play.Event
	Notices            []play.Notice
	Replies            []play.Reply
	// MovedTo is where the room last said that it had gone.
	MovedTo play.Moved
	// Step and SnapshotAt are of the newest snapshot that had a new step, and
	// LongestGap is the longest wait for one within a match.
	Step                   uint32
	SnapshotAt, LongestGap time.Duration

	// OnSnapshot and OnSend, if set, see each view and each datagram sent.
	OnSnapshot func(match uint32, view *game.View)
	OnSend     func(datagram []byte)

	world *World
}

// Join admits a player, whose id is their name, and starts their client.
func (w *World) Join(name string, line netsim.Line) (*Player, error) {
	return w.enter(w.Room.Admit, name, line)
}

// Watch is Join for a spectator.
func (w *World) Watch(name string, line netsim.Line) (*Player, error) {
	return w.enter(w.Room.Watch, name, line)
}

func (w *World) enter(admit func(time.Duration, room.Player) (room.Admission, error), name string, line netsim.Line) (*Player, error) {
	admission, err := admit(w.Now, room.Player{ID: name, Name: name})
	if err != nil {
		return nil, err
	}
	p := &Player{
		Admission: admission, world: w,
		Path: netcode.Path{Remote: netip.AddrPortFrom(netip.IPv6Loopback(), uint16(1+len(w.Players)))},
		Up:   netsim.NewPipe(line, w.random.Uint64()), Down: netsim.NewPipe(line, w.random.Uint64()),
	}
	p.Session = session.New(uint8(admission.Link), admission.Key, w.random, (*handler)(p), w.Now)
	w.Players = append(w.Players, p)
	return p, nil
}

// SetLine changes both directions of the player's line.
func (p *Player) SetLine(line netsim.Line) { p.Up.Line, p.Down.Line = line, line }

func (p *Player) serve() {
	now := p.world.Now
	p.Down.Deliver(now, func(at time.Duration, datagram []byte) {
		if !p.Asleep {
			p.Receive(at, datagram)
		}
	})
	if !p.Asleep {
		p.Flush(now)
	}
	p.Up.Deliver(now, func(_ time.Duration, datagram []byte) { p.world.Inject(p.Path, datagram) })
}

func (p *Player) next() time.Duration {
	next := netcode.Never
	if !p.Asleep {
		next = p.Deadline()
	}
	for _, pipe := range [...]*netsim.Pipe{p.Up, p.Down} {
		if at, held := pipe.Next(); held {
			next = min(next, at)
		}
	}
	return next
}

// handler is the player as their session sees them.
type handler Player

func (h *handler) Send(datagram []byte) {
	if h.OnSend != nil {
		h.OnSend(datagram)
	}
	h.BytesUp += len(datagram) + headerSize
	h.Up.Send(h.world.Now, datagram)
}

func (h *handler) Reliable(message play.Message) {
	switch m := message.(type) {
	case *play.Event:
		h.Events = append(h.Events, *m)
	case *play.Notice:
		h.Notices = append(h.Notices, *m)
	case *play.Reply:
		h.Replies = append(h.Replies, *m)
	}
}

func (h *handler) Snapshot(match uint32, view *game.View) {
	if now := h.world.Now; view.Step != h.Step {
		if view.Step > h.Step && h.Step > 0 {
			h.LongestGap = max(h.LongestGap, now-h.SnapshotAt)
		}
		h.Step, h.SnapshotAt = view.Step, now
	}
	if h.OnSnapshot != nil {
		h.OnSnapshot(match, view)
	}
}

func (h *handler) Rewound() {}

func (h *handler) Moved(to play.Moved) { h.MovedTo = to }
