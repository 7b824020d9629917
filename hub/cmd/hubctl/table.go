package main

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/sortie/sortie/protocol/wire"
)

// table lines up columns. Unlike text/tabwriter, it knows that a name in
// Chinese or emoji takes two cells for each character.
type table [][]string

func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if row[i] = wire.Printable(fmt.Sprint(cell)); row[i] == "" {
			row[i] = "-"
		}
	}
	*t = append(*t, row)
}

func (t *table) String() string {
	widths := map[int]int{}
	for _, row := range *t {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(cell))
		}
	}
	var text strings.Builder
	for _, row := range *t {
		for i, cell := range row[:len(row)-1] {
			text.WriteString(cell + strings.Repeat(" ", widths[i]-cells(cell)+2))
		}
		text.WriteString(row[len(row)-1] + "\n")
	}
	return text.String()
}

// cells returns how much of a terminal's line the text takes.
func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
