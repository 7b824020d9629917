package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/fixed"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

// screenSpread is x/z at the edge of the screen.
const screenSpread = 0.95

// mostTurn is how far the screen can turn within the room's wider picture.
var mostTurn = math.Atan(rules.Spread) - math.Atan(screenSpread) - 0.002

// vec is a place or a direction: to the east or right, up from eye level, and to
// the north or front.
type vec struct{ x, y, z float64 }

func placeOf(v fixed.Vec) vec { return vec{x: v.X.Float(), z: v.Y.Float()} }

func (v vec) plus(w vec, times float64) vec {
	return vec{v.x + w.x*times, v.y + w.y*times, v.z + w.z*times}
}

func (v vec) dot(w vec) float64 { return v.x*w.x + v.y*w.y + v.z*w.z }

// rotation turns about y.
type rotation struct{ sin, cos float64 }

func rotationBy(angle float64) rotation {
	sin, cos := math.Sincos(angle)
	return rotation{sin, cos}
}

// apply turns a vector clockwise, and undo anticlockwise.
func (r rotation) apply(v vec) vec { return vec{v.x*r.cos + v.z*r.sin, v.y, v.z*r.cos - v.x*r.sin} }
func (r rotation) undo(v vec) vec  { return rotation{-r.sin, r.cos}.apply(v) }

// radians reads an angle as less than half a turn, either way.
func radians(a fixed.Angle) float64 { return float64(int16(a)) * math.Pi / (1 << 15) }

// eye maps the room's picture, and places in the maze, to the canvas's pixels.
type eye struct {
	at vec
	// turn is how much further the player has turned than the room's picture has.
	turn, heading  float64
	turned, facing rotation
	// w and h are the canvas's, horizon is a row, and focal the pixels to an x/z of 1.
	w, h, horizon int
	focal         float64
}

// aim turns the eye by the inputs that the room has yet to use. A turn shows nothing
// new, so it need not wait for the round trip. Walking does.
func (m *match) aim(c *canvas.Canvas, frame *view.Frame) {
	pose, turn := m.scene.Camera, 0.0
	for i, input := range frame.Pending {
		if m.scene.Lens != rules.LensOwn {
			break
		}
		next, share := pose.Turned(input), 1.0
		if i == len(frame.Pending)-1 {
			share = min(frame.Fraction, 1)
		}
		pose, turn = next, turn+share*radians(next.Heading-pose.Heading)
	}
	size := c.Size()
	e := eye{at: placeOf(m.scene.Camera.At), w: size.X, h: size.Y, horizon: size.Y / 2, focal: float64(size.X) / 2 / screenSpread}
	e.turn = min(max(turn, -mostTurn), mostTurn)
	e.heading = radians(m.scene.Camera.Heading) + e.turn
	e.turned, e.facing = rotationBy(e.turn), rotationBy(e.heading)
	if frame.Shake {
		e.horizon += int(m.quake * m.quake * math.Sin(m.now*70) * float64(size.Y) / 50)
	}
	m.eye = e
}

// see returns a place in the maze as the eye sees it.
func (e *eye) see(place vec) vec { return e.facing.undo(place.plus(e.at, -1)) }

// pixel projects what the eye sees.
func (e *eye) pixel(seen vec) (x, y float64) {
	return float64(e.w)/2 + seen.x/seen.z*e.focal, float64(e.horizon) - seen.y/seen.z*e.focal
}

// screen is pixel in the canvas's own units.
func (e *eye) screen(seen vec) (x, y float64) {
	x, y = e.pixel(seen)
	return x * canvas.Width / float64(e.w), y * canvas.Width / float64(e.w)
}

// slope returns x/z for a column of pixels.
func (e *eye) slope(x int) float64 { return (float64(x) + 0.5 - float64(e.w)/2) / e.focal }

// box returns the pixels within reach of a point that are on the canvas.
func (e *eye) box(x, y, reachX, reachY float64) (x0, y0, x1, y1 int) {
	within := func(v float64, limit int) int { return int(min(max(v, 0), float64(limit))) }
	return within(x-reachX, e.w), within(y-reachY, e.h), within(x+reachX+1, e.w), within(y+reachY+1, e.h)
}
