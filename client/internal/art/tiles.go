package art

import (
	"github.com/sortie/sortie/client/app/canvas"
)

// The size of a tile in canvas units, and that of a texture in tiles.
const (
	tileSide                    = 40
	textureColumns, textureRows = 8, 4
	lipVariants                 = 4
)

// TileSet is the look of one theme's terrain.
type TileSet struct {
	// Dust is the colour of what flies from a broken tile.
	Dust  canvas.Color
	solid [textureRows][textureColumns]*canvas.Sprite
	lips  [4][lipVariants]*canvas.Sprite
	weak  [lipVariants]*canvas.Sprite
}

// Solid returns the inside of a tile, which joins up with its neighbours.
func (t *TileSet) Solid(column, row int) *canvas.Sprite {
	return t.solid[uint(row)%textureRows][uint(column)%textureColumns]
}

// Lip returns what goes over a tile's open side, counted clockwise from the top.
func (t *TileSet) Lip(side, column, row int) *canvas.Sprite {
	return t.lips[side][int(hash(column, row)*lipVariants)]
}

// Weak returns a tile that one shot breaks.
func (t *TileSet) Weak(column, row int) *canvas.Sprite {
	return t.weak[int(hash(column, row)*lipVariants)]
}

// tileArt paints a tile set, in canvas units.
type tileArt struct {
	dust  canvas.Color
	solid func(p *canvas.Pen, column, row int)
	// lip paints the top side, turned by angle.
	lip  func(p *canvas.Pen, angle float64, variant int)
	weak func(p *canvas.Pen, variant int)
}

func (a tileArt) set() *TileSet {
	t := &TileSet{Dust: a.dust}
	for row := range t.solid {
		for column := range t.solid[row] {
			t.solid[row][column] = sprite(tileSide, tileSide, func(p *canvas.Pen) { a.solid(p, column, row) })
		}
	}
	for variant := range lipVariants {
		t.weak[variant] = sprite(tileSide+8, tileSide+8, func(p *canvas.Pen) { a.weak(p, variant) })
		for side := range t.lips {
			t.lips[side][variant] = sprite(tileSide+20, tileSide+20, func(p *canvas.Pen) { a.lip(p, around(side, 4), variant) })
		}
	}
	return t
}

// cobbles paints a tile's part of a texture of stones. color is given the stone,
// and a fine roughness about 0.
func cobbles(color func(stone cell, rough float64) canvas.Color) func(*canvas.Pen, int, int) {
	return func(p *canvas.Pen, column, row int) {
		p.Wash(func(x, y float64) canvas.Color {
			u, v := x/tileSide+float64(column)+0.5, y/tileSide+float64(row)+0.5
			rough := clouds(u*4, v*4+9, 4*textureColumns, 3) - 0.5
			return color(cellAt(u*1.25+0.16*rough, v*1.5+0.16*rough, textureColumns*5/4, textureRows*3/2), rough)
		})
	}
}

// lump returns an uneven ring of corners.
func lump(corners, seed int, rx, ry float64) canvas.Path {
	var path canvas.Path
	for i := range corners {
		path = append(path, canvas.Polygon(0.85+0.3*hash(seed, i), 0).Turned(around(i, corners)+0.6*hash(i, seed+7))...)
	}
	return path.Scaled(rx, ry)
}

var beltTiles = tileArt{
	dust: canvas.RGB(0x9fdcf0),
	solid: cobbles(func(stone cell, rough float64) canvas.Color {
		lit := 0.42 + 0.3*(stone.luck-0.5) - 0.2*stone.dx - 0.4*stone.dy + 0.35*rough
		return canvas.RGB(0x1c141c).Mix(canvas.RGB(0x80624f), lit*ramp(stone.border, -0.04, 0.14))
	}),
	lip: func(p *canvas.Pen, angle float64, variant int) {
		for i := range 6 {
			seed, sand := 6*variant+i, Sand
			x, y := 14*float64(i%3-1), -16.5
			if i < 3 {
				x, y, sand = x+10*hash(seed, 1)-5, -9+7*hash(seed, 2), canvas.RGB(0x86664f)
			}
			shape := lump(5, seed, 9+3*hash(seed, 5), 6+4*hash(seed, 3)).Moved(x, y+hash(seed, 3)).Turned(angle)
			p.Plate(shape, 1.3, func(x, y float64) canvas.Color {
				return sand.Shade(0.5 + 0.35*hash(seed, 4) + 0.5*grain(x/5, y/5, seed, 2))
			})
		}
	},
	weak: func(p *canvas.Pen, variant int) { // ice
		shape := canvas.Symmetric(19, 13, 13, 19, -13, 19, -19, 13)
		p.Plate(shape, 2.4, func(x, y float64) canvas.Color {
			facet := cellAt(x/15+5*float64(variant), y/15, 64, 64)
			return canvas.RGB(0x4c94bc).Mix(canvas.RGB(0xb0e4f4), facet.luck*0.7-y/70).Mix(canvas.White, 0.8*ramp(facet.border, 0.1, 0)).Fade(0.92)
		})
	},
}.set()

var hollowTiles = tileArt{
	dust: canvas.RGB(0xd8c860),
	solid: cobbles(func(stone cell, rough float64) canvas.Color {
		dome := ramp(stone.border, 0, 0.45)
		flesh := canvas.RGB(0x170c2c).Mix(canvas.RGB(0x5a3684), dome*(0.55+0.3*stone.luck-0.7*stone.dy-0.3*stone.dx)+0.2*rough)
		return flesh.Mix(canvas.RGB(0x2aa8a0), 0.7*ramp(stone.border, 0.06, 0)*ramp(rough, -0.05, 0.25))
	}),
	lip: func(p *canvas.Pen, angle float64, variant int) {
		moss := canvas.RGB(0x4fe0c0)
		for i := range 3 {
			seed := 3*variant + i
			p.Plate(lump(7, seed, 9, 8).Rounded().Moved(13.5*float64(i-1), -10+3*hash(seed, 1)).Turned(angle), 4, canvas.Solid(canvas.RGB(0x8450b4)))
		}
		p.Halo(box(-20, -23, 20, -18).Turned(angle), 4, moss.Light().Fade(0.35))
		for i := range 5 {
			seed, x := 5*variant+i, 8.4*float64(i-2)
			if luck := hash(seed, 5); luck > 0.6 {
				p.Fill(horn(x, -19, 0, -8, luck*3-2.4, 1.3).Turned(angle), canvas.Solid(moss.Mix(canvas.White, 0.4)))
			}
			p.Plate(lump(6, seed, 6.4, 4.4+2*hash(seed, 2)).Rounded().Moved(x, -17.5).Turned(angle), 2.4, canvas.Solid(moss.Shade(0.7+0.3*hash(seed, 3))))
		}
	},
	weak: func(p *canvas.Pen, variant int) { // a clutch of eggs
		yolk := canvas.RGB(0xc8b040)
		p.Fill(box(-20, -20, 20, 20).Rounded(), canvas.Solid(yolk.Shade(0.25).Fade(0.85)))
		for i, at := range [][2]float64{{-10, -10}, {10, -10}, {-10, 10}, {10, 10}, {0, 0}} {
			x, y, radius := at[0]+4*hash(variant, i)-2, at[1]+4*hash(i, variant+9)-2, 8.5+2.5*hash(variant+3, i)
			p.Plate(disc(x, y, radius), 3, canvas.Radial(x+1, y+2, radius, yolk.Mix(venom, 0.3).Shade(0.45), yolk))
		}
	},
}.set()

var foundryTiles = tileArt{
	dust: canvas.RGB(0xe0a060),
	solid: func(p *canvas.Pen, column, row int) {
		// A panel is two tiles wide, and the rows are laid like bricks.
		column = (column + row) % textureColumns
		luck, middle := hash(column/2, row+3), tileSide*(0.5-float64(column%2))
		panel := func(x0, y0, x1, y1 float64) canvas.Path { return box(x0, y0, x1, y1).Moved(middle, 0) }
		iron := canvas.RGB(0x48526a).Shade(0.8 + 0.3*hash(column/2, row))
		p.Wash(canvas.Solid(soot.Shade(0.5)))
		p.Fill(panel(-39, -19, 39, 19), func(x, y float64) canvas.Color {
			bevel := 0.5*ramp(y, -16.5, -19) - 0.4*ramp(y, 16, 19)
			return iron.Shade(0.85 + bevel - y/130 + 0.3*grain((x-middle)/22, y/2.5, row+column/2, 2))
		})
		switch {
		case luck < 0.25:
			p.Fill(panel(-26, -10, 26, 10), canvas.Vertical(-10, canvas.Black, 14, ember.Shade(0.7)))
			for i := range 9 {
				p.Fill(panel(-25, -10, -22.5, 10).Moved(6*float64(i), 0), canvas.Solid(iron.Shade(0.8)))
			}
		case luck < 0.5:
			p.Fill(panel(-29, -9, 29, 9), canvas.Solid(soot.Shade(0.6)))
			for _, y := range []float64{-7.5, 1} {
				p.Fill(panel(-29, y, 29, y+6.5), canvas.Vertical(y, steel.Shade(0.9), y+6.5, soot))
			}
		case luck < 0.65:
			for i := range 3 {
				p.Fill(panel(-24, -3, -17, 1).Moved(10*float64(i), 0), canvas.Solid(canvas.RGB(0x4a9cb0)))
			}
		}
		for _, side := range sides {
			rivet(p, middle+34*side, -13, 1.4)
			rivet(p, middle+34*side, 13, 1.4)
		}
	},
	lip: func(p *canvas.Pen, angle float64, _ int) {
		p.Halo(box(-20, -12, 20, -7).Turned(angle), 2, canvas.Black.Fade(0.7))
		p.Fill(box(-21, -21, 21, -9).Turned(angle), canvas.Solid(steel))
		p.Fill(box(-21, -17, 21, -11).Turned(angle), hazard(20))
		p.Fill(box(-21, -21.5, 21, -19).Turned(angle), canvas.Solid(pearl))
	},
	weak: func(p *canvas.Pen, variant int) { // a crate
		copper := canvas.RGB(0xc8844a).Shade(0.9 + 0.05*float64(variant))
		p.Plate(box(-18.5, -18.5, 18.5, 18.5), 1.6, canvas.Solid(copper))
		p.Fill(box(-13.5, -13.5, 13.5, 13.5), canvas.Vertical(-13, copper.Shade(0.2), 13, copper.Shade(0.45)))
		for _, side := range sides {
			p.Plate(rod(-14, -14*side, 14, 14*side, 2.4), 1, canvas.Solid(copper))
			rivet(p, 15.5*side, -15.5, 1.2)
			rivet(p, 15.5*side, 15.5, 1.2)
		}
	},
}.set()
