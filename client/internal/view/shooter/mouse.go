package shooter

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// mouse is the state of steering by pointer. It begins with a click and not with
// a movement, so that a knock against the desk moves no ship.
type mouse struct {
	steering bool
	x, y     float64
	held     game.Input
	// parked is set from when a key takes over until the pointer leaves parkX, parkY.
	// A click then only fires, for one who flies by the keys and fires by the mouse.
	parked       bool
	parkX, parkY float64
}

// parkRadius is how far a hand that only clicks may let the pointer wander.
const parkRadius = 60

func (m *mouse) point(x, y float64) {
	m.x, m.y, m.parked = x, y, m.parked && math.Hypot(x-m.parkX, y-m.parkY) < parkRadius
}

const directions = rules.InputUp | rules.InputDown | rules.InputLeft | rules.InputRight

// Handle uses no event up, since a click fires too.
func (m *match) Handle(e input.Event) bool {
	button := e.Kind == input.Press && (e.Key == input.MouseLeft || e.Key == input.MouseMiddle || e.Key == input.MouseRight)
	switch {
	case e.Kind == input.Click || button:
		m.mouse.point(e.X, e.Y)
		m.mouse.steering = !m.mouse.parked
	case e.Kind == input.Point:
		m.mouse.point(e.X, e.Y)
	case e.Kind == input.FocusLost:
		m.mouse.steering = false
	case e.Kind == input.Press && m.host.Bound(e.Key)&directions != 0:
		m.mouse.steering, m.mouse.parked, m.mouse.parkX, m.mouse.parkY = false, true, m.mouse.x, m.mouse.y
	}
	return false
}

// steer flies the ship toward the pointer.
func (m *match) steer() {
	var buttons game.Input
	if ship := m.own(); ship != nil && ship.OnField && m.mouse.steering {
		// The ship stops within a frame's flight of the pointer, and sets out again only
		// from twice as far, or it would tremble there.
		near := 2.5 * max(m.frame.Elapsed.Seconds()*stepsPerSecond, 1)
		toward := func(gap float64, less, more game.Input) game.Input {
			button := more
			if gap < 0 {
				button = less
			}
			if math.Abs(gap) > 2*near || math.Abs(gap) > near && m.mouse.held&button != 0 {
				return button
			}
			return 0
		}
		buttons = toward(m.mouse.x/zoom-ship.X, rules.InputLeft, rules.InputRight) | toward(m.mouse.y/zoom-ship.Y, rules.InputUp, rules.InputDown)
	}
	if buttons != 0 || m.mouse.held != 0 {
		m.host.Hold(buttons)
	}
	m.mouse.held = buttons
}

func (m *match) drawPointer(c *canvas.Canvas) {
	if m.mouse.steering && m.mouse.held != 0 {
		c.Ring(m.mouse.x, m.mouse.y, 9, 1.5, shipOf(m.frame.Seat).Color.Fade(0.7))
	}
}
