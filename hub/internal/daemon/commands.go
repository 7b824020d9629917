package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/backup"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/cli"
)

func (h *hub) status(*http.Request) (admin.Status, error) {
	problems, rooms := h.problems(), h.all.Rooms()
	return admin.Status{
		Version: cli.Version(), UptimeS: int64(time.Since(h.started).Seconds()),
		Rooms: len(rooms), Players: len(h.lobby.Players(rooms)), Hub: h.name, Healthy: len(problems) == 0, Problems: problems,
		Draining: h.isDraining(), PID: os.Getpid(), DataDir: h.config.Load().DataDir,
		Listen: h.listener.Addr().String(), MetricsListen: h.metricsAddr, Fingerprint: h.certificate.Load().fingerprint,
	}, nil
}

func (h *hub) listRooms(r *http.Request) ([]admin.Room, error) {
	rooms := []admin.Room{}
	for _, room := range h.survey(r.Context(), r.FormValue("measure") == "true") {
		rooms = append(rooms, h.describeRoom(room))
	}
	return rooms, nil
}

func (h *hub) listPlayers(r *http.Request) ([]admin.Player, error) {
	players := []admin.Player{}
	for _, p := range h.lobby.Players(h.survey(r.Context(), false)) {
		players = append(players, admin.Player{
			Name: p.Name, State: string(p.State), Room: p.Room, RTTMS: milliseconds(p.RTT), Loss: math.Round(p.Loss*1e4) / 1e4,
			ID: p.ID, Address: p.Address, Guest: p.Guest, Admin: p.Admin,
		})
	}
	return players, nil
}

func (h *hub) listResults(r *http.Request) ([]admin.Result, error) {
	limit, err := strconv.Atoi(r.FormValue("limit"))
	if err != nil || limit < 1 || limit > admin.MaxResults {
		return nil, fmt.Errorf("the limit must be from 1 to %d", admin.MaxResults)
	}
	stored, err := h.store.Results(r.Context(), store.Query{Limit: limit})
	results := []admin.Result{}
	for _, s := range stored {
		result := admin.Result{
			Match: s.MatchID, Game: s.Game, Options: orEmpty(s.Options), Ended: s.Ended.UTC(),
			DurationS: s.Duration.Seconds(), Steps: s.Steps, Seats: []admin.SeatResult{},
		}
		for _, seat := range s.Seats {
			result.Seats = append(result.Seats, admin.SeatResult{Name: seat.Name, Outcome: seat.Outcome, Score: seat.Score, Bot: seat.PlayerID == "", Rating: seat.Rating})
		}
		results = append(results, result)
	}
	return results, err
}

// namedRoom finds the room that a request names. A request that gives the
// permanent id as well does not get a newer room that has taken the number.
func (h *hub) namedRoom(r *http.Request) (supervisor.Room, error) {
	number, _ := strconv.Atoi(r.FormValue("room"))
	uid := r.FormValue("uid")
	for _, room := range h.survey(r.Context(), false) {
		if room.Number == number && (uid == "" || uid == room.ID) {
			return room, nil
		}
	}
	return supervisor.Room{}, supervisor.ErrNoRoom
}

func (h *hub) killRoom(r *http.Request) (admin.Room, error) {
	room, err := h.namedRoom(r)
	if err != nil {
		return admin.Room{}, err
	}
	h.log.Info("the operator is killing a room", "room", room.Number)
	return h.describeRoom(room), h.all.Kill(r.Context(), room.ID)
}

func (h *hub) restartRoom(r *http.Request) (admin.Room, error) {
	room, err := h.namedRoom(r)
	if err != nil {
		return admin.Room{}, err
	}
	h.log.Info("the operator is restarting a room", "room", room.Number)
	if err := h.all.Restart(r.Context(), room.ID); err != nil {
		return admin.Room{}, fmt.Errorf("room %d: %w", room.Number, err)
	}
	room, err = h.namedRoom(r)
	return h.describeRoom(room), err
}

func (h *hub) roomLogs(r *http.Request, w io.Writer) error {
	room, err := h.namedRoom(r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.life, cancel)()
	if err := h.all.Logs(ctx, room.ID, r.FormValue("follow") == "true", w); ctx.Err() == nil {
		return err
	}
	return context.Cause(h.life)
}

func (h *hub) backUp(r *http.Request, w io.Writer) error {
	if !h.backingUp.TryLock() {
		return errors.New("another backup is being made")
	}
	defer h.backingUp.Unlock()
	return backup.Write(r.Context(), w, h.config.Load().DataDir, h.store, h.certificate.Load().Certificate)
}

func (h *hub) drainAndStop(r *http.Request) (admin.Stopped, error) {
	timeout, err := time.ParseDuration(r.FormValue("timeout"))
	if err != nil {
		return admin.Stopped{}, err
	}
	return h.awaitStop(r.Context(), h.beginDrain(timeout))
}

func (h *hub) shutdown(r *http.Request) (admin.Stopped, error) {
	h.end(errShutdown)
	return h.awaitStop(r.Context(), nil)
}

func (h *hub) awaitStop(ctx context.Context, cancelled <-chan struct{}) (admin.Stopped, error) {
	select {
	case <-ctx.Done():
		return admin.Stopped{}, ctx.Err()
	case <-cancelled:
		return admin.Stopped{}, errors.New("the drain was cancelled")
	case <-h.stopped:
	}
	if !h.shuttingDown() {
		return admin.Stopped{}, errors.New("the hub got SIGTERM first, and left its rooms playing")
	}
	return admin.Stopped{Matches: h.outcome.matches, Cluster: h.cluster != nil}, h.outcome.err
}

func (h *hub) describeRoom(room supervisor.Room) admin.Room {
	return admin.Room{
		ID: room.Number, Name: lobby.RoomName(room), Game: room.Game, Phase: string(room.Phase), PID: room.PID, Port: room.Port,
		Players: len(room.Seats), Seats: room.MaxSeats, Step: room.Step, Restarts: room.Restarts, LastExit: room.LastExit, Hub: cmp.Or(room.Site.Hub, h.name),
		UID: room.ID, Options: orEmpty(room.Options), Permanent: room.Permanent, Paused: room.Paused || room.Transit != "", Version: room.Version,
		Problem: room.Problem, TickMS: milliseconds(room.TickMean), TickMaxMS: milliseconds(room.TickMax),
		Spectators: len(room.Spectators), Code: lobby.RoomCode(room), Epoch: room.Epoch,
		CPUSeconds: room.CPU.Seconds(), PSSBytes: room.PSS,
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// orEmpty keeps null out of the JSON.
func orEmpty(options map[string]string) map[string]string {
	copied := map[string]string{}
	maps.Copy(copied, options)
	return copied
}
