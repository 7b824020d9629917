package sim

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/protocol/play"
)

func TestBandwidth(t *testing.T) {
	for _, c := range []struct {
		swarm    int
		line     netsim.Line
		down, up float64
	}{{100, clean, 3, 2.5}, {100, distant, 5.5, 3}, {1000, clean, 10, 2.5}} {
		down, up := swarm(t, 1, c.swarm, four(c.line)...).traffic(30 * time.Second)
		t.Logf("swarm=%d, %v round trip: %.2f kB/s down, %.2f up", c.swarm, c.line.RTT, down, up)
		if slices.Max(down) > c.down || slices.Max(up) > c.up {
			t.Errorf("that is over %.1f down or %.1f up", c.down, c.up)
		}
	}
}

// badLine is anything up to a second's delay each way, 100 ms of jitter, 25%
// loss and 25% duplication. One line in four has all of that at once.
func badLine(chance *rand.Rand) netsim.Line {
	share := chance.Float64
	if chance.IntN(4) == 0 {
		share = func() float64 { return 1 }
	}
	return netsim.Line{
		RTT: time.Duration(share() * float64(2*time.Second)), Jitter: time.Duration(share() * float64(100*ms)),
		Loss: share() / 4, Duplication: share() / 4,
	}
}

func TestEventsAndViewsSurviveAnyLine(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		chance := rand.New(rand.NewPCG(seed, 0))
		s := swarm(t, seed, 100, badLine(chance), badLine(chance), badLine(chance), badLine(chance))
		s.Run(8 * time.Second)
		s.awaitPlay()
		s.checkEvents()
	}
}

func TestRequestsSurviveAnyLineOnceAndInOrder(t *testing.T) {
	for seed := range uint64(50) {
		chance := rand.New(rand.NewPCG(seed, 1))
		s := newScene(t, seed, 0, tally{}, nil).seat(badLine(chance), badLine(chance)).start()
		talker, listener := s.Players[0], s.Players[1]
		var said, heard []string
		for i := range 20 {
			said = append(said, strings.Repeat(string(rune('😀'+i)), play.MaxChat)) // two pieces each way
			s.send(talker, play.Request{Action: play.ActionSay, Text: said[i]})
			s.Run(time.Duration(chance.IntN(300)) * ms)
		}
		s.expect(talker, command("win"), "")
		s.await("the result", func() bool { return listener.Roster().Result != nil })
		for _, notice := range listener.Notices {
			if notice.Topic == play.TopicChat {
				heard = append(heard, notice.Text)
			}
		}
		if !slices.Equal(heard, said) {
			s.fatalf("%d lines were heard, and not as the %d were said", len(heard), len(said))
		}
	}
}

func TestALargeViewReachesANewcomerThroughLoss(t *testing.T) {
	var slowest time.Duration
	for seed := range uint64(10) {
		s := swarm(t, seed, 1000, clean)
		s.Run(6 * time.Second)
		late, joined, records := s.join("late", netsim.Line{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.25}), s.Now, 0
		check := late.OnSnapshot
		late.OnSnapshot = func(match uint32, view *game.View) { check(match, view); records = view.Len() }
		s.await("the view", func() bool { return records > 0 })
		if slowest = max(slowest, s.Now-joined); records < 1000 {
			s.fatalf("the view has %d records", records)
		}
		s.awaitPlay()
	}
	if t.Logf("the slowest took %v", slowest); slowest > 3*time.Second {
		t.Error("that is too long")
	}
}

// steady is a bot that plays alike whatever it sees, and so on any line.
type steady struct{}

func (steady) Play(game.Sight) (game.Input, string) { return 0, "" }

func TestOnePlayersLineDoesNotChangeAnothers(t *testing.T) {
	far := netsim.Line{RTT: 300 * ms, Jitter: 20 * ms, Loss: 0.1}
	type figures struct {
		timer    time.Duration
		down, up float64
	}
	measure := func(own, other netsim.Line) figures {
		s := newScene(t, 1, 0, shooter.Game{}, game.Options{"swarm": "100"}).seat(own, other)
		s.Players[0].Bot, s.Players[1].Bot = steady{}, steady{}
		s.start().Run(5 * time.Second)
		down, up := s.traffic(60 * time.Second)
		var timers []time.Duration
		for range 200 {
			s.Run(100 * ms)
			timers = append(timers, s.Room.Status().Seats[0].ResendTimer)
		}
		slices.Sort(timers)
		return figures{timers[len(timers)/2], down[0], up[0]}
	}
	near := func(a, b float64) bool { return a < b*1.03 && b < a*1.03 }
	var timers []time.Duration
	for _, own := range []netsim.Line{clean, far} {
		a, b := measure(own, clean), measure(own, far)
		t.Logf("at %v: beside a LAN player %+v, beside a distant one %+v", own.RTT, a, b)
		if !near(a.timer.Seconds(), b.timer.Seconds()) || !near(a.down, b.down) || !near(a.up, b.up) {
			t.Error("those differ")
		}
		timers = append(timers, a.timer)
	}
	if timers[0] > 70*ms || timers[1] < 300*ms {
		t.Errorf("the timers, %v, do not follow their lines", timers)
	}
}

func TestASlowClientGetsFewerNewerSnapshots(t *testing.T) {
	s := swarm(t, 1, 1000, clean, clean)
	s.Run(6 * time.Second)
	slow, snapshots, stalest := s.Players[1], 0, uint32(0)
	slow.Down.Line.BytesPerSecond = 3000 // the scene needs 3,300
	slow.OnSnapshot = func(uint32, *game.View) { snapshots++ }
	for range 120 {
		s.Run(time.Second)
		stalest = max(stalest, s.Room.Status().Step-slow.Step)
	}
	t.Logf("%d snapshots in two minutes, at worst %d steps old", snapshots, stalest)
	if snapshots < 100 || snapshots > 1200 || stalest > 5*60 || s.Players[0].LongestGap > 51*ms {
		t.Errorf("the other player's longest gap was %v", s.Players[0].LongestGap)
	}
	slow.Down.Line = clean
	s.Run(10 * time.Second)
	slow.LongestGap = 0
	if s.Run(5 * time.Second); slow.LongestGap > 51*ms {
		t.Errorf("on a good line again, the longest gap is %v", slow.LongestGap)
	}
	s.checkEvents()
}

func TestPlayGoesOnFromANewAddress(t *testing.T) {
	s := swarm(t, 1, 100, distant, clean)
	p := s.Players[0]
	for _, addr := range []string{"[::1]:900", "127.0.0.9:900", "[::1]:900"} {
		p.Path.Remote = netip.MustParseAddrPort(addr)
		s.awaitPlay()
	}
	if p.LongestGap > 400*ms || p.Stats().Connections != 1 || slices.ContainsFunc(s.Players[1].Notices, isAway) {
		t.Errorf("the longest gap was %v, over %d connections", p.LongestGap, p.Stats().Connections)
	}
	s.checkEvents()
}

func isAway(notice play.Notice) bool { return notice.Topic == play.TopicAway }

func TestCountersAndUptimeMayWrap(t *testing.T) {
	t.Parallel()
	// Both ends pass 65,536 packets, and the clock passes 2^32 ms.
	s := newScene(t, 1, 1<<32*ms-time.Minute, tally{}, nil).seat(distant, clean).start()
	for range 60 {
		s.Run(time.Minute)
		s.expect(s.Players[0], command("count"), "")
		s.Checkpoint()
	}
	for _, p := range s.Players {
		if stats := p.Stats(); stats.Drops[netcode.Accepted] < 1<<16 || stats.Connections != 1 || p.LongestGap > 300*ms {
			t.Errorf("seat %d: %+v, with a gap of %v", p.Seat, stats, p.LongestGap)
		}
	}
}

func TestASleeperDoesNotFastForward(t *testing.T) {
	for nap, want := range map[time.Duration]play.Reason{15 * time.Second: 0, 2 * time.Minute: play.ReasonExpired} {
		s := swarm(t, 1, 20, clean, distant)
		p := s.Players[1]
		plays := &countingBot{Bot: p.Bot}
		p.Asleep = true
		s.Run(nap)
		p.Asleep, p.Bot = false, plays
		s.Run(2 * time.Second)
		if p.Closed() != want || plays.count > 160 {
			t.Errorf("after %v the seat's end is %d, and %d steps were played in two seconds", nap, p.Closed(), plays.count)
		}
		if want == 0 {
			s.awaitPlay()
			s.checkEvents()
		}
	}
}

type countingBot struct {
	game.Bot
	count int
}

func (b *countingBot) Play(sight game.Sight) (game.Input, string) {
	b.count++
	return b.Bot.Play(sight)
}
