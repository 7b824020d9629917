package shooter

import (
	"strings"

	"github.com/sortie/sortie/pkg/games/shooter/internal/tomldoc"
)

// maxColumns is the most in one wave's terrain.
const maxColumns = 2000

// fixture is an enemy that a map places, and that scrolls with it.
type fixture struct {
	kind        Kind
	column, row int32
}

var fixtureKinds = map[rune]Kind{'T': KindTurret, 'E': KindEmitter, 'V': KindSpike, 'P': KindPress}

// terrainMap is a wave's ceiling and floor together.
type terrainMap struct {
	columns  []tiles
	fixtures []fixture
}

// readTerrain reads a wave's maps, and returns the steps that they take to come in.
func (r *stageReader) readTerrain(t *tomldoc.Table, speed int32) uint32 {
	var m terrainMap
	m.read(t, "ceiling")
	m.read(t, "floor")
	key := "floor"
	if !t.Has(key) {
		key = "ceiling"
	}
	pace, crossing := uint32(TileSize*subpixels/speed), uint32((terrainX+TileSize/2)*subpixels/speed)
	for i, column := range m.columns {
		at := uint32(i) * pace
		switch {
		case column == tiles{}:
			continue
		case column.solid == allRows:
			t.Failf(key, "column %d of the terrain is solid from top to bottom, so no ship could pass", i+1)
		case r.steps+at+crossing < r.terrainGone:
			t.Failf(key, "this terrain would run into the slower terrain before it: put a wave of %d seconds with none between them",
				(r.terrainGone-r.steps-at-crossing+stepRate-1)/stepRate)
		}
		r.terrainGone = r.steps + at + crossing
		r.place(at, order{column: column})
	}
	r.enlist(t, key, int32(len(m.fixtures)))
	for i := 0; i < len(m.fixtures) && t.Err() == nil; i++ {
		f := m.fixtures[i]
		r.place(uint32(f.column)*pace, order{squad: f.squad(m.columns[f.column], speed, int32(i))})
	}
	return uint32(len(m.columns)) * pace
}

// read adds a ceiling, whose first line is the top row, or a floor, whose last
// line is the bottom row.
func (m *terrainMap) read(t *tomldoc.Table, key string) {
	text := strings.TrimRight(t.Text(key), " \t\n")
	// TOML drops the line break after the opening quotes, unless blanks come first.
	skipped := 0
	if first, rest, _ := strings.Cut(text, "\n"); first != "" && strings.Trim(first, " \t") == "" {
		text, skipped = rest, 1
	}
	if text == "" {
		return
	}
	count := int32(strings.Count(text, "\n") + 1)
	if count > rowCount {
		t.Failf(key, "%s has %d lines, and the field has only %d rows", key, count, rowCount)
		return
	}
	row := int32(0)
	if key == "floor" {
		row = rowCount - count
	}
	for i, line := range strings.Split(text, "\n") {
		for column, symbol := range []rune(strings.TrimRight(line, " \t")) {
			if column == maxColumns {
				t.FailInTextf(key, skipped+i, "a line of terrain has at most %d columns", maxColumns)
				return
			}
			if column == len(m.columns) {
				m.columns = append(m.columns, tiles{})
			}
			switch kind := fixtureKinds[symbol]; {
			case kind != 0:
				m.fixtures = append(m.fixtures, fixture{kind, int32(column), row})
			case symbol == '#':
				m.columns[column].solid |= 1 << row
			case symbol == '+':
				m.columns[column].breakable |= 1 << row
			case symbol != '.' && symbol != ' ':
				t.FailInTextf(key, skipped+i, "column %d has %+q, and terrain is made of . # + T E V P", column+1, symbol)
				return
			}
			m.columns[column].breakable &^= m.columns[column].solid
		}
		row++
	}
}

// squad returns the n-th fixture of a map as a squad. Neighbours are out of step,
// so that turrets do not fire as one, and presses take turns.
func (f fixture) squad(column tiles, speed, n int32) *squad {
	s := usualSquad(f.kind)
	s.path.x, s.path.y, s.path.vx = terrainX, rowCentre(f.row), -speed
	switch f.kind {
	case KindPress:
		s.path.phase = n % 2 * s.path.period / 2
	case KindSpike:
		s.path.y += int32(f.kind.Size().H-TileSize) / 2
		s.marks = markHanging
	default:
		s.gun.nextAt += uint32(f.column*23+f.row*7) % stepRate
		if above := f.row == 0 || column.filled().has(f.row-1); above && !column.filled().has(f.row+1) {
			s.marks = markHanging
		}
	}
	return &s
}
