package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

// nearest is the least depth at which anything round is drawn.
const nearest = 0.08

// drawSpheres paints the picture's discs in their order, among the sparks, and over
// their marks on the floor.
func (m *match) drawSpheres(c *canvas.Canvas) {
	for _, disc := range m.scene.Picture {
		if disc.IsWall() {
			continue
		}
		seen, color := m.eye.see(placeOf(m.scene.Place(disc))), breedOf(int(disc.Seat)).color
		if disc.Kind == rules.KindBall {
			m.drawPool(c, seen, 0.5, color.Light().Fade(0.5))
		} else {
			m.drawPool(c, seen, 0.48, color.Light().Fade(0.3))
			m.drawPool(c, seen, 0.3, canvas.Black.Fade(0.85))
		}
	}
	sparks := m.sortSparks()
	for _, disc := range m.scene.Picture {
		if disc.IsWall() {
			continue
		}
		seen := m.eye.see(placeOf(m.scene.Place(disc)))
		switch sparks = m.drawSparks(c, sparks, seen.z); {
		case seen.z < nearest:
		case disc.Kind == rules.KindBall:
			color, radius := breedOf(int(disc.Seat)).color, rules.BallRadius.Float()
			m.drawGlow(c, seen, radius*min(1.3+seen.z, 3.4)*(1+0.06*math.Sin(m.now*25)), color.Light().Fade(min(seen.z*1.5, 1)))
			m.drawGlow(c, seen, radius*1.3, color.Mix(canvas.White, 0.7).Light().Fade(min(seen.z*2, 1.2)))
		default:
			m.drawCreature(c, disc, seen)
			m.drawTag(c, int(disc.Seat), seen)
		}
	}
	m.drawSparks(c, sparks, 0)
}

// drawPool paints a soft round patch of light or shadow on the floor, under what is seen.
func (m *match) drawPool(c *canvas.Canvas, seen vec, radius float64, color canvas.Color) {
	e, pixels := &m.eye, c.Pixels()
	if seen.z+radius < nearest {
		return
	}
	for y := e.horizon + int(0.5*e.focal/(seen.z+radius)); y < e.h; y++ {
		depth := 0.5 * e.focal / (float64(y-e.horizon) + 0.5)
		if depth < seen.z-radius {
			break
		}
		middle, _ := e.pixel(vec{x: seen.x, z: depth})
		x0, _, x1, _ := e.box(middle, 0, radius/depth*e.focal, 0)
		for x := x0; x < x1; x++ {
			dx, dz := e.slope(x)*depth-seen.x, depth-seen.z
			if k := float32(1 - (dx*dx+dz*dz)/(radius*radius)); k > 0 && !m.hidden(x, y, depth) {
				pixels[y*e.w+x] = over(pixels[y*e.w+x], color, k*k)
			}
		}
	}
}

// drawGlow paints a soft round light, except where a wall is before it.
func (m *match) drawGlow(c *canvas.Canvas, seen vec, radius float64, color canvas.Color) {
	if seen.z < nearest {
		return
	}
	e, pixels := &m.eye, c.Pixels()
	cx, cy := e.pixel(seen)
	reach := min(max(radius/seen.z*e.focal, 1.5), float64(e.h)/2)
	x0, y0, x1, y1 := e.box(cx, cy, reach, reach)
	depth, inverse := seen.z-min(radius, 0.1), float32(1/(reach*reach))
	for y := y0; y < y1; y++ {
		dy, row := float32(float64(y)+0.5-cy), pixels[y*e.w:][:x1]
		for x := x0; x < x1; x++ {
			dx := float32(x) + 0.5 - float32(cx)
			if k := 1 - (dx*dx+dy*dy)*inverse; k > 0.1 && !m.hidden(x, y, depth) {
				row[x] = over(row[x], color, k*k*k)
			}
		}
	}
}

// drawCreature paints a figure on the plane that faces the eye, so that its body has
// exactly the outline of its sphere.
func (m *match) drawCreature(c *canvas.Canvas, disc rules.Shape, seen vec) {
	e, pixels, radius := &m.eye, c.Pixels(), rules.CreatureRadius.Float()
	distance, bearing := math.Hypot(seen.x, seen.z), math.Atan2(seen.x, seen.z)
	spread := radius / math.Sqrt(max(distance*distance-radius*radius, 0.01))
	size := spread * e.focal
	// A creature that fills the screen is shaded in blocks, to hold the frame rate.
	block := 1 + int(size/130)
	f := breedOf(int(disc.Seat)).figure(math.Pi-radians(disc.Facing)+e.turn+bearing, 0.7*float64(block)/size)
	if _, phase := math.Modf(m.now/3.3 + noise(int(disc.Seat), 0)); phase < 0.06 {
		f.lids = math.Sin(phase / 0.06 * math.Pi)
	}
	if m.scene.Seats[disc.Seat].Status == rules.Away {
		f.lids = 1
	}

	half, toward, fog := math.Atan(spread*figureReach), rotationBy(bearing), fogAt(distance)*0.55
	left, right := math.Tan(max(bearing-half, -1.5))*e.focal, math.Tan(min(bearing+half, 1.5))*e.focal
	x0, y0, x1, y1 := e.box(float64(e.w)/2+(left+right)/2, float64(e.horizon), (right-left)/2, size*figureReach*1.4)
	for y := y0; y < y1; y += block {
		for x := x0; x < x1; x += block {
			ray := toward.undo(vec{e.slope(x), float64(e.horizon-y) / e.focal, 1})
			if ray.z <= 0 {
				continue
			}
			color := f.at(ray.x/ray.z/spread, ray.y/ray.z/spread)
			if color.A == 0 {
				continue
			}
			color = color.Mix(hazeColor.Fade(float64(color.A)), fog)
			depth := distance * ray.z / ray.dot(ray)
			for py := y; py < min(y+block, y1); py++ {
				for px := x; px < min(x+block, x1); px++ {
					if !m.hidden(px, py, depth) {
						pixels[py*e.w+px] = over(pixels[py*e.w+px], color, 1)
					}
				}
			}
		}
	}
}

// drawTag names a creature whose middle is in sight.
func (m *match) drawTag(c *canvas.Canvas, seat int, seen vec) {
	if x, _ := m.eye.pixel(seen); x < 0 || x >= float64(m.eye.w) || m.hidden(int(x), m.eye.horizon, seen.z) {
		return
	}
	seen.y = rules.CreatureRadius.Float() * figureReach
	x, y := m.eye.screen(seen)
	style := ui.Strong.Sized(15).Aligned(canvas.Center).In(breedOf(seat).color.Mix(canvas.White, 0.5))
	style.Shadow = true
	c.Text(c.Fit(m.name(seat), 180, style), x, y-12, style)
}
