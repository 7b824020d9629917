package scene

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// matchesAtOnce is how many matches each request gets. More are fetched as the player scrolls.
const matchesAtOnce = 50

// matchesPage lists the history or the replays, of one player unless that is "".
func (l *lobbyScreen) matchesPage(tab int, name string) *page {
	p := newPage(tab, "Details", ui.Column{Title: "ENDED", Share: 0.22}, ui.Column{Title: "GAME", Share: 0.17},
		ui.Column{Title: "PLAYERS", Share: 0.44}, ui.Column{Title: "LENGTH", Share: 0.13})
	var matches []lobby.Match
	ask, empty, advice := l.hub.History, "No matches yet", "Each match that is played to its end is listed here."
	details := func(i int) { l.open(l.matchPage(matches[i], p)) }
	if p.list.Activate = details; tab == tabReplays {
		ask, empty, advice = l.hub.Replays, "No replays yet", "The hub records matches, and keeps as many as it has room for."
		p.verb, p.list.More, p.list.Activate = "Play", details, func(i int) { l.playReplay(matches[i]) }
	}
	names := slices.Compact([]string{"", l.visit.state.Name, cmp.Or(name, l.visit.state.Name)})
	who := &ui.Choice{Row: ui.Row{Rect: p.left}, Values: append([]string{"All players"}, names[1:]...), Index: slices.Index(names, name), Changed: func() { p.load() }}
	filter, chosen := l.gameFilter(p.right, true, who.Changed)
	p.filters = []ui.Widget{who, filter}

	hasOlder := false
	extend := func(shown []lobby.Match) {
		query := lobby.History{Game: chosen(), Player: names[who.Index], Limit: matchesAtOnce}
		if hasOlder = false; len(shown) > 0 {
			query.Before = shown[len(shown)-1].ID
		}
		fetch(l.Shell, p, func(ctx context.Context) ([]lobby.Match, error) { return ask(ctx, query) }, func(more []lobby.Match) {
			matches, hasOlder = append(shown, more...), len(more) == matchesAtOnce
			lines := make([]ui.Line, len(matches))
			for i, m := range matches {
				lines[i] = ui.Line{Key: m.ID, Cells: []ui.Cell{muted(ui.Capital(when(time.UnixMilli(m.Ended)))), muted(l.gameTitle(m.Game)), bright(summary(m)), muted(length(m))}}
			}
			p.list.SetLines(lines)
			p.list.Empty, p.list.Advice = empty, advice
		})
	}
	p.load = func() { extend(nil) }
	p.update = func() {
		if hasOlder && p.list.Selected() >= len(matches)-matchesAtOnce/5 {
			extend(matches)
		}
	}
	p.title = func() string { return tabLabels[tab] + " (" + count(len(matches), "match", "matches") + ")" }
	return p
}

func length(m lobby.Match) string { return ui.Clock(time.Duration(m.DurationMS) * time.Millisecond) }

// summary says who played, and how it ended.
func summary(m lobby.Match) string {
	names := map[string][]string{}
	for _, seat := range m.Seats {
		names[seat.Outcome] = append(names[seat.Outcome], isolated(seat.Name))
		names[""] = append(names[""], isolated(seat.Name))
	}
	list := func(outcome string) string { return strings.Join(names[outcome], ", ") }
	switch {
	case list("won") != "" && list("lost") != "":
		return list("won") + " beat " + list("lost")
	case list("won") != "":
		return "Won by " + list("won")
	case list("draw") != "":
		return "Drawn by " + list("draw")
	case list("lost") != "":
		return "Lost by " + list("lost")
	default:
		return "Unfinished: " + list("")
	}
}

// matchPage shows how one match went for each of its players.
func (l *lobbyScreen) matchPage(m lobby.Match, parent *page) *page {
	p := newPage(parent.tab, "", ui.Column{Title: "PLAYER", Share: 0.42}, ui.Column{Title: "RESULT", Share: 0.17}, ui.Column{Title: "SCORE", Share: 0.19}, ui.Column{Share: 0.22})
	p.makeRoomForButtons()
	p.parent, p.title, p.list.Empty = parent, func() string { return "Match details" }, "Nobody played"
	p.note = strings.Join(append([]string{l.gameTitle(m.Game), ui.Capital(when(time.UnixMilli(m.Ended))), length(m)}, l.chosenOptions(m.Game, m.Options)...), "  ·  ")
	p.buttons = []*ui.Button{{Label: "Back", Press: l.back}}
	if m.ReplayBytes > 0 {
		p.note += "  ·  Replay of " + size(m.ReplayBytes)
		p.verb, p.list.Activate = "Play replay", func(int) { l.playReplay(m) }
		p.buttons = slices.Insert(p.buttons, 0, &ui.Button{Label: "Play replay", Press: func() { l.playReplay(m) }}, &ui.Button{Label: "Save replay", Press: func() { l.saveReplay(m) }})
	}
	p.load = func() {
		lines := make([]ui.Line, len(m.Seats))
		for i, seat := range m.Seats {
			name, outcome, rating := bright(isolated(seat.Name)), muted(ui.Capital(seat.Outcome)), muted("")
			if seat.Bot {
				name.Color = ui.Muted
			}
			if seat.Outcome == "won" {
				outcome.Color = ui.Good
			}
			if seat.Rating != 0 {
				p.list.Columns[3].Title, rating = "RATING", bright(fmt.Sprintf("%s (%+d)", ui.Thousands(int64(seat.Rating)), seat.Change))
			}
			lines[i] = ui.Line{Key: strconv.Itoa(i), Cells: []ui.Cell{name, outcome, bright(ui.Thousands(seat.Score)), rating}}
		}
		p.list.SetLines(lines)
	}
	return p
}
