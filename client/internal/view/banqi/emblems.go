package banqi

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// mark is one part of an emblem: ink, or a gap cut in the ink before it.
type mark struct {
	canvas.Path
	gap bool
}

func ink(path canvas.Path) mark { return mark{Path: path} }
func gap(path canvas.Path) mark { return mark{Path: path, gap: true} }

func disc(x, y, radius float64) canvas.Path {
	return canvas.Ellipse(0, 0, 60, 60).Scaled(radius/60, radius/60).Moved(x, y) // a larger ellipse has more corners
}

func box(left, top, right, bottom float64) canvas.Path {
	return canvas.Polygon(left, top, right, top, right, bottom, left, bottom)
}

// upright makes a path from the y, x pairs of its right half.
func upright(yx ...float64) canvas.Path { return canvas.Symmetric(yx...).Turned(math.Pi / 2) }

// emblems are drawn within about 26 of the origin.
var emblems = [...][]mark{
	rules.General: { // a crown
		ink(canvas.Polygon(-19, 10, -25, -13, -11, -2, 0, -20, 11, -2, 25, -13, 19, 10)),
		ink(box(-19, 13, 19, 19)), ink(disc(-25, -14, 3.6)), ink(disc(0, -21, 4)), ink(disc(25, -14, 3.6)),
		gap(canvas.Polygon(0, -4, 4, 1.5, 0, 7, -4, 1.5)),
	},
	rules.Advisor: fan(),
	rules.Elephant: {
		ink(canvas.Polygon(-12, -19, 8, -19, 27, -17, 27, 9, 5, 11, -12, 8).Rounded()),
		ink(box(-8, 0, 2, 21)), ink(box(15, 0, 25, 21)), ink(canvas.Polygon(25, -7, 30, 6, 27.5, 7, 23, -3)),
		ink(canvas.Polygon(-6, -22, -24, -22, -29, -8, -28, 8, -27, 19, -17, 20, -16, 13, -22, 14, -21, 2, -10, 3, -3, -4).Rounded()),
		gap(canvas.Polygon(-11, -17, 3, -21, 7, -8, -2, 5, -12, -2).Rounded()),
		ink(canvas.Polygon(-14, -17, 1, -19, 4.5, -8, -3, 2, -14, -3).Rounded()),
		gap(disc(-19.5, -10, 1.9)),
	},
	rules.Chariot: wheel(0, -1, 23, 8),
	rules.Horse: {
		ink(canvas.Polygon(-14, 21, -11, 11, -2, 2, -2, -2, -9, 0, -16, 6, -21, 5, -25, 0, -23, -5, -12, -17, -7, -19, -6, -27, 0, -21,
			8, -19, 15, -13, 20, -3, 22, 9, 21, 21)),
		gap(disc(-9, -11, 2)), gap(disc(-20.5, -1, 1.2)),
		gap(canvas.Polygon(3, -17, 10, -11, 15, -2, 17, 9, 16.5, 18, 15, 18, 15, 9, 13, -1, 8.5, -10)),
	},
	rules.Cannon: append([]mark{
		ink(canvas.Symmetric(-20, 8.5, 20, 5.5, 20, 7.5, 26, 7.5).Turned(-0.42).Moved(1, -6)),
		ink(disc(-17, 2, 8.5)), ink(disc(-26, 6, 3.2)),
		gap(disc(-1, 9, 15)),
	}, wheel(-1, 9, 13, 6)...),
	rules.Soldier: { // a sword
		ink(upright(-30, 0, -22, 5, 9, 5).Turned(0.7)),
		gap(upright(-20, 0.7, 7, 0.7).Turned(0.7)),
		ink(upright(9, 13, 14, 11, 14, 2.6, 24, 2.6).Turned(0.7)),
		ink(disc(0, 25.5, 4.2).Turned(0.7)),
	},
}

func wheel(x, y, radius float64, spokes int) []mark {
	marks := []mark{ink(disc(x, y, radius)), gap(disc(x, y, radius*0.76))}
	for i := range spokes {
		marks = append(marks, ink(box(0, -1.4, radius*0.85, 1.4).Turned(2*math.Pi*float64(i)/float64(spokes)).Moved(x, y)))
	}
	return append(marks, ink(disc(x, y, radius*0.29)), gap(disc(x, y, radius*0.11)))
}

func fan() (marks []mark) {
	const leaves, spread, pivot = 5, 1.85, 14
	for i := range leaves {
		from := -math.Pi/2 - spread/2 + spread*float64(i)/leaves
		marks = append(marks,
			ink(canvas.Arc(16, 36, from+0.03, from+spread/leaves-0.03).Moved(0, pivot)),
			ink(box(-6, -1, 18, 1).Turned(from+spread/leaves/2).Moved(0, pivot)))
	}
	return append(marks, ink(disc(0, pivot, 3.4)))
}

// rosette is the pattern on the back of every piece.
func rosette() []mark {
	const petals = 8
	marks := []mark{ink(disc(0, 0, 27)), gap(disc(0, 0, 25.6))}
	for i := range petals {
		petal := canvas.Symmetric(6, 0, 15, 6, 25, 0).Rounded()
		marks = append(marks, ink(petal.Turned(2*math.Pi*float64(i)/petals)))
	}
	return append(marks, ink(disc(0, 0, 4.5)))
}
