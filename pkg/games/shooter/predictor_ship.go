package shooter

import (
	"math"

	"github.com/sortie/sortie/pkg/game"
)

// seenShip is what the predictor remembers of a ship from the frame before.
type seenShip struct {
	// pilot was steered up to that frame's step, and settled up to the step
	// before: the last pending input may still change, and the others may not.
	pilot, settled pilot
	// offset is from the predicted position to the one shown.
	offset point
	shown  point
	// firedAt is the step of the last muzzle flash.
	firedAt uint32
}

// showShip predicts a ship, and eases in whatever the room has corrected.
func (p *Predictor) showShip(sight game.Sight, seat int, previous moment, keep float64) {
	r, seen, step := &p.rules, &p.ships[seat], p.now.step
	pilot := predictPilot(sight, r, seat, step)
	if pilot.losses > seen.pilot.losses && seen.pilot.onField(previous.step) {
		p.burst(BurstExplosion, KindShip, seat, seen.shown)
	}
	seen.offset = seen.offset.plus(p.correction(sight, seat, previous)).times(keep)
	if pilot.enterAt != seen.pilot.enterAt || !seen.pilot.onField(previous.step) ||
		math.Hypot(seen.offset.x, seen.offset.y) > maxEased {
		seen.offset = point{}
	}
	seen.pilot, seen.settled = pilot, predictPilot(sight, r, seat, step-1)

	ship := &p.scene.Ships[seat]
	*ship = Ship{Presence: pilot.presence, Lives: int(pilot.lives), Power: int(pilot.power), Score: int64(pilot.score)}
	if !pilot.onField(step) {
		return
	}
	at, velocity := p.now.between(pilot.at(r, step-1), pilot.at(r, step))
	seen.shown = at.plus(seen.offset)
	ship.OnField, ship.X, ship.Y, ship.VX, ship.VY = true, seen.shown.x, seen.shown.y, velocity.x, velocity.y
	ship.Shield = max(int(int32(pilot.shieldUntil-step)), 0)
}

// correction returns how far the frame before showed a ship from where it is
// now known to have been then.
func (p *Predictor) correction(sight game.Sight, seat int, previous moment) point {
	r, seen := &p.rules, &p.ships[seat]
	step, believed := previous.step-1, &seen.settled
	if step < sight.View.Step {
		// The view has passed that step, and says nothing of its own past.
		step, believed = sight.View.Step, &seen.pilot
		if seat == sight.Seat && step > previous.step {
			return point{} // The player's buttons since then were never predicted.
		}
	}
	known := predictPilot(sight, r, seat, step)
	return pointOf(believed.at(r, step)).minus(pointOf(known.at(r, step)))
}
