package daemon

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/identity"
	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// Check does what can be done to vet a configuration without running it: it
// loads a configured certificate, and checks the permanent rooms against the
// games that the room program has.
func Check(ctx context.Context, cfg *config.Config) error {
	if cfg.TLSCert != "" {
		if _, err := identity.Load(cfg.TLSCert, cfg.TLSKey); err != nil {
			return err
		}
	}
	settings, err := roomSettings(cfg, netip.Addr{})
	if err != nil {
		return err
	}
	// A hub may be running in the real data directory.
	scratch, err := os.MkdirTemp("", "hubd-check")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	rooms, err := supervisor.Open(supervisor.Config{Dir: scratch, FilesDir: cfg.FilesDir, Settings: settings})
	if err != nil {
		return err
	}
	defer rooms.Detach()
	games, err := rooms.Games(ctx)
	if err != nil {
		return err
	}
	return cfg.CheckRooms(games)
}

// reload applies the configuration afresh: all of it, or after an error none.
func (h *hub) reload() {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	h.notify(fmt.Sprintf("RELOADING=1\nMONOTONIC_USEC=%d", now.Nano()/1000))
	defer h.notify("READY=1")
	fixed, err := h.applyConfig()
	switch {
	case err != nil:
		h.log.Error("the configuration was not reloaded, and the old settings stay", "error", err)
		h.setTrouble(topicConfig, fmt.Sprintf("the configuration was not reloaded: %v", err))
		return
	case len(fixed) > 0:
		h.log.Warn("some settings change only on a restart", "keys", strings.Join(fixed, ","))
		h.setTrouble(topicConfig, fmt.Sprintf("the hub must restart to change %s", strings.Join(fixed, ", ")))
	default:
		h.setTrouble(topicConfig, "")
	}
	h.log.Info("the configuration was reloaded", "file", h.config.Load().File)
}

func (h *hub) applyConfig() (fixed []string, err error) {
	cfg, err := h.flags.Load()
	if err != nil {
		return nil, err
	}
	fixed = cfg.KeepFixed(h.config.Load())
	certificate, err := loadCertificate(cfg)
	if err != nil {
		return nil, err
	}
	settings, err := roomSettings(cfg, h.bindAddress())
	if err != nil {
		return nil, err
	}
	games, err := h.rooms.Vet(h.life, settings)
	if err == nil {
		err = cfg.CheckRooms(games)
	}
	if err == nil {
		err = h.rooms.Configure(settings)
	}
	if err != nil {
		return nil, err
	}
	_, _ = h.rooms.Games(h.life) // This forgets the faults of the programs before.
	h.config.Store(cfg)
	h.certificate.Store(certificate)
	h.level.Set(cfg.Level())
	h.links.SetLimits(connectionLimits(cfg))
	h.lobby.Configure(h.lobbySettings(cfg))
	h.syncPermanentRooms(cfg.Rooms)
	return fixed, nil
}

// certificate is the hub's, with the fingerprint of its key.
type certificate struct {
	*tls.Certificate
	fingerprint string
}

func loadCertificate(cfg *config.Config) (_ *certificate, err error) {
	var loaded *tls.Certificate
	if cfg.TLSCert != "" {
		loaded, err = identity.Load(cfg.TLSCert, cfg.TLSKey)
	} else {
		loaded, err = identity.LoadOrMake(filepath.Join(cfg.DataDir, datadir.Key))
	}
	if err != nil {
		return nil, err
	}
	return &certificate{loaded, proto.Fingerprint(loaded.Leaf)}, nil
}

func roomSettings(cfg *config.Config, bind netip.Addr) (supervisor.Settings, error) {
	program, err := cfg.FindRoomd()
	return supervisor.Settings{
		Programs: append([]string{program}, cfg.ExtraRoomds...), ReplayBudget: int64(cfg.ReplayDiskMib) << 20,
		Bind: bind, MaxRooms: cfg.MaxRooms, PortBase: cfg.RoomPortBase,
		MemoryLimit: int64(cfg.RoomMemoryMib) << 20, Grace: seconds(cfg.SeatGraceS),
	}, err
}

func (h *hub) lobbySettings(cfg *config.Config) lobby.Settings {
	advertise := cfg.Advertise
	if h.shares(cfg) {
		advertise = cmp.Or(advertise, cfg.ClusterAddress)
	}
	return lobby.Settings{
		Bind: h.bindAddress(), MaxRooms: cfg.MaxRooms, PortBase: cfg.RoomPortBase,
		PublicPortBase: cfg.PublicPortBase(), Advertise: advertise,
		Name: cfg.HubName, Guests: cfg.Guests, SignUps: cfg.Signups, Secret: h.secret,
		Grace: seconds(cfg.SeatGraceS), Countdown: seconds(cfg.CountdownS),
		RoomsPerPlayer: cfg.MaxRoomsPerPlayer, RoomsPerAddress: cfg.MaxRoomsPerAddress,
		ChatLines: cfg.MaxChatLines, LoginFailures: cfg.MaxLoginFailures, NewPlayersPerAddress: cfg.MaxNewPlayersPerAddress,
	}
}

// bindAddress returns the IP address that the hub listens on, or zero for all.
func (h *hub) bindAddress() netip.Addr {
	address, err := netip.ParseAddrPort(h.listener.Addr().String())
	if err != nil || address.Addr().IsUnspecified() {
		return netip.Addr{}
	}
	return address.Addr()
}

func connectionLimits(cfg *config.Config) link.Limits {
	return link.Limits{
		Total: cfg.MaxConnections, PerAddress: cfg.MaxConnectionsPerAddress,
		Pending: cfg.MaxPendingConnections, LoginTimeout: seconds(cfg.LoginTimeoutS),
	}
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
