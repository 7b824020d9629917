package banqi

import (
	"github.com/sortie/sortie/client/app/canvas"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// cell is the side of a square, and rim the width of the wood around them.
const cell, rim = 108, 28

// The parts of the screen. Chat covers the bottom left, so the least is there.
var (
	boardArea   = canvas.Rect{X: 336, Y: 112, W: rules.Files*cell + 2*rim, H: rules.Ranks*cell + 2*rim}
	squaresArea = boardArea.Inset(rim, rim)
	// barAreas are for the near player and the far one.
	barAreas   = [2]canvas.Rect{{X: 336, Y: 610, W: boardArea.W, H: 56}, {X: 336, Y: 46, W: boardArea.W, H: 56}}
	statusArea = canvas.Rect{X: 24, Y: 46, W: 292, H: 148}
	ladderArea = canvas.Rect{X: 24, Y: 204, W: 292, H: 304}
	recentArea = canvas.Rect{X: 24, Y: 518, W: 292, H: 148}
)

// The palette.
var (
	gold      = canvas.RGB(0xf0c674)
	ivory     = canvas.RGB(0xf8eed8)
	vermilion = canvas.RGB(0xc2261c)
	lacquer   = canvas.RGB(0x23242b)
	jade      = canvas.RGB(0x1c6b55)
	jadeLight = canvas.RGB(0x6fd6b0)
	woodInk   = canvas.RGB(0x4a2a12)
	muted     = canvas.RGB(0xb3a892)
	// redText is red that reads well on a dark panel.
	redText = canvas.RGB(0xff8573)
)

func buttonArea(i int) canvas.Rect {
	return canvas.Rect{X: statusArea.X + 12 + 138*float64(i), Y: statusArea.Bottom() - 48, W: 130, H: 36}
}

func squareArea(s rules.Square) canvas.Rect {
	return canvas.Rect{X: squaresArea.X + cell*float64(s.File()), Y: squaresArea.Bottom() - cell*float64(s.Rank()+1), W: cell, H: cell}
}

func centre(s rules.Square) (x, y float64) { return squareArea(s).MidX(), squareArea(s).MidY() }

func squareAt(x, y float64) (rules.Square, bool) {
	for square := range rules.Square(rules.Squares) {
		if squareArea(square).Contains(x, y) {
			return square, true
		}
	}
	return 0, false
}
