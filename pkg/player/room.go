package player

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/internal/session"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// answerTimeout is how long Connect waits for a room's first datagram, and
	// rosterTimeout how long for its roster.
	answerTimeout, rosterTimeout = 4 * time.Second, 15 * time.Second
	// roomPatience is how long a silent room is tried: time enough for a reboot.
	roomPatience = 10 * time.Minute
	// A silence is worth showing after this long.
	noticeInMatch, noticeOutsideMatch = 750 * time.Millisecond, 3 * time.Second
)

// Ticket is a hub's answer to a join: where the room is, and the secret of a seat.
// It is good for one [Connect].
type Ticket struct {
	// Addr is the room's host and UDP port.
	Addr string
	Link int
	Key  netcode.Key
}

// RoomOptions are the choices for a connection to a room. The zero value suits
// a person on a real line.
type RoomOptions struct {
	// Line imitates a bad line on top of the real one.
	Line netsim.Line
	// Bot, if set, plays in place of [Room.SetInput].
	Bot      game.Bot
	Observer Observer
}

// Observer is for measurements. Its functions run on the room's goroutine, and
// must neither block nor call the room.
type Observer struct {
	// Snapshot, if set, is told of each new view.
	Snapshot func(SnapshotInfo)
}

// SnapshotInfo describes a view as it arrives.
type SnapshotInfo struct {
	At      time.Time
	Match   int
	Step    uint32
	Records int
}

// ClosedError is the error of a [Room] whose seat the server ended.
type ClosedError struct {
	Reason play.Reason
}

func (e *ClosedError) Error() string { return e.Reason.String() }

// Room is a seat in a room.
type Room struct {
	transport transport
	observer  Observer
	clock     *stopwatch
	changed   chan struct{}
	// seated closes at the first roster, done at the end, and stopped once the
	// goroutine has gone.
	seated, done, stopped chan struct{}

	mu      sync.Mutex
	session *session.Session
	addr    string
	// movedTo is a redirection that has yet to be followed.
	movedTo *play.Moved
	// up and down imitate a bad line, and are nil without one.
	up, down     *netsim.Pipe
	traffic      Stats
	notices      []Notice
	waiting      map[uint64]chan error // requests, by id
	reconnecting bool
	ended        bool
	err          error
}

// Connect takes up the seat that a ticket is for, and returns once the room has
// described itself. If nothing answers, it says so within 5 seconds.
func Connect(ctx context.Context, ticket Ticket, options RoomOptions) (*Room, error) {
	if err := options.Line.Validate(); err != nil {
		return nil, err
	}
	socket, err := dialUDP(ctx, ticket.Addr)
	if err != nil {
		return nil, fmt.Errorf("reach the room at %s: %w", ticket.Addr, err)
	}
	return connect(ctx, socket, newStopwatch(), ticket, options)
}

func connect(ctx context.Context, t transport, clock *stopwatch, ticket Ticket, options RoomOptions) (*Room, error) {
	r := &Room{
		transport: t, addr: ticket.Addr, observer: options.Observer, clock: clock, changed: make(chan struct{}, 1),
		seated: make(chan struct{}), done: make(chan struct{}), stopped: make(chan struct{}),
		waiting: make(map[uint64]chan error),
	}
	if options.Line != (netsim.Line{}) {
		r.up, r.down = netsim.NewPipe(options.Line, mathrand.Uint64()), netsim.NewPipe(options.Line, mathrand.Uint64())
	}
	r.session = session.New(uint8(ticket.Link), ticket.Key, rand.Reader, (*roomHandler)(r), 0)
	r.session.Bot = options.Bot
	go r.run()
	select {
	case <-r.seated:
		return r, nil
	case <-r.stopped:
		return nil, r.Err()
	case <-ctx.Done():
		r.Leave()
		return nil, fmt.Errorf("reach the room at %s: %w", ticket.Addr, ctx.Err())
	}
}

func (r *Room) now() time.Duration { return r.clock.elapsed() }

// run is the room's goroutine. The transport's deadline is its only timer.
func (r *Room) run() {
	defer close(r.stopped)
	buffer := make([]byte, netcode.MaxDatagram+1)
	for n, err := 0, error(nil); !errors.Is(err, net.ErrClosed); n, err = r.transport.read(buffer) {
		r.mu.Lock()
		if !r.ended {
			now := r.now()
			if n > 0 {
				r.receive(now, buffer[:n])
			}
			r.flush(now)
			r.watch(now)
		}
		movedTo := r.movedTo
		r.movedTo = nil
		r.mu.Unlock()
		if movedTo != nil {
			r.follow(*movedTo)
		}
	}
}

func (r *Room) receive(now time.Duration, datagram []byte) {
	r.traffic.PacketsReceived++
	r.traffic.BytesReceived += uint64(len(datagram) + r.transport.overhead())
	if r.down != nil {
		r.down.Send(now, datagram)
	} else {
		r.session.Receive(now, datagram)
	}
}

// flush does all that is due, and sets the time to do so again.
func (r *Room) flush(now time.Duration) {
	if r.down != nil {
		r.down.Deliver(now, func(_ time.Duration, datagram []byte) { r.session.Receive(now, datagram) })
	}
	r.session.Flush(now)
	deadline := min(r.session.Deadline(), now+time.Second)
	if r.up != nil {
		r.up.Deliver(now, r.write)
		for _, pipe := range [...]*netsim.Pipe{r.up, r.down} {
			if at, held := pipe.Next(); held {
				deadline = min(deadline, at)
			}
		}
	}
	r.transport.setDeadline(time.Now().Add(r.clock.until(deadline)))
}

func (r *Room) write(_ time.Duration, datagram []byte) { r.transport.write(datagram) }

// watch ends the room if its seat has ended or it has been silent too long.
func (r *Room) watch(now time.Duration) {
	addr, roster, silence := r.addr, r.session.Roster(), now-r.session.HeardAt()
	switch reason := r.session.Closed(); {
	case reason != 0:
		r.end(&ClosedError{Reason: reason})
	case roster == nil && silence > answerTimeout && r.session.Stats().Connections == 0:
		r.end(fmt.Errorf("the room at %s did not answer over UDP: a firewall or router may be blocking that port", addr))
	case roster == nil && now > rosterTimeout:
		r.end(fmt.Errorf("the room at %s answered, but then fell silent", addr))
	case silence > roomPatience:
		r.end(fmt.Errorf("the room at %s has not answered for %.0f minutes", addr, roomPatience.Minutes()))
	case roster != nil:
		noticeable := noticeOutsideMatch
		if roster.Phase == play.Playing && !roster.TurnBased {
			noticeable = noticeInMatch
		}
		if reconnecting := silence > noticeable; reconnecting != r.reconnecting {
			r.reconnecting = reconnecting
			r.signal()
		}
	}
}

func (r *Room) signal() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *Room) end(err error) {
	if r.ended {
		return
	}
	r.ended, r.err = true, err
	r.transport.close()
	close(r.done)
	r.signal()
}

// Leave says goodbye, which frees the seat, and waits for the room's goroutine.
func (r *Room) Leave() {
	r.mu.Lock()
	if !r.ended {
		r.session.Leave(r.now())
		if r.up != nil {
			r.up.Deliver(netcode.Never, r.write)
		}
		r.end(nil)
	}
	r.mu.Unlock()
	<-r.stopped
}

// Abort ends the connection with an error and no goodbye.
func (r *Room) Abort(err error) {
	r.mu.Lock()
	r.end(err)
	r.mu.Unlock()
	<-r.stopped
}

// Done closes when the connection has ended for good.
func (r *Room) Done() <-chan struct{} { return r.done }

// Err says why the connection ended. It is nil until then, and after Leave. It
// is a [*ClosedError] if the server ended the seat.
func (r *Room) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}
