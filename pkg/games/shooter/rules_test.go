package shooter

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

func TestAShipThatDoesNotMoveLoses(t *testing.T) {
	for seed := range uint64(4) {
		for _, input := range []game.Input{0, InputRapid} {
			players := int(seed%Seats) + 1
			tb := newTable(t, seed, players)
			result := tb.finish(t, func() { tb.play(input, input, input, input) })
			for seat, got := range result.Seats {
				if want := map[bool]game.Outcome{true: game.Lost}[seat < players]; got.Outcome != want {
					t.Errorf("seed %d, input %d: seat %d %v, want %v", seed, input, seat, got.Outcome, want)
				}
			}
		}
	}
}

func TestThreeLivesEachWithAShield(t *testing.T) {
	tb := quiet(t, 1)
	result := tb.finish(t, func() {
		if tb.pilots[0].score = 0; tb.step%5 == 0 { // A score would earn more lives.
			tb.put(t, `kind = "drone", from = "left", x = 20, y = 72`)
		}
		tb.play()
	})
	losses := tb.eventsOf(EventShipLost)
	if len(losses) != 3 || result.Seats[0].Outcome != game.Lost {
		t.Fatalf("losses %v, result %v", losses, result)
	}
	for i, loss := range losses {
		if loss[3] != int32(2-i) || i > 0 && loss[1]-losses[i-1][1] != respawnSteps+entrySteps {
			t.Errorf("losses are %v", losses)
		}
	}
}

func TestShipsStayInBoundsAndOppositesCancel(t *testing.T) {
	tb := quiet(t, 3)
	for range 400 {
		tb.play(InputUp|InputLeft, InputDown|InputRight, ^game.Input(0))
	}
	for seat, want := range [][2]int{{16, 12}, {Width - 24, Height - 12}, {64, 216}} {
		if x, y, _ := ShipAt(tb.sight(seat), seat); [2]int{x, y} != want {
			t.Errorf("seat %d is at %d,%d, want %v", seat, x, y, want)
		}
	}
}

func TestPlayersComeAndGo(t *testing.T) {
	tb := quiet(t, 1)
	flying := func(seat int) bool {
		_, _, onField := ShipAt(game.Sight{View: tb.views[tb.step]}, seat)
		return onField
	}
	tb.pilots[0].score = 70
	tb.put(t, `kind = "drone", x = 120, y = 72`)
	tb.idle(1)
	tb.SetPresence(0, game.Absent, ignore)
	clock := tb.clock
	if tb.idle(600); flying(0) || tb.ended() || tb.clock != clock {
		t.Fatal("an absent player's ship must leave, and the stage wait")
	}

	tb.SetPresence(0, game.Present, ignore)
	tb.SetPresence(2, game.Present, ignore)
	tb.idle(notice)
	if p := tb.pilots; !flying(0) || !flying(2) || p[0].lives != 3 || p[0].score != 70 || p[2].lives != 3 || p[2].shieldUntil <= tb.step {
		t.Fatalf("after a return and a join: %+v", p)
	}

	tb.SetPresence(0, game.Vacant, ignore)
	tb.idle(1)
	if _, listed := tb.views[tb.step].Find(idPilots); listed {
		t.Error("a player who left is still in the view")
	}
	tb.SetPresence(0, game.Present, ignore)
	if tb.pilots[0].score != 0 {
		t.Error("a new player has the last one's score")
	}
	tb.SetPresence(0, game.Vacant, ignore)
	tb.SetPresence(2, game.Vacant, ignore)
	if tb.idle(outroSteps + 1); !tb.ended() {
		t.Error("a match with no players goes on")
	}
}

func TestJoiningIsNoWayToRefillLives(t *testing.T) {
	tb := quiet(t, 2)
	tb.pilots[0].lives, tb.pilots[1].lives = 2, 1
	tb.SetPresence(1, game.Vacant, ignore)
	tb.SetPresence(1, game.Present, ignore)
	if p := tb.pilots[1]; p.lives != 2 || p.weapon != WeaponSpread || p.pod.side != ahead {
		t.Errorf("the newcomer is %+v", p)
	}
}

func TestEnemiesScaleWithDifficultyAndPlayers(t *testing.T) {
	measure := func(players int, difficulty string) (m [3]int32) {
		tb := quiet(t, players, "difficulty="+difficulty)
		m[0] = tb.health(tb.put(t, `kind = "gunship", y = 20, speed = 15, fire = "ring", reload = 1`))
		for seat := range players {
			tb.pilots[seat].shieldUntil = game.MaxSteps
		}
		tb.idle(900)
		m[1] = int32(tb.issued[rangeHazards])
		for _, shot := range thingsIn(tb.views[tb.step]) {
			m[2] = max(m[2], abs(shot.path.vx))
		}
		return m
	}
	easy, normal, hard, four := measure(1, "easy"), measure(1, "normal"), measure(1, "hard"), measure(4, "normal")
	for i, what := range []string{"health", "number of shots", "speed of shots"} {
		if easy[i] >= normal[i] || normal[i] >= hard[i] || i < 2 && four[i] <= normal[i] {
			t.Errorf("the %s is %d, %d and %d for one player, and %d for four", what, easy[i], normal[i], hard[i], four[i])
		}
	}
	tb := quiet(t, 2)
	tb.put(t, `kind = "dart", difficulty = "hard"`)
	tb.put(t, `kind = "dart", players = 3`)
	if tb.put(t, `kind = "dart", difficulty = "normal", players = 2`); tb.count(KindDart) != 1 {
		t.Errorf("%d darts came", tb.count(KindDart))
	}
	for players, want := range map[int]int{1: 6, 2: 9, 3: 12, 4: 15} {
		tb := onStage(t, players, "[[wave]]\nseconds = 9\nsquad = [{kind = 'drone', count = 6, y = 20}]")
		if tb.idle(introSteps + 100); tb.count(KindDrone) != want {
			t.Errorf("%d drones came for %d players", tb.count(KindDrone), players)
		}
	}
}

func TestBadSetupsAndCommandsAreRefused(t *testing.T) {
	seats := make([]game.Presence, Seats)
	for want, setup := range map[string]game.Setup{
		"from 0 to 4000":            {Options: game.Options{"swarm": "4001"}, Seats: seats},
		"no option":                 {Options: game.Options{"swam": "1"}, Seats: seats},
		"one of easy, normal, hard": {Options: game.Options{"difficulty": "insane"}, Seats: seats},
		"one of campaign, belt":     {Options: game.Options{"stage": "mine.toml"}, Seats: seats},
		"a.toml:1: a stage needs":   {Options: game.Options{"stage": "a.toml"}, Files: map[string][]byte{"stage": nil}, Seats: seats},
		"has 4 seats":               {Seats: seats[:2]},
	} {
		if _, err := (Game{}).Start(setup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
	if quiet(t, 1).Command(0, "win", ignore) == nil {
		t.Error("a command was accepted")
	}
}

func TestTheBroadPhaseFindsWhatTestingEveryPairWould(t *testing.T) {
	boxes := rapid.Custom(func(t *rapid.T) box {
		within := func(low, high int32) fixed.Num {
			return fixed.Int(rapid.Int32Range(low, high).Draw(t, "whole")) + fixed.Num(rapid.Uint16().Draw(t, "part"))
		}
		return box{fixed.Vec{X: within(-80, Width+80), Y: within(-80, Height+80)}, fixed.Vec{X: within(0, 70), Y: within(0, 70)}}
	})
	var g grid
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(boxes, 20, 40).Draw(t, "boxes")
		g.reset()
		for i, b := range all {
			g.insert(ecs.Entity(i), b)
		}
		for _, query := range all {
			var want []ecs.Entity
			for i, b := range all {
				if b.overlaps(query) {
					want = append(want, ecs.Entity(i))
				}
			}
			if got := slices.Sorted(slices.Values(g.overlapping(query))); !slices.Equal(got, want) {
				t.Fatalf("found %v, want %v", got, want)
			}
		}
	})
}
