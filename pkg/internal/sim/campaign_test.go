package sim

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
)

var stages = []string{"belt", "hollow", "foundry"}

func (s *scene) ended() bool { return len(s.Results) > 0 }

// campaignTraffic plays a campaign with four bots. It returns the most that a
// player was sent, in kB/s: on average, and in any one second.
func campaignTraffic(t testing.TB, seed uint64, difficulty string, line netsim.Line) (mean, worst float64) {
	const slice = 50 * ms
	s := newScene(t, seed, 0, shooter.Game{}, game.Options{"difficulty": difficulty}).seat(four(line)...).start()
	totals := make([][]int, len(s.Players))
	for !s.ended() {
		for i, p := range s.Players {
			totals[i] = append(totals[i], p.BytesDown)
		}
		s.Run(slice)
	}
	if s.Results[0].Duration < 7*time.Minute {
		s.fatalf("the match was over in %v", s.Results[0].Duration)
	}
	for _, total := range totals {
		mean = max(mean, float64(total[len(total)-1])/s.Results[0].Duration.Seconds()/1000)
		for i, later := range total[time.Second/slice:] {
			worst = max(worst, float64(later-total[i])/1000)
		}
	}
	return mean, worst
}

func TestTheCampaignsBandwidth(t *testing.T) {
	t.Parallel()
	mean, worst := campaignTraffic(t, 1, "normal", clean)
	if t.Logf("%.2f kB/s down on average, and %.2f in the worst second", mean, worst); mean > 4 || worst > 10 {
		t.Error("that is over 4 or 10")
	}
}

func BenchmarkCampaignBandwidth(b *testing.B) {
	for _, c := range []struct {
		name, difficulty string
		line             netsim.Line
	}{{"normal", "normal", clean}, {"hard", "hard", clean}, {"distant", "normal", distant}} {
		b.Run(c.name, func(b *testing.B) {
			var means, worsts []float64
			for seed := uint64(1); b.Loop(); seed++ {
				mean, worst := campaignTraffic(b, seed, c.difficulty, c.line)
				means, worsts = append(means, mean), append(worsts, worst)
			}
			b.ReportMetric(slices.Max(means), "mean-kB/s")
			b.ReportMetric(slices.Max(worsts), "worst-kB/s")
		})
	}
}

// The bots dodge, so they are hit less often than in a swarm, and always narrowly.
func TestADistantPlayerCannotTellInTheCampaign(t *testing.T) {
	t.Parallel()
	var a accuracy
	for seed, stage := range stages {
		s := newScene(t, uint64(seed), 0, shooter.Game{}, game.Options{"stage": stage, "difficulty": "hard"}).seat(four(distant)...).start()
		a.measure(s, 200*time.Second)
	}
	share, longest := float64(a.corrections)/float64(a.snapshots), slices.Max(a.leads)
	t.Logf("%d of %d snapshots (%.3f%%) corrected the ship; lead %v at most", a.corrections, a.snapshots, 100*share, longest)
	t.Logf("%d hits: %d by something not on screen, %d by something on screen but not touching", a.hits, a.unseen, a.untouched)
	if a.snapshots < 30000 || share >= 0.01 || longest > distant.RTT/2+70*ms || a.hits < 20 || a.unseen+a.untouched > 0 {
		t.Fail()
	}
}

// kept is a game that keeps its last setup and match.
type kept struct {
	game.Game
	setup game.Setup
	match game.Match
}

func (k *kept) Start(setup game.Setup) (_ game.Match, err error) {
	k.setup = setup
	k.match, err = k.Game.Start(setup)
	return k.match, err
}

func (k *kept) Restore(saved []byte) (_ game.Match, err error) {
	k.match, err = k.Game.Restore(saved)
	return k.match, err
}

func (k *kept) boss(step uint32) shooter.Boss {
	view := &game.View{Step: step}
	k.match.View(game.Spectator, view)
	return new(shooter.Predictor).Scene(game.Sight{View: view, Seat: game.Spectator}, 1).Boss
}

func TestARoomKilledDuringEachBossFightResumesExactly(t *testing.T) {
	t.Parallel()
	for seed, stage := range stages {
		g, chance := &kept{Game: shooter.Game{}}, rand.New(rand.NewPCG(uint64(seed), 3))
		s := newScene(t, uint64(seed), 0, g, game.Options{"stage": stage, "part": "bosses"}).seat(clean, clean, distant, distant).start()
		var crashes [4]int
		for s.Run(time.Second); !s.ended(); s.Run(time.Second + time.Duration(chance.Int64N(int64(time.Second)))) {
			if chance.IntN(2) == 0 {
				s.Checkpoint()
				s.Run(time.Duration(chance.Int64N(int64(300 * ms))))
			}
			crashes[g.boss(s.Room.Status().Step).Phase]++
			before := s.Room.Checkpoint()
			s.Crash()
			s.Run(20 * ms)
			if s.restore(room.ReplayAll, false); !bytes.Equal(s.Room.Checkpoint(), before) {
				s.fatalf("%s: the restored room differs from the one that crashed", stage)
			}
		}
		straight, err := shooter.Game{}.Start(g.setup)
		if err != nil {
			t.Fatal(err)
		}
		for _, inputs := range s.truth.inputs {
			straight.Step(inputs, func(game.Event) {})
		}
		if !bytes.Equal(straight.Save(nil), g.match.Save(nil)) {
			s.fatalf("%s: the match ended otherwise than one with the same inputs and no crash", stage)
		}
		t.Logf("%s: %v crashes in the boss's phases", stage, crashes[1:])
		if slices.Min(crashes[1:]) < 2 || s.Results[0].Seats[0].Outcome != game.Won || !s.all(func(p *Player) bool { return p.Stats().Rewinds == 0 }) {
			s.fatalf("%s: a phase was missed, a player was rewound, or the result is wrong: %+v", stage, s.Results[0])
		}
	}
}
