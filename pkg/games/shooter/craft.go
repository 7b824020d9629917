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
	// InputPod launches a docked pod, and recalls a launched one.
	InputPod

	directions = InputUp | InputDown | InputLeft | InputRight
)

// rules holds the constants that prediction needs. They travel in every view,
// so a client predicts correctly for a room of another release.
type rules struct {
	// A ship's centre stays within these bounds.
	left, top, right, bottom int32
	// speed is in pixels a step along one axis, and diagonal along each of two.
	speed, diagonal int32
	// reload is the steps between shots while fire is held, and tapReload the
	// fewest between two presses.
	reload, tapReload int32
	// A bolt starts muzzle pixels ahead of its ship, and barrels are gap apart.
	muzzle, gap int32
	// boltSpeed is a bolt's vx, and spread the vy of the outer two of three.
	boltSpeed, spread int32
}

var currentRules = rules{
	left: 16, top: 12, right: Width - 24, bottom: Height - 12,
	speed: 3, diagonal: 2, reload: 10, tapReload: 6,
	muzzle: 18, gap: 10, boltSpeed: 10 * subpixels, spread: 14,
}

// confine keeps a ship within its bounds.
func (r *rules) confine(at fixed.Vec) fixed.Vec {
	return fixed.Vec{
		X: min(max(at.X, fixed.Int(r.left)), fixed.Int(r.right)),
		Y: min(max(at.Y, fixed.Int(r.top)), fixed.Int(r.bottom)),
	}
}

// craft is the part of a ship that its player's buttons decide. It describes
// the whole future for as long as the buttons stay the same, so it changes only
// when they do. The room, the predictor and the bots all fly it.
type craft struct {
	// At step since the ship was at pixel x, y, and held has moved it from there.
	since uint32
	x, y  int32
	held  game.Input
	// gunAt is the first step at which the gun can fire. While fire is held, it
	// fires then and every reload after.
	gunAt uint32
	// enterAt is the step at which the ship is put on the field, or 0 if never.
	enterAt uint32
	power   int32
}

func (c *craft) onField(step uint32) bool { return c.enterAt != 0 && step >= c.enterAt }

// steer applies the input for a step, and reports whether the path changed.
func (c *craft) steer(r *rules, step uint32, input game.Input) bool {
	if c.enterAt == 0 || step <= c.enterAt {
		return false
	}
	if input&InputRapid != 0 {
		input |= InputFire
	}
	input &= directions | InputFire
	changed := input ^ c.held
	if changed&directions != 0 {
		from := c.at(r, step-1)
		c.since, c.x, c.y = step-1, from.X.Floor(), from.Y.Floor()
	}
	switch {
	case changed&input&InputFire != 0:
		c.gunAt = max(c.gunAt, step)
	case changed&InputFire != 0 && c.gunAt < step:
		lastShot := step - 1 - (step-1-c.gunAt)%uint32(r.reload)
		c.gunAt = lastShot + uint32(r.tapReload)
	}
	c.held = input
	return changed&directions != 0
}

// path returns the ship's path, which its bounds then confine.
func (c *craft) path(r *rules) path {
	axis := func(less, more game.Input) int32 {
		return int32(c.held&more/more) - int32(c.held&less/less)
	}
	dx, dy, speed := axis(InputLeft, InputRight), axis(InputUp, InputDown), r.speed
	if dx != 0 && dy != 0 {
		speed = r.diagonal
	}
	return path{start: c.since, x: c.x, y: c.y, vx: dx * speed * subpixels, vy: dy * speed * subpixels}
}

func (c *craft) at(r *rules, step uint32) fixed.Vec {
	p := c.path(r)
	return r.confine(p.at(step))
}

// fires reports whether the gun fires in a step that has been steered.
func (c *craft) fires(r *rules, step uint32) bool {
	return c.onField(step) && c.held&InputFire != 0 && step >= c.gunAt && (step-c.gunAt)%uint32(r.reload) == 0
}

// bolt returns the path of the shot that one barrel fires in a step.
func (c *craft) bolt(r *rules, step uint32, barrel int32) path {
	from, side := c.at(r, step), 2*barrel-(c.power-1)
	return path{
		start: step, x: from.X.Floor() + r.muzzle, y: from.Y.Floor() + side*r.gap/2,
		vx: r.boltSpeed, vy: side / 2 * r.spread,
	}
}
