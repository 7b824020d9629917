package player

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// maxNearbyHubs bounds the list, since anybody can send beacons.
	maxNearbyHubs = 64
	// nearbyFor outlasts a few lost beacons.
	nearbyFor = 5 * lobby.BeaconInterval
)

// NearbyHub is a hub that announces itself on the local network.
type NearbyHub struct {
	// Addr is for [Dial].
	Addr, Name     string
	Players, Rooms int
	// Problem says why this client cannot join it, or is empty.
	Problem string
}

// Discovery listens for hubs on the local network. It sends nothing, and several
// programs on one machine may listen at once.
type Discovery struct {
	socket  *net.UDPConn
	changed chan struct{}
	done    chan struct{}

	mu    sync.Mutex
	heard []heardHub
}

type heardHub struct {
	NearbyHub
	fingerprint string
	at          time.Time
}

// Discover starts listening. A hub is heard within about a second.
func Discover(ctx context.Context) (*Discovery, error) {
	listener := net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error {
		var shareErr error
		err := socket.Control(func(fd uintptr) { shareErr = sharePort(fd) })
		return errors.Join(err, shareErr)
	}}
	socket, err := listener.ListenPacket(ctx, "udp4", fmt.Sprint(":", lobby.BeaconPort))
	if err != nil {
		return nil, fmt.Errorf("cannot listen for hubs on UDP port %d: %w", lobby.BeaconPort, errors.Unwrap(err))
	}
	d := &Discovery{socket: socket.(*net.UDPConn), changed: make(chan struct{}, 1), done: make(chan struct{})}
	go d.listen()
	return d, nil
}

// Hubs returns those heard in the last few seconds, by name.
func (d *Discovery) Hubs() []NearbyHub {
	d.mu.Lock()
	defer d.mu.Unlock()
	hubs := make([]NearbyHub, len(d.heard))
	for i, heard := range d.heard {
		hubs[i] = heard.NearbyHub
	}
	slices.SortFunc(hubs, func(a, b NearbyHub) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Addr, b.Addr)) })
	return hubs
}

// Changed is signalled when [Discovery.Hubs] differs. It serves one receiver.
func (d *Discovery) Changed() <-chan struct{} { return d.changed }

// Close stops listening.
func (d *Discovery) Close() {
	_ = d.socket.Close()
	<-d.done
}

func (d *Discovery) listen() {
	defer close(d.done)
	datagram := make([]byte, lobby.MaxBeacon)
	for {
		_ = d.socket.SetReadDeadline(time.Now().Add(lobby.BeaconInterval))
		n, from, err := d.socket.ReadFromUDPAddrPort(datagram)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if d.hear(time.Now(), from.Addr().Unmap(), datagram[:max(n, 0)]) {
			select {
			case d.changed <- struct{}{}:
			default:
			}
		}
	}
}

// hear forgets the silent hubs, takes a datagram if it is a beacon, and reports
// whether the list changed.
func (d *Discovery) hear(now time.Time, from netip.Addr, datagram []byte) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := len(d.heard)
	d.heard = slices.DeleteFunc(d.heard, func(h heardHub) bool { return now.Sub(h.at) > nearbyFor })
	changed := len(d.heard) != before
	var beacon lobby.Beacon
	if wire.Unmarshal(datagram, &beacon) != nil {
		return changed
	}
	hub := NearbyHub{Addr: netip.AddrPortFrom(from, uint16(beacon.Port)).String(), Name: beacon.Name, Players: beacon.Players, Rooms: beacon.Rooms}
	if _, refusal := lobby.Negotiate(lobby.MinVersion, lobby.MaxVersion, beacon.Min, beacon.Max); refusal != nil {
		hub.Problem = refusal.Message
	}
	i := slices.IndexFunc(d.heard, func(h heardHub) bool { return h.Addr == hub.Addr || h.fingerprint == beacon.Fingerprint })
	switch {
	case i < 0 && len(d.heard) < maxNearbyHubs:
		d.heard = append(d.heard, heardHub{hub, beacon.Fingerprint, now})
		return true
	case i >= 0 && d.heard[i].Addr == hub.Addr: // otherwise it is the same hub on a second network
		changed = changed || d.heard[i].NearbyHub != hub
		d.heard[i] = heardHub{hub, beacon.Fingerprint, now}
	}
	return changed
}
