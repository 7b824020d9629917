package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/cluster"
	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/store"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/cli"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// lookupTimeout bounds finding the route to the database.
const lookupTimeout = 3 * time.Second

// allRooms is the rooms that the hub's players and operator see: its supervisor's,
// or its cluster's.
type allRooms interface {
	lobby.Rooms
	Kill(ctx context.Context, id string) error
	Restart(ctx context.Context, id string) error
	Logs(ctx context.Context, id string, follow bool, w io.Writer) error
}

// prepareCluster names the hub, and makes its cluster if its store can have one.
func (h *hub) prepareCluster(cfg *config.Config) error {
	machine, _ := os.Hostname()
	h.name = cmp.Or(cfg.NodeName, machine)
	if !h.shares(cfg) {
		return nil
	}
	id, err := loadHubID(filepath.Join(cfg.DataDir, datadir.HubID))
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(h.listener.Addr().String())
	if cfg.NodeName == "" && port != strconv.Itoa(proto.DefaultPort) { // One machine may have several hubs.
		h.name += ":" + port
	}
	host := h.clusterHost(cfg)
	h.cluster = cluster.New(cluster.Config{Registry: store.RegistryOf(h.store, id), Lobby: h.lobby, Log: h.log, Self: func() cluster.Self {
		cfg, key := h.config.Load(), h.certificate.Load()
		public := cmp.Or(cfg.Advertise, host)
		return cluster.Self{
			Hub: store.Hub{
				ID: id, Name: h.name, Address: net.JoinHostPort(host, port), Public: net.JoinHostPort(public, port),
				Fingerprint: key.fingerprint, Version: cli.Version(), MaxRooms: cfg.MaxRooms,
			},
			Certificate: key.Certificate, Host: public, PortShift: cfg.PublicPortBase() - cfg.RoomPortBase,
		}
	}})
	h.lobby.Join(h.cluster)
	return nil
}

// loadHubID makes an id at the first start. It belongs to the data directory, as
// the rooms do.
func loadHubID(path string) (string, error) {
	text, err := os.ReadFile(path)
	if id := strings.TrimSpace(string(text)); err == nil && id != "" {
		return id, nil
	}
	id := rand.Text()
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = datadir.WriteFile(path, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, id)
			return err
		})
	}
	if err != nil {
		return "", fmt.Errorf("the hub's id: %w", err)
	}
	return id, nil
}

// clusterHost returns the host at which other hubs should reach this one.
func (h *hub) clusterHost(cfg *config.Config) string {
	if cfg.ClusterAddress != "" {
		return cfg.ClusterAddress
	}
	if bind := h.bindAddress(); bind.IsValid() {
		return bind.String()
	}
	if database := dburl.Host(cfg.Database); database != "" {
		// Connecting a UDP socket chooses a route, and sends nothing.
		if conn, err := (&net.Dialer{Timeout: lookupTimeout}).DialContext(h.life, "udp", net.JoinHostPort(database, "9")); err == nil {
			defer conn.Close()
			if local := conn.LocalAddr().(*net.UDPAddr).IP; !local.IsLoopback() {
				return local.String()
			}
		}
	}
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	return "127.0.0.1"
}

// survey lists all the rooms with their latest figures, and if asked their CPU and memory.
func (h *hub) survey(ctx context.Context, measure bool) []supervisor.Room {
	switch {
	case h.cluster != nil:
		return h.cluster.Survey(ctx, measure)
	case measure:
		return h.rooms.Measure()
	default:
		return h.rooms.Rooms()
	}
}

func (h *hub) listHubs(*http.Request) ([]admin.Hub, error) {
	if h.cluster == nil {
		state := cluster.Up
		if h.isDraining() {
			state = cluster.Draining
		}
		address := h.listener.Addr().String()
		return []admin.Hub{{
			Name: h.name, State: string(state), Address: address, Public: address, Rooms: len(h.rooms.Rooms()),
			MaxRooms: h.config.Load().MaxRooms, Version: cli.Version(), Self: true,
		}}, nil
	}
	var hubs []admin.Hub
	for _, hub := range h.cluster.Hubs() {
		hubs = append(hubs, admin.Hub{
			Name: hub.Name, State: string(hub.State), Address: hub.Address, Public: hub.Public, Rooms: hub.Rooms,
			MaxRooms: hub.MaxRooms, Version: hub.Version, Self: hub.Self,
		})
	}
	return hubs, nil
}

func (h *hub) moveRoom(r *http.Request) (admin.Room, error) {
	if h.cluster == nil {
		return admin.Room{}, errors.New("this hub is in no cluster: hubs form one by sharing a PostgreSQL --database")
	}
	room, err := h.namedRoom(r)
	if err != nil {
		return admin.Room{}, err
	}
	h.log.Info("the operator is moving a room", "room", room.Number, "to", r.FormValue("hub"))
	moved, err := h.cluster.Move(r.Context(), room.ID, r.FormValue("hub"))
	if err != nil {
		return admin.Room{}, fmt.Errorf("room %d cannot move: %w", room.Number, err)
	}
	return h.describeRoom(moved), nil
}
