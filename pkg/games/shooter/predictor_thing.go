package shooter

import "github.com/sortie/sortie/pkg/game"

const (
	// lungeSpeed is the subpixels a step from which a boss's move is wound up to.
	lungeSpeed = 50
	// swellSteps is how long a spore swells before it bursts.
	swellSteps = 75
)

// showThings shows all but ships and their shots, exactly where their paths put them.
func (p *Predictor) showThings(sight game.Sight) {
	p.predictGuard(sight)
	var wanted int32
	for seat := range p.scene.Ships {
		if p.scene.Ships[seat].Lives > 0 {
			wanted |= 1 << seat
		}
	}
	for i := range p.things {
		t := &p.things[i]
		switch class := t.class(); {
		case class == ClassPlayerShot, class == ClassPickup && wanted&^t.marks == 0:
		case class == ClassTerrain:
			p.showColumn(i)
		case p.now.step < t.path.start:
			p.warn(t, &t.path)
		case class == ClassEnemyShot && p.block(t, sight.Seat):
		case !t.onField(p.now.step):
			p.showEnd(t)
		default:
			p.showThing(t, sight.Seat)
		}
	}
}

func (p *Predictor) showThing(t *seenThing, seat int) {
	s, leg := &p.scene, t.leg(p.now.step)
	at, velocity := p.now.along(leg)
	sprite := Sprite{
		ID: t.id, Kind: t.kind, X: at.x, Y: at.y, VX: velocity.x, VY: velocity.y,
		Age: max(s.Time-float64(leg.start), 0), Flash: clamp((t.flashUntil-s.Time)/flashSteps, 0, 1),
	}
	if t.until != 0 {
		sprite.Left = float64(t.until) - s.Time
	}
	switch t.class() {
	case ClassPickup:
		sprite.Taken = seat >= 0 && t.marks>>seat&1 != 0
	case ClassEnemyShot:
		p.showMuzzle(t)
	default:
		sprite.Hanging, sprite.Shut, sprite.Windup = t.marks&markHanging != 0, t.marks&markShut != 0, p.windup(t)
		if t.kind == KindWyrmHead && p.now.step < t.turn.start {
			p.warn(t, &t.turn)
		}
	}
	s.Sprites = append(s.Sprites, sprite)
}

// nearing returns how much of a notice has run before a step, from 0 to 1.
func (p *Predictor) nearing(step, notice uint32) float64 {
	return clamp(1-(float64(step)-p.scene.Time)/float64(notice), 0, 1)
}

func (p *Predictor) windup(t *seenThing) float64 {
	turning := p.now.step < t.turn.start
	switch {
	case t.kind == KindSpore && t.until != 0 && inField(t.leg(t.until).at(t.until)):
		return p.nearing(t.until, swellSteps)
	case turning && t.until != 0:
		return p.nearing(t.turn.start, notice)
	case turning && abs(t.turn.vx) >= lungeSpeed:
		return p.nearing(t.turn.start, longNotice)
	default:
		return 0
	}
}

// warn shows that a danger is about to set out on a path. What follows a head has
// no warning of its own.
func (p *Predictor) warn(t *seenThing, leg *path) {
	lead, moving := uint32(notice), t.kind == KindShard || t.kind.is(lasting)
	if t.kind != KindShard && (t.class() == ClassEnemy || moving) {
		lead = longNotice
	}
	if !t.class().Hurts() || t.kind == KindSnakeBody || t.kind == KindWyrmBody || t.kind == KindCore || leg.start-p.now.step > lead {
		return
	}
	at, _ := moment{leg.start + 1, 0}.along(leg)
	if moving {
		at, _ = p.now.along(leg)
	}
	p.scene.Warnings = append(p.scene.Warnings, Warning{Kind: t.kind, X: at.x, Y: at.y, Progress: p.nearing(leg.start, lead)})
}

// showMuzzle shows the firing of an enemy's shot that has just appeared, once for
// each volley.
func (p *Predictor) showMuzzle(t *seenThing) {
	if !p.passed(t.path.start) {
		return
	}
	at, bursts := pointOf(t.path.at(t.path.start)), p.scene.Bursts
	if n := len(bursts); inField(t.path.at(t.path.start)) || t.kind.is(lasting) {
		if n == 0 || bursts[n-1].Kind != BurstMuzzle || (point{bursts[n-1].X, bursts[n-1].Y}) != at {
			p.burst(BurstMuzzle, t.kind, 0, at)
		}
	}
}

func (p *Predictor) predictGuard(sight game.Sight) {
	p.guard = p.guard[:0]
	own := readPilot(sight.View, sight.Seat)
	if own.pod.side == 0 {
		return
	}
	for i, input := range sight.Pending {
		step, guard := sight.View.Step+1+uint32(i), box{centre: pixel(-maxDistance, 0)}
		if own.steer(&p.rules, step, input); own.onField(step) {
			guard = hitboxAt(KindPod, own.podAt(&p.rules, step))
		}
		p.guard = append(p.guard, guard)
	}
}

// block reports whether the player's own pod has stopped a shot since the view's
// step. It is worked out afresh in each frame, so a shot that the room let through
// is shown again as soon as that is known.
func (p *Predictor) block(t *seenThing, seat int) bool {
	was := t.blocked
	t.blocked = false
	for i := 0; i < len(p.guard) && !t.blocked && !t.kind.is(heavy); i++ {
		step := p.viewStep + 1 + uint32(i)
		if t.blocked = t.touches(step, p.guard[i]); t.blocked && !was {
			p.burst(BurstBlock, t.kind, seat, pointOf(t.path.at(step)))
		}
	}
	return t.blocked
}

// showColumn shows the tiles of the i-th thing.
func (p *Predictor) showColumn(i int) {
	t := &p.things[i]
	at, _ := p.now.along(&t.path)
	if !t.onField(p.now.step) || at.x > Width+TileSize {
		return
	}
	own, left, right := t.tiles(), p.neighbour(i, -1), p.neighbour(i, 1)
	for row := range int32(rowCount) {
		tile := Tile{X: at.x, Y: float64(rowCentre(row)), Column: int(t.id - idTerrain), Row: int(row), Breakable: own.breakable.has(row)}
		like, likeLeft, likeRight := own.solid, left.solid, right.solid
		if tile.Breakable {
			like, likeLeft, likeRight = own.breakable, left.breakable, right.breakable
		}
		if !like.has(row) {
			continue
		}
		for side, joined := range [...]bool{
			row == 0 || like.has(row-1), likeRight.has(row), row == rowCount-1 || like.has(row+1), likeLeft.has(row),
		} {
			if !joined {
				tile.Open |= SideTop << side
			}
		}
		p.scene.Tiles = append(p.scene.Tiles, tile)
	}
}

// neighbour returns the column that adjoins the i-th thing on one side. Beyond
// the left edge, where columns are forgotten, terrain is taken to go on.
func (p *Predictor) neighbour(i, side int) tiles {
	t := &p.things[i]
	want := t.path.at(p.now.step).Add(pixel(int32(side*TileSize), 0))
	if j := i + side; j >= 0 && j < len(p.things) && p.things[j].class() == ClassTerrain && p.things[j].path.at(p.now.step) == want {
		return p.things[j].tiles()
	}
	if want.X.Floor() <= -TileSize/2 {
		return t.tiles()
	}
	return tiles{}
}
