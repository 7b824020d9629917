package shooter

import (
	"fmt"
	"testing"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// fired returns each shot of a kind that a seat has fired.
func fired(tb *table, seat int, kind Kind) (shots []thing) {
	seen := map[uint32]bool{}
	for _, view := range tb.views {
		for _, t := range thingsIn(view) {
			if t.kind == kind && t.seat() == seat && !seen[t.id] {
				seen[t.id], shots = true, append(shots, t)
			}
		}
	}
	return shots
}

func boltsFired(tb *table, seat int) int { return len(fired(tb, seat, KindBolt)) }

// dummy puts an unarmed gunship that stands still.
func (tb *table) dummy(t fataler, x, y int) uint32 {
	return tb.put(t, fmt.Sprintf(`kind = "gunship", fire = "none", speed = 0, x = %d, y = %d`, x, y))
}

var dummyHealth = KindGunship.traits().health

func TestRatesOfFire(t *testing.T) {
	tb := quiet(t, Seats)
	for step := range game.Input(600) {
		tb.play(InputRapid, InputFire*(1-step%2), InputFire*(1-min(step%20, 1)), InputFire|InputRapid)
	}
	for seat, want := range []int{60, 100, 30, 1} {
		if got := boltsFired(tb, seat); got != want {
			t.Errorf("seat %d fired %d times in ten seconds, want %d", seat, got, want)
		}
	}
}

func TestNoMixOfButtonsFiresFasterThanTapping(t *testing.T) {
	tb, d := quiet(t, 1), dice(1)
	for range 3000 {
		tb.play(game.Input(d.between(0, 3)) * InputFire)
	}
	shots := fired(tb, 0, KindBolt)
	for i := 1; i < len(shots); i++ {
		if gap := shots[i].path.start - shots[i-1].path.start; gap < uint32(tb.rules.tapReload) {
			t.Fatalf("shot %d came %d steps after the last", i, gap)
		}
	}
	if len(shots) < 300 {
		t.Errorf("only %d shots were fired", len(shots))
	}
}

func TestTheBeamGrowsWithItsChargeAndPierces(t *testing.T) {
	for steps, want := range map[int]int32{27: 0, 28: 22, 56: 56, 84: 120, 300: 120} {
		tb := quiet(t, 1)
		near, far := tb.dummy(t, 300, lane), tb.dummy(t, 500, lane)
		for _, id := range []uint32{near, far} {
			e, _ := tb.entity(id)
			tb.healths.Get(e).points = 1000
		}
		tb.idle(longNotice)
		tb.hold(steps, InputFire)
		tb.idle(90)
		// The press itself fires a bolt, which stops at the first.
		if a, b := 1000-tb.health(near), 1000-tb.health(far); a != want+touchDamage || b != want {
			t.Errorf("a charge of %d steps did %d and %d damage, want %d", steps, a, b, want)
		}
	}
}

func TestEachWeaponHasItsStrength(t *testing.T) {
	hurts := func(weapon Weapon, power int32, stage string, x, y int) int32 {
		tb := onStage(t, 1, "[[wave]]\nseconds = 99\n"+stage)
		tb.pilots[0].fit(weapon, power)
		tb.idle(introSteps + 300)
		tb.put(t, `kind = "snake", length = 1, sway = 0, speed = 0, x = 250, y = 300`)
		if stage == "" {
			tb.dummy(t, 200, lane)
		}
		target := tb.dummy(t, x, y)
		tb.idle(longNotice)
		tb.play(InputFire)
		tb.idle(80)
		return dummyHealth - tb.health(target)
	}
	const wall = "ceiling = '''\n#\n#\n#\n#\n#\n#'''"
	for weapon := WeaponCannon; weapon <= WeaponWave; weapon++ {
		for owner, c := range map[Weapon]struct {
			stage string
			x, y  int
		}{WeaponSpread: {"# open space", 500, lane + 75}, WeaponLaser: {"", 400, lane}, WeaponWave: {wall, 500, lane}} {
			if got := hurts(weapon, MaxPower, c.stage, c.x, c.y); (got > 0) != (weapon == owner) {
				t.Errorf("weapon %d did %d damage where only weapon %d should reach", weapon, got, owner)
			}
		}
		last := hurts(WeaponCannon, 0, "# open space", 130, lane)
		for power := int32(1); power <= MaxPower && weapon != WeaponCannon; power++ {
			got := hurts(weapon, power, "# open space", 130, lane)
			if got <= last {
				t.Errorf("weapon %d does %d at power %d, and %d before", weapon, got, power, last)
			}
			last = got
		}
	}
}

func TestMissilesFindTheirTargetAndThenAnother(t *testing.T) {
	tb := quiet(t, 1)
	tb.pilots[0].missiles = 1
	if tb.hold(200, InputRapid); len(fired(tb, 0, KindMissile)) > 0 {
		t.Error("a missile was fired at nothing")
	}
	tb.put(t, `kind = "weaver", y = 280, sway = 60`)
	if tb.hold(250, InputRapid); tb.pilots[0].kills != 1 {
		t.Error("a weaver far from the line of fire got away")
	}

	tb.idle(300)
	first, second := tb.dummy(t, 400, 200), tb.dummy(t, 500, 320)
	for tb.count(KindMissile) == 0 {
		tb.play(InputRapid)
	}
	e, _ := tb.entity(first)
	tb.destroy(e)
	tb.pilots[0].missiles = 0
	if tb.idle(200); tb.health(second) != dummyHealth-shotDamage(KindMissile, 0) {
		t.Errorf("the second target has %d health", tb.health(second))
	}
}

// podOffset returns where seat 0's pod is, from its ship.
func podOffset(tb *table) fixed.Vec {
	p := &tb.pilots[0]
	return p.podAt(&tb.rules, tb.step).Sub(p.at(&tb.rules, tb.step))
}

func TestThePodLaunchesReturnsAndChangesEnds(t *testing.T) {
	tb := quiet(t, 1)
	for _, c := range []struct {
		what   string
		input  game.Input
		steps  int
		dx, dy int32
	}{
		{"at first", 0, 1, 24, 0},
		{"after a launch", InputPod, 1, 244, 0},
		{"left where it is", InputDown, 10, 244, -30},
		{"after a recall", InputPod, 1, 24, 0},
		{"after a long press", InputPod, 20, -24, 0},
		{"launched backward", InputPod, 1, -48, 0},
		{"after another long press", InputPod, 20, 24, 0},
		{"launched again", InputPod, 1, 244, 0},
		{"passed", InputRight, 100, -56, 0},
		{"recalled from behind", InputPod, 1, -24, 0},
	} {
		before := podOffset(tb)
		for step := range c.steps + 60 {
			if tb.play(c.input * game.Input(1-min(step/c.steps, 1))); podOffset(tb).Sub(before).Len() > fixed.Int(15) {
				t.Errorf("%s: the pod jumped", c.what)
			}
			before = podOffset(tb)
		}
		if before != pixel(c.dx, c.dy) {
			t.Fatalf("%s: the pod is at %v, want %d,%d", c.what, pointOf(before), c.dx, c.dy)
		}
	}
	target := tb.dummy(t, 100, lane+30)
	if tb.hold(200, InputRapid); tb.health(target) == dummyHealth {
		t.Error("a pod that is docked behind does not fire backward")
	}
}

func TestThePodBlocksSmallShotsAndGrinds(t *testing.T) {
	for fire, blocks := range map[string]bool{"aimed": true, "needles": true, "ray": false, "ring": false} {
		tb := quiet(t, 1)
		tb.put(t, `kind = "turret", speed = 0, x = 300, y = 72, reload = 2, fire = "`+fire+`"`)
		tb.idle(500)
		if got := TallyOf(tb.views[tb.step], 0); (got.Blocked > 0) != blocks || (got.Losses == 0) != blocks {
			t.Errorf("%s: %+v", fire, got)
		}
	}
	tb := quiet(t, 1)
	target := tb.dummy(t, entryX+244, lane)
	tb.play(InputPod)
	if tb.idle(longNotice + 120); tb.health(target) != 0 || tb.pilots[0].kills != 1 {
		t.Errorf("the pod left an enemy with %d health", tb.health(target))
	}
}

func TestEachPlayerTakesEachPickupOnce(t *testing.T) {
	take := func(tb *table, cargo string) {
		tb.put(t, `kind = "carrier", x = 300, y = 72, sway = 0, cargo = "`+cargo+`"`)
		tb.hold(350, InputRapid)
	}
	tb := quiet(t, 2)
	for _, cargo := range []string{"spread", "laser", "missiles", "speed", "life"} {
		take(tb, cargo)
	}
	if p := tb.pilots[0]; p.weapon != WeaponLaser || p.power != 2 || p.missiles != 1 || p.speed != 1 || p.lives != 4 {
		t.Errorf("the taker is %+v", p)
	}
	if p := tb.pilots[1]; p.outfit != (outfit{}) || p.lives != 3 || p.score != 0 {
		t.Errorf("the other player is %+v", p)
	}
	tb.hold(20, InputRight, InputRight)
	if fast, slow := tb.pilots[0].at(&tb.rules, tb.step).X, tb.pilots[1].at(&tb.rules, tb.step).X; fast-slow != fixed.Int(10) {
		t.Errorf("the faster ship gained %v pixels", (fast - slow).Float())
	}

	tb = quiet(t, 2)
	tb.hold(24, 0, InputUp)
	if take(tb, "wave"); tb.pilots[0].power != 1 || tb.pilots[1].power != 1 {
		t.Errorf("two ships in one place have powers %d and %d", tb.pilots[0].power, tb.pilots[1].power)
	}
	if take(tb, "shield"); tb.pilots[0].shieldUntil <= tb.step {
		t.Error("the shield does not protect")
	}
	tb.withdraw(1)
	tb.pilots[1].lives = 0
	if take(tb, "life"); tb.pilots[0].lives != 3 || tb.pilots[1].lives != 1 || !tb.pilots[1].onField(tb.step) {
		t.Errorf("the fallen player was not brought back: %+v", tb.pilots[1])
	}
}

func TestDeathTakesUpgradesAndLeavesOneCapsule(t *testing.T) {
	tb := quiet(t, 2)
	p := &tb.pilots[0]
	p.fit(WeaponWave, MaxPower)
	p.missiles, p.speed = MaxMissiles, MaxSpeed
	tb.put(t, `kind = "drone", from = "left", y = 72`)
	if tb.idle(200); p.losses != 1 || p.outfit != (outfit{}) {
		t.Fatalf("the pilot is %+v", *p)
	}
	tb.hold(36, InputDown, InputDown)
	tb.hold(24, 0, InputUp)
	if tb.idle(200); p.weapon != WeaponWave || p.power != 1 || tb.pilots[1].power != 0 {
		t.Errorf("after the capsule passed, the powers are %d and %d", p.power, tb.pilots[1].power)
	}
}

func TestAChainMultipliesTheScoreUntilItBreaks(t *testing.T) {
	tb := quiet(t, 1)
	kill := func(count int) int32 {
		before := tb.pilots[0].score
		for range count {
			tb.put(t, `kind = "drone", y = 72`)
			tb.hold(20, InputRapid)
		}
		tb.hold(400, InputRapid)
		return tb.pilots[0].score - before
	}
	if long, short := kill(20), kill(2); long != 50*(8+2*8+3*4) || short != 50*2 {
		t.Errorf("twenty kills earned %d, and then two %d", long, short)
	}
	if got := TallyOf(tb.views[tb.step], 0); got != (Tally{Kills: 22, BestChain: 20}) {
		t.Errorf("the tally is %+v", got)
	}
}

func TestALonePlayerEarnsLives(t *testing.T) {
	for players, want := range map[int][]int32{1: {3, 4, 4, 5, 6}, 2: {3, 3, 3, 3, 3}} {
		tb := quiet(t, players)
		for i, score := range []int32{7999, 8000, 23999, 24000, 48000} {
			tb.pilots[0].score = score
			if tb.idle(2); tb.pilots[0].lives != want[i] {
				t.Errorf("%d players: %d lives at %d points", players, tb.pilots[0].lives, score)
			}
		}
	}
}
