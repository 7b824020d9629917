package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/scripts/internal/rig"
)

// auditor plays as a bot, and checks that each view follows from the one before:
// every danger is exactly where that one foretold, and no progress is lost.
type auditor struct {
	game.Bot

	mu      sync.Mutex // guards the rest
	last    game.View
	boss    shooter.Boss
	score   int64
	checked int
	fault   error
}

func (a *auditor) Play(sight game.Sight) (game.Input, string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if view := sight.View; view.Step != a.last.Step {
		const notice = 30
		scene := new(shooter.Predictor).Scene(game.Sight{View: view, Seat: sight.Seat}, 1)
		if view.Step < a.last.Step || scene.Ships[sight.Seat].Score < a.score || a.boss.Health > 0 && scene.Boss.Health > a.boss.Health {
			a.fault = fmt.Errorf("step %d has lost progress that step %d had", view.Step, a.last.Step)
		}
		for i := 0; i < view.Len() && a.last.Len() > 0 && view.Step <= a.last.Step+notice; i++ {
			kind, x, y, there := shooter.ThingAt(view, view.At(i).ID, view.Step)
			if !there || !kind.Class().Hurts() {
				continue
			}
			a.checked++
			if _, oldX, oldY, known := shooter.ThingAt(&a.last, view.At(i).ID, view.Step); !known || x != oldX || y != oldY {
				a.fault = fmt.Errorf("at step %d a %s is at %v,%v, and was foretold at %v,%v", view.Step, kind, x, y, oldX, oldY)
			}
		}
		a.last.CopyFrom(view)
		a.boss, a.score = scene.Boss, scene.Ships[sight.Seat].Score
	}
	return a.Bot.Play(sight)
}

// wounded reports whether the boss has lost some of its health, and lives.
func (a *auditor) wounded(percent int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.boss.Health > 0 && 100*a.boss.Health <= (100-percent)*a.boss.MaxHealth
}

// The stage's file is deleted as the match begins, and the player never had it.
func TestARoomKilledDuringEachBossFightPlaysOn(t *testing.T) {
	t.Parallel()
	for _, boss := range []string{"dreadnought", "wyrm", "warden"} {
		t.Run(boss, func(t *testing.T) {
			t.Parallel()
			hub, ctx := rig.NewHub(t, rig.HubOptions{}), t.Context()
			file := filepath.Join(hub.DataDir, "stages", "duel.toml")
			hub.Start()
			rig.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
			rig.Check(t, os.WriteFile(file, fmt.Appendf(nil, "title = 'Duel'\nboss = %q\nboss_health = 40", boss), 0o600))
			person, err := player.Dial(ctx, hub.Addr, player.HubOptions{Name: "Ada"})
			rig.Check(t, err)
			defer person.Close()
			audit := &auditor{Bot: shooter.Game{}.NewBot(1)}
			options := game.Options{"stage": "duel.toml", "part": "bosses", "difficulty": "easy"}
			seat, err := person.Create(ctx, "Duel", "shooter", options, player.RoomOptions{Bot: audit})
			rig.Check(t, err)
			rig.Check(t, seat.Start(ctx))
			room := hub.WaitPlaying(1)[0]
			rig.Check(t, os.Remove(file))

			for _, percent := range []int{1, 34} {
				rig.Eventually(t, "the boss to be hurt", func() bool { return audit.wounded(percent) })
				hub.Strike(room, syscall.SIGKILL)
				room = hub.WaitReplaced(room)
			}
			rig.Eventually(t, "the result", func() bool { return seat.State().Result != nil })
			result, rewinds := seat.State().Result, seat.Stats().Rewinds
			audit.mu.Lock()
			defer audit.mu.Unlock()
			if audit.fault != nil || audit.checked < 100 || rewinds != 0 || result.Seats[0].Outcome != game.Won || result.Seats[0].Score < audit.score {
				t.Errorf("after %d checks and %d rewinds the result is %+v: %v", audit.checked, rewinds, result, audit.fault)
			}
		})
	}
}
