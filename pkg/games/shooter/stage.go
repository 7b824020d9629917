package shooter

// stage is a stage file, checked and put in order of time. It never changes, so
// matches share it.
type stage struct {
	// source is the file's text, which is what a save holds.
	source string
	title  string
	theme  Theme
	// boss is 0 if there is none. bossToughness is in percent.
	boss          Kind
	bossToughness int32
	waves         []wave
	orders        []order
	// steps is the length of all the waves.
	steps uint32
}

// wave is a stretch of a stage.
type wave struct {
	caption string
	// scroll is the speed of its terrain, in subpixels a step.
	scroll int32
	mirror bool
}

// order is one thing for a stage to do at a time on its clock: send the n-th of
// a squad, or else a column of terrain, or with neither begin the wave.
type order struct {
	at      uint32
	wave, n int32
	squad   *squad
	column  tiles
}

// squad is some enemies of one kind that follow each other in.
type squad struct {
	kind Kind
	// path is the first one's. Each is dx, dy pixels from the last, and then up to
	// scatterX, scatterY from there by chance.
	path                       path
	dx, dy, scatterX, scatterY int32
	// The steps in gun and dive count from each enemy's appearance.
	gun   shooter
	dive  diver
	dives bool
	// cargo is a kind of pick-up, anyWeapon or 0.
	cargo Kind
	// length is a snake's number of segments.
	length int32
	marks  int32
	// The squad comes only at this difficulty or above, and for this many players.
	difficulty difficulty
	players    int32
}

// anyWeapon is the cargo that chance makes one of the three weapons.
const anyWeapon = KindBolt

// squadKinds are the enemies that a stage may send.
var squadKinds = []Kind{
	KindDrone, KindWeaver, KindDart, KindGunship, KindLobber, KindMine, KindCarrier, KindRock, KindBoulder,
	KindSpore, KindSnakeHead, KindSniper, KindTurret, KindEmitter, KindSpike, KindPress,
}

// usualSquad returns how a kind behaves where a stage does not say. It comes from
// the middle of the right edge.
func usualSquad(kind Kind) squad {
	s := squad{kind: kind, path: path{x: Width + int32(kind.Size().W/2), y: Height / 2, vx: -subpixels}, dive: diver{speed: 64}}
	p := &s.path
	switch kind {
	case KindDrone:
		p.vx = -40
	case KindWeaver:
		p.vx, p.curve, p.bend = -32, sine, 50
	case KindDart:
		p.vx, s.dives, s.dive = -24, true, diver{72, 80}
	case KindGunship:
		s.gun = shooter{pattern: fan, nextAt: 42, every: 90}
	case KindLobber:
		p.vx, p.y, s.gun = -20, Height-20, shooter{pattern: lob, nextAt: 30, every: 108}
	case KindMine:
		p.x, p.vx, s.gun, s.dives, s.dive = 500, 0, shooter{pattern: ring, nextAt: 36, every: 108}, true, diver{330, 32}
	case KindCarrier:
		p.vx, p.curve, p.bend, s.cargo = -20, sine, 20, anyWeapon
	case KindRock:
		p.vx, p.curve, p.bend = -40, ballistic, 4
	case KindSpore:
		p.vx, p.curve, p.bend, s.gun = -12, sine, 14, shooter{pattern: ring, nextAt: 270, every: 120}
	case KindSnakeHead:
		p.vx, p.curve, p.bend, p.period, s.length = -32, sine, 60, 150, 8
	case KindSniper:
		p.vx, s.gun = -12, shooter{pattern: ray, nextAt: 90, every: 180}
	case KindTurret:
		s.gun = shooter{pattern: aimed, nextAt: 60, every: 150}
	case KindEmitter:
		s.gun = shooter{pattern: pillar, nextAt: 60, every: 180}
	case KindSpike:
		s.dives, s.dive = true, diver{}
	case KindPress:
		p.curve, p.bend, p.period = sine, 80, 210
	default:
	}
	return s
}
