package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// ShipAt returns where a seat's ship is at sight.Step(), with no smoothing. The
// player's own ship is exact if the room gets the pending inputs in time. Any
// other is taken to keep holding the same buttons.
func ShipAt(sight game.Sight, seat int) (x, y int, onField bool) {
	at, onField := shipAt(sight, seat)
	return int(at.X.Floor()), int(at.Y.Floor()), onField
}

// ThingAt returns where a view puts an enemy, a shot, a pick-up or a column of
// terrain at any step. onField is false if the view has no such record, or not
// for that step.
func ThingAt(view *game.View, id, step uint32) (kind Kind, x, y float64, onField bool) {
	t, onField := findThing(view, id, step)
	at := t.leg(step).at(step)
	return t.kind, at.X.Float(), at.Y.Float(), onField
}

// Touches reports whether the player's own ship touches the thing with the given
// id at sight.Step(). It is the test by which the room decides a hit.
func Touches(sight game.Sight, id uint32) bool {
	step := sight.Step()
	ship, flying := shipAt(sight, sight.Seat)
	t, there := findThing(sight.View, id, step)
	return flying && there && t.touches(step, hitboxAt(KindShip, ship))
}

func findThing(view *game.View, id, step uint32) (t thing, onField bool) {
	record, _ := view.Find(id)
	onField = t.read(record) && t.onField(step)
	return t, onField
}

func shipAt(sight game.Sight, seat int) (fixed.Vec, bool) {
	r, ok := readRules(sight.View)
	if !ok {
		return fixed.Vec{}, false
	}
	p := predictPilot(sight, &r, seat, sight.Step())
	if !p.onField(sight.Step()) {
		return fixed.Vec{}, false
	}
	return p.at(&r, sight.Step()), true
}

// predictPilot returns a seat's pilot, steered by what is pending up to a step.
func predictPilot(sight game.Sight, r *rules, seat int, until uint32) pilot {
	p := readPilot(sight.View, seat)
	if seat != sight.Seat {
		return p
	}
	for i, input := range sight.Pending {
		if step := sight.View.Step + 1 + uint32(i); step <= until {
			p.steer(r, step, input)
		}
	}
	return p
}
