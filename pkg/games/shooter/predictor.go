package shooter

import (
	"cmp"
	"math"
	"slices"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

const (
	// flashSteps is how long an enemy flashes after a hit.
	flashSteps = 6
	// easing is the part of a correction that is still to be shown a step later.
	easing = 0.88
	// maxEased is the largest correction, in pixels, that is eased and not jumped.
	maxEased = 160
	// maxBurstGap is the most steps between two views for which what vanished is
	// still shown exploding. After a longer gap it is old news.
	maxBurstGap = 45
)

// Predictor turns what a player knows of one match into a [Scene] for each
// frame. It remembers earlier frames, to smooth corrections and to notice what
// was destroyed. The zero value is ready for use.
type Predictor struct {
	scene Scene
	rules rules
	now   moment
	// viewStep is the step of the view that things was read from.
	viewStep uint32
	started  bool
	// things and bolts each have a spare, to build the next list in.
	things, spareThings []seenThing
	bolts, spareBolts   []seenBolt
	ships               [Seats]seenShip
}

// seenThing is a thing with what the predictor has noticed about it.
type seenThing struct {
	thing
	flashUntil float64
}

// moment is a time between two steps: fraction of the way from step-1 to step.
type moment struct {
	step     uint32
	fraction float64
}

func (m moment) time() float64 { return float64(m.step) - 1 + m.fraction }

// point is a position or a displacement for drawing.
type point struct{ x, y float64 }

func pointOf(v fixed.Vec) point        { return point{v.X.Float(), v.Y.Float()} }
func (a point) plus(b point) point     { return point{a.x + b.x, a.y + b.y} }
func (a point) minus(b point) point    { return point{a.x - b.x, a.y - b.y} }
func (a point) times(by float64) point { return point{a.x * by, a.y * by} }

// between returns the position and velocity, given the positions at both steps.
func (m moment) between(before, after fixed.Vec) (at, velocity point) {
	velocity = pointOf(after).minus(pointOf(before))
	return pointOf(before).plus(velocity.times(m.fraction)), velocity
}

func (m moment) along(p *path) (at, velocity point) { return m.between(p.at(m.step-1), p.at(m.step)) }

// Scene returns what to draw at step sight.Step()-1+fraction. Call it once a
// frame. The scene is good until the next call.
func (p *Predictor) Scene(sight game.Sight, fraction float64) *Scene {
	if p.started && sight.View.Step < p.viewStep {
		*p = Predictor{} // The room was rewound, and nothing remembered holds.
	}
	s := &p.scene
	*s = Scene{Sprites: s.Sprites[:0], Warnings: s.Warnings[:0], Bursts: s.Bursts[:0]}
	var known bool
	if p.rules, known = readRules(sight.View); !known {
		return s
	}
	previous := p.now
	p.now = moment{sight.Step(), min(max(fraction, 0), 1)}
	s.Time = p.now.time()
	if !p.started || sight.View.Step != p.viewStep {
		p.absorb(sight.View)
	}
	keep := math.Pow(easing, max(s.Time-previous.time(), 0))
	p.showProgress(readProgress(sight.View))
	for seat := range Seats {
		p.showShip(sight, seat, previous, keep)
	}
	p.showThings()
	p.showBolts(sight, keep)
	slices.SortStableFunc(s.Sprites, func(a, b Sprite) int { return cmp.Compare(layer(a.Kind), layer(b.Kind)) })
	p.started = true
	return s
}

// layer orders sprites from back to front. Nothing may hide an enemy's shot.
func layer(kind Kind) int {
	if kind == KindDreadnought {
		return 0
	}
	return [...]int{ClassEnemy: 1, ClassPickup: 2, ClassShip: 3, ClassPlayerShot: 3, ClassEnemyShot: 4, ClassTerrain: 0}[kind.Class()]
}

func (p *Predictor) showProgress(progress progress) {
	s := &p.scene
	s.Stage = Stage{Number: 1, Count: 1, Act: ActWaves, Progress: float64(progress.wave) / float64(max(progress.waves, 1))}
	s.Endless, s.Outcome = progress.swarm != 0, progress.outcome
	if progress.bossHealth > 0 {
		s.Boss = Boss{Phase: int(progress.bossPhase), Health: int(progress.bossHealth), MaxHealth: int(progress.bossMaxHealth)}
	}
}

// absorb reads a new view, and compares it with the one before.
func (p *Predictor) absorb(view *game.View) {
	old, fresh := p.things, p.spareThings[:0]
	for i := range view.Len() {
		var t seenThing
		if !t.read(view.At(i)) {
			continue
		}
		for ; len(old) > 0 && old[0].id < t.id; old = old[1:] {
			p.vanished(&old[0].thing, view.Step)
		}
		if len(old) > 0 && old[0].id == t.id {
			if t.flashUntil = old[0].flashUntil; t.detail < old[0].detail {
				t.flashUntil = p.scene.Time + flashSteps
			}
			old = old[1:]
		}
		fresh = append(fresh, t)
	}
	for i := range old {
		p.vanished(&old[i].thing, view.Step)
	}
	p.things, p.spareThings, p.viewStep = fresh, p.things, view.Step
}

// vanished shows the end of a thing that the view of the given step has lost,
// unless it left along its path or was cancelled before it appeared.
func (p *Predictor) vanished(t *thing, step uint32) {
	if !t.onField(step) || step-p.viewStep > maxBurstGap {
		return
	}
	at, _ := p.now.along(t.leg(p.now.step))
	switch t.kind.Class() {
	case ClassEnemy:
		p.burst(BurstExplosion, t.kind, 0, at)
	case ClassPickup:
		p.burst(BurstPickup, t.kind, 0, at)
	case ClassEnemyShot:
		if t.onField(p.viewStep) {
			p.burst(BurstSpark, t.kind, 0, at)
		}
	case ClassShip, ClassPlayerShot: // A bolt sparked where it was seen to hit.
	}
}

func (p *Predictor) burst(kind BurstKind, of Kind, seat int, at point) {
	p.scene.Bursts = append(p.scene.Bursts, Burst{Kind: kind, Of: of, Seat: seat, X: at.x, Y: at.y})
}

// showThings shows all but ships and bolts, exactly where their paths put them.
func (p *Predictor) showThings() {
	s := &p.scene
	for i := range p.things {
		t := &p.things[i]
		switch {
		case t.kind.Class() == ClassPlayerShot:
		case t.onField(p.now.step):
			leg := t.leg(p.now.step)
			at, velocity := p.now.along(leg)
			s.Sprites = append(s.Sprites, Sprite{
				ID: t.id, Kind: t.kind, X: at.x, Y: at.y, VX: velocity.x, VY: velocity.y,
				Age: max(s.Time-float64(leg.start), 0), Flash: min(max((t.flashUntil-s.Time)/flashSteps, 0), 1),
			})
		case p.now.step < t.path.start && t.kind.Class().Hurts():
			s.Warnings = append(s.Warnings, Warning{
				ID: t.id, Kind: t.kind, X: float64(t.path.x), Y: float64(t.path.y),
				Progress: max(1-(float64(t.path.start)-s.Time)/notice, 0),
			})
		}
	}
}
