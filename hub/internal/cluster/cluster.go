// Package cluster makes the hubs that share a PostgreSQL database one lobby, and
// carries rooms between them.
//
// The database alone decides which hub has a room, under which number and epoch.
// All else that hubs share is soft state, which each streams straight to the
// others, so the lobby goes on while the database is away.
package cluster

import (
	"context"
	"crypto/tls"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
)

const (
	// beat paces renewals, copies and the signs of life between hubs.
	beat = time.Second
	// nudgePause is the least time between two rounds of a loop.
	nudgePause = 50 * time.Millisecond
	// gatherTimeout is how long a hub that starts waits to hear the others.
	gatherTimeout = 2 * time.Second
	// leaveTimeout is how long a hub that stops waits for its moves.
	leaveTimeout = 2 * frozenTimeout
	// storeTimeout bounds a statement for which no room stands still.
	storeTimeout = 5 * time.Second
)

// Self describes this hub. All but its ID may change.
type Self struct {
	store.Hub
	Certificate *tls.Certificate
	// Host is where players reach its rooms, on their ports plus PortShift.
	Host      string
	PortShift int
}

// Config is what a [Cluster] keeps for its whole life.
type Config struct {
	Registry *store.Registry
	Lobby    *lobby.Lobby
	Log      *slog.Logger
	Self     func() Self
}

// Cluster is one hub's part in a cluster. It is the lobby's [lobby.Rooms] and
// [lobby.Cluster]. Its methods are safe for concurrent use.
type Cluster struct {
	registry *store.Registry
	lobby    *lobby.Lobby
	log      *slog.Logger
	self     func() Self
	id       string
	local    *supervisor.Supervisor

	feed   *feed
	server *server
	// busy has the rooms that are being created, moved, killed or settled.
	busy   wait.Locks
	copies copies

	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
	// changed is the lobby's. The other two bring a loop's next round forward.
	changed, renewSoon, settleSoon chan struct{}
	// lapses is signalled when the hub renews a lease that may have lapsed.
	lapses chan struct{}
	// joined is set by the first renewal, and leased while the latest succeeded.
	joined, leased atomic.Bool
	// twin is set while another hub has this one's id, and leaving once it begins no move.
	twin, leaving atomic.Bool
	// renewedAt is when the last renewal that succeeded began. Only renew uses it.
	renewedAt time.Time

	mu    sync.Mutex
	peers map[string]*peer
	// placing counts, by hub, the rooms that this one is sending there now.
	placing map[string]int
	// pulse is closed and replaced at every change of the rooms or the peers.
	pulse chan struct{}
}

// New makes a cluster. Only [Cluster.RoomEnded] and [Cluster.Counts] may be called
// before [Cluster.Join].
func New(cfg Config) *Cluster {
	c := &Cluster{
		registry: cfg.Registry, lobby: cfg.Lobby, log: cfg.Log, self: cfg.Self, id: cfg.Self().ID, feed: newFeed(),
		changed: make(chan struct{}, 1), renewSoon: make(chan struct{}, 1), settleSoon: make(chan struct{}, 1),
		lapses: make(chan struct{}, 1), peers: map[string]*peer{}, placing: map[string]int{}, pulse: make(chan struct{}),
	}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Join enters the cluster with the supervisor's rooms. It returns once it has
// heard the other hubs, or after a moment: it keeps trying.
func (c *Cluster) Join(local *supervisor.Supervisor) {
	c.change(func() { c.local, c.server = local, serve(c.methods()) })
	c.publishRooms()
	c.renew()
	c.workers.Go(func() { c.repeat(c.renewSoon, c.renew) })

	ctx, cancel := context.WithTimeout(c.life, gatherTimeout)
	defer cancel()
	if !c.await(ctx, c.hearsAll) {
		c.log.Warn("some hubs have not answered yet")
	}
	c.settleAll()
	c.workers.Go(func() { c.repeat(c.settleSoon, c.settleAll) })
	c.workers.Go(func() { c.repeat(nil, c.copyCheckpoints) })
	c.workers.Go(func() { c.repeat(nil, c.tendLost) })
	c.workers.Go(c.prune)
	c.workers.Go(c.catchUpAfterLapses)
	c.workers.Go(c.followOwnRooms)
}

// Leave lets go of the other hubs, once no move would be left frozen. The lease is
// left to lapse, or to be renewed by the next hub in this data directory.
func (c *Cluster) Leave() {
	c.leaving.Store(true)
	c.SetDraining(true)
	ctx, cancel := context.WithTimeout(c.life, leaveTimeout)
	defer cancel()
	for !c.busy.Idle() && wait.Sleep(ctx, nudgePause) {
	}
	c.end()
	c.server.stop()
	c.workers.Wait()
}

// Resign follows [Cluster.Leave] and the end of the rooms' processes. It hands
// their last checkpoints to the other hubs, and gives up the lease.
func (c *Cluster) Resign() error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	if !c.leased.Load() {
		return nil
	}
	c.settleEnded(ctx)
	if err := c.copyFinal(ctx); err != nil {
		return err
	}
	return c.registry.Resign(ctx)
}

// Joined reports whether the hub has been registered since it started.
func (c *Cluster) Joined() bool { return c.joined.Load() }

// repeat does some work at each beat, and soon after a nudge.
func (c *Cluster) repeat(nudges <-chan struct{}, work func()) {
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for wait.Sleep(c.life, nudgePause) {
		select {
		case <-c.life.Done():
			return
		case <-ticker.C:
		case <-nudges:
		}
		work()
	}
}

func (c *Cluster) followOwnRooms() {
	for {
		select {
		case <-c.life.Done():
			return
		case <-c.local.Changed():
			c.publishRooms()
			c.change(func() {})
		}
	}
}

// change edits the fields that mu guards, and announces it.
func (c *Cluster) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	c.announce(true)
}

// announce wakes all who wait, and the lobby if rooms changed. The caller holds mu.
func (c *Cluster) announce(rooms bool) {
	close(c.pulse)
	c.pulse = make(chan struct{})
	if rooms {
		wait.Nudge(c.changed)
	}
}

// await reports whether ready came true before ctx ended.
func (c *Cluster) await(ctx context.Context, ready func() bool) bool {
	for {
		c.mu.Lock()
		pulse := c.pulse
		c.mu.Unlock()
		if ready() {
			return true
		}
		select {
		case <-pulse:
		case <-ctx.Done():
			return false
		}
	}
}
