package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// The buttons. Opposite directions cancel, and other bits are ignored.
const (
	InputUp game.Input = 1 << iota
	InputDown
	InputLeft
	InputRight
	// InputFire fires once when it is pressed, and charges the beam while held.
	InputFire
	// InputRapid fires six times a second while it is held and InputFire is not.
	InputRapid
	// InputPod launches a docked pod, and recalls a launched one. Held, it brings
	// the pod round to the other end of the ship.
	InputPod

	directions = InputUp | InputDown | InputLeft | InputRight
	buttons    = directions | InputFire | InputRapid | InputPod
)

// rules holds the constants that prediction needs. They travel in every view,
// so a client predicts correctly for a room of another release.
type rules struct {
	// A ship's centre stays within these bounds.
	left, top, right, bottom int32
	// speed is in subpixels a step along one axis, and diagonal along each of two.
	// Each speed upgrade adds a boost.
	speed, diagonal, boost, diagonalBoost int32
	// reload is the steps between shots of rapid fire, and tapReload the fewest
	// between two presses.
	reload, tapReload int32
	// A shot starts muzzle pixels ahead of its ship. boltSpeed is the cannon's.
	muzzle, boltSpeed int32
	// The beam gains a level each chargeSteps.
	chargeSteps, beamSpeed int32
	// A pod docks podDock pixels from its ship, and is launched podReach, at
	// podSpeed pixels a step. A press of podHold steps brings it round.
	podDock, podReach, podSpeed, podHold int32
	// Shots pass through an enemy that is right of frontier, so that it is seen
	// before it is destroyed.
	frontier int32
}

var currentRules = rules{
	left: 16, top: 12, right: Width - 24, bottom: Height - 12,
	speed: 3 * subpixels, diagonal: 2 * subpixels, boost: 8, diagonalBoost: 7,
	reload: 10, tapReload: 6, muzzle: 18, boltSpeed: 10 * subpixels,
	chargeSteps: 28, beamSpeed: 13 * subpixels,
	podDock: 24, podReach: 220, podSpeed: 7, podHold: 18,
	frontier: Width - 56,
}

// rulesFor returns the rules of the stages, or of a swarm, which has no frontier.
func rulesFor(swarm int32) rules {
	r := currentRules
	if swarm > 0 {
		r.frontier = 2 * Width
	}
	return r
}

// confine keeps a ship within its bounds.
func (r *rules) confine(at fixed.Vec) fixed.Vec {
	return fixed.Vec{
		X: clamp(at.X, fixed.Int(r.left), fixed.Int(r.right)),
		Y: clamp(at.Y, fixed.Int(r.top), fixed.Int(r.bottom)),
	}
}

// craft is the part of a ship that its player's buttons decide. It describes
// the whole future for as long as the buttons stay the same, so it changes only
// when they do. The room, the predictor and the bots all fly it.
type craft struct {
	// At step since the ship was at pixel x, y, and held has moved it from there,
	// with gear boosts.
	since uint32
	x, y  int32
	held  game.Input
	gear  int32
	// enterAt is the step at which the ship is put on the field, or 0 if never.
	enterAt uint32
	trigger
	pod pod
	outfit
}

// outfit is a ship's upgrades, which are lost with it.
type outfit struct {
	weapon                 Weapon
	power, missiles, speed int32
	// speed applies to paths begun from step speedAt on. A client does not predict
	// pick-ups, and this gives it time to hear of one.
	speedAt uint32
	// gun follows from weapon and power.
	gun gun
}

func (c *craft) onField(step uint32) bool { return c.enterAt != 0 && step >= c.enterAt }

// steer applies the input for a step, and reports whether the path changed.
func (c *craft) steer(r *rules, step uint32, input game.Input) bool {
	c.released = 0
	if c.enterAt == 0 || step <= c.enterAt {
		return false
	}
	input &= buttons
	c.steerPod(r, step, input)
	c.pull(r, step, c.held, input)
	turned := (input^c.held)&directions != 0
	if turned {
		from := c.at(r, step-1)
		c.since, c.x, c.y = step-1, from.X.Round(), from.Y.Round()
		if step >= c.speedAt {
			c.gear = c.speed
		}
	}
	c.held = input
	return turned
}

// path returns the ship's path, which its bounds then confine.
func (c *craft) path(r *rules) path {
	axis := func(less, more game.Input) int32 {
		return int32(c.held&more/more) - int32(c.held&less/less)
	}
	dx, dy, speed := axis(InputLeft, InputRight), axis(InputUp, InputDown), r.speed+c.gear*r.boost
	if dx != 0 && dy != 0 {
		speed = r.diagonal + c.gear*r.diagonalBoost
	}
	return path{start: c.since, x: c.x, y: c.y, vx: dx * speed, vy: dy * speed}
}

func (c *craft) at(r *rules, step uint32) fixed.Vec {
	p := c.path(r)
	return r.confine(p.at(step))
}
