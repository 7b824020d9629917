package shooter

import "github.com/sortie/sortie/pkg/game"

// This file is the layout of a view. Each record's writer is beside its reader.
// A reader ignores extra fields, so a later release may append some, and skips
// a record that is too short. Fields that differ most often come first.

// Record ids. Each group of things has a range, so that neighbours are alike.
// Ids rise within a range, and wrap so that the gaps between ranges stay cheap.
const (
	idRules = 1
	idStage = 2
	// idPilots is the id of seat 0, and the other seats follow.
	idPilots  = 4
	idPickups = 16
	// idBolts begins one range of boltIDs for each seat.
	idBolts   = 128
	boltIDs   = 1024
	idHazards = idBolts + Seats*boltIDs
	idEnd     = 1 << 16
)

func (r *rules) write(view *game.View) {
	view.Add(idRules, 0, r.left, r.top, r.right, r.bottom, r.speed, r.diagonal,
		r.reload, r.tapReload, r.muzzle, r.gap, r.boltSpeed, r.spread)
}

func readRules(view *game.View) (rules, bool) {
	record, _ := view.Find(idRules)
	f := record.Fields
	if len(f) < 12 || f[6] <= 0 {
		return rules{}, false
	}
	return rules{
		left: f[0], top: f[1], right: f[2], bottom: f[3], speed: f[4], diagonal: f[5],
		reload: f[6], tapReload: f[7], muzzle: f[8], gap: f[9], boltSpeed: f[10], spread: f[11],
	}, true
}

// progress is how far the match has come.
type progress struct {
	bossHealth, bossMaxHealth, bossPhase int32
	wave, waves                          int32
	outcome                              game.Outcome
	// swarm is the option of that name: 0 unless the match is endless.
	swarm int32
}

func (p *progress) write(view *game.View) {
	view.Add(idStage, 0, p.bossHealth, p.bossMaxHealth, p.bossPhase, p.wave, p.waves, int32(p.outcome), p.swarm)
}

func readProgress(view *game.View) progress {
	record, _ := view.Find(idStage)
	f := record.Fields
	if len(f) < 7 {
		return progress{}
	}
	return progress{
		bossHealth: f[0], bossMaxHealth: f[1], bossPhase: f[2],
		wave: f[3], waves: f[4], outcome: game.Outcome(f[5]), swarm: f[6],
	}
}

// pilot is a seat's ship and standing.
type pilot struct {
	craft
	presence game.Presence
	score    int32
	lives    int32
	// losses counts the ships lost, so that a client sees each explode.
	losses int32
	// shieldUntil is the first step in which the ship can be hurt.
	shieldUntil uint32
}

func (p *pilot) write(view *game.View, seat int) {
	view.Add(idPilots+uint32(seat), 0, int32(p.since), p.x, p.y, int32(p.held), int32(p.gunAt), p.score,
		int32(p.shieldUntil), p.losses, int32(p.enterAt), p.lives, p.power, int32(p.presence))
}

// readPilot returns the zero pilot for a vacant seat.
func readPilot(view *game.View, seat int) pilot {
	record, _ := view.Find(idPilots + uint32(seat))
	f := record.Fields
	if seat < 0 || seat >= Seats || len(f) < 12 {
		return pilot{}
	}
	return pilot{
		craft: craft{
			since: uint32(f[0]), x: f[1], y: f[2], held: game.Input(f[3]), gunAt: uint32(f[4]),
			enterAt: uint32(f[8]), power: min(max(f[10], 1), MaxPower),
		},
		score: f[5], shieldUntil: uint32(f[6]), losses: f[7], lives: f[9], presence: game.Presence(f[11]),
	}
}

// thing is an enemy, a shot or a pick-up, as a view describes it.
type thing struct {
	id, until uint32
	kind      Kind
	// detail is the barrel that fired a bolt, or an enemy's health less the usual
	// for its kind: 0 for most new things, which is free to send.
	detail int32
	path   path
	// turn takes over from path at its start, unless that is 0.
	turn path
}

// A thing's record has thingFields, and turnFields more if it is going to turn.
// A later release must send both before it appends any: a turn at step 0 is none.
const (
	thingFields = 9
	turnFields  = 8
)

func (t *thing) write(view *game.View) {
	p, q := &t.path, &t.turn
	form := int32(t.kind)*curveSlots + int32(p.curve)
	if q.start == 0 {
		view.Add(t.id, t.until, int32(p.start), p.y, p.vx, p.vy, p.x, form, p.bend, t.detail, p.period)
		return
	}
	view.Add(t.id, t.until, int32(p.start), p.y, p.vx, p.vy, p.x, form, p.bend, t.detail, p.period,
		int32(q.start), q.y, q.vx, q.vy, q.x, int32(q.curve), q.bend, q.period)
}

func (t *thing) read(record game.Record) bool {
	f := record.Fields
	if record.ID < idPickups || len(f) < thingFields {
		return false
	}
	t.id, t.until, t.kind, t.detail = record.ID, record.Until, Kind(f[5]/curveSlots), f[7]
	t.path = path{
		start: uint32(f[0]), y: f[1], vx: f[2], vy: f[3], x: f[4],
		curve: curve(f[5] % curveSlots), bend: f[6], period: f[8],
	}
	t.turn = path{}
	if f = f[thingFields:]; len(f) >= turnFields {
		t.turn = path{start: uint32(f[0]), y: f[1], vx: f[2], vy: f[3], x: f[4], curve: curve(f[5]), bend: f[6], period: f[7]}
	}
	return true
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

// seat returns who fired a bolt.
func (t *thing) seat() int { return int((t.id - idBolts) / boltIDs % Seats) }
