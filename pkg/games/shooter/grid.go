package shooter

import (
	"github.com/sortie/sortie/pkg/ecs"
	"github.com/sortie/sortie/pkg/fixed"
)

const (
	cellSize    = 32
	gridColumns = (Width + cellSize - 1) / cellSize
	gridRows    = (Height + cellSize - 1) / cellSize
	// usualFriends is more ships, pods and shots than four players usually have.
	usualFriends = 64
)

// grid is the broad phase of collision. It sorts the players' side, which is
// small, into cells, so that each of the many other things is tested only
// against its neighbours. Anything outside the field counts as in an edge cell.
type grid struct {
	// heads holds each cell's first link, counting from 1, or 0 if it is empty.
	heads   [gridRows * gridColumns]int32
	links   []gridLink
	members []gridMember
	// queries counts the searches, and found holds the last one's answer.
	queries int32
	found   []ecs.Entity
}

type gridLink struct{ member, next int32 }

type gridMember struct {
	entity ecs.Entity
	box    box
	// testedBy is the last search that tested it: one may meet it in several cells.
	testedBy int32
}

func newGrid() grid {
	const usualCells = 4
	return grid{
		links: make([]gridLink, 0, usualFriends*usualCells), members: make([]gridMember, 0, usualFriends),
		found: make([]ecs.Entity, 0, usualFriends),
	}
}

func (g *grid) reset() {
	clear(g.heads[:])
	g.links, g.members, g.queries = g.links[:0], g.members[:0], 0
}

// cells returns the first and last cell that a box covers along one axis.
func cells(centre, half fixed.Num, count int32) (first, last int32) {
	middle, reach := centre.Floor(), half.Floor()+1
	return min(max((middle-reach)/cellSize, 0), count-1), min(max((middle+reach)/cellSize, 0), count-1)
}

func (g *grid) insert(e ecs.Entity, b box) {
	left, right := cells(b.centre.X, b.half.X, gridColumns)
	top, bottom := cells(b.centre.Y, b.half.Y, gridRows)
	for row := top; row <= bottom; row++ {
		for cell := row*gridColumns + left; cell <= row*gridColumns+right; cell++ {
			g.links = append(g.links, gridLink{member: int32(len(g.members)), next: g.heads[cell]})
			g.heads[cell] = int32(len(g.links))
		}
	}
	g.members = append(g.members, gridMember{entity: e, box: b})
}

// overlapping returns each member that overlaps a box, once. The result is good
// until the next call.
func (g *grid) overlapping(b box) []ecs.Entity {
	g.found = g.found[:0]
	g.queries++
	left, right := cells(b.centre.X, b.half.X, gridColumns)
	top, bottom := cells(b.centre.Y, b.half.Y, gridRows)
	for row := top; row <= bottom; row++ {
		for cell := row*gridColumns + left; cell <= row*gridColumns+right; cell++ {
			for link := g.heads[cell]; link != 0; link = g.links[link-1].next {
				member := &g.members[g.links[link-1].member]
				if member.testedBy != g.queries && member.box.overlaps(b) {
					g.found = append(g.found, member.entity)
				}
				member.testedBy = g.queries
			}
		}
	}
	return g.found
}
