// Package maze is a first-person hunt for two to eight round creatures.
//
// The floor is the plane y=0, with x to the east and z to the north, and is
// measured in cells. Walls are upright unit squares on the lines between cells.
// Every eye and the centre of every sphere is half a wall high, so the rules are
// flat: a place is a [fixed.Vec], whose Y holds z.
//
// The room does the projection. A view holds polygons and discs, from far to
// near, and nothing about a creature or a ball that is out of sight. Beside them
// is the public record, which everyone gets: the floor plan, the scores, and where
// balls burst and creatures fell. [Scene] reads both.
package maze
