package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// The ends of a ship.
const (
	behind = -1
	ahead  = 1
)

// pod is a pod's flight. Like the rest of a [craft], it follows from the buttons.
type pod struct {
	// side is the end that it docks at or was launched from, or 0 if there is no pod.
	side int32
	// It left pixel x, y at step since, and takes steps to get where it is going.
	since       uint32
	x, y, steps int32
	// goal is the x at which a launched pod comes to rest, or 0 if it is not launched.
	goal int32
	// pressAt is the step at which its button was last pressed.
	pressAt uint32
}

func (p *pod) launched() bool { return p.goal != 0 }

func (p *pod) docked(step uint32) bool {
	return p.side != 0 && !p.launched() && step-p.since >= uint32(p.steps)
}

// steerPod applies the pod's button, before the rest of a step's input.
func (c *craft) steerPod(r *rules, step uint32, input game.Input) {
	p, pressed := &c.pod, c.held&InputPod == 0
	if p.side == 0 || input&InputPod == 0 || !pressed && step != p.pressAt+uint32(r.podHold) {
		return
	}
	from, ship := c.podAt(r, step-1), c.at(r, step-1)
	p.since, p.x, p.y = step-1, from.X.Round(), from.Y.Round()
	switch {
	case !pressed:
		p.side, p.goal = -p.side, 0
	case !p.launched():
		p.pressAt, p.goal = step, clamp(p.x+p.side*r.podReach, r.left, r.right)
		p.steps = abs(p.goal-p.x)/r.podSpeed + 1
		return
	case from.X < ship.X:
		p.pressAt, p.side, p.goal = step, behind, 0
	default:
		p.pressAt, p.side, p.goal = step, ahead, 0
	}
	way := ship.Add(pixel(p.side*r.podDock, 0)).Sub(from)
	p.steps = way.Len().Floor()/r.podSpeed + 1
}

// podAt returns where the pod is at a step. A launched one slows to a stop, and
// a recalled one closes on its ship however that moves.
func (c *craft) podAt(r *rules, step uint32) fixed.Vec {
	p := &c.pod
	to := pixel(p.goal, p.y)
	if !p.launched() {
		to = c.at(r, step).Add(pixel(p.side*r.podDock, 0))
	}
	left := p.steps - max(int32(step-p.since), 0)
	if p.steps <= 0 || left <= 0 {
		return to
	}
	share := fixed.Int(left).Div(fixed.Int(p.steps))
	if p.launched() {
		share = share.Mul(share)
	}
	rest := pixel(p.x, p.y).Sub(to)
	return to.Add(fixed.Vec{X: rest.X.Mul(share), Y: rest.Y.Mul(share)})
}
