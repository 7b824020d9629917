package player

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

func TestHearingBeacons(t *testing.T) {
	var d Discovery
	now := time.Unix(0, 0)
	hear := func(from string, beacon lobby.Beacon) bool {
		beacon.Protocol, beacon.Max, beacon.Port = lobby.Protocol, beacon.Min, 4242
		datagram, _ := wire.Marshal(beacon)
		return d.hear(now, netip.MustParseAddr(from), datagram)
	}
	attic := lobby.Beacon{Min: 1, Name: "Attic", Fingerprint: "A", Players: 2}
	if !hear("192.0.2.1", attic) || hear("192.0.2.1", attic) || hear("198.51.100.1", attic) {
		t.Error("one hub is not news exactly once")
	}
	if hear("192.0.2.2", lobby.Beacon{Min: 1, Name: "\x1b[2J"}) || d.hear(now, netip.Addr{}, []byte("\xdd\xff\xff\xff\xff")) {
		t.Error("a bad beacon was heard")
	}
	now = now.Add(nearbyFor)
	hear("192.0.2.3", lobby.Beacon{Min: 9, Name: "Cellar", Fingerprint: "C"})
	if hubs := d.Hubs(); len(hubs) != 2 || hubs[0] != (NearbyHub{Addr: "192.0.2.1:4242", Name: "Attic", Players: 2}) ||
		!strings.HasSuffix(hubs[1].Problem, "version 9: update the client") {
		t.Errorf("got %+v", hubs)
	}
	if now = now.Add(time.Second); !d.hear(now, netip.Addr{}, nil) || len(d.Hubs()) != 1 {
		t.Errorf("a silent hub stays: %+v", d.Hubs())
	}
	for i := range 200 {
		hear(fmt.Sprint("203.0.113.", i), lobby.Beacon{Min: 1, Name: "Many", Fingerprint: fmt.Sprint(i)})
	}
	if hubs := d.Hubs(); len(hubs) != maxNearbyHubs || hubs[0].Name != "Cellar" {
		t.Errorf("after a flood there are %d, from %+v", len(hubs), hubs[0])
	}
}
