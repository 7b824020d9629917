package shooter

import "github.com/sortie/sortie/pkg/game"

// difficulty is the option of that name. A number never changes its meaning.
type difficulty uint8

const (
	easy difficulty = iota
	normal
	hard
)

var difficultyNames = []string{easy: "easy", normal: "normal", hard: "hard"}

// scale is what a difficulty and the number of players change. All but the
// first two are percentages.
type scale struct {
	// A player starts with lives, and each later stage with at least refill.
	lives, refill int32
	// shotSpeed and fireRate are the enemies'.
	shotSpeed, fireRate int32
	// armour is the health of tough enemies, and bossArmour that of bosses.
	armour, bossArmour int32
	// snipers is the share of a stage's unarmed drones and weavers that fire.
	snipers int32
}

var (
	scales = [...]scale{
		easy:   {lives: 5, refill: 5, shotSpeed: 80, fireRate: 60, armour: 80, bossArmour: 75},
		normal: {lives: 3, refill: 3, shotSpeed: 100, fireRate: 100, armour: 100, bossArmour: 100},
		hard:   {lives: 3, refill: 1, shotSpeed: 145, fireRate: 190, armour: 140, bossArmour: 130, snipers: 40},
	}
	// perPlayer is what each player beyond the first adds, in percent of the
	// difficulty's own value, or for snipers in percent of the enemies.
	perPlayer = scale{fireRate: 12, armour: 60, bossArmour: 85, snipers: 6}
)

// An enemy with less than toughHealth has no armour. Each player beyond the first
// adds frailBonus to its health instead.
const toughHealth, frailBonus = 12, 2

// crew returns the number of players who are there and have a life.
func (m *match) crew() int32 {
	return m.countPilots(func(p *pilot) bool { return p.presence == game.Present && p.lives > 0 })
}

// scale is read afresh for each enemy, volley and hit on a boss, so that the
// game follows players who join, leave or fall.
func (m *match) scale() scale {
	s, others := scales[m.difficulty], max(m.crew()-1, 0)
	s.fireRate += s.fireRate * perPlayer.fireRate * others / 100
	s.armour += s.armour * perPlayer.armour * others / 100
	s.bossArmour += s.bossArmour * perPlayer.bossArmour * others / 100
	s.snipers += perPlayer.snipers * others
	return s
}
