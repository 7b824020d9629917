package maze

// newPlan makes a maze in which every cell can be reached, and none is a dead
// end, so that there are loops and nobody can wait with a wall at their back.
func newPlan(size int32, chance dice) Plan {
	p := Plan{Size: size}
	p.tunnel(p.anyCell(chance), North, chance)
	for c := range p.cells {
		if p.exits(c) == 1 {
			p.breakThrough(c, chance)
		}
	}
	for range size * size / 14 {
		p.breakThrough(p.anyCell(chance), chance)
	}
	return p
}

func (p *Plan) anyCell(chance dice) cell {
	return cell{int32(chance.below(int(p.Size))), int32(chance.below(int(p.Size)))}
}

func (p *Plan) exits(c cell) (count int) {
	for side := range sides {
		if p.open(c, side) {
			count++
		}
	}
	return count
}

func (p *Plan) dig(c cell, side Side) {
	row, bit := door(c, side)
	p.Doors[row] |= bit
}

// tunnel digs on into every cell that has no exit yet. It favours going straight,
// for corridors long enough to shoot down.
func (p *Plan) tunnel(from cell, heading Side, chance dice) {
	if chance.below(4) != 0 {
		heading = Side(chance.below(int(sides)))
	}
	turn := 1 + 2*Side(chance.below(2))
	for range sides {
		if to := from.next(heading); p.holds(to) && p.exits(to) == 0 {
			p.dig(from, heading)
			p.tunnel(to, heading, chance)
		}
		heading = heading.turned(turn)
	}
}

// breakThrough removes one of a cell's inner walls, if it has any.
func (p *Plan) breakThrough(c cell, chance dice) {
	first := Side(chance.below(int(sides)))
	for turn := range sides {
		if side := first.turned(turn); p.holds(c.next(side)) && !p.open(c, side) {
			p.dig(c, side)
			return
		}
	}
}

// startingPoses scatters creatures a good walk apart and, where there is room, out
// of each other's line of fire. Each looks down its longest corridor. The places are drawn by
// lot and not merely the farthest, so that one's own gives away no other.
func (p *Plan) startingPoses(count int, chance dice) []Pose {
	var taken []cell
	for gap, tries := int(p.Size), 0; len(taken) < count; {
		if tries++; tries%64 == 0 {
			gap = max(gap-1, 1)
		}
		c := p.anyCell(chance)
		walk, fits := p.distancesTo(c), true
		for _, other := range taken {
			fits = fits && walk.of(other) >= gap && (gap == 1 || !p.reaches(c.centre(), other.centre()) && !p.reaches(other.centre(), c.centre()))
		}
		if fits {
			taken = append(taken, c)
		}
	}
	poses := make([]Pose, count)
	for i, c := range taken {
		// The last places drawn are the most cramped, so seats get them by lot too.
		j := chance.below(i + 1)
		poses[i] = poses[j]
		poses[j] = Pose{At: c.centre(), Heading: p.longestCorridor(c).heading()}
	}
	return poses
}

func (p *Plan) longestCorridor(from cell) (best Side) {
	for side := range sides {
		if p.corridor(from, side) > p.corridor(from, best) {
			best = side
		}
	}
	return best
}

func abs[T ~int32 | ~int64](n T) T { return max(n, -n) }
