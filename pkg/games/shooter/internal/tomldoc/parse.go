// Package tomldoc reads a TOML file into tables that remember their lines, so
// that a wrong value is reported where it stands. Decoding into a struct gives a
// line only for errors of syntax and type.
package tomldoc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	// maxKeys is the most keys in one table.
	maxKeys = 64
	// maxDepth is the most tables and lists that a value may be inside.
	maxDepth = 8
)

// document is what the tables of one file share.
type document struct {
	name string
	// breaks holds the offset of each line's end.
	breaks []uint32
	parser unstable.Parser
	// err is the first fault found. Later ones are mostly its echoes.
	err error
}

// value is a text, number, truth value, list or table.
type value struct {
	kind unstable.Kind
	// line is that of its key, and textLine that of a text's first character.
	line, textLine int
	text           string
	items          []*value
	table          *Table
}

// Parse reads a file, with or without a byte order mark and carriage returns. If
// it is not TOML, the table has an error.
func Parse(name string, data []byte) *Table {
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	d := &document{name: name}
	root := &Table{document: d, line: 1}
	for i := 0; i < len(data) && d.err == nil; {
		r, size := utf8.DecodeRune(data[i:])
		if r == '\n' {
			d.breaks = append(d.breaks, uint32(i))
		} else if r == 0 || r == utf8.RuneError && size == 1 {
			d.failf(len(d.breaks)+1, "this is not UTF-8 text: save the file as UTF-8")
		}
		i += size
	}
	d.parser.Reset(data)
	for current := root; d.err == nil && d.parser.NextExpression(); {
		if node := d.parser.Expression(); node.Kind == unstable.KeyValue {
			d.assign(current, node, 0)
		} else {
			current = d.open(root, node)
		}
	}
	var syntax *unstable.ParserError
	if errors.As(d.parser.Error(), &syntax) {
		offset := min(max(cap(data)-cap(syntax.Highlight), 0), max(len(data)-1, 0))
		cause := strings.Trim(fmt.Sprintf("%+q", syntax.Message), `"`)
		// The parser would name only the first byte of a curly quote or a no-break space.
		if r, size := utf8.DecodeRune(data[offset:]); size > 1 {
			cause = fmt.Sprintf("the character %+q belongs only inside straight quotes", r)
		}
		d.failf(d.lineAt(uint32(offset)), "this is not TOML: %s", cause)
	}
	return root
}

func (d *document) failf(line int, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s:%d: %s", d.name, line, fmt.Sprintf(format, args...))
	}
}

func (d *document) lineAt(offset uint32) int {
	before, _ := slices.BinarySearch(d.breaks, offset)
	return before + 1
}

// keysOf returns the parts of a node's key, and its line.
func (d *document) keysOf(node *unstable.Node) (keys []string, line int) {
	for parts := node.Key(); parts.Next(); {
		keys, line = append(keys, string(parts.Node().Data)), d.lineAt(parts.Node().Raw.Offset)
	}
	return keys, line
}

func (d *document) newTable(line int) *value {
	return &value{kind: unstable.InlineTable, line: line, table: &Table{document: d, line: line}}
}

// open returns the table that a header such as [[wave.squad]] begins.
func (d *document) open(t *Table, header *unstable.Node) *Table {
	keys, line := d.keysOf(header)
	last := keys[len(keys)-1]
	for _, key := range keys[:len(keys)-1] {
		v := t.find(key)
		if v != nil && len(v.items) > 0 {
			v = v.items[len(v.items)-1]
		}
		if v == nil || v.table == nil {
			d.failf(line, "%s belongs to a %s, and none has begun", quote(last), quote(key))
			return t
		}
		t = v.table
	}
	opened, list := d.newTable(line), t.find(last)
	switch {
	case header.Kind == unstable.Table:
		t.add(last, opened)
	case list != nil && list.kind == unstable.ArrayTable:
		list.items = append(list.items, opened)
	default:
		t.add(last, &value{kind: unstable.ArrayTable, line: line, items: []*value{opened}})
	}
	return opened.table
}

func (d *document) assign(t *Table, node *unstable.Node, depth int) {
	keys, line := d.keysOf(node)
	t.add(strings.Join(keys, "."), d.read(node.Value(), line, depth))
}

func (d *document) read(node *unstable.Node, line, depth int) *value {
	v := &value{kind: node.Kind, line: line, text: string(node.Data)}
	switch {
	case depth > maxDepth:
		d.failf(line, "lists and tables are more than %d deep", maxDepth)
	case node.Kind == unstable.String:
		// TOML drops a line break that follows the opening quotes.
		if raw := d.parser.Raw(node.Raw); len(raw) > 3 && raw[3] == '\n' {
			v.textLine++
		}
		v.textLine += line
	case node.Kind == unstable.Array:
		for items := node.Children(); items.Next() && d.err == nil; {
			v.items = append(v.items, d.read(items.Node(), line, depth+1))
		}
	case node.Kind == unstable.InlineTable:
		v.table = &Table{document: d, line: d.lineAt(node.Raw.Offset)}
		for pairs := node.Children(); pairs.Next() && d.err == nil; {
			d.assign(v.table, pairs.Node(), depth+1)
		}
	}
	return v
}

// quote makes a file's text safe and short enough for a message.
func quote(text string) string { return fmt.Sprintf("%.40q", text) }
