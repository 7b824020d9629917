package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

// A pointer within straightOn of the middle does not turn, and one beyond onTheSpot only turns.
const straightOn, onTheSpot = 60, 380

type mouse struct {
	steering bool
	// x is measured from the middle of the screen.
	x float64
}

// Handle walks toward the pointer while the right button is down.
func (m *match) Handle(e input.Event) bool {
	switch {
	case e.Kind == input.FocusLost:
		m.mouse.steering = false
	case e.Key == input.MouseRight:
		m.mouse = mouse{steering: e.Kind == input.Press, x: e.X - canvas.Width/2}
	case e.Kind == input.Point && m.mouse.steering:
		m.mouse.x = e.X - canvas.Width/2
	default:
		return false
	}
	m.host.Hold(m.mouse.buttons())
	return e.Key == input.MouseRight
}

func (p mouse) buttons() (held game.Input) {
	switch {
	case !p.steering:
		return 0
	case p.x < -straightOn:
		held = rules.InputLeft
	case p.x > straightOn:
		held = rules.InputRight
	}
	if math.Abs(p.x) < onTheSpot {
		held |= rules.InputForward
	}
	return held
}
