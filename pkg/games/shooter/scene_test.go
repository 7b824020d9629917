package shooter

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

func TestTheHUDFollowsAStage(t *testing.T) {
	caption := strings.Repeat("é", maxCaption)
	tb := onStage(t, 2, "theme = 'hollow'\nboss = 'dreadnought'\nboss_health = 20\n[[wave]]\nseconds = 8\ncaption = '"+caption+"'")
	var predictor Predictor
	var scene *Scene
	var phases []int
	var acts []Act
	var captions []string
	var progress, scroll float64
	bursts := map[Burst]int{}
	result := tb.finish(t, func() {
		tb.playBots()
		scene = predictor.Scene(tb.sight(0), 1)
		if b := scene.Boss; b.Health > b.MaxHealth || (b.Kind == KindDreadnought) != (scene.Stage.Act == ActAlarm || scene.Stage.Act == ActBoss) {
			t.Fatalf("boss is %+v", b)
		}
		if scene.Stage.Progress < progress || scene.Stage.Progress > progress+0.01 || scene.Scroll != scroll+1 {
			t.Fatalf("the stage went from %v to %+v, and the scroll from %v to %v", progress, scene.Stage, scroll, scene.Scroll)
		}
		for _, b := range scene.Bursts {
			bursts[Burst{Kind: b.Kind, Of: b.Of}]++
		}
		progress, scroll = scene.Stage.Progress, scene.Scroll
		phases, acts = slices.Compact(append(phases, scene.Boss.Phase)), slices.Compact(append(acts, scene.Stage.Act))
		captions = slices.Compact(append(captions, scene.Stage.Caption))
	})
	if !slices.Equal(phases, []int{0, 1, 2, 3, 0}) || !slices.Equal(acts, []Act{ActIntro, ActWaves, ActAlarm, ActBoss, ActClear}) ||
		!slices.Equal(captions, []string{"", caption, "", planOf(KindDreadnought).hint, ""}) ||
		bursts[Burst{Kind: BurstPhase, Of: KindDreadnought}] != 2 || bursts[Burst{Kind: BurstExplosion, Of: KindDreadnought}] != 1 {
		t.Errorf("phases %v, acts %v, captions %q, bursts %v", phases, acts, captions, bursts)
	}
	if s := scene.Stage; scene.Outcome != game.Won || s.Title != "Test" || s.Theme != ThemeHollow || s.Number != 1 || s.Count != 1 ||
		s.Bonus <= stageBonus || scene.Ships[1].Score != result.Seats[1].Score || scene.Ships[2] != (Ship{}) {
		t.Errorf("at the end %+v", scene)
	}
	a, b := TallyOf(tb.views[tb.step], 0), TallyOf(tb.views[tb.step], 1)
	if sum := a.BossShare + b.BossShare; sum < 99 || sum > 101 || a.BossShare == 0 || b.BossShare == 0 {
		t.Errorf("the tallies are %+v and %+v", a, b)
	}
}

// Each danger that does not come from the right has a sign on the screen first.
func TestDangersAreSignalled(t *testing.T) {
	for _, c := range []struct {
		squad string
		kind  Kind
		steps int
	}{
		{`kind = "drone", from = "left", y = 300`, KindDrone, 60},
		{`kind = "snake", from = "top", loop = 40`, KindSnakeHead, 60},
		{`kind = "rock", from = "top"`, KindRock, 60},
		{`kind = "mine"`, KindMine, 60},
		{`kind = "gunship", y = 300`, KindPellet, 30},
		{`kind = "sniper"`, KindRay, 60},
		{`kind = "emitter"`, KindPillar, 60},
	} {
		tb := quiet(t, 1)
		tb.put(t, c.squad)
		var frames int
		var last Warning
		var first *Sprite
		watch(tb, 400, 0, func(s *Scene) {
			if all := spritesOf(s, c.kind); first == nil && len(all) > 0 {
				first = &all[0]
			}
			if i := slices.IndexFunc(s.Warnings, func(w Warning) bool { return w.Kind == c.kind }); i >= 0 && first == nil {
				frames, last = frames+1, s.Warnings[i]
			}
		})
		if first == nil || frames < 2*c.steps || last.Progress < 0.95 || math.Hypot(last.X-first.X, last.Y-first.Y) > 3 {
			t.Errorf("%s: %d frames of warning, the last %+v, and then %+v", c.squad, frames, last, first)
		}
	}
	for _, squad := range []string{`kind = "dart"`, `kind = "spore"`, `kind = "spike", x = 300, y = 20`} {
		tb := quiet(t, 1)
		id, frames := tb.put(t, squad), 0
		watch(tb, 400, 0, func(s *Scene) {
			if slices.ContainsFunc(s.Sprites, func(s Sprite) bool { return s.ID == id && s.Windup > 0 }) {
				frames++
			}
		})
		if frames < 2*30 {
			t.Errorf("%s: it wound up for %d frames", squad, frames)
		}
	}
}

func TestAShotIsSeenToStopAtTheOwnPod(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	tb.put(t, `kind = "turret", x = 400, y = 72, speed = 0, reload = 60`)
	nearest := float64(Width)
	bursts := watch(tb, 400, 0, func(s *Scene) {
		for _, pellet := range spritesOf(s, KindPellet) {
			nearest = min(nearest, pellet.X-s.Ships[0].Pod.X)
		}
	})
	want := map[Burst]int{{Kind: BurstMuzzle, Of: KindPellet}: 1, {Kind: BurstBlock, Of: KindPellet}: 1}
	if nearest < 8 || nearest > 14 || !maps.Equal(bursts, want) {
		t.Errorf("the pellet came within %v pixels of the pod, with bursts %v", nearest, bursts)
	}
}

func TestThePodAndTheChargeAnswerInTheFrameOfTheKeyPress(t *testing.T) {
	tb := quiet(t, 1)
	tb.lag = 12
	var predictor Predictor
	before := predictor.Scene(tb.sight(0), 1).Ships[0]
	sight := tb.sight(0)
	sight.Pending = append(sight.Pending, InputPod|InputFire)
	scene := predictor.Scene(sight, 0.5)
	if got := scene.Ships[0]; !before.Pod.Docked || got.Pod.Docked || got.Pod.X <= before.Pod.X || got.Charge <= 0 || scene.Bursts[0].Kind != BurstLaunch {
		t.Errorf("the ship went from %+v to %+v, with %+v", before, got, scene.Bursts)
	}
}

func TestTilesKnowTheirOpenSides(t *testing.T) {
	tb := onStage(t, 1, "[[wave]]\nseconds = 9\nfloor = '''\n#+\n##'''")
	tb.idle(introSteps + 300)
	got := new(Predictor).Scene(tb.sight(0), 1).Tiles
	want := []Tile{
		{434, 330, 0, 16, false, SideTop | SideRight | SideLeft}, {434, 350, 0, 17, false, SideLeft},
		{454, 330, 1, 16, true, SideTop | SideRight | SideBottom | SideLeft}, {454, 350, 1, 17, false, SideTop | SideRight},
	}
	if !slices.Equal(got, want) {
		t.Errorf("the tiles are %v", got)
	}
}

// A replay has no pending inputs, and runs on from each view by its fraction.
func TestAFractionAboveOneRunsOn(t *testing.T) {
	tb := quiet(t, 1)
	tb.put(t, `kind = "drone", y = 300`)
	tb.hold(99, InputRight|InputRapid)
	view := tb.views[tb.step-12]
	got := new(Predictor).Scene(game.Sight{View: view, Seat: game.Spectator}, 12.5)
	want := new(Predictor).Scene(game.Sight{View: view, Seat: game.Spectator, Pending: make([]game.Input, 12)}, 0.5)
	if len(got.Sprites) < 3 || !reflect.DeepEqual(got, want) {
		t.Errorf("the scene is\n%+v\nand should be\n%+v", got, want)
	}
}
