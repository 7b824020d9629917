package daemon

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
)

// shares reports whether the hub uses PostgreSQL. A hosted hub reads the user's
// settings, but has data of its own.
func (h *hub) shares(cfg *config.Config) bool { return cfg.Database != "" && !h.flags.Hosted }

func (h *hub) openStore(cfg *config.Config) (store.Store, error) {
	if !h.shares(cfg) {
		return store.OpenSQLite(h.life, filepath.Join(cfg.DataDir, datadir.Database))
	}
	// Rooms need their supervisor, whether or not the database answers.
	return store.OpenPostgres(h.life, cfg.Database, supervisor.HasRooms(cfg.DataDir), h.log)
}

func storeProblem(err error) string {
	if errors.Is(err, store.ErrUnavailable) {
		return fmt.Sprintf("matches go on, but nobody can log in, no room can open or move, and results wait, as %v", err)
	}
	return fmt.Sprintf("the database takes no writes, so no new player can log in: %v", err)
}

func (h *hub) copyStore(r *http.Request) (admin.Copied, error) {
	url := r.FormValue("url")
	rows, err := h.store.CopyTo(r.Context(), url)
	if err != nil {
		return admin.Copied{}, err
	}
	copied := admin.Copied{Database: dburl.Redact(url), Rows: rows}
	h.log.Info("the operator copied the store", "to", copied.Database)
	return copied, nil
}
