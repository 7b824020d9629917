package maze

import (
	"runtime"
	"sync"

	"github.com/sortie/sortie/client/app/canvas"
)

const (
	// gloss is how much of a wall's foot the floor reflects, in 256ths.
	gloss = 120
	// stripWidth is the number of columns painted together, whose state fits a core's cache.
	stripWidth = 64
	// maxPainters is the most goroutines that share the strips.
	maxPainters = 4
)

// floorRow is the floor in one row of pixels. Places on it are in 2^32ths of a cell,
// and so wrap with the pattern.
type floorRow struct {
	shading
	// texels is a square whose side is 2 to the power of order.
	texels       []texel
	order        uint32
	u, v, du, dv uint32
}

func (m *match) findFloor() {
	e, trim := &m.eye, m.trimAt(m.eye.at)
	wrap := func(v float64) uint32 { return uint32(int64(v * (1 << 32))) }
	m.floor = m.floor[:0]
	for below := range e.h - e.horizon {
		depth := 0.5 * e.focal / (float64(below) + 0.5)
		halvings := min(level(depth/e.focal*max(depth, 1)), textureBits-1)
		start, step := e.at.plus(e.facing.apply(vec{x: e.slope(0), z: 1}), depth), e.facing.apply(vec{x: depth / e.focal})
		m.floor = append(m.floor, floorRow{
			shading: newShading(floorColor, trim, fogAt(depth*1.1)),
			texels:  textures().floor[halvings][halvings], order: uint32(textureBits - halvings),
			u: wrap(start.x), v: wrap(start.z), du: wrap(step.x), dv: wrap(step.z),
		})
	}
}

// drawWallsAndFloor is most of a frame's work, so several cores share it.
func (m *match) drawWallsAndFloor(c *canvas.Canvas) {
	m.findFloor()
	var done sync.WaitGroup
	painters := min(runtime.GOMAXPROCS(0), maxPainters)
	for painter := range painters {
		done.Go(func() {
			for x := painter * stripWidth; x < m.eye.w; x += painters * stripWidth {
				m.drawStrip(c.Pixels(), x, m.columns[x:min(x+stripWidth, m.eye.w)])
			}
		})
	}
	done.Wait()
}

// drawStrip paints from the top down, so that the floor can reflect what is above it.
func (m *match) drawStrip(pixels []uint32, left int, columns []column) {
	e, tallest := &m.eye, int32(0)
	for x := range columns {
		tallest = max(tallest, columns[x].rows)
	}
	for y := max(e.horizon-1-int(tallest), 0); y < e.horizon; y++ {
		drawUpperRow(pixels[y*e.w+left:], columns, int32(e.horizon-1-y))
	}
	for below := range m.floor {
		drawLowerRow(pixels, (e.horizon+below)*e.w+left, e.w, columns, &m.floor[below], int32(below))
	}
}

func drawUpperRow(row []uint32, columns []column, above int32) {
	row = row[:len(columns)]
	for x := range columns {
		switch col := &columns[x]; {
		case above < col.rows:
			row[x] = col.of(col.texels[(int32(len(col.texels))<<15-1-above*col.stride)>>16])
		case above == col.rows && col.texels != nil:
			row[x] = mix(row[x], col.of(col.texels[0]), uint32(col.part))
		}
	}
}

// drawLowerRow paints the row that starts at pixels[at], on a canvas of that width.
func drawLowerRow(pixels []uint32, at, width int, columns []column, floor *floorRow, below int32) {
	row, left, order := pixels[at:][:len(columns)], at%width, floor.order&31
	for x := range columns {
		col := &columns[x]
		out := below - col.rows
		if out < 0 {
			row[x] = col.of(col.texels[(int32(len(col.texels))<<15+below*col.stride)>>16])
			continue
		}
		across := uint32(left + x)
		u, v := (floor.u+across*floor.du)>>((32-order)&31), (floor.v+across*floor.dv)>>((32-order)&31)
		pixel := floor.of(floor.texels[u<<order|v])
		mirror, share := at+x-int(1+2*out-col.part>>7)*width, gloss-out*col.dimming>>12
		if out == 0 { // the wall's foot covers a part of this row
			mirror, share = at+x-width, gloss+col.part*(256-gloss)>>8
		}
		if share > 0 && mirror >= 0 {
			pixel = mix(pixel, pixels[mirror], uint32(share))
		}
		row[x] = pixel
	}
}
