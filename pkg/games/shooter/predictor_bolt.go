package shooter

import (
	"math"

	"github.com/sortie/sortie/pkg/game"
)

// seenBolt is a player's shot, confirmed or predicted.
type seenBolt struct {
	shot
	seat int
	// id is 0 until the room confirms the shot.
	id uint32
	// offset is from the path to the position shown.
	offset point
	shown  point
	// struck is set once the shot is seen to be stopped. Whether an enemy dies is
	// the room's to say, but the shot must not be seen to fly through it.
	struck bool
}

// is reports whether two are the same shot, before or after it is confirmed. A
// missile is never predicted, and may change its path.
func (b *seenBolt) is(other *seenBolt) bool {
	if b.barrel == barrelMissile {
		return b.id == other.id
	}
	return b.path.start == other.path.start && b.seat == other.seat && b.barrel == other.barrel
}

// showBolts shows the shots in the view, which were fired up to its step, and
// those that the ships fire after it. So no shot is ever in both sets, or in neither.
func (p *Predictor) showBolts(sight game.Sight, keep float64) {
	p.bolts, p.spareBolts = p.spareBolts[:0], p.bolts
	targets := p.scene.Sprites
	for i := range p.things {
		if t := &p.things[i]; t.class() == ClassPlayerShot && t.onField(p.now.step) {
			p.showBolt(seenBolt{shot: shot{t.kind, t.detail, t.marks, t.path}, seat: t.seat(), id: t.id}, targets, keep)
		}
	}
	for seat := range Seats {
		pilot := readPilot(sight.View, seat)
		for i := range p.now.step - sight.View.Step {
			step, input := sight.View.Step+1+i, pilot.held
			if seat == sight.Seat && int(i) < len(sight.Pending) {
				input = sight.Pending[i]
			}
			pilot.steer(&p.rules, step, input)
			for _, s := range pilot.fire(&p.rules, step, &p.salvo) {
				p.showBolt(seenBolt{shot: s, seat: seat}, targets, keep)
			}
		}
	}
}

func (p *Predictor) showBolt(bolt seenBolt, targets []Sprite, keep float64) {
	at, velocity := p.now.along(&bolt.path)
	ship, flying := &p.ships[bolt.seat], p.started && p.scene.Ships[bolt.seat].OnField
	// A new shot leaves from where its ship is shown.
	if bolt.offset = ship.offset; bolt.barrel == barrelMissile && flying {
		bolt.offset = ship.shown.minus(at)
	}
	from, fresh := at.plus(bolt.offset), true
	for i := range p.spareBolts {
		if old := &p.spareBolts[i]; bolt.is(old) {
			believed, _ := p.now.along(&old.path)
			bolt.offset = old.offset.plus(believed.minus(at)).times(keep)
			from, bolt.struck, fresh = old.shown, old.struck, false
			break
		}
	}
	switch {
	case !flying:
	case bolt.barrel == barrelMissile:
		if fresh {
			p.burst(BurstMuzzle, bolt.kind, bolt.seat, ship.shown)
		}
	case bolt.path.start > ship.firedAt:
		ship.firedAt = bolt.path.start
		p.burst(BurstMuzzle, bolt.kind, bolt.seat, ship.shown.plus(point{x: float64(p.rules.muzzle)}))
	}
	bolt.shown = at.plus(bolt.offset)
	bolt.struck = bolt.struck || p.strikeEnemy(&bolt, from, targets) || p.strikeTerrain(&bolt)
	p.bolts = append(p.bolts, bolt)
	if !bolt.struck {
		p.scene.Sprites = append(p.scene.Sprites, Sprite{
			ID: bolt.id, Kind: bolt.kind, Seat: bolt.seat, Level: int(clamp(bolt.level, 0, MaxPower)), X: bolt.shown.x, Y: bolt.shown.y,
			VX: velocity.x, VY: velocity.y, Age: max(p.scene.Time-float64(bolt.path.start), 0),
		})
	}
}

// strikeEnemy reports whether an enemy has stopped a shot since it was at from.
// Of a boss's core and hull, the one that the shot came to first does.
func (p *Predictor) strikeEnemy(bolt *seenBolt, from point, targets []Sprite) bool {
	size, to := bolt.kind.Hitbox(), bolt.shown
	var first *Sprite
	var nearest float64
	for i := range targets {
		enemy := &targets[i]
		traits := enemy.Kind.traits()
		reach := float64(traits.hitbox.W+size.W) / 2
		if math.Abs(to.y-enemy.Y) >= float64(traits.hitbox.H+size.H)/2 || traits.class != ClassEnemy || enemy.X > float64(p.rules.frontier) ||
			max(from.x, to.x) <= enemy.X-reach || min(from.x, to.x) >= enemy.X+reach ||
			bolt.kind.is(piercing) && !enemy.Kind.is(massive) {
			continue
		}
		if gap := math.Abs(enemy.X-from.x) - reach; first == nil || gap < nearest {
			first, nearest = enemy, gap
		}
	}
	if first == nil {
		return false
	}
	effect, half := BurstSpark, float64(first.Kind.Hitbox().W)/2
	if first.Shut || !vulnerable(first.Kind, 0) {
		effect = BurstDeflect
	}
	p.burst(effect, bolt.kind, bolt.seat, point{clamp(from.x, first.X-half, first.X+half), to.y})
	return true
}

// strikeTerrain reports whether a tile stops a shot at this step.
func (p *Predictor) strikeTerrain(bolt *seenBolt) bool {
	b := hitboxAt(bolt.kind, bolt.path.at(p.now.step))
	for i := len(p.things) - 1; i >= 0 && p.things[i].class() == ClassTerrain; i-- {
		t := &p.things[i]
		if !t.touches(p.now.step, b) {
			continue
		}
		tip := bolt.shown.plus(point{x: math.Copysign(b.half.X.Float(), float64(bolt.path.vx))})
		switch column := t.tiles(); {
		case column.solid&rowAt(b.centre) != 0 && !bolt.kind.is(phasing):
			p.burst(BurstDeflect, bolt.kind, bolt.seat, tip)
			return true
		case column.breakable&rowsUnder(b) != 0 && !bolt.kind.is(piercing):
			p.burst(BurstSpark, bolt.kind, bolt.seat, tip)
			return true
		}
	}
	return false
}
