package shooter

import "github.com/sortie/sortie/pkg/game"

func (r *rules) write(view *game.View) {
	view.Add(idRules, 0, r.left, r.top, r.right, r.bottom, r.speed, r.diagonal, r.boost, r.diagonalBoost,
		r.reload, r.tapReload, r.muzzle, r.boltSpeed, r.chargeSteps, r.beamSpeed,
		r.podDock, r.podReach, r.podSpeed, r.podHold, r.frontier)
}

func readRules(view *game.View) (rules, bool) {
	record, _ := view.Find(idRules)
	f := record.Fields
	if len(f) < 19 || f[8] <= 0 || f[12] <= 0 || f[16] <= 0 {
		return rules{}, false
	}
	return rules{
		left: f[0], top: f[1], right: f[2], bottom: f[3], speed: f[4], diagonal: f[5], boost: f[6], diagonalBoost: f[7],
		reload: f[8], tapReload: f[9], muzzle: f[10], boltSpeed: f[11], chargeSteps: f[12], beamSpeed: f[13],
		podDock: f[14], podReach: f[15], podSpeed: f[16], podHold: f[17], frontier: f[18],
	}, true
}

// A pilot is three records. The swarm mode has only the first, and a missing
// outfit or tally is all zeros.

func (p *pilot) write(view *game.View, seat uint32) {
	view.Add(idPilots+seat, 0, int32(p.since), p.x, p.y, int32(p.held), int32(p.gunAt), p.score,
		int32(p.shieldUntil), p.losses, int32(p.tapAt), int32(p.chargeAt), p.gear, int32(p.enterAt), p.lives, int32(p.presence))
}

func (p *pilot) writeOutfit(view *game.View, seat uint32) {
	pod, gun := &p.pod, &p.gun
	view.Add(idOutfits+seat, 0, int32(pod.since), pod.x, pod.y, pod.side, pod.goal, pod.steps, int32(pod.pressAt),
		int32(p.weapon), p.power, p.missiles, p.speed, int32(p.speedAt),
		int32(gun.kind), gun.barrels, gun.speed, gun.fan, gun.sway, gun.period)
}

func (p *pilot) writeTally(view *game.View, seat uint32) {
	view.Add(idTallies+seat, 0, p.kills, p.chain, int32(p.chainUntil), p.bossDamage, p.blocked, p.bestChain, p.multiplier())
}

// readPilot returns the zero pilot for a vacant seat. It leaves out the tally.
func readPilot(view *game.View, seat int) (p pilot) {
	record, _ := view.Find(idPilots + uint32(seat))
	f := record.Fields
	if seat < 0 || seat >= Seats || len(f) < 14 {
		return p
	}
	p.since, p.x, p.y, p.held, p.gunAt, p.score = uint32(f[0]), f[1], f[2], game.Input(f[3]), uint32(f[4]), f[5]
	p.shieldUntil, p.losses, p.tapAt, p.chargeAt = uint32(f[6]), f[7], uint32(f[8]), uint32(f[9])
	p.gear, p.enterAt, p.lives, p.presence = f[10], uint32(f[11]), f[12], game.Presence(f[13])

	record, _ = view.Find(idOutfits + uint32(seat))
	if f = record.Fields; len(f) >= 18 {
		p.pod = pod{since: uint32(f[0]), x: f[1], y: f[2], side: clamp(f[3], behind, ahead), goal: f[4], steps: f[5], pressAt: uint32(f[6])}
		p.weapon, p.power, p.missiles = Weapon(f[7]), clamp(f[8], 0, MaxPower), clamp(f[9], 0, MaxMissiles)
		p.speed, p.speedAt = clamp(f[10], 0, MaxSpeed), uint32(f[11])
		p.gun = gun{kind: Kind(f[12]), barrels: clamp(f[13], 0, gunBarrels), speed: f[14], fan: f[15], sway: f[16], period: f[17]}
	}
	return p
}

func readTally(view *game.View, seat int) (t tally, multiplier int32) {
	record, _ := view.Find(idTallies + uint32(seat))
	f := record.Fields
	if seat < 0 || seat >= Seats || len(f) < 7 {
		return tally{}, 1
	}
	return tally{kills: f[0], chain: f[1], chainUntil: uint32(f[2]), bossDamage: f[3], blocked: f[4], bestChain: f[5]}, f[6]
}
