package shooter

import (
	"cmp"
	"slices"
)

// squad is some enemies of one kind that follow each other in. Times are steps
// from the start of the wave, and the rest is as in [order].
type squad struct {
	at   uint32
	kind Kind
	// There are count of them, gap steps apart. Each is dy pixels below the last,
	// and up to scatter pixels above or below that.
	count       int32
	gap         uint32
	dy, scatter int32
	// path starts just beyond the right edge if it has no x.
	path  path
	gun   shooter
	dive  diver
	cargo Kind
}

// wave is a stretch of a stage.
type wave struct {
	steps  uint32
	squads []squad
}

func flying(y, vx, vy int32) path { return path{y: y, vx: vx, vy: vy} }

func weaving(y, vx, amplitude int32) path { return path{curve: sine, y: y, vx: vx, bend: amplitude} }

func falling(y, vx, vy int32) path { return path{curve: ballistic, y: y, vx: vx, vy: vy, bend: 4} }

func standing(x, y int32) path { return path{x: x, y: y} }

func gun(p pattern, first, every uint32) shooter {
	return shooter{pattern: p, nextAt: first, every: every}
}

func carrier(at uint32, y int32, cargo Kind) squad {
	return squad{at: at, kind: KindCarrier, count: 1, scatter: 30, path: weaving(y, -18, 20), cargo: cargo}
}

// firstWaves brings in one new idea with each wave, and then mixes them.
func firstWaves() []wave {
	return []wave{
		{steps: 660, squads: []squad{ // Files of drones: target practice.
			{at: 0, kind: KindDrone, count: 6, gap: 16, path: flying(100, -40, 0)},
			{at: 130, kind: KindDrone, count: 6, gap: 16, path: flying(260, -40, 0)},
			{at: 280, kind: KindDrone, count: 5, gap: 14, dy: -32, path: flying(164, -42, 0)},
			{at: 280, kind: KindDrone, count: 5, gap: 14, dy: 32, path: flying(196, -42, 0)},
			{at: 450, kind: KindDrone, count: 4, gap: 30, dy: 72, path: flying(72, -32, 0), gun: gun(aimed, 30, 400)},
			carrier(400, 180, KindSpreadUp),
		}},
		{steps: 780, squads: []squad{ // Weavers, and then a braid of them.
			{at: 0, kind: KindWeaver, count: 8, gap: 14, path: weaving(90, -34, 50)},
			{at: 150, kind: KindWeaver, count: 8, gap: 14, path: weaving(270, -34, -50)},
			{at: 340, kind: KindWeaver, count: 8, gap: 18, path: weaving(180, -34, 90), gun: gun(aimed, 50, 400)},
			{at: 340, kind: KindWeaver, count: 8, gap: 18, path: weaving(180, -34, -90)},
			{at: 560, kind: KindDrone, count: 7, gap: 12, path: flying(20, -48, 18)},
			{at: 560, kind: KindDrone, count: 7, gap: 12, path: flying(340, -48, -18)},
		}},
		{steps: 780, squads: []squad{ // Darts punish standing still.
			{at: 0, kind: KindDart, count: 5, gap: 45, scatter: 150, path: flying(180, -24, 0), dive: diver{70, 80}},
			{at: 200, kind: KindDrone, count: 12, gap: 24, scatter: 160, path: flying(180, -44, 0), gun: gun(aimed, 40, 400)},
			carrier(300, 110, KindShield),
			{at: 480, kind: KindDart, count: 4, gap: 30, path: flying(30, -40, 0), dive: diver{75, 84}},
			{at: 495, kind: KindDart, count: 4, gap: 30, path: flying(330, -40, 0), dive: diver{75, 84}},
		}},
		{steps: 900, squads: []squad{ // Gunships, behind an escort.
			{at: 0, kind: KindGunship, count: 1, path: flying(180, -14, 0), gun: gun(fan, 40, 70)},
			{at: 60, kind: KindDrone, count: 8, gap: 14, path: flying(60, -46, 4)},
			{at: 60, kind: KindDrone, count: 8, gap: 14, path: flying(300, -46, -4)},
			{at: 320, kind: KindGunship, count: 2, gap: 35, dy: 200, path: weaving(80, -14, 16), gun: gun(fan, 40, 70)},
			{at: 400, kind: KindWeaver, count: 12, gap: 16, path: weaving(180, -38, 60)},
			carrier(620, 250, KindSpreadUp),
		}},
		{steps: 840, squads: []squad{ // Gravity: rocks from above and bombs from below.
			{at: 0, kind: KindRock, count: 16, gap: 38, scatter: 70, path: falling(90, -46, -14)},
			{at: 120, kind: KindLobber, count: 5, gap: 100, path: flying(Height-20, -20, 0), gun: gun(lob, 30, 85)},
			{at: 420, kind: KindDrone, count: 8, gap: 18, path: flying(50, -44, 0), gun: gun(aimed, 70, 400)},
			carrier(560, 150, KindLife),
		}},
		{steps: 900, squads: []squad{ // A minefield.
			{at: 0, kind: KindMine, count: 3, gap: 40, dy: 110, path: standing(500, 70), gun: gun(ring, 35, 80), dive: diver{330, 32}},
			{at: 150, kind: KindWeaver, count: 10, gap: 16, path: weaving(180, -36, 120)},
			{at: 380, kind: KindMine, count: 2, dy: 280, path: standing(380, 40), gun: gun(ring, 35, 80), dive: diver{330, 32}},
			{at: 440, kind: KindMine, count: 2, dy: 120, path: standing(560, 120), gun: gun(ring, 35, 80), dive: diver{300, 32}},
			{at: 540, kind: KindDart, count: 5, gap: 40, scatter: 140, path: flying(180, -28, 0), dive: diver{60, 84}},
			carrier(660, 200, KindSpreadUp),
		}},
		{steps: 780, squads: []squad{ // Walls to shoot a way through.
			{at: 0, kind: KindDrone, count: 12, dy: 30, path: flying(15, -44, 0)},
			{at: 110, kind: KindDrone, count: 12, gap: 5, dy: 30, path: flying(15, -52, 0)},
			{at: 230, kind: KindDrone, count: 12, gap: 5, dy: -30, path: flying(345, -52, 0), gun: gun(aimed, 45, 400)},
			carrier(260, 240, KindShield),
			{at: 380, kind: KindRock, count: 9, dy: 40, path: flying(20, -34, 0)},
			{at: 440, kind: KindGunship, count: 2, dy: 140, path: flying(110, -18, 0), gun: gun(fan, 40, 60)},
		}},
		{steps: 1140, squads: []squad{ // Everything at once, and then a lull.
			{at: 0, kind: KindGunship, count: 3, gap: 90, dy: 110, path: weaving(70, -16, 20), gun: gun(fan, 40, 75)},
			{at: 60, kind: KindLobber, count: 3, gap: 150, path: flying(Height-20, -22, 0), gun: gun(lob, 30, 85)},
			{at: 160, kind: KindWeaver, count: 12, gap: 14, path: weaving(120, -42, 80)},
			{at: 340, kind: KindDart, count: 8, gap: 32, scatter: 150, path: flying(180, -32, 0), dive: diver{55, 88}},
			{at: 420, kind: KindWeaver, count: 12, gap: 14, path: weaving(240, -42, -80), gun: gun(aimed, 60, 400)},
			{at: 560, kind: KindRock, count: 7, gap: 26, scatter: 70, path: falling(90, -50, -14)},
			carrier(700, 120, KindSpreadUp),
			carrier(780, 240, KindLife),
		}},
	}
}

// firstStage lays out the stage. Chance scatters its enemies, and turns some
// waves upside down, so that no two matches are quite alike.
func firstStage(d *dice) []order {
	var orders []order
	waves, start := firstWaves(), uint32(90)
	for i, w := range waves {
		// Lobbers keep to the bottom, and rocks fall from the top.
		flip := d.percent(50) && !slices.ContainsFunc(w.squads, func(s squad) bool { return s.kind == KindLobber })
		for _, s := range w.squads {
			for n := range s.count {
				p := s.path
				p.x = cmp.Or(p.x, Width+int32(s.kind.Size().W/2))
				p.y += n*s.dy + d.between(-s.scatter, s.scatter)
				if flip {
					p.y, p.vy, p.bend = Height-p.y, -p.vy, -p.bend
				}
				orders = append(orders, order{
					at: start + s.at + uint32(n)*s.gap, wave: int32(i + 1),
					kind: s.kind, path: p, gun: s.gun, dive: s.dive, cargo: s.cargo,
				})
			}
		}
		start += w.steps
	}
	orders = append(orders, order{at: start, wave: int32(len(waves)), kind: KindDreadnought, path: standing(Width+200, bossHomeY)})
	slices.SortStableFunc(orders, func(a, b order) int { return cmp.Compare(a.at, b.at) })
	return orders
}
