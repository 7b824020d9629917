package shooter

import "github.com/sortie/sortie/pkg/game"

// flashSteps is how long an enemy flashes after a hit.
const flashSteps = 6

// seenThing is a thing with what the predictor has noticed about it.
type seenThing struct {
	thing
	flashUntil float64
	// blocked is set while the player's own pod is predicted to have stopped it.
	blocked bool
}

// absorb reads a new view, and shows what has happened since the one before.
func (p *Predictor) absorb(view *game.View) {
	before := p.progress
	p.progress = readProgress(view)
	p.title, p.caption = readText(view, idTitle, 1, p.title), readText(view, idCaption, captionRecords, p.caption)
	old, fresh := p.things, p.spareThings[:0]
	if view.Step-p.viewStep > maxBurstGap {
		old = nil
	}
	for i := range view.Len() {
		var t seenThing
		if !t.read(view.At(i)) {
			continue
		}
		for ; len(old) > 0 && old[0].id < t.id; old = old[1:] {
			p.vanished(&old[0], view.Step)
		}
		if len(old) > 0 && old[0].id == t.id {
			p.compare(&old[0], &t, &before)
			old = old[1:]
		}
		fresh = append(fresh, t)
	}
	for i := range old {
		p.vanished(&old[i], view.Step)
	}
	p.things, p.spareThings, p.viewStep = fresh, p.things, view.Step
}

// compare shows how a thing has changed.
func (p *Predictor) compare(old, t *seenThing, before *progress) {
	t.flashUntil, t.blocked = old.flashUntil, old.blocked
	if t.kind != KindCore && t.detail == old.detail && t.marks == old.marks {
		return
	}
	at, _ := p.now.along(t.leg(p.now.step))
	switch t.class() {
	case ClassEnemy:
		if t.detail < old.detail || t.kind == KindCore && p.progress.bossHealth < before.bossHealth {
			t.flashUntil = p.scene.Time + flashSteps
		}
		if t.kind == KindCore && p.progress.bossPhase > before.bossPhase {
			p.burst(BurstPhase, p.progress.bossKind, 0, at)
		}
	case ClassPickup:
		for seat := range Seats {
			if (t.marks&^old.marks)>>seat&1 != 0 {
				p.burst(BurstPickup, t.kind, seat, at)
			}
		}
	case ClassTerrain:
		for row := range int32(rowCount) {
			if (old.tiles().breakable &^ t.tiles().breakable).has(row) {
				p.burst(BurstExplosion, KindTerrain, 0, point{at.x, float64(rowCentre(row))})
			}
		}
	default:
	}
}

// vanished shows the end of a thing that the view of the given step has lost,
// unless it was cancelled before it appeared.
func (p *Predictor) vanished(t *seenThing, step uint32) {
	if t.blocked {
		return
	}
	if !t.onField(step) {
		p.showEnd(t)
		return
	}
	at, _ := p.now.along(t.leg(p.now.step))
	switch class := t.class(); {
	case class == ClassEnemy:
		p.burst(BurstExplosion, t.kind, 0, at)
	case class == ClassEnemyShot && t.onField(p.viewStep) && !t.kind.is(lasting):
		p.burst(BurstSpark, t.kind, 0, at)
	}
}

// showEnd shows an enemy or its shot reaching the end of its path inside the
// field, if that has just happened: it has burst, or met terrain.
func (p *Predictor) showEnd(t *seenThing) {
	if !p.passed(t.until) || t.kind.is(lasting) {
		return
	}
	switch at := t.leg(t.until).at(t.until); {
	case !inField(at):
	case t.class() == ClassEnemy:
		p.burst(BurstExplosion, t.kind, 0, pointOf(at))
	case t.class() == ClassEnemyShot:
		p.burst(BurstSpark, t.kind, 0, pointOf(at))
	}
}
