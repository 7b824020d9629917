package supervisor

import (
	"errors"
	"net"
	"strconv"
	"sync"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

// guest is a real player on a real socket.
type guest struct {
	*player.Room
	r *rig
	// events is the number in the last of the faulty game's events.
	events int32

	mu        sync.Mutex
	snapshots int
	step      uint32
	// wentBack says that a snapshot was of an earlier step than the one before.
	wentBack bool
}

func (r *rig) join(room Room, name string) *guest {
	r.t.Helper()
	return r.joinAt("127.0.0.1", room, name)
}

func (r *rig) joinAt(host string, room Room, name string) *guest {
	r.t.Helper()
	admission, err := r.Admit(r.t.Context(), room.ID, Player{ID: "id-" + name, Name: name})
	r.must(err)
	return r.connect(host, admission)
}

func (r *rig) connect(host string, admission Admission) *guest {
	r.t.Helper()
	g := &guest{r: r}
	var err error
	ticket := player.Ticket{Addr: net.JoinHostPort(host, strconv.Itoa(admission.Room.Port)), Link: admission.Link, Key: admission.Key}
	g.Room, err = player.Connect(r.t.Context(), ticket, player.RoomOptions{Observer: player.Observer{Snapshot: g.observe}})
	r.must(err)
	r.t.Cleanup(func() { g.Abort(errors.New("the test has ended")) })
	return g
}

// play opens a room with one player in a running match.
func (r *rig) play(options ...string) (Room, *guest) {
	r.t.Helper()
	room := r.create(options...)
	g := r.join(room, "ada")
	r.must(g.Start(r.t.Context()))
	g.playsOn()
	return r.now(room), g
}

func (g *guest) observe(snapshot player.SnapshotInfo) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.wentBack = g.wentBack || snapshot.Step < g.step
	g.snapshots, g.step = g.snapshots+1, snapshot.Step
}

func (g *guest) seen() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.snapshots
}

// playsOn waits for more snapshots than could have been on their way.
func (g *guest) playsOn() {
	g.r.t.Helper()
	from := g.seen()
	g.r.eventually("the player gets snapshots", func() bool {
		g.r.must(g.Err())
		return g.seen() >= from+4
	})
}

// unharmed checks that play goes on, with nothing rewound, lost or repeated.
func (g *guest) unharmed() {
	g.r.t.Helper()
	g.playsOn()
	g.mu.Lock()
	wentBack := g.wentBack
	g.mu.Unlock()
	if rewinds := g.Stats().Rewinds; wentBack || rewinds > 0 {
		g.r.t.Fatalf("the match went back: %v, with %d rewinds", wentBack, rewinds)
	}
	before := g.events
	g.r.eventually("the player gets an event", func() bool {
		for _, notice := range g.Notices() {
			if notice.Kind != player.NoticeEvent {
				continue
			}
			if g.events++; notice.Event.Args[0] != g.events {
				g.r.t.Fatalf("got event %d, want %d", notice.Event.Args[0], g.events)
			}
		}
		return g.events > before
	})
}

// rewound checks that the player was told of a rewind, and plays on.
func (g *guest) rewound() {
	g.r.t.Helper()
	g.r.eventually("the player hears of a rewind", func() bool { return g.Stats().Rewinds > 0 })
	g.playsOn()
}

// nextSteps returns how many steps the "next" build has run.
func (g *guest) nextSteps() int32 {
	g.r.t.Helper()
	var frame player.Frame
	if !g.Frame(&frame) {
		g.r.t.Fatal("the player has no view")
	}
	return frame.View.At(0).Fields[1]
}

func (g *guest) toldOf(want play.Reason) {
	g.r.t.Helper()
	g.r.eventually("the player's seat ends", func() bool { return g.Err() != nil })
	var closed *player.ClosedError
	if !errors.As(g.Err(), &closed) || closed.Reason != want {
		g.r.t.Fatalf("the seat ended with %v, want %v", g.Err(), want)
	}
}
