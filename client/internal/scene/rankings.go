package scene

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// rankedShown is how many of a leaderboard's best are listed.
const rankedShown = 100

// rankingsPage shows one game's leaderboard, and the player's own line wherever it falls.
func (l *lobbyScreen) rankingsPage() *page {
	const points = 2
	p := newPage(tabRankings, "Match history", ui.Column{Title: "RANK", Share: 0.11}, ui.Column{Title: "PLAYER", Share: 0.37},
		ui.Column{Share: 0.2}, ui.Column{Title: "PLAYED", Share: 0.12}, ui.Column{Title: "WON", Share: 0.09}, ui.Column{Title: "DRAWN", Share: 0.13})
	var (
		standings []lobby.Standing
		// boards has the sets of options that have scores, the defaults first.
		boards []lobby.Board
	)
	options := &ui.Choice{Row: ui.Row{Rect: p.right}, Changed: func() { p.load() }}
	filter, chosen := l.gameFilter(p.left, false, func() {
		boards, options.Index = nil, 0
		p.load()
	})
	p.filters = []ui.Widget{filter}
	p.load = func() {
		hub, name, wanted := l.hub, chosen(), lobby.Board{}
		if options.Index < len(boards) {
			wanted = boards[options.Index]
		}
		fetch(l.Shell, p, func(ctx context.Context) (lobby.Leaderboard, error) {
			return hub.Leaderboard(ctx, lobby.Ranking{Game: name, Options: wanted.Options, Limit: rankedShown})
		}, func(board lobby.Leaderboard) {
			boards, options.Values, p.filters = board.Boards, nil, []ui.Widget{filter}
			options.Index = max(slices.IndexFunc(boards, func(b lobby.Board) bool { return maps.Equal(b.Options, wanted.Options) }), 0)
			for _, b := range boards {
				options.Values = append(options.Values, cmp.Or(strings.Join(l.chosenOptions(name, b.Options), ", "), "Usual options"))
			}
			if len(boards) > 0 {
				p.filters = append(p.filters, options)
			}
			if l.page == p {
				l.turnTo(p)
			}
			if standings = board.Standings; board.Own != nil && !slices.Contains(standings, *board.Own) {
				standings = append(standings, *board.Own)
			}
			lines := make([]ui.Line, len(standings))
			for i, s := range standings {
				lines[i] = standingLine(s, board.Own != nil && s == *board.Own)
			}
			p.list.SetLines(lines)
			p.list.Empty, p.list.Advice = "Nobody is ranked yet", "Finish a match of "+l.gameTitle(name)+" with these options to be the first."
			if p.list.Columns[points].Title = "BEST SCORE"; board.Rated {
				p.list.Columns[points].Title, p.list.Advice = "RATING", "Finish a match of "+l.gameTitle(name)+" against another person to be the first."
			}
		})
	}
	p.title = func() string { return "Rankings (" + count(len(standings), "player", "players") + ")" }
	p.list.Activate = func(i int) {
		history := l.matchesPage(tabHistory, standings[i].Name)
		history.parent = p
		l.open(history)
	}
	return p
}

func standingLine(s lobby.Standing, own bool) ui.Line {
	rank, name := muted(strconv.Itoa(s.Rank)), bright(isolated(s.Name))
	if s.Rank <= 3 {
		rank.Color = ui.Warn
	}
	if own {
		name.Color = ui.Good
	}
	if s.Guest {
		name.Text += " (guest)"
	}
	return ui.Line{Key: s.Name, Cells: []ui.Cell{
		rank, name, bright(ui.Thousands(s.Points)), muted(strconv.Itoa(s.Played)), muted(strconv.Itoa(s.Won)), muted(strconv.Itoa(s.Drawn)),
	}}
}
