package daemon

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"slices"
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"github.com/sortie/sortie/hub/internal/metrics"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/pkg/cli"
)

const (
	storeCheckTimeout = 5 * time.Second
	metricsTimeout    = 30 * time.Second
	maxHTTPHeader     = 16 << 10
)

// Topics of the hub's own problems.
const (
	topicConfig    = "config"
	topicPermanent = "permanent rooms"
	topicDrain     = "drain"
	topicAnnounce  = "announce"
)

// setTrouble sets or, with "", clears a problem. It reports whether that was news.
func (h *hub) setTrouble(topic, sentence string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	news := h.troubles[topic] != sentence
	if h.troubles[topic] = sentence; sentence == "" {
		delete(h.troubles, topic)
	}
	return news
}

// problems lists what the operator should look at.
func (h *hub) problems() []string {
	problems := append([]string{}, h.rooms.Problems()...)
	ctx, cancel := context.WithTimeout(h.life, storeCheckTimeout)
	defer cancel()
	if err := h.store.Health(ctx); err != nil {
		problems = append(problems, storeProblem(err))
	}
	if h.cluster != nil {
		problems = append(problems, h.cluster.Problems()...)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return append(problems, slices.Sorted(maps.Values(h.troubles))...)
}

// Responsive takes each lock that serving a player needs.
func (h *hub) Responsive() {
	h.links.Stats()
	h.lobby.Requests()
	h.lobby.Census()
	h.all.Rooms()
}

func (h *hub) Ready() error {
	switch {
	case h.life.Err() != nil:
		return errors.New("stopping")
	case h.isDraining():
		return errors.New("draining")
	case h.cluster != nil && !h.cluster.Joined():
		return errors.New("not in the cluster yet")
	default:
		return nil
	}
}

func (h *hub) Sample() metrics.Sample {
	sample := metrics.Sample{
		Version: cli.Version(), Connections: h.links.Stats(), Requests: h.lobby.Requests(), Players: h.lobby.OwnPlayers(),
		Rooms: h.rooms.Measure(), Results: h.results.Load(), Problems: len(h.problems()), Draining: h.isDraining(),
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	sample.RoomsEnded = maps.Clone(h.roomsEnded)
	return sample
}

func (h *hub) serveMetrics(listener net.Listener) {
	server := &http.Server{
		Handler: metrics.Handler(h), ReadTimeout: metricsTimeout, WriteTimeout: metricsTimeout, MaxHeaderBytes: maxHTTPHeader,
	}
	go func() { _ = server.Serve(listener) }()
	h.onStop(func() { _ = server.Close() })
}

// notify tells systemd, if that started the hub.
func (h *hub) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		h.log.Warn("cannot notify systemd", "error", err)
	}
}

// feedWatchdog lets systemd restart a hub that is stuck, which costs no match.
func (h *hub) feedWatchdog(ctx context.Context) {
	limit, err := systemd.SdWatchdogEnabled(false)
	if err != nil || limit == 0 {
		return
	}
	for {
		h.Responsive()
		h.notify(systemd.SdNotifyWatchdog)
		if !wait.Sleep(ctx, limit/3) {
			return
		}
	}
}
