package shooter

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/game"
)

// Clients and replays of other releases depend on these numbers.
func TestPathsKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct {
		path path
		x, y float64
	}{
		{path{start: 100, x: 600, y: 50, vx: -35, vy: 4}, 534.375, 57.5},
		{path{curve: sine, start: 100, x: 600, y: 50, vx: -32, bend: 40}, 540, 90},
		{path{curve: sine, start: 100, x: 600, y: 50, bend: 40, period: 40}, 600, 10},
		{path{curve: ballistic, start: 100, x: 600, y: 300, vy: -64, bend: 64}, 600, 292.5},
		{path{curve: sine, start: 100, x: 600, y: 50, bend: 40, phase: 60}, 600, 10},
		{path{curve: orbit, start: 100, x: 600, y: 50, vx: -16, bend: 40}, 570, 90},
		{path{curve: orbit, start: 100, x: 600, y: 50, bend: 40, period: -80, phase: 10}, 560, 50},
		{path{curve: orbit, start: 100, x: 600, y: 50, bend: 40, period: -120}, 600, 10},
	} {
		if got := pointOf(c.path.at(130)); got != (point{c.x, c.y}) {
			t.Errorf("%+v is at %v, want %v,%v", c.path, got, c.x, c.y)
		}
	}
}

// Replays depend on these too. A new kind adds a line, and no line ever changes.
func TestKindsKeepTheirMeaning(t *testing.T) {
	var got strings.Builder
	for _, kind := range Kinds() {
		fmt.Fprintln(&got, int(kind), kind, kind.Class(), kind.Size(), kind.Hitbox())
	}
	if want, err := os.ReadFile("testdata/kinds.txt"); err != nil || got.String() != string(want) {
		t.Errorf("the kinds are\n%s(%v)", &got, err)
	}
}

// A replay from a later release has records and fields that this one lacks.
func TestAViewOfALaterReleaseIsDrawn(t *testing.T) {
	tb := newTable(t, 1, 2, "stage=hollow")
	tb.skipTo(1000)
	for range 600 {
		tb.playBots()
	}
	view, later := tb.views[600], &game.View{Step: 600}
	for i := range view.Len() {
		record := view.At(i)
		fields := slices.Clone(record.Fields)
		if record.ID >= idPickups && len(fields) == thingFields {
			fields = append(fields, make([]int32, turnFields)...)
		}
		later.Add(record.ID, record.Until, append(fields, 7, 8)...)
	}
	later.Add(idPickups-1, 0, make([]int32, thingFields)...)
	later.Add(idEnd, 0, make([]int32, thingFields)...)
	want, got := new(Predictor).Scene(game.Sight{View: view}, 1), new(Predictor).Scene(game.Sight{View: later}, 1)
	if len(want.Tiles) == 0 || len(want.Sprites) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the scene is\n%+v\nand should be\n%+v", got, want)
	}
}

func TestNothingIsRemovedWhileItCouldStillBeSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(low, high int32) int32 { return rapid.Int32Range(low, high).Draw(t, "value") }
		p := path{
			curve: curve(draw(0, 3)), start: 50, x: draw(-50, Width+50), y: draw(-50, Height+50),
			vx: draw(-90, 90), vy: draw(-90, 90), bend: draw(-60, 60),
		}
		size := KindGunship.Size()
		field := box{halfOf(Size{Width, Height}), halfOf(Size{Width, Height})}
		seen := func(step uint32) bool { return field.overlaps(box{p.at(step), halfOf(size)}) }
		exit := p.exit(size)
		for step := exit; step < p.start+maxFlight; step++ {
			if seen(step) {
				t.Fatalf("%+v is removed at step %d, and is in the field at %d", p, exit, step)
			}
		}
		if p.curve == straight && seen(p.start) && !seen(exit-1) {
			t.Fatalf("%+v lingers until step %d", p, exit)
		}
	})
}

func TestRecordsChangeOnlyWithTheButtons(t *testing.T) {
	tb := newTable(t, 1, 1, "swarm=100")
	tb.pilots[0].shieldUntil = game.MaxSteps
	for range 900 {
		tb.play(InputUp | InputRight | InputRapid) // Into a corner, where it hits nothing.
	}
	for step := 301; step <= 900; step++ {
		before, after := tb.views[step-1], tb.views[step]
		for i := range before.Len() {
			old := before.At(i)
			now, kept := after.Find(old.ID)
			if old.ID == idPilots { // Its score may rise.
				old.Fields, now.Fields = old.Fields[:5], now.Fields[:5]
			}
			if kept && (now.Until != old.Until || !slices.Equal(now.Fields, old.Fields)) {
				t.Fatalf("step %d: %v became %v", step, old, now)
			}
		}
	}
}

func TestIDsWrapWithoutMeeting(t *testing.T) {
	tb := newTable(t, 1, 1, "swarm=50")
	tb.idle(1)
	tb.issued[rangeHazards] = idTerrain - idHazards - 1
	tb.swarm = 100
	tb.idle(1) // A view panics on a repeated id.
	things := thingsIn(tb.views[2])
	if len(things) < 100 || things[len(things)-1].id != idTerrain-1 || things[50].id != idHazards+50 {
		t.Errorf("there are %d things, up to id %d", len(things), things[len(things)-1].id)
	}
}

// A view comes from the network, so a client must survive any.
func TestAnyViewCanBeDrawnAndPlayed(t *testing.T) {
	value := rapid.OneOf(rapid.Int32(), rapid.Int32Range(-2, 70))
	rapid.Check(t, func(t *rapid.T) {
		var predictor Predictor
		bot := Game{}.NewBot(1)
		for range 3 {
			view := &game.View{Step: rapid.Uint32Range(0, 100).Draw(t, "step")}
			for _, id := range []uint32{
				idRules, idStage, idTitle, idPilots, idPilots + 1, idOutfits, idTallies, idCaption,
				idPickups, idBolts, idHazards, idHazards + 1, idTerrain, idTerrain + 1, 1 << 31,
			} {
				view.Add(id, 0, rapid.SliceOfN(value, 18, 22).Draw(t, "fields")...)
			}
			sight := game.Sight{View: view, Seat: rapid.IntRange(-1, Seats).Draw(t, "seat"), Pending: []game.Input{InputFire | InputPod, 1, 127}}
			predictor.Scene(sight, 0.5)
			Touches(sight, idTerrain)
			TallyOf(view, sight.Seat)
			if input, _ := bot.Play(sight); input&^buttons != 0 {
				t.Fatalf("the bot pressed %b", input)
			}
		}
	})
}
