// Package daemon puts a hub together and runs it: start-up, signals, reload,
// the operator's commands, and the two ways to stop.
package daemon

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/cluster"
	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/logs"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/protocol/play"
)

const (
	pruneInterval = time.Hour
	// retryInterval paces attempts to open a permanent room that would not open.
	retryInterval = 5 * time.Second
)

// hub is a running hub.
type hub struct {
	flags   *config.Flags
	log     *slog.Logger
	level   slog.LevelVar
	started time.Time
	// secret makes a player an administrator. Only a hosted hub has one.
	secret string

	// These are set during start, and never change.
	listener    net.Listener
	metricsAddr string
	store       store.Store
	name        string
	rooms       *supervisor.Supervisor
	// cluster is nil for a hub on SQLite.
	cluster *cluster.Cluster
	all     allRooms
	lobby   *lobby.Lobby
	links   *link.Server
	// undo holds what stop must do, last first.
	undo []func()
	// closeAdmin waits for the admin socket's last replies.
	closeAdmin func()

	// unopened are the permanent rooms that have yet to be seen open. Only Run's
	// goroutine uses it.
	unopened []config.Room

	// life ends when the hub begins to stop, with a cause from stop.go.
	life context.Context
	end  context.CancelCauseFunc
	// stopped is closed when the hub has let go of everything, with outcome set.
	stopped chan struct{}
	outcome outcome

	config      atomic.Pointer[config.Config]
	certificate atomic.Pointer[certificate]
	results     atomic.Uint64
	backingUp   sync.Mutex

	draining sync.Mutex
	drain    *drain

	mu         sync.Mutex
	troubles   map[string]string // the hub's own problems, by topic
	roomsEnded map[string]uint64
}

// Run runs a hub until it is told to stop. SIGTERM leaves its rooms playing,
// SIGINT stops them too, and SIGHUP reloads the configuration.
func Run(flags *config.Flags) error {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer signal.Stop(signals)
	// Outlive a reader of the log. Ignoring the signal would be inherited by rooms.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	h := &hub{
		flags: flags, started: time.Now(), stopped: make(chan struct{}), closeAdmin: func() {},
		troubles: map[string]string{}, roomsEnded: map[string]uint64{"killed": 0, "crashed": 0, "closed": 0},
	}
	if flags.Hosted {
		h.secret = rand.Text()
	}
	h.life, h.end = context.WithCancelCause(context.Background())
	if err := h.start(); err != nil {
		h.end(errLeave)
		h.stop()
		return err
	}
	h.loop(signals)
	h.stop()
	return h.outcome.err
}

func (h *hub) loop(signals <-chan os.Signal) {
	retry := time.NewTicker(retryInterval)
	defer retry.Stop()
	for {
		select {
		case <-h.life.Done():
			return
		case <-retry.C:
			h.tendPermanentRooms()
		case received := <-signals:
			switch {
			case received == syscall.SIGHUP:
				h.reload()
			case h.flags.Hosted:
				h.end(errHostLeft)
			case received == syscall.SIGINT:
				h.end(errShutdown)
			default:
				h.end(errLeave)
			}
		}
	}
}

// start does what can fail without touching a room before it adopts any.
func (h *hub) start() error {
	cfg, err := h.flags.Load()
	if err != nil {
		return err
	}
	h.config.Store(cfg)
	unlock, err := datadir.Lock(cfg.DataDir)
	if err != nil {
		return err
	}
	h.onStop(unlock)
	if err := h.openLog(cfg); err != nil {
		return err
	}
	if h.listener, err = listen(h.life, cfg.Listen, "--listen"); err != nil {
		return err
	}
	h.onStop(func() { _ = h.listener.Close() })
	var metricsListener net.Listener
	if cfg.MetricsListen != "" {
		if metricsListener, err = listen(h.life, cfg.MetricsListen, "--metrics-listen"); err != nil {
			return err
		}
		h.metricsAddr = metricsListener.Addr().String()
		h.onStop(func() { _ = metricsListener.Close() })
	}
	if h.store, err = h.openStore(cfg); err != nil {
		return err
	}
	h.onStop(func() {
		if err := h.store.Close(); err != nil {
			h.log.Warn("cannot close the database", "error", err)
		}
	})
	certificate, err := loadCertificate(cfg)
	if err != nil {
		return err
	}
	h.certificate.Store(certificate)
	if err := h.openRooms(cfg); err != nil {
		return err
	}
	h.servePlayers(cfg)
	if metricsListener != nil {
		h.serveMetrics(metricsListener)
	}
	if err := h.serveAdmin(cfg.DataDir); err != nil {
		return err
	}
	h.background(h.prune)
	h.background(h.announce)
	h.background(h.feedWatchdog)
	h.log.Info("the hub is ready", "version", cli.Version(), "listen", h.listener.Addr().String(),
		"udp_ports", fmt.Sprintf("%d-%d", cfg.RoomPortBase+1, cfg.RoomPortBase+cfg.MaxRooms),
		"data_dir", cfg.DataDir, "fingerprint", certificate.fingerprint, "rooms", len(h.rooms.Rooms()))
	h.notify("READY=1")
	if h.flags.Hosted {
		return h.serveHost()
	}
	return nil
}

func (h *hub) onStop(undo func()) { h.undo = append(h.undo, undo) }

// background runs a task that ends with the hub's life.
func (h *hub) background(task func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { task(h.life) })
	h.onStop(running.Wait)
}

func (h *hub) openLog(cfg *config.Config) error {
	var w io.Writer = os.Stderr
	if file := logs.File(cfg.LogFile); file != "" {
		if err := file.Check(); err != nil {
			return err
		}
		w = file
	}
	h.level.Set(cfg.Level())
	h.log = logs.New(w, cfg.LogFormat == "json", &h.level)
	return nil
}

func (h *hub) openRooms(cfg *config.Config) error {
	settings, err := roomSettings(cfg, h.bindAddress())
	if err != nil {
		return err
	}
	h.lobby = lobby.New(h.store, h.log, h.lobbySettings(cfg))
	if err := h.prepareCluster(cfg); err != nil {
		return err
	}
	h.rooms, err = supervisor.Open(supervisor.Config{
		Dir: cfg.DataDir, FilesDir: cfg.FilesDir, Settings: settings, Log: h.log, StoreResult: h.storeResult, Ended: h.roomEnded,
		Spare: true,
	})
	if err != nil {
		return err
	}
	h.onStop(h.releaseRooms)
	if h.all = h.rooms; h.cluster != nil {
		h.all = h.cluster
		h.cluster.Join(h.rooms)
		h.onStop(h.cluster.Leave)
	}
	h.lobby.Attach(h.all)
	h.background(h.lobby.Run)

	games, err := h.rooms.Games(h.life)
	if err == nil {
		err = cfg.CheckRooms(games)
	} else if slices.ContainsFunc(h.rooms.Rooms(), func(room supervisor.Room) bool { return len(room.Seats) > 0 }) {
		// Those players need a supervisor, and their rooms run a kept build.
		h.log.Error("no new room can open", "error", err)
		err = nil
	}
	if err == nil {
		h.syncPermanentRooms(cfg.Rooms)
	}
	return err
}

func (h *hub) servePlayers(cfg *config.Config) {
	serving := link.Config{
		TLS: &tls.Config{
			MinVersion:             tls.VersionTLS13,
			SessionTicketsDisabled: true, // a client checks its pin on every connection
			GetCertificate:         func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return h.certificate.Load().Certificate, nil },
		},
		Software: cli.Version(), Log: h.log, Open: h.lobby.Open,
	}
	if h.cluster != nil {
		serving.TLS.GetConfigForClient, serving.Divert = h.cluster.TLSFor, h.cluster.Divert
	}
	h.links = link.NewServer(serving, connectionLimits(cfg))
	var accepting sync.WaitGroup
	accepting.Go(func() { h.links.Serve(h.listener) })
	h.onStop(func() {
		_ = h.listener.Close()
		accepting.Wait()
		h.links.Close(h.farewell())
	})
}

func (h *hub) prune(ctx context.Context) {
	for {
		if err := h.lobby.Prune(ctx); err != nil && ctx.Err() == nil {
			h.log.Warn("cannot forget old logins and bans", "error", err)
		}
		if !wait.Sleep(ctx, pruneInterval) {
			return
		}
	}
}

func (h *hub) storeResult(ctx context.Context, result supervisor.Result) error {
	if h.cluster != nil {
		if counts, err := h.cluster.Counts(ctx, result); err != nil || !counts {
			return err
		}
	}
	stored, err := h.lobby.StoreResult(ctx, result)
	if stored {
		h.results.Add(1)
	}
	return err
}

func (h *hub) roomEnded(room supervisor.Room, why play.Reason) {
	if h.cluster != nil {
		h.cluster.RoomEnded(room, why)
	} else {
		h.lobby.RoomEnded(room, why)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.roomsEnded[lobby.EndReason(why)]++
}

func listen(ctx context.Context, address, flag string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("the TCP address %s is taken by another program: stop that, or choose another with %s", address, flag)
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		return nil, fmt.Errorf("cannot listen on %s, which is not an address of this machine: behind NAT, leave the host out of %s", address, flag)
	default:
		return nil, fmt.Errorf("cannot listen on %s: %w", address, errors.Unwrap(err))
	}
}
