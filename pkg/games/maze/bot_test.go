package maze

import (
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

func TestBotsFinishTheirMatches(t *testing.T) {
	for _, skill := range skillNames {
		for _, players := range []int{2, Seats} {
			const matches = 4
			var steps, shots, hits int
			for seed := range uint64(matches) {
				tb := newTable(t, seed, players, game.Options{"skill": skill})
				for !tb.decided() {
					tb.playBots()
					for _, c := range tb.Creatures {
						if c.LoadedAt == tb.Now+reloadSteps {
							shots++
						}
					}
				}
				if tb.alive() > 1 {
					t.Errorf("seed %d: %d of %d %s bots were left at the time limit", seed, tb.alive(), players, skill)
				}
				steps, hits = steps+int(tb.Now), hits+players-tb.alive()
			}
			t.Logf("%d %s bots: %d s a match, %d of %d shots hit", players, skill, steps/matches/StepRate, hits, shots)
		}
	}
}

func TestABotFindsACreatureThatHides(t *testing.T) {
	for seed := range uint64(12) {
		tb := newTable(t, seed, 2, game.Options{"size": "large"})
		for tb.bots[1] = nil; !tb.decided(); {
			tb.playBots()
		}
		if tb.outcome(0) != game.Won {
			t.Errorf("seed %d: it had not found its quarry at the time limit", seed)
		}
	}
}

// skilled shows its bot a view with another skill than the match's.
type skilled struct {
	game.Bot
	skill int32
}

func (s skilled) Play(sight game.Sight) (game.Input, string) {
	record, _ := sight.View.Find(idMatch)
	record.Fields[3] = s.skill
	return s.Bot.Play(sight)
}

func TestHarderBotsWinMore(t *testing.T) {
	for weaker := range int32(len(skills) - 1) {
		const matches = 100
		won := 0
		for seed := range uint64(matches) {
			tb := newTable(t, seed, 2, nil)
			for tb.bots[0], tb.bots[1] = (skilled{tb.bots[0], weaker + 1}), (skilled{tb.bots[1], weaker}); !tb.decided(); {
				tb.playBots()
			}
			if tb.outcome(0) == game.Won {
				won++
			}
		}
		if t.Logf("%s beats %s in %d of %d", skillNames[weaker+1], skillNames[weaker], won, matches); won < matches*55/100 {
			t.Error("that is too few")
		}
	}
}
