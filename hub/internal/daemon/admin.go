package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/supervisor"
)

const (
	adminHeaderTimeout = 10 * time.Second
	// adminReplyTimeout is how long a stopped hub stays to finish its replies.
	adminReplyTimeout = time.Second
)

// serveAdmin opens the admin socket. It outlasts the rest of the hub by a
// moment, so that the command that stopped the hub can be answered.
func (h *hub) serveAdmin(dir string) error {
	path := filepath.Join(dir, datadir.Socket)
	_ = os.Remove(path) // a killed hub's: the lock proves that none is using it
	var listener *net.UnixListener
	err := datadir.WithSocket(dir, func(short string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: short})
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot open the admin socket %s: %w", path, err)
	}
	listener.SetUnlinkOnClose(false)
	h.onStop(func() {
		_ = listener.Close()
		_ = os.Remove(path)
	})
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		admin.RouteStatus:   replyWith(h.status),
		admin.RouteRooms:    replyWith(h.listRooms),
		admin.RoutePlayers:  replyWith(h.listPlayers),
		admin.RouteResults:  replyWith(h.listResults),
		admin.RouteKill:     replyWith(h.killRoom),
		admin.RouteRestart:  replyWith(h.restartRoom),
		admin.RouteMove:     replyWith(h.moveRoom),
		admin.RouteHubs:     replyWith(h.listHubs),
		admin.RouteDrain:    replyWith(h.drainAndStop),
		admin.RouteUndrain:  replyWith(func(*http.Request) (struct{}, error) { return struct{}{}, h.cancelDrain() }),
		admin.RouteShutdown: replyWith(h.shutdown),
		admin.RouteSay:      replyWith(h.say),
		admin.RouteKick:     replyWith(h.kick),
		admin.RouteBan:      replyWith(h.ban),
		admin.RouteUnban:    replyWith(h.unban),
		admin.RouteBans:     replyWith(h.listBans),
		admin.RouteAccounts: replyWith(h.listAccounts),
		admin.RouteReset:    replyWith(h.resetPassword),
		admin.RouteAdmin:    replyWith(h.setAdmin),
		admin.RouteDelete:   replyWith(h.deleteAccount),
		admin.RouteLogs:     streamWith(h.roomLogs),
		admin.RouteBackup:   streamWith(h.backUp),
		admin.RouteCopy:     replyWith(h.copyStore),
	} {
		mux.Handle(route, handler)
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: adminHeaderTimeout, MaxHeaderBytes: maxHTTPHeader}
	go func() { _ = server.Serve(listener) }()
	h.closeAdmin = func() {
		ctx, cancel := context.WithTimeout(context.Background(), adminReplyTimeout)
		defer cancel()
		_ = server.Shutdown(ctx)
	}
	return nil
}

func replyWith[Reply any](command func(*http.Request) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := command(r)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply) // It fails only if hubctl has gone.
	}
}

func streamWith(command func(*http.Request, io.Writer) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		out := &flushing{w: w}
		if err := command(r, out); err != nil && !out.begun {
			fail(w, err)
		} else if err != nil {
			w.Header().Set(http.TrailerPrefix+admin.ErrorTrailer, err.Error())
		}
	}
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if errors.Is(err, supervisor.ErrNoRoom) {
		status = http.StatusGone
	}
	http.Error(w, err.Error(), status)
}

// flushing sends each write at once.
type flushing struct {
	w     http.ResponseWriter
	begun bool
}

func (f *flushing) Write(p []byte) (int, error) {
	f.begun = true
	n, err := f.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}
