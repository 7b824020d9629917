package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

const (
	rowCount = Height / TileSize
	allRows  = rows(1<<rowCount - 1)
	// terrainX is where a column starts: far enough out to hide what stands on it.
	terrainX = Width + 30
	// clearSteps is how long a shot or a spike ignores terrain, to get clear of it.
	clearSteps = 10
)

// rows is a set of the field's rows of tiles. Bit 0 is the top one.
type rows int32

func (t tiles) filled() rows { return t.solid | t.breakable }

func (r rows) has(row int32) bool { return row >= 0 && row < rowCount && r>>row&1 != 0 }

// rowsUnder returns the rows that a box reaches into.
func rowsUnder(b box) rows {
	top, bottom := (b.centre.Y - b.half.Y).Floor(), (b.centre.Y + b.half.Y - 1).Floor()
	if bottom < 0 || top >= Height || bottom < top {
		return 0
	}
	return (2<<(min(bottom, Height-1)/TileSize) - 1) &^ (1<<(max(top, 0)/TileSize) - 1)
}

// rowAt returns the row that holds a point. Only a shot's centre line meets solid
// terrain, so that a wide one can be fired along a wall.
func rowAt(at fixed.Vec) rows { return rowsUnder(box{at, fixed.Vec{Y: 1}}) }

func rowCentre(row int32) int32 { return row*TileSize + TileSize/2 }

// nearest returns the member that is nearest to a row, or that row if there is none.
func (r rows) nearest(row int32) int32 {
	for distance := range int32(rowCount) {
		if r.has(row - distance) {
			return row - distance
		} else if r.has(row + distance) {
			return row + distance
		}
	}
	return row
}

// inner returns the rows whose neighbours are members too, or all if there are none.
func (r rows) inner() rows {
	if inner := r & (r<<1 | 1) & (r>>1 | 1<<(rowCount-1)); inner != 0 {
		return inner
	}
	return r
}

// clearLane returns the height nearest to y that is clear of terrain around x at
// a step.
func (m *match) clearLane(step uint32, x, y int32) int32 {
	const reach = 5 * TileSize
	free := allRows
	for e, column := range m.terrain.All() {
		if at, _ := m.foresee(e, step); abs(at.X.Floor()-x) < reach {
			free &^= column.filled()
		}
	}
	if row := free.inner().nearest(y / TileSize); row != y/TileSize {
		return rowCentre(row)
	}
	return y
}

// endOnTerrain ends an entity's flight along a path where that first meets solid
// terrain. That never changes, so a client is told with the path, and sees the
// thing stop at the wall.
func (m *match) endOnTerrain(e ecs.Entity, p *path) {
	const half = TileSize / 2 * subpixels
	edge := m.boundaries.Get(e)
	for c, column := range m.terrain.All() {
		wall := m.leg(c, p.start)
		// The thing is gap subpixels right of the column, and gains on it each step.
		gap, gain := (p.x-wall.x)*subpixels-wall.vx*int32(p.start-wall.start), p.vx-wall.vx
		first, last := int32(0), int32(edge.leavesAt-p.start)
		if gain != 0 {
			a, b := (-half-gap)/gain, (half-gap)/gain
			first, last = min(a, b), min(max(a, b), last)
		} else if abs(gap) > half {
			continue
		}
		for t := max(first, clearSteps); t <= last; t++ {
			if column.solid&rowAt(p.at(p.start+uint32(t))) != 0 {
				edge.leavesAt = p.start + uint32(t)
				break
			}
		}
	}
}

// scroll is the distance flown, which only backgrounds use.
type scroll struct {
	// At step since it is distance pixels. It grows by before subpixels a step
	// until then, and by speed from then on.
	since                   uint32
	distance, speed, before int32
}

func (s *scroll) change(step uint32, speed int32) {
	if speed != s.speed {
		flown := int64(int32(step-s.since)) * int64(s.speed) / subpixels
		*s = scroll{since: step, distance: int32((int64(s.distance) + flown) & (maxCount - 1)), speed: speed, before: s.speed}
	}
}

func (s *scroll) at(time float64) float64 {
	elapsed, speed := time-float64(s.since), s.speed
	if elapsed < 0 {
		speed = s.before
	}
	return float64(s.distance) + elapsed*float64(speed)/subpixels
}
