package shooter

import "github.com/sortie/sortie/pkg/game"

const (
	// A chain breaks after chainSteps with no kill. Each chainLinks of it raise the
	// multiplier by one.
	chainSteps    = 150
	chainLinks    = 8
	maxMultiplier = 5
	// The milestones of a score are 1, 3, 6, 10 and so on times milestone.
	milestone = 8000
)

// tally is what a player has done. The swarm mode keeps none.
type tally struct {
	kills, bossDamage, blocked int32
	// chain is the kills in the last run, which is over at step chainUntil.
	chain, bestChain int32
	chainUntil       uint32
	// milestones counts those that the score has passed.
	milestones int32
}

func (t *tally) multiplier() int32 { return min(1+t.chain/chainLinks, maxMultiplier) }

// add raises a count, short of overflow.
func add(count *int32, n int32) { *count = min(*count+n, maxCount-1) }

// earn adds to the score, unless the seat has been given up.
func (p *pilot) earn(points int32) {
	if p.presence != game.Vacant {
		add(&p.score, points)
	}
}

// credit gives a seat the kill of an enemy.
func (m *match) credit(seat int32, kind Kind) {
	p := &m.pilots[seat]
	if m.step >= p.chainUntil {
		p.chain = 0
	}
	p.earn(kind.traits().points * p.multiplier())
	if m.swarm == 0 {
		add(&p.kills, 1)
		add(&p.chain, 1)
		p.chainUntil, p.bestChain = m.step+chainSteps, max(p.bestChain, p.chain)
	}
}

// reward gives a life at each milestone to a lone player, whom no friend can bring back.
func (m *match) reward() {
	for seat := range int32(Seats) {
		p := &m.pilots[seat]
		if next := int64(p.milestones) + 1; p.lives > 0 && int64(p.score) >= milestone*next*(next+1)/2 {
			if p.milestones++; m.countPilots(func(p *pilot) bool { return p.presence != game.Vacant }) == 1 {
				m.grantLife(seat)
			}
		}
	}
}

// TallyOf returns a seat's figures so far. The swarm mode counts only losses.
func TallyOf(view *game.View, seat int) Tally {
	var all int64
	for other := range Seats {
		t, _ := readTally(view, other)
		all += int64(t.bossDamage)
	}
	t, _ := readTally(view, seat)
	return Tally{
		Kills: int(t.kills), Losses: int(readPilot(view, seat).losses), BestChain: int(t.bestChain), Blocked: int(t.blocked),
		BossShare: int((100*int64(t.bossDamage) + all/2) / max(all, 1)),
	}
}
