package shooter

import "github.com/sortie/sortie/pkg/game"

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
	// podOffset is to the pod as offset is to the ship.
	podOffset point
	docked    bool
}

// showShip predicts a ship, and eases in whatever the room has corrected.
func (p *Predictor) showShip(sight game.Sight, seat int, keep float64) {
	r, seen, step, previous := &p.rules, &p.ships[seat], p.now.step, p.previous
	pilot := predictPilot(sight, r, seat, step)
	if pilot.losses > seen.pilot.losses && seen.pilot.onField(previous.step) {
		p.burst(BurstExplosion, KindShip, seat, seen.shown)
	}
	seen.offset = seen.offset.plus(p.correction(sight, seat)).times(keep)
	if seat == sight.Seat {
		seen.podOffset = seen.offset
	} else {
		seen.podOffset = seen.podOffset.plus(pointOf(seen.pilot.podAt(r, step)).minus(pointOf(pilot.podAt(r, step)))).times(keep)
	}
	if pilot.enterAt != seen.pilot.enterAt || !seen.pilot.onField(previous.step) || seen.offset.length() > maxEased {
		seen.offset, seen.podOffset, seen.docked = point{}, point{}, pilot.pod.docked(step)
	}
	seen.pilot, seen.settled = pilot, predictPilot(sight, r, seat, step-1)

	ship := &p.scene.Ships[seat]
	if pilot.presence == game.Vacant {
		return
	}
	*ship = Ship{
		Presence: pilot.presence, Lives: int(pilot.lives), Score: int64(pilot.score), Multiplier: 1,
		Weapon: pilot.weapon, Power: int(pilot.power), Missiles: int(pilot.missiles), Speed: int(pilot.speed),
	}
	if t, multiplier := readTally(sight.View, seat); t.chain > 0 && step < t.chainUntil {
		ship.Chain, ship.Multiplier, ship.ChainLeft = int(t.chain), int(multiplier), 1-p.nearing(t.chainUntil, chainSteps)
	}
	if !pilot.onField(step) {
		return
	}
	at, velocity := p.now.between(pilot.at(r, step-1), pilot.at(r, step))
	seen.shown = at.plus(seen.offset)
	ship.OnField, ship.X, ship.Y, ship.VX, ship.VY = true, seen.shown.x, seen.shown.y, velocity.x, velocity.y
	ship.Shield = max(int(int32(pilot.shieldUntil-step)), 0)
	if pilot.held&InputFire != 0 {
		ship.Charge = clamp((p.scene.Time+1-float64(pilot.chargeAt))/float64(r.chargeSteps), 0, MaxPower)
	}
	if pilot.pod.side != 0 {
		p.showPod(seat)
	}
}

func (p *Predictor) showPod(seat int) {
	r, seen, step := &p.rules, &p.ships[seat], p.now.step
	at, _ := p.now.between(seen.pilot.podAt(r, step-1), seen.pilot.podAt(r, step))
	docked := seen.pilot.pod.docked(step)
	if docked {
		seen.podOffset = seen.offset
	}
	at = at.plus(seen.podOffset)
	if docked && !seen.docked {
		p.burst(BurstDock, KindPod, seat, at)
	} else if !docked && seen.docked {
		p.burst(BurstLaunch, KindPod, seat, at)
	}
	seen.docked, p.scene.Ships[seat].Pod = docked, Pod{OnField: true, Docked: docked, X: at.x, Y: at.y}
}

// correction returns how far the frame before showed a ship from where it is
// now known to have been then.
func (p *Predictor) correction(sight game.Sight, seat int) point {
	r, seen, previous := &p.rules, &p.ships[seat], p.previous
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
