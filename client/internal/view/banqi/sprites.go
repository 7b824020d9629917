package banqi

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

const (
	pieceRadius = 47
	// tilts is the number of pictures of a piece, from flat to nearly on its edge.
	tilts = 5
	// smallScale is the size of a captured piece.
	smallScale = 0.32
	// badgeY is where a piece shows its rank.
	badgeY = 32
)

// pieceSprites holds each piece at each tilt, and then small.
var pieceSprites = func() (sprites [rules.FaceDown + 1][tilts + 1]*canvas.Sprite) {
	for _, piece := range append(faces(), rules.FaceDown) {
		for tilt := range tilts {
			width := math.Cos(math.Pi / 2 * float64(tilt) / (tilts - 0.5))
			sprites[piece][tilt] = canvas.NewSprite(116, 116, func(p *canvas.Pen) { paintPiece(p, piece, width, false) })
		}
		sprites[piece][tilts] = canvas.NewSprite(40, 40, func(p *canvas.Pen) {
			p.Zoomed(smallScale, func(p *canvas.Pen) { paintPiece(p, piece, 1, true) })
		})
	}
	return sprites
}()

// seatEmblem stands for a player outside the match.
var seatEmblem = canvas.NewSprite(104, 104, func(p *canvas.Pen) {
	p.Zoomed(0.88, func(p *canvas.Pen) { paintPiece(p, rules.FaceDown, 1, false) })
})

func pieceSprite(piece rules.Piece, tilt int) *canvas.Sprite { return pieceSprites[piece][tilt] }
func smallSprite(piece rules.Piece) *canvas.Sprite           { return pieceSprites[piece][tilts] }

// faces lists red's pieces and then black's, from the general down.
func faces() (pieces []rules.Piece) {
	for _, colour := range []rules.Colour{rules.Red, rules.Black} {
		for kind := rules.General; kind >= rules.Soldier; kind-- {
			pieces = append(pieces, rules.NewPiece(colour, kind))
		}
	}
	return pieces
}

func allSprites() []*canvas.Sprite {
	all := []*canvas.Sprite{backdrop}
	for _, piece := range append(faces(), rules.FaceDown) {
		all = append(all, pieceSprites[piece][:]...)
	}
	return all
}

// paints returns a piece's two colours. The sides differ in lightness as well as hue.
func paints(piece rules.Piece) (face, ink canvas.Color) {
	switch piece.Colour() {
	case rules.Red:
		return ivory, vermilion
	case rules.Black:
		return lacquer, ivory
	default:
		return jade, jade.Mix(gold, 0.5)
	}
}

// paintPiece paints a piece narrowed to a share of its width. A small one is all
// emblem, and has no room for its rank.
func paintPiece(p *canvas.Pen, piece rules.Piece, width float64, small bool) {
	face, color := paints(piece)
	narrow := func(path canvas.Path) canvas.Path { return path.Scaled(width, 1) }
	body := narrow(disc(0, 0, pieceRadius))
	p.Halo(body.Moved(2, 5), 3.5, canvas.Black.Fade(0.55))
	p.Fill(body.Moved(0, 3.5), canvas.Solid(face.Shade(0.55)))
	if small {
		p.Fill(narrow(disc(0, 0, pieceRadius+3)), canvas.Solid(color.Fade(0.6)))
	}
	p.Plate(body, 3, canvas.Solid(face.Shade(1.04)))

	marks, scale, lift := rosette(), 1.12, 0.0
	if piece != rules.FaceDown {
		marks, scale, lift = emblems[piece.Kind()], 1.03, -5
	}
	if small {
		scale, lift = 1.3, 0
	} else {
		p.Fill(narrow(disc(0, 0, 41.5)), canvas.Solid(color.Fade(0.85)))
		p.Fill(narrow(disc(0, 0, 40)), canvas.Solid(face))
	}
	for _, m := range marks {
		brush := canvas.Solid(color)
		if m.gap {
			brush = canvas.Solid(face)
		}
		p.Fill(narrow(m.Scaled(scale, scale).Moved(0, lift)), brush)
	}
	if !small && piece != rules.FaceDown {
		p.Fill(narrow(disc(0, badgeY, 13.5)), canvas.Solid(face))
		p.Fill(narrow(disc(0, badgeY, 12)), canvas.Solid(color))
	}
}

// backdrop is the table, and the empty board on it.
var backdrop = canvas.NewSprite(canvas.Width, canvas.Height, func(p *canvas.Pen) {
	place := func(r canvas.Rect) canvas.Path {
		return box(r.X, r.Y, r.Right(), r.Bottom()).Moved(-canvas.Width/2, -canvas.Height/2)
	}
	p.Wash(canvas.Radial(150, 0, 820, canvas.RGB(0x23302e), canvas.RGB(0x080b0c)))
	p.Fill(place(boardArea.Inset(-2, -2)).Moved(0, 3), canvas.Solid(canvas.Black.Fade(0.6)))
	p.Fill(place(boardArea), wood(canvas.RGB(0x6b3a1c)))
	p.Fill(place(boardArea.Inset(2, 2)), wood(canvas.RGB(0x542c14)))
	p.Fill(place(squaresArea.Inset(-3, -3)), canvas.Solid(gold.Shade(0.6)))
	p.Fill(place(squaresArea), wood(canvas.RGB(0xd9a866)))
	line := canvas.Solid(woodInk.Fade(0.75))
	for file := range rules.Files + 1 {
		p.Fill(place(canvas.Rect{X: squaresArea.X + cell*float64(file) - 1, Y: squaresArea.Y, W: 2, H: squaresArea.H}), line)
	}
	for rank := range rules.Ranks + 1 {
		p.Fill(place(canvas.Rect{X: squaresArea.X, Y: squaresArea.Y + cell*float64(rank) - 1, W: squaresArea.W, H: 2}), line)
	}
})

// wood returns a brush with a grain that runs sideways.
func wood(color canvas.Color) canvas.Brush {
	return func(x, y float64) canvas.Color {
		across := y + 7*math.Sin(x/170+y/90) + 3*math.Sin(x/61-y/47)
		grain := 0.5*math.Sin(across*0.83) + 0.3*math.Sin(across*0.29+1) + 0.5*math.Sin(across*0.071)
		return color.Shade(1 + 0.035*grain - (x-150)*(x-150)/2.4e6)
	}
}
