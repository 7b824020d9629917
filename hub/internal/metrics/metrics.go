// Package metrics serves a hub's and its rooms' figures to Prometheus, beside
// the routes for health and readiness.
package metrics

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/protocol/play"
)

// maxScrapes is the most scrapes at once. Each reads /proc for every room.
const maxScrapes = 4

// Sample is the state of a hub at one moment.
type Sample struct {
	Version     string
	Connections link.Stats
	Requests    map[lobby.RequestKind]uint64
	Players     []lobby.Player
	Rooms       []supervisor.Room
	RoomsEnded  map[string]uint64 // by reason
	Results     uint64
	Problems    int
	Draining    bool
}

// Hub is what the routes ask.
type Hub interface {
	Sample() Sample
	// Responsive returns only if the hub is not stuck.
	Responsive()
	// Ready says why new players should go elsewhere, or returns nil.
	Ready() error
}

// Handler serves /metrics, /healthz and /readyz.
func Handler(hub Hub) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{hub}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		MaxRequestsInFlight: maxScrapes, ErrorHandling: promhttp.ContinueOnError,
	}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		hub.Responsive()
		_, _ = fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := hub.Ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux
}

type collector struct{ hub Hub }

// Describe sends nothing, which makes this an unchecked collector.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(ch chan<- prometheus.Metric) {
	sample, out := c.hub.Sample(), series(ch)
	out.gauge("hub_info", "The hub's version.", 1, "version", sample.Version)
	out.gauge("hub_problems", "Problems that hubctl status lists.", float64(sample.Problems))
	out.gauge("hub_draining", "1 while the hub drains.", oneIf(sample.Draining))
	out.gauge("hub_connections", "Open connections from clients.", float64(sample.Connections.Open))
	out.counter("hub_results_total", "Results stored.", sample.Results)
	for code, n := range sample.Connections.Closed {
		out.counter("hub_connections_closed_total", "Connections that the hub ended.", n, "code", string(code))
	}
	for kind, n := range sample.Requests {
		code := string(kind.Code)
		if code == "" {
			code = "ok"
		}
		out.counter("hub_requests_total", "Requests answered.", n, "request", string(kind.ID), "code", code)
	}
	for reason, n := range sample.RoomsEnded {
		out.counter("hub_rooms_ended_total", "Rooms that ended for good.", n, "reason", reason)
	}
	states := map[lobby.Activity]float64{lobby.Browsing: 0, lobby.Watching: 0, lobby.Seated: 0, lobby.Ready: 0, lobby.Playing: 0, lobby.Away: 0}
	for _, player := range sample.Players {
		states[player.State]++
	}
	for state, n := range states {
		out.gauge("hub_players", "Players who are logged in or in a room.", n, "state", string(state))
	}
	phases := map[play.Phase]float64{play.Empty: 0, play.Waiting: 0, play.Full: 0, play.Ready: 0, play.Playing: 0}
	for _, room := range sample.Rooms {
		phases[room.Phase]++
		out.room(room)
	}
	for phase, n := range phases {
		out.gauge("hub_rooms", "Rooms.", n, "phase", string(phase))
	}
}

// series emits metrics. Labels are given as a name, a value, a name, and so on.
type series chan<- prometheus.Metric

// room labels by number, which keeps the number of series bounded.
func (s series) room(room supervisor.Room) {
	labels := func(more ...string) []string {
		return append([]string{"room", strconv.Itoa(room.Number), "game", room.Game}, more...)
	}
	s.gauge("room_up", "1 if the room has a running process.", oneIf(room.PID != 0), labels()...)
	s.gauge("room_problem", "1 if the room has a problem, such as no disk space for its journal.", oneIf(room.Problem != ""), labels()...)
	s.gauge("room_players", "Seats taken or held.", float64(len(room.Seats)), labels()...)
	s.gauge("room_step", "Steps made in the current match.", float64(room.Step), labels()...)
	s.gauge("room_tick_mean_seconds", "Mean time spent in a tick, over the last second.", room.TickMean.Seconds(), labels()...)
	s.gauge("room_tick_max_seconds", "Longest time spent in a tick, over the last second.", room.TickMax.Seconds(), labels()...)
	s.gauge("room_memory_pss_bytes", "The process's proportional share of memory.", float64(room.PSS), labels()...)
	s.emit(prometheus.CounterValue, "room_cpu_seconds_total", "CPU time used by the process.", room.CPU.Seconds(), labels())
	s.emit(prometheus.CounterValue, "room_restarts_total", "Times that the room was restored.", float64(room.Restarts), labels())
	s.counter("room_packets_total", "Datagrams.", room.PacketsIn, labels("direction", "in")...)
	s.counter("room_packets_total", "Datagrams.", room.PacketsOut, labels("direction", "out")...)
	s.counter("room_bytes_total", "Bytes in datagrams.", room.BytesIn, labels("direction", "in")...)
	s.counter("room_bytes_total", "Bytes in datagrams.", room.BytesOut, labels("direction", "out")...)
	for reason, n := range room.Drops {
		s.counter("room_drops_total", "Datagrams refused.", n, labels("reason", reason)...)
	}
}

func (s series) gauge(name, help string, value float64, labels ...string) {
	s.emit(prometheus.GaugeValue, name, help, value, labels)
}

func (s series) counter(name, help string, value uint64, labels ...string) {
	s.emit(prometheus.CounterValue, name, help, float64(value), labels)
}

func (s series) emit(kind prometheus.ValueType, name, help string, value float64, labels []string) {
	named := prometheus.Labels{}
	for i := 0; i < len(labels); i += 2 {
		named[labels[i]] = labels[i+1]
	}
	description := prometheus.NewDesc("sortie_"+name, help, nil, named)
	metric, err := prometheus.NewConstMetric(description, kind, value)
	if err != nil {
		metric = prometheus.NewInvalidMetric(description, err)
	}
	s <- metric
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
