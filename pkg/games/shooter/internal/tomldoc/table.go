package tomldoc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Table is one of a file's tables. Each method that reads a key returns the usual
// value if the key is missing or wrong, so a caller reads on and checks Err once.
type Table struct {
	*document
	line   int
	keys   []string
	values []*value
}

// Err returns the first fault in the file, as "name:line: cause".
func (t *Table) Err() error { return t.err }

func (t *Table) find(key string) *value {
	if i := slices.Index(t.keys, key); i >= 0 {
		return t.values[i]
	}
	return nil
}

func (t *Table) add(key string, v *value) {
	if old := t.find(key); old != nil {
		t.failf(v.line, "%s is set already, on line %d", quote(key), old.line)
	} else if len(t.keys) == maxKeys {
		t.failf(v.line, "a table has more than %d keys", maxKeys)
	}
	t.keys, t.values = append(t.keys, key), append(t.values, v)
}

// Has reports whether the key is set.
func (t *Table) Has(key string) bool { return t.find(key) != nil }

// Failf reports a fault on a key's line, or on the table's if it lacks the key.
func (t *Table) Failf(key, format string, args ...any) {
	line := t.line
	if v := t.find(key); v != nil {
		line = v.line
	}
	t.failf(line, format, args...)
}

// FailInTextf reports a fault on one of the lines of a key's text, counting from 0.
func (t *Table) FailInTextf(key string, line int, format string, args ...any) {
	t.failf(min(t.find(key).textLine+line, len(t.breaks)+1), format, args...)
}

// Allow refuses any key but those given. what names the table, as in "a wave".
func (t *Table) Allow(what string, keys ...string) {
	for _, key := range t.keys {
		if !slices.Contains(keys, key) {
			t.Failf(key, "%s has no key %s; it has %s", what, quote(key), strings.Join(keys, ", "))
		}
	}
}

// shown returns a value as a message gives it.
func (v *value) shown() string {
	switch v.kind {
	case unstable.String:
		return quote(v.text)
	case unstable.Array, unstable.ArrayTable:
		return "a list"
	case unstable.InlineTable:
		return "a table"
	default:
		return v.text[:min(len(v.text), 40)]
	}
}

// Number returns a number from low to high.
func (t *Table) Number(key string, usual, low, high float64) float64 {
	v := t.find(key)
	if v == nil {
		return usual
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(v.text, "_", ""), 64)
	if whole, wrong := strconv.ParseInt(v.text, 0, 64); wrong == nil {
		n, err = float64(whole), nil
	}
	if err == nil && (v.kind == unstable.Integer || v.kind == unstable.Float) && n >= low && n <= high {
		return n
	}
	t.Failf(key, "%s is %s, and must be a number from %v to %v", key, v.shown(), low, high)
	return usual
}

// Int returns a whole number from low to high.
func (t *Table) Int(key string, usual, low, high int32) int32 {
	n := t.Number(key, float64(usual), float64(low), float64(high))
	if n != float64(int32(n)) {
		t.Failf(key, "%s is %v, and must be a whole number", key, n)
	}
	return int32(n)
}

// Bool returns a truth value, which is usually false.
func (t *Table) Bool(key string) bool {
	v := t.find(key)
	if v != nil && v.kind != unstable.Bool {
		t.Failf(key, "%s is %s, and must be true or false", key, v.shown())
	}
	return v != nil && v.text == "true"
}

// Text returns a text, which is usually empty.
func (t *Table) Text(key string) string {
	v := t.find(key)
	if v == nil {
		return ""
	}
	if v.kind != unstable.String {
		t.Failf(key, "%s is %s, and must be a text in quotes", key, v.shown())
		return ""
	}
	return v.text
}

// Choice returns the index of a text among names.
func (t *Table) Choice(key string, usual int, names []string) int {
	v := t.find(key)
	if v == nil {
		return usual
	}
	if i := slices.Index(names, v.text); i >= 0 && v.kind == unstable.String {
		return i
	}
	t.Failf(key, "%s is %s, and must be one of %s", key, v.shown(), strings.Join(names, ", "))
	return usual
}

// Tables returns a list of tables, which is usually empty.
func (t *Table) Tables(key string) (tables []*Table) {
	v := t.find(key)
	if v == nil {
		return nil
	}
	for _, item := range v.items {
		tables = append(tables, item.table)
	}
	if v.kind != unstable.Array && v.kind != unstable.ArrayTable || slices.Contains(tables, nil) {
		t.Failf(key, "%s must be a list of tables, each in { } or under a header in [[ ]]", key)
		return nil
	}
	return tables
}
