package shooter

import "github.com/sortie/sortie/pkg/game"

// The record files are the layout of a view, which replays keep for good. Each
// record's writer is beside its reader. A reader ignores ids and fields that it
// does not know, so a later release may add both, and it skips a record that is
// too short. Fields that differ most often come first.

// Record ids. Each group of things has a range, so that neighbours are alike.
// Ids rise within a range, and wrap so that the gaps between ranges stay cheap.
// Those from idEnd up, and the gap below idPickups, are free for new records.
const (
	idRules = 1
	idStage = 2
	idTitle = 3
	// idPilots, idOutfits and idTallies are each the id of seat 0, and the other
	// seats follow. A ship's entity has its pilot's id, and a pod's its outfit's.
	idPilots  = 4
	idOutfits = 8
	idTallies = 12
	// idCaption begins captionRecords.
	idCaption      = 16
	captionRecords = 2
	idPickups      = 32
	// idBolts begins one range of boltIDs for each seat's shots.
	idBolts   = 128
	boltIDs   = 1024
	idHazards = idBolts + Seats*boltIDs
	idTerrain = 1 << 16
	idEnd     = idTerrain + 1<<13
)

// thing is an enemy, a shot, a pick-up or a column of terrain, as a view
// describes it.
type thing struct {
	id, until uint32
	kind      Kind
	// detail and marks depend on the class. They are 0 for most new things, which
	// is free to send.
	//
	//	class          detail                           marks
	//	enemy          health less its kind's usual     markHanging, markShut
	//	player's shot  the barrel that fired it         its level
	//	pick-up                                         the seats that have had it
	//	terrain        the breakable rows               the solid rows
	detail, marks int32
	path          path
	// turn takes over from path at its start, unless that is 0.
	turn path
}

// An enemy's marks.
const (
	markHanging = 1 << iota
	markShut
)

// A thing's record has thingFields, and turnFields more if it is going to turn.
// A later release must send both before it appends any: a turn at step 0 is none.
const (
	thingFields = 11
	turnFields  = 9
)

func (t *thing) write(view *game.View) {
	p, q := &t.path, &t.turn
	form := int32(t.kind)*curveSlots + int32(p.curve)
	if q.start == 0 {
		view.Add(t.id, t.until, int32(p.start), p.y, p.vx, p.vy, p.x, form, p.bend, t.detail, t.marks, p.period, p.phase)
		return
	}
	view.Add(t.id, t.until, int32(p.start), p.y, p.vx, p.vy, p.x, form, p.bend, t.detail, t.marks, p.period, p.phase,
		int32(q.start), q.y, q.vx, q.vy, q.x, int32(q.curve), q.bend, q.period, q.phase)
}

func (t *thing) read(record game.Record) bool {
	f := record.Fields
	if record.ID < idPickups || record.ID >= idEnd || len(f) < thingFields {
		return false
	}
	t.id, t.until, t.kind, t.detail, t.marks = record.ID, record.Until, Kind(f[5]/curveSlots), f[7], f[8]
	t.path = path{
		start: uint32(f[0]), y: f[1], vx: f[2], vy: f[3], x: f[4],
		curve: curve(f[5] % curveSlots), bend: f[6], period: f[9], phase: f[10],
	}
	t.turn = path{}
	if f = f[thingFields:]; len(f) >= turnFields {
		t.turn = path{
			start: uint32(f[0]), y: f[1], vx: f[2], vy: f[3], x: f[4],
			curve: curve(f[5]), bend: f[6], period: f[7], phase: f[8],
		}
	}
	return true
}

// class goes by the id for a kind from a later release, so that a new weapon or
// pick-up in a replay is not taken for an enemy.
func (t *thing) class() Class {
	switch {
	case t.id < idBolts:
		return ClassPickup
	case t.id < idHazards:
		return ClassPlayerShot
	case t.id >= idTerrain:
		return ClassTerrain
	case t.kind.Class() == ClassEnemyShot:
		return ClassEnemyShot
	default:
		return ClassEnemy
	}
}

// leg returns the path that the thing is on at a step.
func (t *thing) leg(step uint32) *path {
	if t.turn.start != 0 && step >= t.turn.start {
		return &t.turn
	}
	return &t.path
}

func (t *thing) onField(step uint32) bool {
	return step >= t.path.start && (t.until == 0 || step < t.until)
}

// seat returns who fired a player's shot.
func (t *thing) seat() int { return int((t.id - idBolts) / boltIDs % Seats) }

func (t *thing) tiles() tiles { return tiles{rows(t.marks) & allRows, rows(t.detail) & allRows} }

// touches reports whether the thing touches a box at a step.
func (t *thing) touches(step uint32, b box) bool {
	return t.onField(step) && b.overlaps(hitboxAt(t.kind, t.leg(step).at(step))) &&
		(t.kind != KindTerrain || t.tiles().filled()&rowsUnder(b) != 0)
}

// vulnerable reports whether a shot would hurt an enemy of a kind, with its marks.
func vulnerable(kind Kind, marks int32) bool {
	return kind.traits().health > 0 || kind == KindCore && marks&markShut == 0
}
