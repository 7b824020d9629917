package shooter

import (
	"cmp"
	"math"
	"slices"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

const (
	// easing is the part of a correction that is still to be shown a step later.
	easing = 0.88
	// maxEased is the largest correction, in pixels, that is eased and not jumped.
	maxEased = 160
	// maxBurstGap is the most steps between two views for which what vanished is
	// still shown exploding. After a longer gap it is old news.
	maxBurstGap = 45
	// maxFraction is the most steps that a scene runs on beyond its sight.
	maxFraction = 16
)

// Predictor turns what a player knows of one match into a [Scene] for each
// frame. It remembers earlier frames, to smooth corrections and to notice what
// was destroyed. The zero value is ready for use.
type Predictor struct {
	scene Scene
	rules rules
	// now is the moment being shown, and previous that of the frame before.
	now, previous moment
	// viewStep is the step of the view that things, progress and the texts are from.
	viewStep       uint32
	started        bool
	progress       progress
	title, caption string
	// things and bolts each have a spare, to build the next list in.
	things, spareThings []seenThing
	bolts, spareBolts   []seenBolt
	ships               [Seats]seenShip
	// guard holds the player's own pod at each step after the view's.
	guard []box
	salvo salvo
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
func (a point) length() float64        { return math.Hypot(a.x, a.y) }

// between returns the position and velocity, given the positions at both steps.
func (m moment) between(before, after fixed.Vec) (at, velocity point) {
	velocity = pointOf(after).minus(pointOf(before))
	return pointOf(before).plus(velocity.times(m.fraction)), velocity
}

func (m moment) along(p *path) (at, velocity point) { return m.between(p.at(m.step-1), p.at(m.step)) }

// Scene returns what to draw at step sight.Step()-1+fraction. A fraction above 1
// runs on with the buttons last held, as a replay needs. Call it once a frame.
// The scene is good until the next call.
func (p *Predictor) Scene(sight game.Sight, fraction float64) *Scene {
	if p.started && sight.View.Step < p.viewStep {
		*p = Predictor{} // The room was rewound, and nothing remembered holds.
	}
	s := &p.scene
	*s = Scene{Tiles: s.Tiles[:0], Sprites: s.Sprites[:0], Warnings: s.Warnings[:0], Bursts: s.Bursts[:0]}
	var known bool
	if p.rules, known = readRules(sight.View); !known {
		return s
	}
	fraction = clamp(fraction, 0, maxFraction)
	whole := max(math.Ceil(fraction)-1, 0)
	p.previous, p.now = p.now, moment{sight.Step() + uint32(whole), fraction - whole}
	s.Time = p.now.time()
	if !p.started || sight.View.Step != p.viewStep {
		p.absorb(sight.View)
	}
	keep := math.Pow(easing, max(s.Time-p.previous.time(), 0))
	p.showProgress()
	for seat := range Seats {
		p.showShip(sight, seat, keep)
	}
	p.showThings(sight)
	p.showBolts(sight, keep)
	slices.SortStableFunc(s.Sprites, func(a, b Sprite) int { return cmp.Compare(layer(a.Kind), layer(b.Kind)) })
	p.started = true
	return s
}

// layer orders sprites from back to front. Nothing may hide an enemy's shot.
func layer(kind Kind) int {
	switch kind {
	case KindDreadnought, KindWarden, KindWyrmBody, KindSnakeBody, KindPress, KindBoulder:
		return 0
	case KindCore:
		return 2
	default:
		return [...]int{ClassTerrain: 0, ClassEnemy: 1, ClassPickup: 3, ClassShip: 4, ClassPlayerShot: 4, ClassEnemyShot: 5}[kind.Class()]
	}
}

// passed reports whether a step has come since the frame before.
func (p *Predictor) passed(step uint32) bool {
	return p.started && step > p.previous.step && step <= p.now.step && p.now.step-step < maxBurstGap
}

func (p *Predictor) burst(kind BurstKind, of Kind, seat int, at point) {
	p.scene.Bursts = append(p.scene.Bursts, Burst{Kind: kind, Of: of, Seat: seat, X: at.x, Y: at.y})
}

func (p *Predictor) showProgress() {
	s, g := &p.scene, &p.progress
	s.Endless, s.Outcome, s.Scroll = g.swarm != 0, g.outcome, g.scroll.at(s.Time)
	s.Stage = Stage{
		Number: int(g.number), Count: int(g.count), Title: p.title, Theme: g.theme, Act: g.act,
		Age: max(s.Time-float64(g.actAt), 0), Caption: p.caption, Bonus: int(g.bonus),
		Difficulty: difficultyNames[min(g.difficulty, hard)],
	}
	if g.act > ActWaves {
		s.Stage.Progress = 1
	} else if g.act == ActWaves && g.length > 0 {
		s.Stage.Progress = clamp((s.Time-float64(g.origin))/float64(g.length), 0, 1)
	}
	if s.Boss.Kind = g.bossKind; g.bossHealth > 0 {
		s.Boss.Phase, s.Boss.Health, s.Boss.MaxHealth = int(g.bossPhase), int(min(g.bossHealth, bossBar)), bossBar
	}
}
