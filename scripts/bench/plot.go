package main

import (
	"fmt"
	"html"
	"slices"
)

// plotCosts draws, as SVG, a panel of bars for each figure. The first contender
// stands out.
func plotCosts(all []*contender, captions ...string) []byte {
	const (
		margin, labelWidth, panelWidth, longestBar = 16, 150, 230, 170
		top, rowHeight, barHeight, captionHeight   = 60, 30, 18, 18
	)
	panels := []struct {
		title, unit string
		figure      func(cost) float64
	}{
		{"CPU per room", "ms per second", cpuOf},
		{"Memory per room", "MiB of PSS", memoryOf},
		{"Traffic to each player", "kB/s with headers", downOf},
	}
	bottom := top + len(all)*rowHeight
	width, height := margin+labelWidth+len(panels)*panelWidth, bottom+len(captions)*captionHeight+margin+4

	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">
<title>The cost of a room, beside other servers</title>
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
`, width, height)
	text := func(x, y int, style, words string) {
		svg = fmt.Appendf(svg, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, style, html.EscapeString(words))
	}
	const plain, bold, faint = `fill="#1f2328"`, `fill="#1f2328" font-weight="bold"`, `fill="#59636e" font-size="11"`
	for row, c := range all {
		text(margin, top+row*rowHeight+barHeight-4, plain, c.name)
	}
	for i, panel := range panels {
		left := margin + labelWidth + i*panelWidth
		text(left, 28, bold, panel.title)
		text(left, 45, faint, panel.unit)
		var most float64
		for _, c := range all {
			most = max(most, slices.Max(c.each(panel.figure)))
		}
		length := func(value float64) int { return int(value/most*longestBar + 0.5) }
		for row, c := range all {
			values, y, color := c.each(panel.figure), top+row*rowHeight, "#b6bfc9"
			if row == 0 {
				color = "#1f7ae0"
			}
			median, end := percentile(values, 50), left+length(slices.Max(values))
			svg = fmt.Appendf(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n", left, y, length(median), barHeight, color)
			svg = fmt.Appendf(svg, "<path d=\"M%d %dH%d\" stroke=\"#1f2328\"/>\n", left+length(slices.Min(values)), y+barHeight/2, end)
			text(end+6, y+barHeight-4, plain, fmt.Sprintf("%.1f", median))
		}
	}
	for i, caption := range captions {
		text(margin, bottom+(i+1)*captionHeight, faint, caption)
	}
	return append(svg, "</svg>\n"...)
}
