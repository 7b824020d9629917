package e2e

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// Every address here exists only in the test's own namespaces.

func dial(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

func startIsolatedHub(t *testing.T, n *rig.Net) *rig.Hub {
	t.Helper()
	return rig.StartHub(t, rig.HubOptions{Net: n, AllAddresses: true})
}

// playBriefly has four bots in n play two seconds on the hub at addr.
func playBriefly(t *testing.T, n *rig.Net, addr string) {
	t.Helper()
	bots := rig.StartBots(t, n, addr, rig.Swarm(100)...)
	bots.WaitPlay(4, 2*oneSecond)
	wantFlawless(t, bots.Stop())
}

// behindRouter makes a host, 192.0.2.2, whose router is 198.51.100.2 to a host
// outside, 198.51.100.1. The one outside has no route to the one inside.
func behindRouter(t *testing.T) (inside, router, outside *rig.Net) {
	t.Helper()
	router = rig.NewNet(t)
	router.Forward()
	inside = router.Neighbour("lan", "192.0.2.1/24", "192.0.2.2/24")
	inside.IP("route add default via 192.0.2.1")
	return inside, router, router.Neighbour("wan", "198.51.100.2/24", "198.51.100.1/24")
}

func TestAMinuteAtAQuarterLoss(t *testing.T) {
	t.Parallel()
	n := rig.NewNet(t)
	hub := startIsolatedHub(t, n)
	n.Nft(`table inet line {
		counter up {}; counter up_lost {}; counter down {}; counter down_lost {}
		chain input {
			type filter hook input priority 0
			udp dport %[1]d counter name up numgen random mod 4 0 counter name up_lost drop
			udp sport %[1]d counter name down numgen random mod 4 0 counter name down_lost drop
		}
	}`, hub.Port+1)

	bots := hub.Bots(rig.Swarm(100)...)
	for range 6 {
		bots.WaitPlay(4, 10*oneSecond)
	}
	if room := hub.WaitPlaying(1)[0]; room.Players != 4 {
		t.Errorf("after a minute the room is %+v, want 4 players", room)
	}
	wantFlawless(t, bots.Stop())

	counters := n.Counters()
	for _, way := range []string{"up", "down"} {
		if all, lost := counters[way].Packets, counters[way+"_lost"].Packets; lost*5 <= all {
			t.Errorf("the line dropped only %d of %d datagrams going %s", lost, all, way)
		}
	}
}

func TestHubBehindNAT(t *testing.T) {
	t.Parallel()
	for name, shift := range map[string]int{"forwarded ports": 0, "shifted ports": 100} {
		t.Run(name, func(t *testing.T) {
			inside, router, outside := behindRouter(t)
			hub := rig.NewHub(t, rig.HubOptions{Net: inside, AllAddresses: true})
			public := hub.Port + shift
			if shift != 0 {
				hub.Options.Args = []string{"--advertise-port-base", strconv.Itoa(public)}
			}
			hub.Start()
			router.Nft(`table ip nat {
				chain forwarded {
					type nat hook prerouting priority dstnat
					iifname "wan" tcp dport %d dnat to 192.0.2.2:%d
					iifname "wan" udp dport %d dnat to 192.0.2.2:%d
				}
			}`, public, hub.Port, public+1, hub.Port+1)
			playBriefly(t, outside, dial("198.51.100.2", public))
		})
	}
}

func TestRepliesComeFromTheAddressDialled(t *testing.T) {
	t.Parallel()
	host := rig.NewNet(t)
	guest := host.Neighbour("lan", "192.0.2.1/24", "192.0.2.9/24")
	host.IP("address add 192.0.2.2/24 dev lan")
	host.IP("address add 2001:db8::1/64 dev lan nodad")
	host.IP("address add 2001:db8::2/64 dev lan nodad preferred_lft 0") // never the kernel's choice
	guest.IP("address add 2001:db8::9/64 dev lan nodad")
	hub := startIsolatedHub(t, host)

	for _, c := range []struct {
		from         *rig.Net
		family, host string
	}{
		{host, "ip", "127.0.0.2"},
		{host, "ip6", "::1"},
		{guest, "ip", "192.0.2.2"},
		{guest, "ip6", "2001:db8::2"},
	} {
		host.Nft(`flush ruleset
		table inet watch {
			counter right {}; counter wrong {}
			chain output {
				type filter hook output priority 0
				udp sport %[1]d-%[2]d %[3]s saddr %[4]s counter name right accept
				udp sport %[1]d-%[2]d counter name wrong drop
			}
		}`, hub.Port+1, hub.Port+9, c.family, c.host)
		playBriefly(t, c.from, dial(c.host, hub.Port))
		hub.WaitEmpty()
		if counters := host.Counters(); counters["right"].Packets == 0 || counters["wrong"].Packets > 0 {
			t.Errorf("dialling %s, replies by source: %+v", c.host, counters)
		}
	}
}

func TestSmallMTUWithFragmentsDropped(t *testing.T) {
	t.Parallel()
	n := rig.NewNet(t)
	n.IP("link set lo mtu 1280")
	n.Nft(`table inet line {
		counter fragments {}; counter large {}
		chain before_reassembly {
			type filter hook prerouting priority -450
			ip frag-off & 0x3fff != 0 counter name fragments drop
			exthdr frag exists counter name fragments drop
			udp length > 1000 counter name large
		}
	}`)
	hub := startIsolatedHub(t, n)

	// IPv6 has the longer header, so what fits it fits IPv4.
	bots := rig.StartBots(t, n, dial("::1", hub.Port), rig.Swarm(1000)...)
	bots.WaitPlay(4, 6*oneSecond)
	hub.Ctl("room", "restart", "1") // each player now needs the whole view at once
	bots.WaitPlay(4, 2*oneSecond)
	report := bots.Stop()
	wantFlawless(t, report)
	if counters := n.Counters(); counters["fragments"].Packets > 0 || counters["large"].Packets == 0 || report.Entities < 500 {
		t.Errorf("want a busy view, large datagrams and no fragment; got %.0f entities and %+v", report.Entities, counters)
	}
}

func TestBlockedUDPIsNamedAndFreesTheSeat(t *testing.T) {
	t.Parallel()
	n := rig.NewNet(t)
	hub := startIsolatedHub(t, n)
	n.Nft(`table ip firewall {
		chain input {
			type filter hook input priority 0
			ip daddr 127.0.0.2 meta l4proto udp drop
		}
	}`)
	seated := hub.Bots(rig.Swarm(100, "--players", "3")...)
	seated.WaitPlay(3, 1)

	blocked := rig.StartBots(t, n, dial("127.0.0.2", hub.Port), "--join", "1", "--players", "1")
	wantFailure(t, blocked.Wait(), dial("127.0.0.2", hub.Port+1))

	hub.WaitRoom(1, "to free the last seat", func(room rig.Room) bool { return room.Players == 3 })
	hub.Bots("--join", "1", "--players", "1").WaitPlay(1, oneSecond)
	wantFlawless(t, seated.Stop())
}

func TestPlayersMoveInMidMatch(t *testing.T) {
	t.Parallel()
	home, router, internet := behindRouter(t)
	hub := startIsolatedHub(t, internet)

	// Losing its address makes the router forget its mappings, as a restart would.
	public := "198.51.100.2"
	remap := func(address string, firstPort int) {
		ports := fmt.Sprintf("%d-%d", firstPort, firstPort+99)
		router.Nft(`flush ruleset
		table ip nat {
			chain out {
				type nat hook postrouting priority srcnat
				oifname "wan" meta l4proto udp masquerade to :%s
				oifname "wan" masquerade
			}
		}`, ports)
		router.IP("address del " + public + "/24 dev wan")
		router.IP("address add " + address + "/24 dev wan")
		public = address
		internet.Nft(`flush ruleset
		table ip watch {
			chain output {
				type filter hook output priority 0
				ip daddr %s udp dport %s accept
				meta l4proto udp drop
			}
		}`, address, ports)
	}
	remap(public, 40000)
	bots := rig.StartBots(t, home, dial("198.51.100.1", hub.Port), rig.Swarm(100)...)
	bots.WaitPlay(4, oneSecond)
	before := hub.WaitPlaying(1)[0]

	t.Log("the players' public ports change")
	remap(public, 41000)
	bots.WaitPlay(4, oneSecond)

	t.Log("their public address changes")
	remap("198.51.100.3", 42000)
	bots.WaitPlay(4, oneSecond)

	t.Log("their own machine's address changes")
	home.IP("address del 192.0.2.2/24 dev lan")
	home.IP("address add 192.0.2.3/24 dev lan")
	home.IP("route add default via 192.0.2.1")
	bots.WaitPlay(4, oneSecond)

	// The room is full, so nobody can have come back to another seat.
	if after := hub.WaitPlaying(1)[0]; after.PID != before.PID || after.Players != 4 {
		t.Errorf("the room was %+v, and is now %+v", before, after)
	}
	wantFlawless(t, bots.Stop())
}

func TestASleepingClient(t *testing.T) {
	t.Parallel()
	// sleep stops one player's process, while three others play on.
	sleep := func(t *testing.T, grace string) (hub *rig.Hub, sleeper, others *rig.Bots) {
		hub = rig.StartHub(t, rig.HubOptions{Args: []string{"--seat-grace-s", grace}})
		others = hub.Bots(rig.Swarm(100, "--players", "3")...)
		others.WaitPlay(3, 1)
		sleeper = hub.Bots("--join", "1", "--players", "1")
		sleeper.WaitPlay(1, oneSecond)
		sleeper.Signal(syscall.SIGSTOP)
		return hub, sleeper, others
	}
	t.Run("wakes in its seat", func(t *testing.T) {
		t.Parallel()
		hub, sleeper, others := sleep(t, "600")
		rig.Eventually(t, "the room to miss the sleeper", func() bool {
			return slices.ContainsFunc(hub.Players(), func(p rig.Player) bool { return p.State == "away" })
		})
		sleeper.Signal(syscall.SIGCONT)
		sleeper.WaitPlay(1, 10*oneSecond) // more than can have waited in its socket
		wantFlawless(t, sleeper.Stop())
		wantFlawless(t, others.Stop())
	})
	t.Run("wakes too late, and is told why", func(t *testing.T) {
		t.Parallel()
		hub, sleeper, others := sleep(t, "10")
		hub.WaitRoom(1, "to free the seat", func(room rig.Room) bool { return room.Players == 3 })
		sleeper.Signal(syscall.SIGCONT)
		wantFailure(t, sleeper.Wait(), play.ReasonExpired.String())
		wantFlawless(t, others.Stop())
	})
}
