package shooter

import (
	"math"

	"github.com/sortie/sortie/pkg/game"
)

// seenBolt is a player's shot, confirmed or predicted.
type seenBolt struct {
	boltKey
	// id is 0 until the room confirms the shot.
	id   uint32
	path path
	// offset is from the path to the position shown.
	offset point
	shown  point
	// struck is set once the shot is seen to reach an enemy. Whether that enemy
	// dies is the room's to say, but the shot must not be seen to fly through it.
	struck bool
}

// boltKey names a shot in the same way before and after it is confirmed.
type boltKey struct {
	seat   int
	start  uint32
	barrel int32
}

// showBolts shows the shots in the view, which were fired up to its step, and
// those that the ships fire after it. So no shot is ever in both sets, or in neither.
func (p *Predictor) showBolts(sight game.Sight, keep float64) {
	p.bolts, p.spareBolts = p.spareBolts[:0], p.bolts
	for i := range p.things {
		if t := &p.things[i]; t.kind.Class() == ClassPlayerShot && t.onField(p.now.step) {
			p.showBolt(seenBolt{boltKey: boltKey{t.seat(), t.path.start, t.detail}, id: t.id, path: t.path}, keep)
		}
	}
	for seat := range Seats {
		pilot := readPilot(sight.View, seat)
		for i, input := range sight.Pending {
			step := sight.View.Step + 1 + uint32(i)
			if seat == sight.Seat {
				pilot.steer(&p.rules, step, input)
			}
			if !pilot.fires(&p.rules, step) {
				continue
			}
			for barrel := range pilot.power {
				p.showBolt(seenBolt{boltKey: boltKey{seat, step, barrel}, path: pilot.bolt(&p.rules, step, barrel)}, keep)
			}
		}
	}
}

func (p *Predictor) showBolt(bolt seenBolt, keep float64) {
	at, velocity := p.now.along(&bolt.path)
	ship := &p.ships[bolt.seat]
	// A new shot leaves from where its ship is shown.
	from := at.plus(ship.offset)
	bolt.offset = ship.offset
	for i := range p.spareBolts {
		if old := &p.spareBolts[i]; old.boltKey == bolt.boltKey {
			believed, _ := p.now.along(&old.path)
			bolt.offset = old.offset.plus(believed.minus(at)).times(keep)
			from, bolt.struck = old.shown, old.struck
			break
		}
	}
	if bolt.start > ship.firedAt && p.started && p.scene.Ships[bolt.seat].OnField {
		ship.firedAt = bolt.start
		p.burst(BurstMuzzle, KindBolt, bolt.seat, ship.shown.plus(point{x: float64(p.rules.muzzle)}))
	}
	bolt.shown = at.plus(bolt.offset)
	if !bolt.struck {
		var impact point
		if impact, bolt.struck = p.strike(from, bolt.shown); bolt.struck {
			p.burst(BurstSpark, KindBolt, bolt.seat, impact)
		}
	}
	p.bolts = append(p.bolts, bolt)
	if !bolt.struck {
		p.scene.Sprites = append(p.scene.Sprites, Sprite{
			ID: bolt.id, Kind: KindBolt, Seat: bolt.seat, X: bolt.shown.x, Y: bolt.shown.y,
			VX: velocity.x, VY: velocity.y, Age: max(p.scene.Time-float64(bolt.start), 0),
		})
	}
}

// strike returns where a bolt met an enemy, if it did between two frames.
func (p *Predictor) strike(from, to point) (point, bool) {
	bolt := KindBolt.Hitbox()
	for i := range p.scene.Sprites {
		enemy := &p.scene.Sprites[i]
		traits := enemy.Kind.traits()
		reach := float64(traits.hitbox.W+bolt.W) / 2
		if traits.class == ClassEnemy && math.Abs(to.y-enemy.Y) < float64(traits.hitbox.H+bolt.H)/2 &&
			to.x > enemy.X-reach && from.x < enemy.X+reach {
			return point{max(from.x, enemy.X-float64(traits.hitbox.W)/2), to.y}, true
		}
	}
	return point{}, false
}
