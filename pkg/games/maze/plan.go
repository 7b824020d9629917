package maze

import "github.com/sortie/sortie/pkg/fixed"

// MaxSize is the most cells along a side of a maze.
const MaxSize = 15

// Side is one of a cell's four sides, or the direction that leads through it.
type Side int32

// The sides, clockwise.
const (
	North Side = iota
	East
	South
	West
	sides
)

func (s Side) turned(quarters Side) Side { return (s + quarters) % sides }

func (s Side) heading() fixed.Angle { return fixed.Angle(s) * fixed.QuarterTurn }

// cell is a square of the floor.
type cell struct{ X, Z int32 }

func cellAt(place fixed.Vec) cell { return cell{place.X.Floor(), place.Y.Floor()} }

func (c cell) next(through Side) cell {
	step := [sides]cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}[through]
	return cell{c.X + step.X, c.Z + step.Z}
}

func (c cell) centre() fixed.Vec {
	return fixed.Vec{X: fixed.Int(c.X) + fixed.One/2, Y: fixed.Int(c.Z) + fixed.One/2}
}

// corner returns the left end of a side, as seen from inside the cell.
func (c cell) corner(side Side) fixed.Vec {
	offset := [sides]cell{{0, 1}, {1, 1}, {1, 0}, {0, 0}}[side]
	return fixed.Vec{X: fixed.Int(c.X + offset.X), Y: fixed.Int(c.Z + offset.Z)}
}

// Plan is the floor plan of a square maze.
type Plan struct {
	// Size is the number of cells along a side.
	Size int32
	// Doors has a number for each row, with two bits for each cell from the west:
	// whether its north side is open, and whether its east side is.
	Doors [MaxSize]int32
}

// Wall reports whether a side of the cell x, z is a wall. Outside, all are.
func (p *Plan) Wall(x, z int32, side Side) bool { return !p.open(cell{x, z}, side) }

func (p *Plan) open(c cell, side Side) bool {
	if !p.holds(c) || !p.holds(c.next(side)) {
		return false
	}
	row, bit := door(c, side)
	return p.Doors[row]&bit != 0
}

func (p *Plan) holds(c cell) bool { return c.X >= 0 && c.X < p.Size && c.Z >= 0 && c.Z < p.Size }

func door(c cell, side Side) (row, bit int32) {
	if side == South || side == West {
		c, side = c.next(side), side.turned(2)
	}
	return c.Z, 1 << (2*c.X + int32(side))
}

// distances holds, for each cell, the length of the shortest walk to one cell.
type distances [MaxSize][MaxSize]int16

const unreachable = MaxSize * MaxSize

func (d *distances) of(c cell) int { return int(d[c.Z][c.X]) }

func (p *Plan) distancesTo(goal cell) (d distances) {
	for z := range d {
		for x := range d[z] {
			d[z][x] = unreachable
		}
	}
	d[goal.Z][goal.X] = 0
	queue := append(make([]cell, 0, MaxSize*MaxSize), goal)
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for side := range sides {
			if to := from.next(side); p.open(from, side) && d.of(to) == unreachable {
				d[to.Z][to.X] = d[from.Z][from.X] + 1
				queue = append(queue, to)
			}
		}
	}
	return d
}

// corridor returns how many cells lie straight ahead before a wall.
func (p *Plan) corridor(from cell, side Side) (length int) {
	for ; p.open(from, side); from = from.next(side) {
		length++
	}
	return length
}

func (p *Plan) cells(yield func(cell) bool) {
	for z := range p.Size {
		for x := range p.Size {
			if !yield(cell{x, z}) {
				return
			}
		}
	}
}
