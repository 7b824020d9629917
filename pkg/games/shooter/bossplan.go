package shooter

// bossPlan is a boss's design.
type bossPlan struct {
	kind Kind
	// hint is the caption as it arrives.
	hint string
	// toughness is the damage that destroys it, for one player at normal difficulty.
	toughness int32
	// parts begins with the core. If the boss regrows, those that were shot off
	// come back with each phase.
	parts   []bossPart
	regrows bool
	entry   move
	phases  [bossPhases]bossPhase
}

// bossPart moves with its boss: dx, dy pixels from it, and delay steps after it.
// With a period it circles at the distance dx instead, from phase circlesFrom on,
// which needs a boss that moves only in straight lines.
type bossPart struct {
	kind                       Kind
	dx, dy                     int32
	delay                      uint32
	period, phase, circlesFrom int32
}

// bossPhase is a third of a fight. Its moves repeat, and the first must do from
// wherever the phase before left off.
type bossPhase struct {
	guns  []mount
	moves []move
}

// mount is a gun on a part, counting from 1, or at slot 0 on the boss itself.
type mount struct {
	slot         int32
	pattern      pattern
	first, every uint32
}

// moveStyle says how a move's path is read.
type moveStyle uint8

const (
	// glide goes straight to x, y.
	glide moveStyle = iota
	// ram goes straight to x at the height of a ship, but keeps y from each edge.
	ram
	// hover swings up and down once, by bend.
	hover
	// pass follows the path, from outside the field until it is outside again.
	pass
)

// move is one leg of a routine. It must last longer than longNotice and any
// part's delay together, for a part has room for one announced turn.
type move struct {
	style moveStyle
	path  path
	steps uint32
	// marks are the core's during the move.
	marks int32
}

// move returns the last that a boss has announced.
func (plan *bossPlan) move(b *boss) *move {
	if b.routine == 0 {
		return &plan.entry
	}
	moves := plan.phases[b.routine-1].moves
	return &moves[int(max(b.moves-1, 0))%len(moves)]
}

func glideTo(x, y int32, steps uint32) move {
	return move{style: glide, path: path{x: x, y: y}, steps: steps}
}

func hovering(amplitude int32, steps uint32) move {
	return move{style: hover, path: path{bend: amplitude}, steps: steps}
}

func passing(p path) move { return move{style: pass, path: p} }

func (mv move) shut() move {
	mv.marks = markShut
	return mv
}

// planOf returns nil for a kind that is not a boss.
func planOf(kind Kind) *bossPlan {
	for i := range bossPlans {
		if bossPlans[i].kind == kind {
			return &bossPlans[i]
		}
	}
	return nil
}

// The slots of parts.
const (
	slotCore = iota + 1
	slotUpperCannon
	slotLowerCannon
)

var bossPlans = [...]bossPlan{{
	// The dreadnought teaches timing: its core shuts for each heavy attack.
	kind: KindDreadnought, hint: "Hit the core while it is open", toughness: 2100,
	parts: []bossPart{{kind: KindCore, dx: -58}, {kind: KindCannon, dx: -20, dy: -62}, {kind: KindCannon, dx: -20, dy: 62}},
	entry: glideTo(540, 180, 135).shut(),
	phases: [...]bossPhase{{
		guns:  []mount{{0, broadside, 0, 90}, {slotUpperCannon, aimed, 30, 110}, {slotLowerCannon, aimed, 85, 110}},
		moves: []move{hovering(70, 400), glideTo(470, 180, 70).shut(), hovering(-40, 240), glideTo(540, 180, 70).shut()},
	}, {
		guns: []mount{{0, spiral, 0, 30}, {slotUpperCannon, ray, 40, 260}, {slotLowerCannon, ray, 170, 260}},
		moves: []move{
			glideTo(540, 180, 70).shut(), glideTo(540, 100, 160), glideTo(500, 260, 320), glideTo(540, 180, 160),
		},
	}, {
		guns: []mount{{0, fury, 0, 80}, {slotUpperCannon, needles, 20, 170}, {slotLowerCannon, needles, 105, 170}},
		moves: []move{
			glideTo(540, 180, 110), hovering(80, 300), glideTo(570, 180, 70).shut(),
			{style: ram, path: path{x: 170, y: 90}, steps: 100, marks: markShut},
		},
	}},
}, {
	// The wyrm is a chase: its weak point comes last, and its body is the danger.
	kind: KindWyrmHead, hint: "Aim for the tail. Beams and lasers pierce the coils", toughness: 1300,
	parts: wyrmParts(),
	entry: passing(path{curve: sine, x: 690, y: 180, vx: -28, bend: 110, period: 220}),
	phases: [...]bossPhase{{
		guns: []mount{{0, fan, 0, 100}, {4, aimed, 40, 130}, {8, aimed, 100, 130}},
		moves: []move{
			passing(path{curve: orbit, x: 590, y: 180, vx: -9, bend: 115, period: -300}),
			passing(path{curve: sine, x: -50, y: 100, vx: 28, bend: 60, period: 170}),
			passing(path{curve: sine, x: 690, y: 220, vx: -28, bend: -100, period: 220}),
		},
	}, {
		guns: []mount{{0, fan, 0, 110}, {5, ring, 30, 220}, {10, ring, 140, 220}},
		moves: []move{
			passing(path{curve: orbit, x: 570, y: 180, vx: -8, bend: 135, period: 330}),
			passing(path{curve: orbit, x: 60, y: 180, vx: 10, bend: 110, period: -280, phase: 140}),
		},
	}, {
		guns: []mount{{0, needles, 0, 120}, {4, lob, 20, 170}, {7, ring, 50, 170}},
		moves: []move{
			passing(path{curve: ballistic, x: 620, y: 410, vx: -22, vy: -70, bend: 7}),
			passing(path{curve: ballistic, x: 120, y: -50, vx: 22, vy: 70, bend: -7}),
			passing(path{curve: orbit, x: 580, y: 180, vx: -11, bend: 125, period: -260}),
			passing(path{curve: ballistic, x: 160, y: 410, vx: 20, vy: -70, bend: 7}),
		},
	}},
}, {
	// The warden is a siege: its plates must be shot through, or shot past.
	kind: KindWarden, hint: "Shoot between the plates, or break them", toughness: 1700,
	parts: wardenParts(), regrows: true,
	entry: glideTo(510, 180, 150).shut(),
	phases: [...]bossPhase{{
		guns:  []mount{{0, bloom, 0, 105}, {2, aimed, 20, 150}, {6, aimed, 95, 150}},
		moves: []move{glideTo(510, 130, 200), glideTo(510, 230, 400), glideTo(510, 180, 200)},
	}, {
		guns:  []mount{{0, hunt, 0, 150}, {slotCore, broadside, 30, 80}, {3, needles, 60, 220}, {7, needles, 170, 220}},
		moves: []move{glideTo(520, 180, 100).shut(), glideTo(470, 120, 240), glideTo(520, 240, 360)},
	}, {
		guns:  []mount{{0, spiral, 0, 17}, {slotCore, fan, 30, 110}, {2, hunt, 90, 400}, {6, hunt, 290, 400}},
		moves: []move{glideTo(430, 180, 120), glideTo(390, 150, 240), glideTo(440, 210, 240)},
	}},
}}

func wyrmParts() []bossPart {
	const coils, gap = 10, 11
	parts := []bossPart{{kind: KindCore, delay: (coils + 2) * gap}}
	for i := range uint32(coils) {
		parts = append(parts, bossPart{kind: KindWyrmBody, delay: (i+1)*gap + gap/2})
	}
	return parts
}

func wardenParts() []bossPart {
	const plates, period, corePeriod = 8, 480, -600
	parts := []bossPart{{kind: KindCore, dx: -56, period: corePeriod, phase: corePeriod / 2, circlesFrom: bossPhases}}
	for i := range int32(plates) {
		parts = append(parts, bossPart{kind: KindPlate, dx: 96, period: period, phase: i * period / plates})
	}
	return parts
}
