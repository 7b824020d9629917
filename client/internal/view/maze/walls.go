package maze

import (
	"math"
	"slices"
	"sort"

	"github.com/sortie/sortie/client/app/canvas"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

var (
	hazeColor  = canvas.RGB(0x2a1f5c)
	stoneColor = canvas.RGB(0x8f9ce0)
	floorColor = canvas.RGB(0x2c3460)
	// trims are the colours of the corners, from the south-west by rows.
	trims = [...]canvas.Color{canvas.RGB(0x38e0ff), canvas.RGB(0x56ffa8), canvas.RGB(0xd070ff), canvas.RGB(0xffb050)}
	// daylight is the brightness of a wall to the north, east, south and west.
	daylight = [...]float64{0.8, 0.64, 1, 0.9}
)

// fogAt returns the share of a thing that the haze hides.
func fogAt(distance float64) float64 { return 1 - math.Exp(-distance/7.5) }

// trimAt returns the colour of the lights in a part of the maze, to find one's way by.
func (m *match) trimAt(place vec) canvas.Color {
	size := float64(max(m.scene.Plan.Size, 1))
	east, north := 3*place.x/size-1, 3*place.z/size-1
	return trims[0].Mix(trims[1], east).Mix(trims[2].Mix(trims[3], east), north)
}

// column is the wall in one column of pixels.
type column struct {
	shading
	texels []texel
	// It covers so many whole rows on each side of the horizon, and part/256 of the next.
	rows, part int32
	// From row to row it passes stride/65536 texels, and its reflection loses dimming/4096.
	stride, dimming int32
	depth           float64
}

// lamp is a light that falls on the walls near it.
type lamp struct {
	at    vec
	color canvas.Color
}

// findWalls works out which part of which polygon is in each column.
func (m *match) findWalls() {
	e := &m.eye
	m.columns = slices.Grow(m.columns[:0], e.w)[:e.w]
	for x := range m.columns {
		m.columns[x] = column{dimming: 4096 * gloss, depth: math.MaxFloat32}
	}
	// sent is the direction of a column in the room's picture.
	sent := func(x int) vec { return e.turned.apply(vec{x: e.slope(x), z: 1}) }
	columnAt := func(edge int32) int {
		return sort.Search(e.w, func(x int) bool { return sent(x).x/sent(x).z*rules.Unit >= float64(edge) })
	}
	for _, wall := range m.scene.Picture {
		if !wall.IsWall() {
			continue
		}
		left, width := float64(wall.X), float64(wall.RightX)-float64(wall.X)
		for x, end := columnAt(wall.X), columnAt(wall.RightX); x < end; x++ {
			ray := sent(x)
			y := float64(wall.Y) + (ray.x/ray.z*rules.Unit-left)/width*float64(wall.RightY-wall.Y)
			m.columns[x] = m.wallColumn(x, rules.Side(wall.Kind), max(0.5*rules.Unit/y/ray.z, 0.01))
		}
	}
}

func (m *match) wallColumn(x int, side rules.Side, depth float64) column {
	e := &m.eye
	ray := e.facing.apply(vec{x: e.slope(x), z: 1})
	place := e.at.plus(ray, depth)
	along, line, square, normal := place.x, place.z, ray.z, vec{z: -math.Copysign(1, ray.z)}
	if side == rules.East || side == rules.West {
		along, line, square, normal = place.z, place.x, ray.x, vec{x: -math.Copysign(1, ray.x)}
	}
	c, height := column{depth: depth}, 0.5*e.focal/depth
	across, down := level(depth/e.focal/square), level(0.5/height)
	panel, walls := math.Floor(along), textures().walls
	pattern := walls[int(noise(int(panel), 4*int(math.Round(line))+int(side))*float64(len(walls)))][across][down]
	length := textureSize >> down
	c.texels = pattern[min(int((along-panel)*textureSize), textureSize-1)>>across*length:][:length]
	c.rows, c.stride = int32(height), int32(float64(length)*65536/2/max(height, 1))
	c.part = int32(256*height) - 256*c.rows
	c.dimming = int32(4096 * gloss / max(height*1.1, 1))

	trim, distance := m.trimAt(place), depth*math.Hypot(ray.x, ray.z)
	matte := stoneColor.Mix(trim, 0.16).Shade(daylight[side] * (0.95 + 0.25/(1+distance*distance)))
	for _, l := range m.lamps {
		if to := l.at.plus(place, -1); to.dot(normal) > -0.02 {
			matte = matte.Plus(l.color.Fade(0.8 / (1 + 5*to.dot(to))))
		}
	}
	c.shading = newShading(matte, trim.Mix(canvas.White, 0.12), fogAt(distance))
	return c
}

// hidden reports whether a wall covers what is at a pixel, at a depth.
func (m *match) hidden(x, y int, depth float64) bool {
	col := &m.columns[x]
	return depth > col.depth && y >= m.eye.horizon-int(col.rows)
}
