package shooter

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// `make bench ARGS=campaign` plays twenty seeds at each difficulty.
func TestFourBotsWinTheCampaign(t *testing.T) {
	t.Parallel()
	tb := newTable(t, 1, Seats)
	tb.lag = 12
	result := tb.finish(t, tb.playBots)
	if minutes := tb.step / stepRate / 60; result.Seats[0].Outcome != game.Won || minutes < 7 || minutes > 11 {
		t.Errorf("after %d minutes the result is %+v", minutes, result)
	}
	if got := slices.Concat(tb.eventsOf(EventBoss)...); !slices.Equal(got, slices.Repeat([]int32{1, 2, 3, 0}, 3)) {
		t.Errorf("the bosses went through phases %v", got)
	}
	if got := slices.Concat(tb.eventsOf(EventStage)...); !slices.Equal(got, []int32{1, 3, 2, 3, 3, 3}) {
		t.Errorf("the stages were %v", got)
	}
	for seat := range Seats {
		if got := TallyOf(tb.views[tb.step], seat); got.Kills < 100 || got.Blocked == 0 || got.BestChain < chainLinks || got.BossShare < 10 {
			t.Errorf("seat %d's tally is %+v", seat, got)
		}
	}
}

func TestHarderSettingsCostMoreShips(t *testing.T) {
	t.Parallel()
	var losses [3]int
	for i, difficulty := range difficultyNames {
		for seed := range uint64(2) {
			tb := newTable(t, seed, Seats, "part=bosses", "difficulty="+difficulty)
			tb.finish(t, tb.playBots)
			losses[i] += len(tb.eventsOf(EventShipLost))
		}
	}
	if losses[easy] >= losses[normal] || losses[normal] >= losses[hard] {
		t.Errorf("the ships lost were %v", losses)
	}
}

// playMiddling returns the number of stages that a lone middling player clears.
func playMiddling(t fataler, seed uint64, options ...string) int {
	tb := newTable(t, seed, 1, options...)
	tb.bots[0] = newMiddling(seed)
	if tb.finish(t, tb.playBots).Seats[0].Outcome == game.Won {
		return int(tb.number)
	}
	return int(tb.number) - 1
}

func TestAMiddlingPlayerUsuallyClearsTheFirstStage(t *testing.T) {
	t.Parallel()
	const seeds = 8
	cleared := 0
	for seed := range uint64(seeds) {
		cleared += playMiddling(t, seed, "stage=belt")
	}
	if cleared <= seeds/2 {
		t.Errorf("it was cleared %d times in %d", cleared, seeds)
	}
}

func BenchmarkMiddlingPlayer(b *testing.B) {
	for _, difficulty := range difficultyNames {
		b.Run(difficulty, func(b *testing.B) {
			var cleared [len(builtIns)]float64
			for seed := uint64(1); b.Loop(); seed++ {
				for stage := range playMiddling(b, seed, "difficulty="+difficulty) {
					cleared[stage]++
				}
			}
			for stage, count := range cleared {
				b.ReportMetric(count, fmt.Sprint("stage-", stage+1))
			}
		})
	}
}
