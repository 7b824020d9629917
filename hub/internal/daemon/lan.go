package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/sortie/sortie/hub/internal/beacon"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// killTimeout bounds ending a hosted hub's rooms.
const killTimeout = 10 * time.Second

func (h *hub) port() int { return h.listener.Addr().(*net.TCPAddr).Port }

// announce broadcasts the hub whenever the settings say so.
func (h *hub) announce(ctx context.Context) {
	tick := time.NewTicker(proto.BeaconInterval)
	defer tick.Stop()
	for {
		trouble := ""
		if cfg := h.config.Load(); cfg.Announce {
			players, rooms := h.lobby.Census()
			err := beacon.Send(h.bindAddress(), proto.Beacon{
				Protocol: proto.Protocol, Min: proto.MinVersion, Max: proto.MaxVersion, Name: cfg.HubName, Port: h.port(),
				Fingerprint: proto.Fingerprint(h.certificate.Load().Leaf), Players: players, Rooms: rooms,
			})
			if err != nil {
				trouble = fmt.Sprintf("the hub cannot announce itself: %v", err)
			}
		}
		if h.setTrouble(topicAnnounce, trouble) && trouble != "" {
			h.log.Warn("cannot announce the hub", "error", trouble)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

// serveHost ties the hub to the client that started it. The secret goes down a
// pipe, where no other user can read it. The other pipe closes when that client
// ends, however it does.
func (h *hub) serveHost() error {
	address := h.bindAddress()
	if !address.IsValid() {
		address = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		h.end(errHostLeft)
	}()
	err := json.NewEncoder(os.Stdout).Encode(proto.Hosting{
		Addr: netip.AddrPortFrom(address, uint16(h.port())).String(), Fingerprint: proto.Fingerprint(h.certificate.Load().Leaf), Secret: h.secret,
	})
	if err != nil {
		h.end(errHostLeft)
	}
	return err
}

func (h *hub) hostLeft() bool { return errors.Is(context.Cause(h.life), errHostLeft) }

// killRooms ends every room for good, so that players do not wait for it to return.
func (h *hub) killRooms() {
	ctx, cancel := context.WithTimeout(context.Background(), killTimeout)
	defer cancel()
	var killing sync.WaitGroup
	for _, room := range h.rooms.Rooms() {
		killing.Go(func() { _ = h.rooms.Kill(ctx, room.ID) }) // One that is left is stopped next.
	}
	killing.Wait()
}
