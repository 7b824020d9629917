package shooter

import (
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// inRow returns a stage whose terrain is one line, at the height of seat 0.
func inRow(line string) string {
	return "[[wave]]\nseconds = 99\nceiling = '''\n.\n.\n.\n" + line + "'''"
}

func TestTerrainKillsUnlessItIsBroken(t *testing.T) {
	for _, c := range []struct {
		stage string
		input game.Input
		dies  bool
	}{
		{inRow("#"), InputRapid, true},
		{"[[wave]]\nseconds = 99\nceiling = '''\n#\n#\n#\n.\n#'''", 0, false},
		{inRow("+++"), InputPod, true}, // The pod is brought round, out of the way.
		{inRow("+++"), InputPod | InputRapid, false},
		{inRow("+++"), 0, false}, // The pod drills.
	} {
		tb := onStage(t, 1, c.stage)
		tb.hold(1000, c.input)
		losses := tb.eventsOf(EventShipLost)
		if len(losses) > 0 != c.dies || c.dies && losses[0][2] < idTerrain {
			t.Errorf("%q, input %b: losses %v", c.stage, c.input, losses)
		}
	}
}

func TestAShipEntersClearOfTerrain(t *testing.T) {
	tb := onStage(t, 1, "[[wave]]\nceiling = '''\n"+strings.Repeat(strings.Repeat("#", 90)+"\n", 9)+"'''")
	if tb.idle(1800); tb.pilots[0].losses != 1 || tb.pilots[0].y < 9*TileSize {
		t.Errorf("the pilot is %+v", tb.pilots[0])
	}
}

func TestSolidTerrainIsCover(t *testing.T) {
	tb := onStage(t, 1, inRow("#...T"))
	tb.hold(introSteps+600, InputPod|InputRapid)
	var shots int
	for _, view := range tb.views {
		for _, shot := range thingsIn(view) {
			if shot.kind == KindPellet && shot.path.start == view.Step {
				if shots++; shot.until-shot.path.start > 60 {
					t.Fatalf("a pellet is sent as %+v", shot)
				}
			}
		}
	}
	if p := tb.pilots[0]; shots == 0 || p.losses > 0 || p.kills > 0 {
		t.Errorf("after %d shots the pilot is %+v", shots, p)
	}
}

func TestASnakeFollowsItsHeadAndDiesWithIt(t *testing.T) {
	tb := quiet(t, 1)
	head := tb.put(t, `kind = "snake", y = 200, loop = 50, length = 6`)
	tb.idle(200)
	parts := thingsIn(tb.views[tb.step])
	for i := 1; i < len(parts); i++ {
		lead, segment := parts[i-1].path, parts[i].path
		if delay := segment.start - lead.start; delay == 0 || segment.at(tb.step) != lead.at(tb.step-delay) {
			t.Errorf("segment %d is not on the trail", i)
		}
	}
	e, _ := tb.entity(head + 3)
	if tb.kill(e, 0); len(parts) != 7 || len(tb.hazards()) != 6 {
		t.Fatalf("%d of %d parts outlived a segment", len(tb.hazards()), len(parts))
	}
	e, _ = tb.entity(head)
	if tb.kill(e, 0); len(tb.hazards()) != 0 || tb.pilots[0].kills != 7 {
		t.Errorf("%d parts outlived the head", len(tb.hazards()))
	}
}

func TestAnEnemyIsSeenBeforeItCanBeShot(t *testing.T) {
	tb := quiet(t, 1)
	tb.pilots[0].fit(WeaponLaser, 1)
	tb.put(t, `kind = "drone", y = 72, speed = 30`)
	last := float64(Width)
	watch(tb, 300, InputRapid, func(s *Scene) {
		for _, drone := range spritesOf(s, KindDrone) {
			last = drone.X
		}
	})
	if frontier := float64(tb.rules.frontier); tb.pilots[0].kills != 1 || last > frontier+1 || last < frontier-10 {
		t.Errorf("it was last seen at %v", last)
	}
}

func TestABoulderBreaksIntoFallingShards(t *testing.T) {
	tb := quiet(t, 1)
	tb.put(t, `kind = "boulder", y = 72`)
	for tb.count(KindBoulder) > 0 {
		tb.play(InputRapid)
	}
	shards := slices.DeleteFunc(thingsIn(tb.views[tb.step]), func(t thing) bool { return t.kind != KindShard })
	for _, shard := range shards {
		if shard.path.curve != ballistic || shard.path.bend <= 0 || shard.path.start != tb.step+notice {
			t.Errorf("a shard is %+v at step %d", shard, tb.step)
		}
	}
	if len(shards) < 3 {
		t.Errorf("there are %d shards", len(shards))
	}
}

func TestASporeBurstsUnlessItIsPopped(t *testing.T) {
	for input, want := range map[game.Input]int{0: 8, InputRapid: 0} {
		tb := quiet(t, 1)
		tb.put(t, `kind = "spore", y = 72, sway = 0`)
		if tb.hold(longNotice+275, input); tb.count(KindSpore) != 0 || tb.count(KindOrb) != want {
			t.Errorf("input %b: %d spores and %d orbs", input, tb.count(KindSpore), tb.count(KindOrb))
		}
	}
}

func TestAGateOpensAndGoesOutWithItsEmitter(t *testing.T) {
	tb := quiet(t, Seats, "difficulty=hard")
	id := tb.put(t, `kind = "emitter", x = 500, y = 350, speed = 0, reload = 0.2`)
	lit := func() bool {
		return slices.ContainsFunc(thingsIn(viewOf(tb.match)), func(t thing) bool { return t.kind == KindPillar && t.onField(tb.step) })
	}
	tb.idle(longNotice + 70)
	var steps int
	for range 5 * (lightSteps + darkSteps) {
		if tb.play(); lit() {
			steps++
		}
	}
	e, _ := tb.entity(id)
	wasLit := lit()
	if tb.kill(e, 0); steps != 5*lightSteps || !wasLit || lit() {
		t.Errorf("the gate was lit for %d steps, %v at the end, and %v after it", steps, wasLit, lit())
	}
}

// atBoss returns a match whose boss has arrived, and whose ships cannot be hurt.
func atBoss(t fataler, players int, boss Kind) (*table, *boss) {
	tb := onStage(t, players, "boss = '"+boss.String()+"'")
	for seat := range players {
		tb.pilots[seat].shieldUntil = game.MaxSteps
	}
	tb.idle(introSteps + alarmSteps + 250)
	for _, b := range tb.bosses.All() {
		return tb, b
	}
	t.Fatalf("the %s did not come", boss)
	return nil, nil
}

func TestOnlyAnOpenCoreHurtsABoss(t *testing.T) {
	for _, plan := range bossPlans {
		tb, b := atBoss(t, 1, plan.kind)
		ship, _ := tb.ship(0)
		for _, l := range slices.Clone(tb.hazards()) {
			if kind := tb.kindOf(l.entity); kind.Class() == ClassEnemy && kind != KindCore {
				tb.hurt(l.entity, ship)
			}
		}
		core, _ := tb.entity(b.core)
		tb.marks.Set(core, marks{markShut})
		if tb.hurt(core, ship); b.health != bossHealth {
			t.Errorf("the %s was hurt through its armour", plan.kind)
		}
		tb.marks.Set(core, marks{})
		tb.hurt(core, ship)
		alone := bossHealth - b.health
		tb.SetPresence(1, game.Present, ignore)
		if tb.hurt(core, ship); alone == 0 || bossHealth-b.health-alone >= alone {
			t.Errorf("a hit on the %s took %d, and %d after a player joined", plan.kind, alone, bossHealth-b.health-alone)
		}
	}
}

// Whenever the phase changes, no part may jump where a player can see it, and
// the core must be open to fire for a fair share of every phase.
func TestBossesMoveSmoothlyAndShowTheirCores(t *testing.T) {
	for _, plan := range bossPlans {
		for _, phaseSteps := range []int{130, 777, 2400} {
			tb, b := atBoss(t, 1, plan.kind)
			tb.forgets = true
			for phase := range int32(bossPhases) {
				b.health = bossHealth - phase*bossHealth/bossPhases
				exposed, fired := 0, tb.issued[rangeHazards]
				for range phaseSteps {
					tb.play()
					checkForeseen(t, tb)
					for e, s := range tb.sprites.All() {
						p := tb.positions.Get(e)
						if s.kind >= KindCore && tb.bodies.Get(e).start <= tb.step && (inField(p.Vec) || inField(p.before)) && p.Sub(p.before).Len().Floor() > 6 {
							t.Fatalf("step %d: the %s's %s jumped from %v to %v", tb.step, plan.kind, s.kind, pointOf(p.before), pointOf(p.Vec))
						}
						if s.kind == KindCore && inField(p.Vec) && tb.marked(e) == 0 {
							exposed++
						}
					}
				}
				if phaseSteps > 2000 && (exposed < phaseSteps/2 || tb.issued[rangeHazards]-fired < 60 || b.routine != phase+1) {
					t.Errorf("the %s's phase %d had an open core for %d steps, and %d shots", plan.kind, b.routine, exposed, tb.issued[rangeHazards]-fired)
				}
			}
		}
	}
}

func TestClearingAStageBringsBackTheFallen(t *testing.T) {
	tb := newTable(t, 1, 2, "part=bosses", "difficulty=easy")
	tb.withdraw(1)
	tb.pilots[1].lives = 0
	for tb.forgets = true; tb.number == 1 && !tb.ended(); {
		tb.playBots()
	}
	if tb.playBots(); tb.pilots[1].lives != 5 || !tb.pilots[1].onField(tb.step) || tb.pilots[1].score < stageBonus {
		t.Errorf("the fallen player is %+v", tb.pilots[1])
	}
	if got := tb.events[len(tb.events)-1]; got.Kind != EventStage || got.Text != "The Hollow" || !slices.Equal(got.Args, []int32{2, 3}) {
		t.Errorf("the last event is %+v", got)
	}
}

func TestAStageWithNoBossIsWonWhenItsFieldIsEmpty(t *testing.T) {
	tb := onStage(t, 1, "[[wave]]\nseconds = 1\nsquad = [{kind = 'drone', y = 300}]")
	if got := tb.finish(t, func() { tb.play() }).Seats[0]; got.Outcome != game.Won || got.Score != stageBonus+3*lifeBonus ||
		tb.step < introSteps+longNotice+Width*2/5+clearedSteps+outroSteps {
		t.Errorf("the match ended %+v at step %d", got, tb.step)
	}
}

func TestAFloodOfShotsIsBounded(t *testing.T) {
	squad := `{kind = "turret", count = 100, every = 0, speed = 0, x = 320, fire = "bloom", reload = 0.2},`
	tb := onStage(t, 1, "[[wave]]\nseconds = 99\nsquad = ["+strings.Repeat(squad, 5)+"]")
	tb.forgets = true
	if tb.hold(introSteps+150, InputRapid); len(tb.roster) > maxStageThings+10 || len(tb.roster) < maxStageThings-100 {
		t.Errorf("there are %d things", len(tb.roster))
	}
}
