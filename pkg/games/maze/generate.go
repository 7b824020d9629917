package maze

// newPlan makes a maze in which every cell can be reached. It then opens most dead
// ends into loops, and makes a few more loops anywhere.
func newPlan(size int32, chance dice) Plan {
	p := Plan{Size: size}
	p.tunnel(p.anyCell(chance), chance)
	for c := range p.cells {
		if p.exits(c) == 1 {
			p.makeLoop(c)
		}
	}
	for loops, tries := size*size/18, 100; loops > 0 && tries > 0; tries-- {
		if p.makeLoop(p.anyCell(chance)) {
			loops--
		}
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

// tunnel digs on into every cell that has no exit yet.
func (p *Plan) tunnel(from cell, chance dice) {
	heading, turn := Side(chance.below(int(sides))), 1+2*Side(chance.below(2))
	for range sides {
		if to := from.next(heading); p.holds(to) && p.exits(to) == 0 {
			p.dig(from, heading)
			p.tunnel(to, chance)
		}
		heading = heading.turned(turn)
	}
}

// makeLoop removes the wall of a cell that saves the longest walk, unless even that
// would only make a hall.
func (p *Plan) makeLoop(c cell) bool {
	const shortestDetour = 5
	walk, best, longest := p.distancesTo(c), North, 0
	for side := range sides {
		if to := c.next(side); p.holds(to) && walk.of(to) > longest {
			best, longest = side, walk.of(to)
		}
	}
	if longest >= shortestDetour {
		p.dig(c, best)
	}
	return longest >= shortestDetour
}

// startingPoses scatters creatures a good walk apart and, where there is room, out
// of each other's line of fire. Each looks down its longest corridor. The places are drawn by
// lot and not merely the farthest, so that one's own gives away no other.
func (p *Plan) startingPoses(count int, chance dice) []Pose {
	var taken []cell
	for gap, tries := 2*int(p.Size), 0; len(taken) < count; {
		if tries++; tries%32 == 0 {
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
